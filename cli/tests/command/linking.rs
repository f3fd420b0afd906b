//! Several inputs, modules as inputs, assembly text, and what linking refuses.

use serde_json::json;

use crate::support::{Project, kernel};

const TWICE: &str = "int twice(int x) { return 2 * x; }\n";

fn user() -> String {
    format!("int twice(int);\n{}", kernel("k", "twice(out[1])"))
}

fn text_of(project: &Project, module: &str) -> String {
    String::from_utf8(project.run(&format!("dis {module}")).succeeds().stdout).unwrap()
}

#[test]
fn an_input_may_be_source_an_object_or_its_text() {
    let project = Project::new(&[("a.cl", &user()), ("b.cl", TWICE)]);
    project.run("a.cl b.cl -o sources.spv").succeeds();
    project.run("-c a.cl b.cl").succeeds();
    project.run("-S a.cl b.cl").succeeds();
    project.run("as b.spvasm -o b.o").succeeds();
    assert_eq!(project.read("b.spvasm"), text_of(&project, "b.spv").as_bytes());
    for inputs in ["a.spv b.spv", "a.spvasm b.cl", "a.cl b.o"] {
        project.run(&format!("{inputs} -o other.spv")).succeeds();
        assert_eq!(project.read("other.spv"), project.read("sources.spv"), "{inputs}");
    }
    project.run("-c a.cl b.cl -o one.spv").ends_with(1).says("`-o` names one file");
    project.run("a.spv b.spv").ends_with(1).says("would overwrite");
    project.run("b.spv -o p.spv").ends_with(1).says("defines no kernel");
}

#[test]
fn the_translators_text_is_read_too() {
    let text = "119734787 65536 393230 9 0\n2 Capability Addresses\n2 Capability Kernel\n3 MemoryModel 2 2\n\
                4 TypeInt 2 64 0\n5 Constant 2 8 1 2\n3 TypeFloat 4 32\n4 Constant 4 5 1069547520\n";
    let project = Project::new(&[("a.spt", text)]);
    project.run("-c a.spt").succeeds();
    let text = text_of(&project, "a.spv");
    assert!(
        text.contains("OpConstant %ulong 8589934593\n") && text.contains("OpConstant %float 1.5\n"),
        "{text}"
    );
}

#[test]
fn bad_modules_are_located() {
    let project = Project::new(&[("a.cl", &user()), ("junk.spv", "BC")]);
    project.run("-c a.cl").succeeds();
    project.write("cut.spv", &project.read("a.spv")[..24]);
    project.run("a.cl cut.spv -o p.spv").ends_with(1).says("`cut.spv`").says("at byte 20: in OpCapability");
    project.run("a.cl junk.spv -o p.spv").ends_with(1).says("`junk.spv`").says("magic number");
    project.run("dis a.cl").ends_with(1).says("magic number");
    for (text, place, message) in [
        ("OpCapability Kernal", "1:14", "expected a value of Capability"),
        ("OpNop\n  OpName %a \"a\"", "2:10", "`%a` is used but never defined"),
        ("%a = OpTypeVoid\n%a = OpTypeBool", "2:1", "defined again"),
        ("%a = OpTypeInt 8 0 %b = OpConstant %a 256", "1:39", "an integer of 8 bits"),
        ("%a = OpTypeInt 8", "1:16", "expected an integer after"),
        ("OpTypeVoid", "1:1", "needs a result"),
        ("OpExtension \"open", "1:13", "no end"),
    ] {
        project.write("bad.spvasm", text);
        for command in ["as", "-c"] {
            project
                .run(&format!("{command} bad.spvasm"))
                .ends_with(1)
                .says(&format!("bad.spvasm:{place}"))
                .says(message);
        }
    }
}

