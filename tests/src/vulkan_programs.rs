//! Programs that only the Vulkan target has a hard time with, or that Intel's runtime cannot run.

use anyhow::{Result, ensure};
use opencl3::memory::{CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, CL_FLOAT};
use spvc_db::Output;
use spvc_example_host::device::Argument;
use spvc_example_vulkan::{self as host, Buffer, Device, Program, Range, Validation};

use crate::cases::check_values;
use crate::compile::{compile_for, listing, module};
use crate::isolate::Test;
use crate::source::Source;
use crate::target::Target::Vulkan;

pub fn tests() -> Vec<Test> {
    let test = |name: &str, body: fn() -> Result<()>| {
        Test::new(Vulkan.test_name(format_args!("programs/{name}")), body)
    };
    vec![
        test("arrays in many combinations", arrays_in_many_combinations),
        test("a long walk through a table", a_long_walk_through_a_table),
        test("chosen samplers", chosen_samplers),
        test("formats behind pointers", formats_behind_pointers).printing("one 1\n2 and 3\nfour\n5.5\n"),
        test("printed addresses", printed_addresses),
        test("addresses are written once", addresses_are_written_once),
        test("a size of sub-groups that the device lacks", another_size_of_sub_groups),
        test("part of a sub-group in a loop with barriers", part_of_a_sub_group_in_a_loop),
        test("a half's fma rounds once", fma_of_halves),
        test("relaxed math leaves doubles alone", relaxed_doubles),
        test("the deepest loops", deepest_loops),
        test("a loop with too many entries", too_many_entries),
        test("refusals", refusals),
    ]
}

fn source(text: &str) -> Source {
    Source { path: "program.cl".into(), text: format!("// options: -cl-std=CL2.0\n{text}") }
}

fn build(text: &str) -> Result<Vec<u8>> {
    Ok(module(&*compile_for(Vulkan, &source(text), Output::Program)?)?.to_vec())
}

fn check(text: &str, values: &str) -> Result<()> {
    check_values(&source(text), &Vulkan.build(&source(text), "", "test")?, values)
}

/// A program of one line must be refused there.
fn check_refusal(text: &str, reason: &str) -> Result<()> {
    let listed = listing(&*compile_for(Vulkan, &source(text), Output::Program)?);
    ensure!(listed.contains(reason) && listed.contains("program.cl:2"), "not for `{reason}`:\n{listed}");
    Ok(())
}

/// Launches `test` several times on one load of the module. Gives what the last launch printed, and `out`.
fn launch(text: &str, items: u32, times: usize) -> Result<(String, [i32; 4])> {
    let device = Device::open(Validation::On)?;
    let (program, out) = (Program::load(&device, &build(text)?)?, Buffer::new(&device, &[0_u8; 16])?);
    let mut printed = String::new();
    for _ in 0..times {
        printed = program.run("test", &Range::new([items], [1]), &[host::Argument::Buffer(&out)])?.printed;
    }
    Ok((printed, bytemuck::pod_read_unaligned(&out.read()?)))
}

/// With a `goto`, such a loop gets a dispatcher. Those that skip the `if` must not get a turn ahead of the others.
fn part_of_a_sub_group_in_a_loop() -> Result<()> {
    let text = "// items: 8
        int count(void) { return sub_group_non_uniform_reduce_add(1); }
        kernel void test(global int *out) {
            local int shared[8];
            int id = get_local_id(0), sum = 0, alternate = 0, i = 0;
            if (out[100]) goto end;
            do {
                int value = 10 * i + id;
                if (id < 4) value += 100 * sub_group_non_uniform_reduce_add(1);
                if (id < 2) value += 1000 * count();
                shared[id] = value;
                barrier(CLK_LOCAL_MEM_FENCE);
                sum += shared[7 - id];
                barrier(CLK_LOCAL_MEM_FENCE);
            } while (++i < 3 || out[100]);
            for (i = 0; i < 2 + out[100]; i++)
                if (id < 4 && id % 2 == i) alternate += sub_group_non_uniform_reduce_add(1);
            out[id] = sum, out[8 + id] = alternate;
        end:;
        }";
    check(text, "51 48 45 42 1239 1236 7233 7230 2 2 2 2")
}

