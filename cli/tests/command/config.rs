//! `spvc.toml` and `spvc init`.

use serde_json::json;

use crate::support::{BROKEN, Project, Run, including, kernel};

#[test]
fn every_key_applies_from_a_folder_below() {
    let config = r#"
        sources = ["src"]
        exclude = ["old"]
        include = ["inc"]
        defines = ["A=1", "B=1"]
        std = "CL2.0"
        target = "spirv32"
        options = ["-include", "prelude.h"]
        out-dir = "modules"
        split-kernels = true

        [[file]]
        path = "./src/a.cl"
        defines = ["B=2"]
        std = "CL3.0"
    "#;
    let project = Project::new(&[
        ("spvc.toml", config),
        ("src/a.cl", &including("v.h", "k")),
        ("src/old/b.cl", BROKEN),
        ("elsewhere.cl", BROKEN),
        ("inc/v.h", "#define VALUE A + B + C + __OPENCL_C_VERSION__\n"),
        ("prelude.h", "#define C 4\n"),
        ("expected.cl", &kernel("k", "307")),
    ]);
    Run::of(project.command("build -Werror").current_dir(project.path("src/old"))).succeeds();
    project.run("-target spirv32 -cl-std=CL3.0 expected.cl").succeeds();
    assert_eq!(project.read("modules/a/k.spv"), project.read("expected.spv"));
}

#[test]
fn the_command_line_overrides_it() {
    let project = Project::new(&[
        ("spvc.toml", "include = ['first']\ndefines = ['A=1']\nout-dir = 'unused'\n"),
        ("a.cl", &including("v.h", "k")),
        ("first/v.h", "#define VALUE 0\n"),
        ("second/v.h", "#define VALUE A\n"),
    ]);
    project.build("-Werror -DA=2 -Isecond --out-dir spvc-out");
    assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("k", "2")));
}

#[test]
fn it_is_found_from_the_path() {
    let project = Project::new(&[("p/spvc.toml", "defines = ['N=1']\n"), ("p/src/a.cl", &kernel("k", "N"))]);
    assert_eq!(project.build("p/src/a.cl")["written"], json!(["p/spvc-out/a.spv"]));
}

#[test]
fn variants_are_a_matrix_that_the_command_line_can_narrow() {
    let config = "[[file]]\npath = 'a.cl'\nvariants = { T = ['int', 'unsigned char'], N = [1, 300] }\n";
    let project = Project::new(&[("spvc.toml", config), ("a.cl", &kernel("k", "(T)N"))]);
    project.build("");
    let expected =
        ["a.N-1.T-int.spv", "a.N-1.T-unsigned_char.spv", "a.N-300.T-int.spv", "a.N-300.T-unsigned_char.spv"];
    assert_eq!(project.modules(), expected);
    assert_eq!(project.read("spvc-out/a.N-300.T-unsigned_char.spv"), Project::module_of(&kernel("k", "44")));
    assert_eq!(project.manifest()["units"]["a.N-1.T-int"]["defines"], json!(["N=1", "T=int"]));
    project.build("-DT=int");
    assert_eq!(project.modules(), ["a.N-1.T-int.spv", "a.N-300.T-int.spv"]);
}

#[test]
fn mistakes_are_located() {
    for (config, place, text) in [
        ("\nincludes = []", "2:1", "did you mean `include`?"),
        ("out_dir = 'x'", "1:1", "did you mean `out-dir`?"),
        ("colour = 1", "1:1", "the keys here are sources, exclude"),
        ("include = 'inc'", "1:11", "expected a sequence"),
        ("defines = ['A', '-DB']", "1:17", "macro's name"),
        ("std = '2.0'", "1:7", "CL2.0"),
        ("target = 'x86'", "1:10", "spirv64"),
        ("options = ['-w', '-cl-mad-enabel']", "1:18", "`-cl-mad-enable`"),
        ("options = ['-I inc']", "1:12", "\"-I\", \"inc\""),
        ("exclude = ['a{']", "1:12", "a{"),
        ("sources = [", "1:12", "error"),
        ("[[file]]\npath = 'a.cl'\nvariant = {}", "3:1", "did you mean `variants`?"),
        ("[[file]]\npath = 'a.cl'\nvariants = { N = [] }", "3:14", "at least one value"),
    ] {
        let project = Project::new(&[("spvc.toml", config), ("a.cl", &kernel("k", "1"))]);
        project.run("build").ends_with(1).says(&format!("spvc.toml:{place}")).says(text);
    }
}

#[test]
fn a_table_that_matches_nothing_is_a_warning() {
    let project = Project::new(&[("spvc.toml", "[[file]]\npath = 'b.cl'\n"), ("a.cl", &kernel("k", "1"))]);
    project.run("build").succeeds().says("warning: no source has this path").says("spvc.toml:2:8");
}

#[test]
fn init_writes_the_defaults_and_never_overwrites() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    project.build("");
    project.run("init").succeeds();
    assert_eq!(project.build("")["written"], json!([]));
    project.write("spvc.toml", "# mine");
    project.run("init").ends_with(1).says("spvc.toml");
    assert_eq!(project.read("spvc.toml"), b"# mine");
}

#[test]
fn each_of_many_tables_applies_to_its_own_source_in_order() {
    let project = Project::new(&[]);
    let mut config = String::from("[[file]]\npath = '*'\ndefines = ['A=early', 'B=early']\n");
    for number in 0..300 {
        project.write(&format!("d{number}/u{number}.cl"), kernel("k", "1"));
        let pattern =
            ["u@.cl", "/d@/", "d@/*.cl", "**/{u,v}@.*"][number % 4].replace('@', &number.to_string());
        config += &format!("[[file]]\npath = '{pattern}'\ndefines = ['A={number}', 'B={number}']\n");
    }
    project.write(
        "spvc.toml",
        config + "[[file]]\npath = '*.cl'\ndefines = ['B=late']\n[[file]]\npath = 'u1'\n",
    );
    let run = project.run("build").succeeds().says("spvc.toml:908:8");
    assert_eq!(run.stderr.matches("no source has this path").count(), 1);
    let units = project.manifest()["units"].take();
    for number in 0..300 {
        assert_eq!(
            units[format!("d{number}/u{number}")]["defines"],
            json!([format!("A={number}"), "B=late"])
        );
    }
}
