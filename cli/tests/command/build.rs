//! Which files are units, where their modules go, and when modules are written and removed.

use serde_json::json;

use crate::support::{BROKEN, Project, including, kernel};

#[test]
fn a_folder_yields_its_visible_sources() {
    let source = kernel("k", "1");
    let project = Project::new(&[
        ("a.cl", &source),
        ("deep/b.v2.cl", &source),
        ("no_kernel.cl", "int one(void) { return 1; }\n"),
        (".hidden/c.cl", BROKEN),
        ("ignored/d.cl", BROKEN),
        (".gitignore", "ignored\n"),
    ]);
    project.run("build --explain").succeeds().says("skipped ignored: git ignores it").says("skipped .hidden");
    assert_eq!(project.modules(), ["a.spv", "deep/b.v2.spv"]);
    assert_eq!(project.read("spvc-out/.gitignore"), b"# Written by spvc.\n*\n");
    project.write("spvc-out/stray.cl", BROKEN);
    assert_eq!(project.build("")["written"], json!([]));
}

#[test]
fn a_file_becomes_a_module_of_its_own_name() {
    let project = Project::new(&[("x/a.cl", &kernel("k", "1")), ("y/a.cl", &kernel("k", "2"))]);
    project.run("build x/a.cl y/a.cl").ends_with(1).says("would both become `spvc-out/a.spv`");
    assert!(project.modules().is_empty());
    assert_eq!(project.build("x/a.cl ./x/a.cl --out-dir=y")["written"], json!(["y/a.spv"]));
    assert!(!project.path("y/.gitignore").exists());
}

#[test]
fn finding_nothing_is_an_error() {
    let project = Project::new(&[]);
    project.run("build").ends_with(1).says("found no .cl");
    project.run("build absent").ends_with(1).says("cannot read `absent`");
}

#[test]
fn good_units_are_written_and_a_failing_one_keeps_its_module() {
    let project = Project::new(&[("a.cl", &kernel("a", "1")), ("b.cl", &kernel("b", "1"))]);
    project.build("");
    project.write("a.cl", BROKEN);
    project.write("b.cl", kernel("b", "2"));
    project.run("build").ends_with(1).says("1 error in a.cl, wrote spvc-out/b.spv (changed: b)");
    assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("a", "1")));
    assert_eq!(project.read("spvc-out/b.spv"), Project::module_of(&kernel("b", "2")));
}

#[test]
fn check_gives_the_same_errors_and_writes_nothing() {
    let project = Project::new(&[
        ("a.cl", &kernel("a", "1")),
        ("b.cl", &format!("int f(void);\n{}", kernel("b", "f()"))),
    ]);
    let checked = project.run("check --message-format json").ends_with(1);
    assert!(!project.path("spvc-out").exists());
    assert_eq!(checked.stderr, project.run("build --message-format json").ends_with(1).stderr);
}

#[test]
fn an_included_file_is_a_unit_only_if_it_defines_a_kernel() {
    let main =
        "#define VALUE 1\n#include \"part.cl\"\n#include \"sub/../needy.cl\"\n#include \"sub/free.cl\"\n";
    let project = Project::new(&[
        ("main.cl", main),
        ("part.cl", "int part(void) { return VALUE; }\n"),
        ("needy.cl", &kernel("needy", "VALUE")),
        ("sub/free.cl", &kernel("free", "2")),
    ]);
    let run = project.run("build").succeeds().says("warning: `needy.cl`, which `main.cl` includes");
    assert!(!run.stderr.contains("part.cl"), "{}", run.stderr);
    assert_eq!(project.modules(), ["main.spv", "sub/free.spv"]);
    project.run("build part.cl main.cl").ends_with(1).says("part.cl:1:");
}

#[test]
fn changed_kernels_are_named_across_processes_in_either_layout() {
    for (option, written) in [("", "spvc-out/a.spv"), ("--split-kernels", "spvc-out/a/second.spv")] {
        let project = Project::new(&[("a.cl", &(kernel("first", "1") + &kernel("second", "2")))]);
        assert_eq!(project.build(option)["kernels"], json!(["first", "second"]));
        project.write("a.cl", kernel("first", "1") + &kernel("second", "3"));
        let finished = project.build(option);
        assert_eq!((&finished["written"], &finished["kernels"]), (&json!([written]), &json!(["second"])));
    }
}

#[test]
fn the_manifest_describes_each_module() {
    let project = Project::new(&[("src/a.cl", &kernel("k", "N"))]);
    project.build("src -DN=4 -cl-std=CL2.0 -cl-denorms-are-zero");
    let manifest = project.manifest();
    let unit = &manifest["units"]["a"];
    assert_eq!((&manifest["version"], &unit["source"]), (&json!(1), &json!("../src/a.cl")));
    assert_eq!(unit["defines"], json!(["N=4"]));
    assert_eq!(unit["driver_options"], json!(["-cl-std=CL2.0", "-cl-denorms-are-zero"]));
    assert_eq!(
        (&unit["modules"][0]["path"], &unit["modules"][0]["kernels"]),
        (&json!("a.spv"), &json!(["k"]))
    );
}

