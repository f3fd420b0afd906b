//! Launches the kernels in `kernels/`, which need more from the host than a case's one buffer.

use std::fmt::Debug;

use anyhow::{Result, ensure};
use bytemuck::NoUninit;
use opencl3::memory::{
    CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, CL_FILTER_NEAREST, CL_FLOAT, CL_SIGNED_INT8, CL_SIGNED_INT32,
    CL_UNORM_INT8, CL_UNSIGNED_INT8, CL_UNSIGNED_INT32,
};
use spvc_db::Output;
use spvc_example_host::device::{Argument, Device};

use crate::compile::{compile, module};
use crate::isolate::Test;
use crate::source::Source;
use crate::target::{Kernel, Target};

pub fn tests(target: Target) -> Vec<Test> {
    let test = |file: &'static str, kernel: &'static str, launch: fn(&Kernel) -> Result<()>| {
        Test::new(target.test_name(format!("kernels/{file}/{kernel}")), move || {
            launch(&target.build(&Source::read(format!("kernels/{file}.cl"))?, "", kernel)?)
        })
    };
    let mut tests = vec![
        test("arguments", "structs", structs),
        test("arguments", "values", values),
        test("arguments", "locals", locals),
        test("arguments", "fixed_group", fixed_group),
        test("images", "samplers", samplers),
        test("images", "integer_pixels", integer_pixels),
        test("images", "queries", queries),
        test("printing", "print", print).printing(PRINTED),
    ];
    if target == Target::OpenCl {
        tests.push(Test::new("kernels/pipes", pipes));
        tests.push(Test::new("kernels/lambdas/captures", move || {
            captures(&target.build(&Source::read("kernels/lambdas.clcpp")?, "-cl-std=CL2.0", "captures")?)
        }));
    }
    tests
}

fn same<T: Debug + PartialEq>(actual: T, expected: T) -> Result<()> {
    ensure!(actual == expected, "\n     got {actual:?}\nexpected {expected:?}");
    Ok(())
}

fn pipes() -> Result<()> {
    const PACKET_BYTES: u32 = 32;
    let compilation = compile(&Source::read("kernels/pipes.cl")?, Output::Program)?;
    let device = Device::open()?;
    let load = |kernel| device.load(module(&compilation)?, "-cl-std=CL2.0", kernel);
    let (pipe, mut out) = (device.pipe(PACKET_BYTES, 8)?, [0; 8]);
    device.run(&load("produce")?, [1], [1], &mut [Argument::Pipe(&pipe)])?;
    device.run(&load("consume")?, [1], [1], &mut [Argument::Pipe(&pipe), Argument::buffer(&mut out)])?;
    same(out, [4, 8, 10, 21, 31, 41, 1, 0])
}

fn structs(kernel: &Kernel) -> Result<()> {
    #[derive(Clone, Copy, Default, NoUninit)]
    #[repr(C)]
    struct Body {
        tag: i8,
        before_position: [u8; 15],
        position: [i32; 4],
        weights: [i16; 3],
        before_scale: [u8; 2],
        scale: f64,
    }
    #[derive(Clone, Copy, NoUninit)]
    #[repr(C, packed)]
    struct Packet {
        kind: u8,
        length: u32,
        port: u16,
    }
    let body =
        Body { tag: -3, position: [10, 20, 30, 99], weights: [4, 600, -5], scale: 2.25, ..Body::default() };
    let mut out = [[0; 16]; 2];
    let mut arguments = [
        Argument::value(&-1_i8),
        Argument::value(&body),
        Argument::value(&Packet { kind: 200, length: 70_000, port: 443 }),
        Argument::value(&0x0403_0201_u32),
        Argument::value(&77_i32),
        Argument::buffer(&mut out),
    ];
    kernel.run([2], [2], &mut arguments)?;
    same(out, [21, 22].map(|y| [-3, 10, y, 30, 600, 9, -1, 77, 200, 70_000, 443, 3, 0, 0, 0, 0]))
}

fn values(kernel: &Kernel) -> Result<()> {
    let (mut table, mut out) = ([100, 200], [0_i64; 8]);
    let mut arguments = [
        Argument::value(&-2_i8),
        Argument::value(&65_000_u16),
        Argument::value(&-5_000_000_000_i64),
        Argument::value(&1.5_f32),
        Argument::value(&-2.25_f64),
        Argument::value(&[1_u8, 250]),
        Argument::value(&[1.0_f32, 2.0, 3.0, 4.0]),
        Argument::value(&[5_i64, 6, 7, 8]),
        Argument::buffer(&mut table),
        Argument::buffer(&mut out),
    ];
    kernel.run([1], [1], &mut arguments)?;
    same(out, [-2, 65_000, -5_000_000_000, 3, -9, 250, 3, 208])
}

