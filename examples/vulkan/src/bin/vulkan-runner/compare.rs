//! `compare` times each kernel of a plan beside the same kernel in GLSL, and fails unless their results agree.
//!
//! The modules lie beside the plan, as `NAME.spv` and `NAME.glsl.spv`. The shader has its buffers at the bindings 0, 1,
//! and so on, its integers as push constants in their order, and its local size as specialization constants 0 to 2.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ash::vk::DescriptorType;
use serde::Deserialize;
use spvc_example_vulkan::reflection::{Binding, Field, Input, Kernel, Reflection};
use spvc_example_vulkan::{Argument, Buffer, Device, Launch, Program, Range};

#[derive(Deserialize)]
struct Plan {
    runs: usize,
    most_in_the_mean: f64,
    benchmarks: Vec<Benchmark>,
}

#[derive(Deserialize)]
struct Benchmark {
    name: String,
    items: Vec<u32>,
    group: Vec<u32>,
    /// The first takes the result.
    arguments: Vec<Planned>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Planned {
    /// A buffer of so many random floats from 0 to 1.
    Floats(usize),
    /// A buffer of so many random words.
    Words(usize),
    Integer(u32),
    /// So many bytes of local memory.
    Local(u32),
}

pub fn run(device: &Device, path: &Path) -> Result<()> {
    let plan = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let plan: Plan = serde_json::from_slice(&plan)?;
    ensure!(plan.runs > 0 && !plan.benchmarks.is_empty(), "the plan has nothing to run");

    println!("{:14}{:>10}{:>10}{:>10}", "", "spvc ms", "GLSL ms", "ratio");
    let (mut ratios, mut failures) = (Vec::new(), Vec::new());
    for benchmark in &plan.benchmarks {
        match benchmark.time(device, path, plan.runs) {
            Ok(turns) => {
                let [ours, theirs] = [0, 1].map(|side| median(turns.iter().map(|turn| turn[side])));
                // The two times of a turn met the same load, which two medians need not have.
                let ratio = median(turns.iter().map(|[ours, theirs]| ours / theirs));
                println!("{:14}{ours:10.3}{theirs:10.3}{ratio:10.2}", benchmark.name);
                ratios.push(ratio);
            }
            Err(error) => failures.push(format!("{}: {error:#}", benchmark.name)),
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("{:34}{mean:10.2}", "geometric mean");
    ensure!(mean <= plan.most_in_the_mean, "the mean is over {}", plan.most_in_the_mean);
    Ok(())
}

impl Benchmark {
    /// The milliseconds of the kernel and of the shader in each turn.
    fn time(&self, device: &Device, plan: &Path, runs: usize) -> Result<Vec<[f64; 2]>> {
        let read = |suffix| fs::read(plan.with_file_name(format!("{}{suffix}", self.name)));
        let kernel = Program::load(device, &read(".spv")?)?;
        let shader = Program::load_as(device, &read(".glsl.spv")?, self.shader_interface())?;

        let mut random = fastrand::Rng::with_seed(0);
        let buffers =
            self.arguments.iter().map(|planned| Buffer::new(device, &planned.contents(&mut random)));
        let buffers = buffers.collect::<Result<Vec<_>>>()?;
        let arguments: Vec<_> =
            self.arguments.iter().zip(&buffers).map(|(planned, buffer)| planned.argument(buffer)).collect();
        let range = self.range()?;
        let kernel = Launch::new(&kernel, &self.name, &range, &arguments)?;
        let shader = Launch::new(&shader, "main", &range, &arguments)?;

        // These first runs also let the driver finish building.
        self.check(&kernel, &shader, buffers.first().context("no argument takes the result")?)?;
        (0..runs).map(|_| Ok([milliseconds(&kernel)?, milliseconds(&shader)?])).collect()
    }

    fn check(&self, kernel: &Launch, shader: &Launch, out: &Buffer) -> Result<()> {
        let initial: Vec<u32> = out.read()?;
        let result = |launch: &Launch| {
            out.write(&initial)?;
            launch.run()?;
            out.read::<u32>()
        };
        let (ours, theirs) = (result(kernel)?, result(shader)?);
        ensure!(theirs != initial, "the shader wrote nothing");
        let agree = match self.arguments[0] {
            Planned::Floats(_) => are_close(bytemuck::cast_slice(&ours), bytemuck::cast_slice(&theirs)),
            _ => ours == theirs,
        };
        ensure!(agree, "the kernel's results differ from the shader's");
        Ok(())
    }

    fn range(&self) -> Result<Range> {
        match (&self.items[..], &self.group[..]) {
            (&[items], &[group]) => Ok(Range::new([items], [group])),
            (&[x, y], &[width, height]) => Ok(Range::new([x, y], [width, height])),
            _ => bail!("a range has one or two dimensions"),
        }
    }

    fn shader_interface(&self) -> Reflection {
        let (mut inputs, mut binding, mut offset) = (Vec::new(), 0, 0);
        for (index, planned) in (0..).zip(&self.arguments) {
            match planned {
                Planned::Floats(_) | Planned::Words(_) => {
                    inputs.push((
                        index,
                        Input::Descriptor(Binding { set: 0, binding }, DescriptorType::STORAGE_BUFFER),
                    ));
                    binding += 1;
                }
                Planned::Integer(_) => {
                    inputs.push((index, Input::Value(Field { uniform_buffer: None, offset, size: 4 })));
                    offset += 4;
                }
                Planned::Local(_) => {}
            }
        }
        let kernels = [("main".into(), Kernel { inputs, ..Kernel::default() })].into();
        Reflection { kernels, local_size_ids: Some([0, 1, 2]), ..Reflection::default() }
    }
}

impl Planned {
    /// Empty for what is not a buffer.
    fn contents(self, random: &mut fastrand::Rng) -> Vec<u32> {
        match self {
            Self::Floats(count) => (0..count).map(|_| random.f32().to_bits()).collect(),
            Self::Words(count) => (0..count).map(|_| random.u32(..)).collect(),
            Self::Integer(_) | Self::Local(_) => Vec::new(),
        }
    }

    fn argument<'a>(&'a self, buffer: &'a Buffer) -> Argument<'a> {
        match self {
            Self::Floats(_) | Self::Words(_) => Argument::Buffer(buffer),
            Self::Integer(value) => Argument::value(value),
            &Self::Local(bytes) => Argument::Local { bytes },
        }
    }
}

/// Floats may differ a little, since a driver may contract and reorder a shader's sums.
fn are_close(ours: &[f32], theirs: &[f32]) -> bool {
    let slack = 1e-4 * theirs.iter().map(|value| value.abs()).fold(0.0, f32::max);
    ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= slack)
}

fn milliseconds(launch: &Launch) -> Result<f64> {
    Ok(launch.run()?.time.context("the device has no clock")?.as_secs_f64() * 1e3)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