/// The product is a tie between two halves, and the addend too small for a `float` to keep.
fn fma_of_halves() -> Result<()> {
    let text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void test(global int *out) {
            half a = 3 + out[100], b = 683, tiny = 0x1p-14f;
            out[0] = fma(a, b, tiny), out[1] = fma(a, b, -tiny), out[2] = fma(-a, b, -tiny), out[3] = fma(a, b, (half)0);
            out[4] = isinf(fma(a, (half)INFINITY, tiny));
        }";
    check(text, "2050 2048 -2050 2048 1")
}

fn relaxed_doubles() -> Result<()> {
    let text = "// options: -cl-fast-relaxed-math
        kernel void test(global int *out) { *out = length((double2)(3e200, 4e200) + out[100]) * 1e-200 + 0.5; }";
    let source = Source { path: "program.cl".into(), text: text.into() };
    check_values(&source, &Vulkan.build(&source, "", "test")?, "5")
}

fn deepest_loops() -> Result<()> {
    let nested = |depth: usize| {
        let heads = String::from_iter(
            (0..depth).map(|n| format!("for (int i = 0; i <= out[100]; i++) if (out[101] != {n} + 1) ")),
        );
        format!("kernel void test(global int *out) {{ {heads} *out += 7; }}")
    };
    check(&nested(64), "7")?;
    check_refusal(&nested(65), "at most 64 loops")
}

fn too_many_entries() -> Result<()> {
    let each = |text: fn(u32) -> String| String::from_iter((1..17_000).map(text));
    let (jumps, labels) =
        (each(|n| format!("if (x == {n}) goto l{n};")), each(|n| format!("l{n}: out[1] = {n};")));
    let text = format!("kernel void test(global int *out, int x) {{ {jumps} {labels} if (*out) goto l1; }}");
    check_refusal(&text, "can be entered at no more than")
}

/// Each function passes its pointers on twice, once with a variable of its own in place of one.
fn combinations(depth: usize) -> String {
    let list = |each: &dyn Fn(usize) -> String, joint| (0..depth).map(each).collect::<Vec<_>>().join(joint);
    let (parameters, same) = (list(&|n| format!("int *p{n}"), ","), list(&|n| format!("p{n}"), ","));
    let mut text = format!("int f{depth}({parameters}) {{ return {}; }}\n", list(&|n| format!("*p{n}"), "+"));
    for level in (0..depth).rev() {
        let (next, changed) =
            (level + 1, list(&|n| if n == level { "&own".into() } else { format!("p{n}") }, ","));
        text += &format!(
            "int f{level}({parameters}) {{ int own = 3; return f{next}({same}) + f{next}({changed}); }}\n"
        );
    }
    text + &format!(
        "kernel void test(global int *out) {{ int one = 1; *out = f0({}); }}",
        list(&|_| "&one".into(), ",")
    )
}

fn arrays_in_many_combinations() -> Result<()> {
    // In the mean over the 2⁸ innermost calls, each of the 8 pointers leads to 2.
    check(&combinations(8), "4096")?;
    let bytes = build(&combinations(30))?.len();
    ensure!(bytes < 1 << 20, "the module has {bytes} bytes");
    Ok(())
}

/// A compiler that followed each pointer back to the table would take hours.
fn a_long_walk_through_a_table() -> Result<()> {
    let walk = |steps: usize| {
        format!(
            "kernel void test(global int *out) {{\n\
             constant int table[2] = {{3, 4}}; constant int *p = table; int sum = 0;\n{}*out = sum; }}",
            "sum += *p++; sum += *p--;\n".repeat(steps)
        )
    };
    check(&walk(50), "350")?;
    build(&walk(20_000)).map(drop)
}