fn locals(kernel: &Kernel) -> Result<()> {
    let mut out = [0; 8];
    let mut arguments =
        [Argument::Local { bytes: 16 }, Argument::buffer(&mut out), Argument::Local { bytes: 32 }];
    kernel.run([8], [4], &mut arguments)?;
    same(out, [2103, 3202, 301, 1000, 2113, 3212, 311, 1010])
}

fn fixed_group(kernel: &Kernel) -> Result<()> {
    let mut out = [0; 32];
    let other_size = kernel.run([8, 4], [2, 2], &mut [Argument::buffer(&mut out)]);
    let refusal = match kernel {
        Kernel::OpenCl(..) => "CL_INVALID_WORK_GROUP_SIZE",
        Kernel::Vulkan { .. } => "it requires work-groups of [4, 2, 1], not [2, 2, 1]",
    };
    same(other_size.map_err(|error| error.root_cause().to_string()), Err(refusal.into()))?;

    kernel.run([8, 4], [4, 2], &mut [Argument::buffer(&mut out)])?;
    let place = |x, y| 1000 * (y / 2) + 100 * (x / 4) + 10 * (y % 2) + x % 4;
    same(out, std::array::from_fn(|index| place(index % 8, index / 8) as i32))
}

fn samplers(kernel: &Kernel) -> Result<()> {
    let mut pixels = [10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0_f32].map(|red| [red, 0.0, 0.0, -red]);
    let mut out = [0.0_f32; 6];
    let mut arguments = [
        Argument::image(&mut pixels, 4, CL_FLOAT),
        Argument::Sampler(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR),
        Argument::buffer(&mut out),
    ];
    kernel.run([1], [1], &mut arguments)?;
    same(out, [35.0, 20.0, 30.0, 0.0, 80.0, -70.0])
}

fn integer_pixels(kernel: &Kernel) -> Result<()> {
    let (mut signed, mut unsigned) =
        ([[-128_i8, -1, 2, 127], [1, 2, 3, 4]], [[255_u8, 128, 1, 0], [5, 6, 7, 8]]);
    let (mut signed_result, mut unsigned_result) = ([[0_i32; 4]; 2], [[0_u32; 4]; 2]);
    let mut arguments = [
        Argument::image(&mut signed, 2, CL_SIGNED_INT8),
        Argument::image(&mut unsigned, 2, CL_UNSIGNED_INT8),
        Argument::image(&mut signed_result, 2, CL_SIGNED_INT32),
        Argument::image(&mut unsigned_result, 2, CL_UNSIGNED_INT32),
    ];
    kernel.run([2], [1], &mut arguments)?;
    same(signed_result, [[254, 4, -2, -256], [8, 6, 4, 2]])?;
    same(unsigned_result, [[510, 256, 2, 0], [10, 12, 14, 16]])
}

fn captures(kernel: &Kernel) -> Result<()> {
    let (mut source, mut target) = ([[1_i32; 4], [2; 4], [3; 4]], [[0_i32; 4]; 2]);
    let mut arguments = [
        Argument::image(&mut source, 3, CL_SIGNED_INT32),
        Argument::Sampler(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST),
        Argument::image(&mut target, 2, CL_SIGNED_INT32),
    ];
    kernel.run([1], [1], &mut arguments)?;
    same(target, [[6; 4], [9; 4]])
}

fn queries(kernel: &Kernel) -> Result<()> {
    let (mut pixels, mut out) = ([[0_u8; 4]; 15], [0; 6]);
    kernel.run(
        [1],
        [1],
        &mut [Argument::image(&mut pixels, 5, CL_UNORM_INT8), Argument::buffer(&mut out)],
    )?;
    same(out, [5, 3, 5, 3, 1, CL_UNORM_INT8])
}

const PRINTED: &str = "\
plain
-7 4294967295 0xff 10 q    42|42   |00042 %
-3 65535 -5000000000 fedcba9876543210
1.500000 2.25 1.024000e+03 0.5
one and two
1,2,3,-4 a,ff 0.5,1.0,2.0
1099511627776,-1
";

fn print(kernel: &Kernel) -> Result<()> {
    let mut succeeded = [0];
    kernel.run([1], [1], &mut [Argument::value(&0), Argument::buffer(&mut succeeded)])?;
    same(succeeded, [1])
}