#[test]
fn errors_of_symbols_name_both_places() {
    let project = Project::new(&[("a.cl", &user()), ("b.cl", TWICE), ("none.cl", "")]);
    let link = |inputs: &str| project.run(&format!("{inputs} -o p.spv")).ends_with(1);
    link("a.cl none.cl").says("`twice` is used but never defined").says("a.cl:2:").says("a.cl:1:5");
    for (other, message) in [
        ("int twice(long x) { return x; }", "parameter 1 is `int` here and `long` there"),
        ("int twice(void) { return 1; }", "the number of its parameters is 1 here and 0 there"),
        ("float twice(int x) { return x; }", "its result is `int` here and `float` there"),
        ("constant int twice = 2;", "a function here and a variable there"),
        ("int twice(int); kernel void k(void) {}", "`k` is defined twice"),
        ("int twice(int x) { void k(global int *); k(0); return x; }", "recursive"),
    ] {
        project.write("c.cl", other);
        link("a.cl c.cl").says(message).says("a.cl:").says("c.cl:1:");
    }
    project.run("-c b.cl").succeeds();
    link("a.cl b.spv b.cl").says("`twice` is defined twice").says("b.cl:1:5").says("defined in `b.spv`");
    link("-target spirv32 a.cl b.spv").says("`b.spv`").says("is for spirv64");
}

#[test]
fn what_belongs_to_the_module_cannot_stand_in_a_function() {
    let project = Project::new(&[("a.cl", "kernel void k(void) {}")]);
    project.run("-S a.cl").succeeds();
    let text = String::from_utf8(project.read("a.spvasm")).unwrap();
    let model = "OpMemoryModel Physical64 OpenCL";
    let inside = |text: &str, line: &str| text.replace("OpReturn", &format!("{line}\nOpReturn"));
    let others = ["OpCapability Int8", "OpName %k \"j\"", "OpDecorate %k Constant", "%b = OpTypeBool"];
    for bad in
        others.map(|line| inside(&text, line)).into_iter().chain([inside(&text.replace(model, ""), model)])
    {
        project.write("bad.spvasm", bad);
        project.run("bad.spvasm -o p.spv").ends_with(1).says("belongs outside functions");
    }
}

#[test]
fn variables_and_aggregates_must_agree() {
    let project = Project::new(&[]);
    for (user, definition, message) in [
        (
            "extern constant int x; int f(void) { return x; }",
            "constant float x = 1;",
            "`int` here and `float` there",
        ),
        (
            "extern constant int x[4]; int f(int i) { return x[i]; }",
            "constant int x[2] = {1};",
            "`int[4]` here",
        ),
        ("void g(local int *); void f(void) { g(0); }", "void g(global int *p) {}", "`local int *` here"),
        (
            "struct S { int a; }; void g(struct S); void f(void) { g((struct S){1}); }",
            "struct S { int a, b; }; void g(struct S s) {}",
            "`struct of 4 bytes` here",
        ),
    ] {
        project.write("a.cl", user);
        project.write("b.cl", definition);
        project.run("-create-library a.cl b.cl").ends_with(1).says(message);
    }
}

#[test]
fn a_ban_on_contraction_follows_calls_through_libraries() {
    let project = Project::new(&[
        ("a.cl", &format!("int outer(int);\n{}{}", kernel("exact", "outer(1)"), kernel("free", "1"))),
        ("b.cl", "int inner(int); int outer(int x) { return inner(x); }"),
        ("c.cl", "#pragma OPENCL FP_CONTRACT OFF\nint inner(int x) { return x * 1.5f + 2; }"),
    ]);
    project.run("-create-library b.cl c.cl -o library.spv").succeeds();
    project.run("a.cl library.spv").succeeds();
    let text = text_of(&project, "a.spv");
    assert!(text.contains("%exact ContractionOff") && !text.contains("%free ContractionOff"), "{text}");
}