fn chosen_samplers() -> Result<()> {
    let kernel = Vulkan.build(&Source::read("kernels/chosen-samplers.cl")?, "", "chosen")?;
    let mut pixels = [10.0, 20.0, 30.0, 40.0_f32].map(|red| [red, 0.0, 0.0, 0.0]);
    let mut out = [0.0_f32; 5];
    let linear = || Argument::Sampler(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR);
    kernel.run(
        [1],
        [1],
        &mut [Argument::image(&mut pixels, 4, CL_FLOAT), linear(), linear(), Argument::buffer(&mut out)],
    )?;
    ensure!(out == [18.75, 20.0, 30.0, 18.75, 20.0], "got {out:?}");
    Ok(())
}

fn formats_behind_pointers() -> Result<()> {
    let text = r#"
        constant char *constant first = "%s %d\n";
        void say(constant char *format, int a, int b) { printf(format, a, b); }
        kernel void test(global int *out) {
            printf(first, "one", 1);
            say("%d and %d\n", 2, 3);
            *out = printf(*out ? "none\n" : "four\n") + printf(*out ? "%g\n" : "%.1f\n", 5.5f) + 1;
        }"#;
    check(text, "1")
}

fn printed_addresses() -> Result<()> {
    let text = r#"
        constant char format[] = "%p %p\n";
        constant int table[2] = {1, 2};
        kernel void test(global int *out) {
            int first[2], second[2];
            local short shared[2];
            printf(format, table, table + 1);
            printf("%p %p %p %p\n", first, first + 1, shared, shared + 1);
            printf("%p %p %p\n", second, "text", out);
            *(global ulong *)out = (ulong)out;
        }"#;
    let (printed, out) = launch(text, 1, 1)?;
    let number = |text: &str| u64::from_str_radix(text.trim_start_matches("0x"), 16);
    let at = printed.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    let distinct: std::collections::BTreeSet<_> = at.iter().collect();
    let is_right = distinct.len() == 9
        && [at[1] - at[0], at[3] - at[2], at[5] - at[4]] == [4, 4, 2]
        && at[8] == bytemuck::pod_read_unaligned::<u64>(bytemuck::cast_slice(&out[..2]));
    ensure!(is_right, "printed:\n{printed}");
    Ok(())
}

/// Neither a later group nor a later launch puts an initializer's address back.
fn addresses_are_written_once() -> Result<()> {
    let text = "
        global int numbers[4] = {5, 6, 7, 8};
        global int *global next = numbers;
        global ulong last = (ulong)&numbers[3];
        kernel void test(global int *out) {
            if (get_global_id(0) == 0) { out[0] = *next++; out[1] = *(global int *)last; }
        }";
    let (_, out) = launch(text, 64, 3)?;
    ensure!(out == [7, 8, 0, 0], "got {out:?}");
    Ok(())
}

fn another_size_of_sub_groups() -> Result<()> {
    let text = "__attribute__((intel_reqd_sub_group_size(2))) kernel void test(global int *out) {}";
    let refusal = launch(text, 1, 1).map_err(|error| error.root_cause().to_string());
    ensure!(
        refusal.as_ref().is_err_and(|text| text.starts_with("it requires sub-groups of 2, and")),
        "{refusal:?}"
    );
    Ok(())
}

fn refusals() -> Result<()> {
    for (text, reason) in [
        (
            "typedef struct { char c[1L << 32]; } Big; kernel void k(local Big *big) { big->c[1] = 1; }",
            "at most 1 GiB",
        ),
        ("kernel void k(constant char *format) { printf(format, 1); }", "one of the program's own strings"),
        (
            "float __spvc_sin_f32(float x) { return 42; } kernel void k(global float *p) { *p = __spvc_sin_f32(*p); }",
            "spvc's own library",
        ),
        (
            "int f(void) __asm(\"__spvc_sin_f32\"); kernel void k(global int *p) { *p = f(); }",
            "spvc's own library",
        ),
    ] {
        check_refusal(text, reason)?;
    }
    Ok(())
}
