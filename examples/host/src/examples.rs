//! Launches each example kernel on a small input, and works out on the host what it should give.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use opencl3::kernel::Kernel;
use opencl3::memory::CL_FLOAT;

use crate::device::{Argument, Device};

pub struct Example {
    /// The source's name, without `.cl`.
    pub unit: &'static str,
    pub kernel: &'static str,
    launch: fn(&Device, &Kernel) -> Result<Outcome>,
}

pub const EXAMPLES: [Example; 4] = [
    Example { unit: "matrix", kernel: "matrix_product", launch: matrix_product },
    Example { unit: "reduction", kernel: "row_sums", launch: row_sums },
    Example { unit: "filter", kernel: "blur", launch: blur },
    Example { unit: "filter", kernel: "sharpen", launch: sharpen },
];

impl Example {
    /// Runs the kernel from the module at `path`.
    pub fn run(&self, device: &Device, path: &Path) -> Result<Outcome> {
        let module = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        self.run_module(device, &module)
    }

    pub fn run_module(&self, device: &Device, module: &[u8]) -> Result<Outcome> {
        (self.launch)(device, &device.load(module, "", self.kernel)?)
    }
}

pub struct Outcome {
    device: Vec<f32>,
    host: Vec<f32>,
}

impl Outcome {
    pub fn is_right(&self) -> bool {
        // OpenCL's division may be off by 2.5 units in the last place.
        self.device.iter().zip(&self.host).all(|(device, host)| (device - host).abs() <= 1e-6 * host.abs())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.is_right() { "matches" } else { "differs from" };
        write!(
            out,
            "{} values from {:?} on, which {verdict} the host's result",
            self.device.len(),
            &self.device[..4]
        )
    }
}

/// Small whole numbers, whose sums are exact in any order.
fn input(count: usize) -> Vec<f32> {
    (0..count).map(|index| (index * 7 % 11) as f32).collect()
}

fn matrix_product(device: &Device, kernel: &Kernel) -> Result<Outcome> {
    const TILE: usize = 8;
    let (rows, depth, columns) = (21, 30, 13);
    let (mut left, mut right) = (input(rows * depth), input(depth * columns));
    let mut product = vec![0.0; rows * columns];
    let sizes = [rows, depth, columns].map(|size| size as u32);
    device.run(
        kernel,
        [columns.next_multiple_of(TILE), rows.next_multiple_of(TILE)],
        [TILE, TILE],
        &mut [
            Argument::buffer(&mut left),
            Argument::buffer(&mut right),
            Argument::buffer(&mut product),
            Argument::value(&sizes[0]),
            Argument::value(&sizes[1]),
            Argument::value(&sizes[2]),
        ],
    )?;
    let element = |row, column| (0..depth).map(|k| left[row * depth + k] * right[k * columns + column]).sum();
    let host = (0..rows * columns).map(|index| element(index / columns, index % columns)).collect();
    Ok(Outcome { device: product, host })
}

fn row_sums(device: &Device, kernel: &Kernel) -> Result<Outcome> {
    let (rows, width, group) = (6, 1000, 64);
    let (mut matrix, mut sums) = (input(rows * width), vec![0.0; rows]);
    device.run(
        kernel,
        [rows * group],
        [group],
        &mut [
            Argument::buffer(&mut matrix),
            Argument::value(&(width as u32)),
            Argument::buffer(&mut sums),
            Argument::Local { bytes: group * size_of::<f32>() },
        ],
    )?;
    Ok(Outcome { device: sums, host: matrix.chunks(width).map(|row| row.iter().sum()).collect() })
}

fn blur(device: &Device, kernel: &Kernel) -> Result<Outcome> {
    filter(device, kernel, [1.0, 2.0, 1.0, 2.0, 4.0, 2.0, 1.0, 2.0, 1.0].map(|weight| weight / 16.0))
}

fn sharpen(device: &Device, kernel: &Kernel) -> Result<Outcome> {
    filter(device, kernel, [0.0, -1.0, 0.0, -1.0, 5.0, -1.0, 0.0, -1.0, 0.0])
}

fn filter(device: &Device, kernel: &Kernel, weights: [f32; 9]) -> Result<Outcome> {
    let (width, height) = (16, 12);
    let mut source = input(width * height * 4).as_chunks::<4>().0.to_vec();
    let mut result = vec![[0.0; 4]; width * height];
    let mut images = [&mut source, &mut result].map(|pixels| Argument::image(pixels, width, CL_FLOAT));
    device.run(kernel, [width, height], [4, 4], &mut images)?;

    let filtered = |pixel: usize, channel: usize| {
        let neighbour = |tap: usize| {
            let x = (pixel % width + tap % 3).clamp(1, width) - 1;
            let y = (pixel / width + tap / 3).clamp(1, height) - 1;
            source[y * width + x][channel]
        };
        (0..9).map(|tap| weights[tap] * neighbour(tap)).sum()
    };
    let host = (0..width * height * 4).map(|index| filtered(index / 4, index % 4)).collect();
    Ok(Outcome { device: result.into_flattened(), host })
}