#[test]
fn only_its_own_modules_of_departed_units_are_removed() {
    let source = kernel("k", "1");
    let project = Project::new(&[("kept.cl", &source), ("sub/gone.cl", &source), ("taken.cl", &source)]);
    project.build("");
    project.write("spvc-out/foreign.spv", "not spvc's");
    project.write("spvc-out/taken.spv", "no longer spvc's");
    project.remove("sub");
    project.remove("taken.cl");
    project.build("");
    assert_eq!(project.modules(), ["foreign.spv", "kept.spv", "taken.spv"]);
    assert!(!project.path("spvc-out/sub").exists());
    project.build("--split-kernels");
    assert_eq!(project.modules(), ["foreign.spv", "kept/k.spv", "taken.spv"]);
}

#[test]
fn builds_of_different_files_share_an_output_folder() {
    let project = Project::new(&[("a.cl", &kernel("a", "1")), ("b.cl", &kernel("b", "1"))]);
    project.build("a.cl");
    project.build("b.cl");
    assert_eq!(project.modules(), ["a.spv", "b.spv"]);
    assert_eq!(project.manifest()["units"].as_object().unwrap().len(), 2);
}

#[test]
fn taking_the_module_of_another_build_is_a_warning() {
    let project = Project::new(&[("a.cl", &kernel("a", "1")), ("sub/a.cl", &kernel("b", "1"))]);
    project.build("");
    project.run("build sub").succeeds().says("`sub/a.cl` takes the place of `a.cl` in `spvc-out`");
    assert!(!project.run("build sub").succeeds().stderr.contains("warning"));
}

#[test]
fn a_project_keeps_its_modules_in_step_as_spvc_toml_comes_errs_and_goes() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    project.build("");
    project.write("spvc.toml", "[[file]]\npath = 'a.cl'\nvariants = { N = [1] }");
    project.build("");
    assert_eq!(project.modules(), ["a.N-1.spv"]);
    project.write("spvc.toml", "sources = ['misspelt']");
    project.run("build").ends_with(1);
    assert_eq!(project.modules(), ["a.N-1.spv"]);
    project.remove("spvc.toml");
    project.build("");
    assert_eq!(project.modules(), ["a.spv"]);
}

#[test]
fn a_damaged_output_folder_is_mended() {
    let project = Project::new(&[("a.cl", &including("v.h", "k")), ("v.h", "#define VALUE 1\n")]);
    project.build("");
    let module = project.read("spvc-out/a.spv");
    project.write("spvc-out/a.spv", &module[..8]);
    project.write("spvc-out/spvc-manifest.json", "{\"version\": 1, \"uni");
    assert_eq!(project.build("")["kernels"], json!(["k"]));
    assert_eq!(project.read("spvc-out/a.spv"), module);
    assert_eq!(project.manifest()["units"]["a"]["source"], "../a.cl");
}

#[test]
fn explain_names_the_functions_and_timings_the_stages() {
    let helpers = "int used(void) { return 1; }\nint spare(void) { return 2; }\n";
    let project = Project::new(&[("a.cl", &including("part.cl", "k")), ("part.cl", helpers)]);
    project
        .run("build --explain --timings -DVALUE=used()")
        .succeeds()
        .says("compiled a.cl: it is new")
        .says("skipped part.cl: a.cl includes it")
        .says("functions checked: k, spare, used\n")
        .says("functions lowered and emitted: k, used\n")
        .says(" ms    linking\n");
}

#[test]
fn an_unwritable_output_is_an_error() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("file", "")]);
    project.run("build --out-dir file").ends_with(1).says("cannot write `file/a.spv`");
}

#[test]
fn what_git_ignores_is_left_out_by_gits_rules() {
    let project = Project::new(&[
        (".gitignore", "above.cl\n/src/anchored.cl\n*.tmp.cl\n"),
        (".git/info/exclude", "excluded.cl\n"),
        (".git/modules/nested/info/exclude", "private.cl\n"),
        ("src/.gitignore", "!kept.tmp.cl\nskipped/\n"),
        ("src/nested/.git", "gitdir: ../../.git/modules/nested\n"),
    ]);
    let kept = ["kept.tmp", "nested/above", "sub/anchored"];
    for name in
        kept.into_iter().chain(["above", "anchored", "a.tmp", "excluded", "skipped/a", "nested/private"])
    {
        project.write(&format!("src/{name}.cl"), kernel("k", "1"));
    }
    project.build("src");
    assert_eq!(project.modules(), kept.map(|name| format!("{name}.spv")));
}
