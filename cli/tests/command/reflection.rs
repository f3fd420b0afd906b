//! `--reflect`: the JSON, and a header and a module that the host's compilers take.

mod requirements;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, Run, kernel};

const SOURCE: &str = "
typedef struct { char tag; float3 position; double weights[2][3]; } Particle;
kernel __attribute__((reqd_work_group_size(8, 4, 1)))
void move(global const Particle *restrict from, write_only image2d_t to, int3 step, local int *scratch) {
    local char flags[3];
    local int tile[8];
    *scratch = from->weights[1][2] + flags[step.x] + tile[step.y];
}
kernel void idle(void) {}";

/// Names and layouts that a host's language cannot copy as they are.
const AWKWARD: &str = "
struct __attribute__((packed)) u8 { char class; int type; };
union self { char a$b[5]; int \u{e9}t\u{e9}; };
struct __attribute__((packed, aligned(4))) Self { char padding; long linux; union self fn; };
struct empty {};
struct outer {
    struct u8 new; struct Self _; struct { short uint8_t; half2 __x; }; struct empty none;
    global struct outer *next; char a_u0024; char a$; int rest[];
};
kernel void match$(global struct outer *this, int n, int N) {}";

fn description(project: &Project, path: &str) -> Value {
    serde_json::from_slice(&project.read(path)).unwrap()
}

#[test]
fn json_describes_arguments_structs_and_requirements() {
    let project = Project::new(&[("k.cl", SOURCE)]);
    project.run("k.cl --reflect json -cl-denorms-are-zero").succeeds();
    let module = description(&project, "k.spv.json");
    let (kernel, arguments) = (&module["kernels"][0], &module["kernels"][0]["arguments"]);
    assert_eq!(
        arguments[0],
        json!({"name": "from", "type": "Particle*", "size": 8, "address_space": "global", "access": null,
            "qualifiers": ["restrict", "const"], "struct": "Particle", "vulkan": null})
    );
    assert_eq!(arguments[1]["access"], "write_only");
    assert_eq!(arguments[2]["size"], 16);
    assert_eq!(arguments[3]["address_space"], "local");
    assert_eq!(kernel["reqd_work_group_size"], json!([8, 4, 1]));
    assert_eq!(kernel["local_memory"], 36);
    assert_eq!(kernel["requirements"]["opencl_extensions"], json!([["cl_khr_fp64"], ["__opencl_c_images"]]));
    assert_eq!(module["kernels"][1]["requirements"]["capabilities"], json!([]));
    assert_eq!(module["requirements"]["build_options"], json!(["-cl-denorms-are-zero"]));
    assert_eq!(
        module["structs"][0]["fields"][2],
        json!({"name": "weights", "type": "double[2][3]", "offset": 32, "size": 48, "storage": {"float": 64},
            "dimensions": [2, 3]})
    );
}

#[test]
fn a_kernel_has_the_attributes_of_all_its_declarations() {
    let source = "kernel __attribute__((reqd_work_group_size(8, 4, 1))) void k(void);
        kernel __attribute__((work_group_size_hint(2, 2, 2))) void k(void);
        kernel void k(void) {}";
    for name in ["k.cl", "k.clcpp"] {
        let project = Project::new(&[(name, source)]);
        project.run(&format!("{name} --reflect json")).succeeds();
        let kernel = &description(&project, "k.spv.json")["kernels"][0];
        assert_eq!(kernel["reqd_work_group_size"], json!([8, 4, 1]), "{name}");
        assert_eq!(kernel["work_group_size_hint"], json!([2, 2, 2]), "{name}");
    }
}

#[test]
fn hosts_compile_what_is_generated() {
    let c = r#"
        #include <stdio.h>
        #include "spvc.spv.h"
        int main(void) {
            xspvc_Particle particle;
            particle.position[2] = xspvc_move_argument_step;
            if (particle.position[2] != 2 || xspvc_matchu0024_kernel[5] != '$') return 1;
            return fwrite(xspvc_spirv, sizeof xspvc_spirv, 1, stdout) != 1;
        }"#;
    let rust = r#"
        mod program { include!("spvc.spv.rs"); }
        fn main() {
            assert_eq!((program::MOVE_ARGUMENT_STEP, program::MATCHU0024_KERNEL), (2, "match$"));
            assert_eq!(std::mem::offset_of!(program::Particle, position), 16);
            std::io::Write::write_all(&mut std::io::stdout(), program::SPIRV).unwrap();
        }"#;
    let project =
        Project::new(&[("spvc.cl", &format!("{SOURCE}{AWKWARD}")), ("host.c", c), ("host.rs", rust)]);
    project.run("spvc.cl --reflect=c,rust").succeeds();
    for (compiler, options) in [
        ("cc", "-std=c11 -pedantic -Wall -Wextra -Werror host.c"),
        ("c++", "-x c++ -std=gnu++11 -Wall -Wextra -Werror host.c"),
        ("rustc", "--edition 2024 -D warnings host.rs"),
    ] {
        let mut compile = Command::new(compiler);
        Run::of(compile.args(options.split(' ')).args(["-o", "host"]).current_dir(project.path("")))
            .succeeds();
        let embedded = Run::of(&mut Command::new(project.path("host"))).succeeds().stdout;
        assert_eq!(embedded, project.read("spvc.spv"), "{compiler}");
    }
}