#[test]
fn a_product_and_a_sum_are_kept_apart_across_objects() {
    let kernels = "float product(float); float sum(float);
        kernel void both(global float *x) { *x = sum(product(*x)); }
        kernel void one(global float *x) { *x = product(*x); }";
    let project = Project::new(&[
        ("a.cl", kernels),
        ("b.cl", "float product(float x) { return x * x; }"),
        ("c.cl", "float sum(float x) { return x + 1; }"),
        ("whole.cl", "#include \"a.cl\"\n#include \"b.cl\"\n#include \"c.cl\""),
    ]);
    project.run("-create-library a.cl b.cl -o library.spv").succeeds();
    for inputs in ["whole.cl", "a.cl b.cl c.cl", "library.spv c.cl"] {
        project.run(&format!("{inputs} -o p.spv")).succeeds();
        let text = text_of(&project, "p.spv");
        assert!(text.contains("%both ContractionOff") && !text.contains("%one ContractionOff"), "{text}");
    }
    // Another linker would not look into the functions that it binds.
    project.run("-c a.cl").succeeds();
    assert!(text_of(&project, "a.spv").contains("%one ContractionOff"));
    assert!(text_of(&project, "library.spv").contains("%both ContractionOff"));
}

#[test]
fn initializers_in_two_inputs_cannot_both_change_a_variable() {
    const SHARED: &str = "inline int count = 0; inline int first = ++count;\n";
    let project = Project::new(&[("a.clcpp", &format!("{SHARED}{}", kernel("k", "count")))]);
    project.write("b.clcpp", format!("{SHARED}static int second = (count += 40);"));
    project.run("-create-library a.clcpp b.clcpp -o library.spv").succeeds();
    for inputs in ["a.clcpp b.clcpp", "b.clcpp a.clcpp", "library.spv"] {
        project.run(&format!("{inputs} -o p.spv")).succeeds();
        let text = text_of(&project, "p.spv");
        let variables: Vec<_> = text.lines().filter(|line| line.contains("OpVariable")).collect();
        assert!(matches!(variables[..], [only] if only.ends_with("%uint_41")), "{text}");
    }
    project.write("c.clcpp", format!("{SHARED}static int third = (count += 40);"));
    for inputs in ["a.clcpp b.clcpp c.clcpp", "library.spv c.clcpp"] {
        project
            .run(&format!("{inputs} -o p.spv"))
            .ends_with(1)
            .says("two inputs change `count`")
            .says("c.clcpp:1:12");
    }
}

#[test]
fn a_kernels_local_memory_covers_those_that_it_calls_in_other_inputs() {
    let project = Project::new(&[
        (
            "a.cl",
            "kernel void inner(global int *); kernel void outer(global int *x) { local int own[2]; own[*x] = 1; inner(x); }",
        ),
        ("b.cl", "kernel void inner(global int *x) { local int tile[8]; tile[*x] = 1; }"),
    ]);
    project.run("a.cl b.cl --reflect json -o p.spv").succeeds();
    let module: serde_json::Value = serde_json::from_slice(&project.read("p.spv.json")).unwrap();
    assert_eq!([0, 1].map(|kernel| &module["kernels"][kernel]["local_memory"]), [40, 32]);
}

#[test]
fn a_watcher_relinks_a_module_of_several_sources() {
    let config = "[[module]]\nname = \"whole\"\nsources = [\"a.cl\", \"b.cl\"]\n";
    let main = user() + &kernel("alone", "1");
    let project = Project::new(&[("spvc.toml", config), ("a.cl", &main), ("b.cl", TWICE)]);
    let watcher = project.watch("");
    watcher.writes(&["whole.spv"]);

    project.save("b.cl", "int twice(int x) { return x + x; }\n");
    let finished = watcher.writes(&["whole.spv"]);
    assert_eq!(finished["kernels"], json!(["k"]));
    assert_eq!(finished["functions"], json!({"checked": 1, "lowered": 1, "emitted": 1}));
    project.run("a.cl b.cl -o clean.spv").succeeds();
    assert_eq!(project.read("spvc-out/whole.spv"), project.read("clean.spv"));

    project.save("a.cl", &format!("// note\n{main}"));
    watcher.writes(&[]);
    project.save("b.cl", "");
    watcher.fails();
    assert_eq!(project.modules(), ["whole.spv"]);
}