#[test]
fn a_project_keeps_the_files_in_step_with_its_modules() {
    let project = Project::new(&[
        ("a.cl", SOURCE),
        ("b.cl", &kernel("b", "1")),
        ("spvc.toml", "reflect = ['json', 'c']"),
    ]);
    project.build("");
    let first = project.read("spvc-out/a.spv.h");
    project.remove("spvc-out");
    assert_eq!(project.build("")["functions"]["checked"], 0);
    assert_eq!(project.read("spvc-out/a.spv.h"), first);

    project.remove("b.cl");
    project.write("spvc.toml", "reflect = ['json']");
    project.build("");
    let exists = |name| project.path(&format!("spvc-out/{name}")).exists();
    assert_eq!(["a.spv.json", "a.spv.h", "b.spv.json"].map(exists), [true, false, false]);
}

#[test]
fn linked_sources_keep_their_structs_apart() {
    let source = |name, ty| format!("struct s {{ {ty} x; }}; kernel void {name}(struct s value) {{}}");
    let project = Project::new(&[
        ("a.cl", &source("a", "int")),
        ("b.cl", &source("b", "long")),
        ("c.cl", &source("c", "int")),
    ]);
    project.run("a.cl b.cl c.cl -o all.spv --reflect json").succeeds();
    let module = description(&project, "all.spv.json");
    assert_eq!([0, 1, 2].map(|index| &module["kernels"][index]["arguments"][0]["struct"]), ["s", "s_2", "s"]);
    project.run("all.spv -o again.spv --reflect json").ends_with(1).says("compiled from source");
}

#[test]
fn classes_are_described_with_what_they_inherit() {
    let source = "
        enum class Mode : char { On };
        struct Empty {};
        class Base { int hidden; char tag; Mode mode; float value; public: Base() = default; };
        namespace n { template <typename T> struct Box : Empty, Base {}; }
        kernel void k(global n::Box<float> *boxes, Mode mode, global const Base &base) {}";
    let project = Project::new(&[("k.clcpp", source), ("host.c", "#include \"k.spv.h\"")]);
    project.run("k.clcpp --reflect=json,c").succeeds();
    let module = description(&project, "k.spv.json");
    let each = |list: &Value, key: &str| {
        Value::from_iter(list.as_array().unwrap().iter().map(|one| one[key].clone()))
    };
    let arguments = &module["kernels"][0]["arguments"];
    assert_eq!(each(arguments, "struct"), json!(["Box", null, "Base"]));
    assert_eq!(each(arguments, "size"), json!([8, 1, 8]));
    let fields =
        &module["structs"].as_array().unwrap().iter().find(|one| one["name"] == "Box").unwrap()["fields"];
    assert_eq!(each(fields, "name"), json!(["hidden", "tag", "mode", "value"]));
    assert_eq!(each(fields, "offset"), json!([0, 4, 5, 8]));
    assert_eq!(fields[2]["storage"], json!({"signed": 8}));
    Run::of(Command::new("cc").args(["-std=c11", "-c", "host.c"]).current_dir(project.path(""))).succeeds();
}

#[test]
fn members_that_share_bytes_are_described_by_their_own() {
    let source = "
        struct Empty {};
        struct Lender { int i; char c; Lender(); };
        struct Outer { [[no_unique_address]] Lender lender; char after; [[no_unique_address]] Empty empty; };
        kernel void k(global Outer *outer) {}";
    let project = Project::new(&[("k.clcpp", source), ("host.c", "#include \"k.spv.h\"")]);
    project.run("k.clcpp --reflect=json,c").succeeds();
    let module = description(&project, "k.spv.json");
    let outer = module["structs"].as_array().unwrap().iter().find(|one| one["name"] == "Outer").unwrap();
    let extent = |index: usize| json!([outer["fields"][index]["offset"], outer["fields"][index]["size"]]);
    assert_eq!([0, 1, 2].map(extent), [json!([0, 5]), json!([5, 1]), json!([0, 0])]);
    Run::of(Command::new("cc").args(["-std=c11", "-c", "host.c"]).current_dir(project.path(""))).succeeds();
}
