//! The output folder is right after a rebuild, whatever another build, a deletion or `kill -9` did to it.

use std::fs::{self, File};
use std::process::Stdio;

use serde_json::json;

use crate::support::{BROKEN, Project, Run, Watcher, kernel};

fn two_units() -> Project {
    Project::new(&[("a.cl", &kernel("k", "N")), ("b.cl", &kernel("k", "1"))])
}

#[test]
fn what_a_killed_build_left_is_removed_by_the_next() {
    let many =
        |name: &str| (0..400).map(|number| kernel(&format!("{name}{number}"), "1")).collect::<String>();
    let project = Project::new(&[("a.cl", &many("old"))]);
    let line = "build --no-cache --split-kernels --reflect json";
    let mut build = project.command(line).stderr(Stdio::null()).spawn().unwrap();
    while build.try_wait().unwrap().is_none() && !project.path("spvc-out/a/old1.spv").exists() {}
    build.kill().unwrap();
    build.wait().unwrap();
    project.remove("a.cl");
    project.write("b.cl", kernel("new", "1"));
    project.run(line).succeeds();
    assert_eq!(
        project.files_in("spvc-out"),
        [".gitignore", "b/new.spv", "b/new.spv.json", "spvc-manifest.json"]
    );
    assert!(!project.path("spvc-out/a").exists());
}

#[test]
fn what_a_killed_watcher_had_just_written_is_known_for_spvcs_own() {
    let project = two_units();
    let watcher = project.watch("-DN=1 --reflect c");
    watcher.writes(&["a.spv", "b.spv"]);
    project.save("b.cl", &kernel("k", "2"));
    watcher.writes(&["b.spv"]);
    drop(watcher);
    project.remove("b.cl");
    project.build("-DN=1");
    assert_eq!(project.files_in("spvc-out"), [".gitignore", "a.spv", "spvc-manifest.json"]);
}

#[test]
fn a_draft_and_a_torn_journal_are_cleared_away() {
    let project = two_units();
    project.build("-DN=1");
    project.write("spvc-out/.spvc-build-1f.tmp", "{\"vers");
    project.write("spvc-out/.spvc-journal", "[\"a\",{\"sou");
    assert_eq!(project.build("-DN=1")["written"], json!([]));
    assert_eq!(project.files_in("spvc-out"), [".gitignore", "a.spv", "b.spv", "spvc-manifest.json"]);
}

#[test]
fn a_save_of_any_unit_undoes_another_build_and_any_damage() {
    for option in ["", "--poll"] {
        let project = two_units();
        let watcher = project.watch(&format!("-DN=1 {option}"));
        watcher.writes(&["a.spv", "b.spv"]);
        let (module, manifest) = (project.read("spvc-out/a.spv"), project.manifest());
        let disturbances: [&dyn Fn(); 4] = [
            &|| _ = project.build("-DN=2"),
            &|| _ = project.build("-DN=2 --split-kernels --reflect json"),
            &|| project.write("spvc-out/a.spv", vec![0; module.len()]),
            &|| project.write("spvc-out/spvc-manifest.json", "{"),
        ];
        for disturb in disturbances {
            disturb();
            project.save("b.cl", &kernel("k", "1"));
            watcher.next("finished");
            assert_eq!(project.files_in("spvc-out"), [".gitignore", "a.spv", "b.spv", "spvc-manifest.json"]);
            assert_eq!((&project.read("spvc-out/a.spv"), &project.manifest()), (&module, &manifest));
        }
    }
}

#[test]
fn what_is_deleted_comes_back_with_no_save() {
    for option in ["", "--poll"] {
        let project = Project::new(&[("src/sub/a.cl", &kernel("k", "1")), ("src/b.cl", &kernel("k", "1"))]);
        let watcher = project.watch(&format!("src --reflect json {option}"));
        watcher.writes(&["b.spv", "sub/a.spv"]);
        let files = project.files_in("spvc-out");
        for path in ["/b.spv", "/sub/a.spv.json", "/sub", "/spvc-manifest.json", "", "/sub/a.spv"] {
            project.remove(&format!("spvc-out{path}"));
            let is_whole = || files.iter().all(|file| project.path("spvc-out").join(file).exists());
            watcher.reaches(is_whole);
        }
    }
}

#[test]
fn a_failing_unit_gets_its_last_good_module_back_or_is_not_listed() {
    let project = two_units();
    let watcher = project.watch("-DN=1");
    watcher.writes(&["a.spv", "b.spv"]);
    project.save("a.cl", BROKEN);
    watcher.fails();
    project.remove("spvc-out/a.spv");
    assert_eq!(watcher.next("finished")["written"], json!(["spvc-out/a.spv"]));
    drop(watcher);
    project.remove("spvc-out/a.spv");
    project.run("build").ends_with(1);
    assert_eq!(project.manifest()["units"].as_object().unwrap().keys().collect::<Vec<_>>(), ["b"]);
}

#[cfg(unix)]
#[test]
fn restoring_a_module_does_not_run_the_command_that_moved_it() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    let mut command = project.command("watch --message-format json --exec");
    command.arg("mv spvc-out/a.spv .deployed; echo >> .runs");
    let watcher = Watcher::start(command);
    for (value, runs) in [("2", "\n"), ("3", "\n\n")] {
        watcher.writes(&["a.spv"]);
        watcher.writes(&["a.spv"]);
        assert_eq!(project.read(".runs"), runs.as_bytes());
        project.save("a.cl", &kernel("k", value));
    }
}

#[test]
fn builds_that_run_together_lose_no_record() {
    let project = Project::new(&[]);
    let start = |number| {
        project.write(&format!("{number}.cl"), kernel("k", "1"));
        project.command(&format!("build {number}.cl")).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut build in Vec::from_iter((0..8).map(start)) {
        assert!(build.wait().unwrap().success());
    }
    assert_eq!(project.manifest()["units"].as_object().unwrap().len(), 8);
}

#[cfg(unix)]
#[test]
fn a_lock_that_no_build_holds_is_not_waited_for_without_end() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("spvc-out/.keep", "")]);
    let folder = File::open(project.path("spvc-out")).unwrap();
    folder.lock().unwrap();
    assert_eq!(project.build("")["written"], json!(["spvc-out/a.spv"]));
}

#[cfg(unix)]
#[test]
fn the_output_folder_is_the_same_by_any_spelling() {
    let project = two_units();
    fs::create_dir_all(project.path("far/away")).unwrap();
    project.link("spvc-out", "far/away");
    project.build("a.cl -DN=1");
    assert_eq!(project.manifest()["units"]["a"]["source"], "../../a.cl");
    project.build("b.cl --out-dir far/away");
    project.build("a.cl -DN=1");
    assert_eq!(project.modules(), ["a.spv", "b.spv"]);
}

/// As in a project whose modules have filled the budget.
fn watch_holding_nothing(project: &Project, options: &str) -> Watcher {
    let mut command = project.command(&format!("watch --message-format json {options}"));
    command.env("SPVC_HELD_MODULES_MIB", "0");
    Watcher::start(command)
}

#[test]
fn modules_that_are_not_held_are_written_once_and_linked_again_when_lost() {
    let project = two_units();
    let watcher = watch_holding_nothing(&project, "-DN=1 --reflect c");
    watcher.writes(&["a.spv", "b.spv"]);
    project.save("a.cl", &kernel("k", "2"));
    assert_eq!(watcher.writes(&["a.spv"])["kernels"], json!(["k"]));
    project.save("a.cl", &(kernel("k", "2") + "void unreached(void) {}"));
    watcher.writes(&[]);

    let header = project.read("spvc-out/a.spv.h");
    project.remove("spvc-out/a.spv.h");
    watcher.writes(&[]);
    project.remove("spvc-out/a.spv");
    watcher.writes(&["a.spv"]);
    assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("k", "2")));
    assert_eq!(project.read("spvc-out/a.spv.h"), header);

    project.save("a.cl", BROKEN);
    watcher.fails();
    assert_eq!(project.modules(), ["a.spv", "b.spv"]);
    project.remove("spvc-out/a.spv");
    assert_eq!(watcher.next("finished")["written"], json!([]));
    assert_eq!(project.manifest()["units"].as_object().unwrap().keys().collect::<Vec<_>>(), ["b"]);
    project.save("a.cl", &kernel("k", "2"));
    watcher.writes(&["a.spv"]);
}

#[test]
fn a_module_that_is_written_ahead_spares_what_a_later_unit_reads() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("out/a.spv.h", "#define N 1")]);
    project.write("b.cl", format!("#include \"out/a.spv.h\"\n{}", kernel("k", "N")));
    let mut build = project.command("build a.cl b.cl --out-dir out --reflect c -j1");
    Run::of(build.env("SPVC_HELD_MODULES_MIB", "0")).says("it would overwrite the input");
    assert_eq!(project.read("out/a.spv.h"), b"#define N 1");
}

#[test]
fn a_module_that_is_written_ahead_spares_an_earlier_output_that_is_now_an_input() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("lib.cl", "int f(int x) { return x; }")]);
    project.build("lib.cl -c");
    let object = project.read("spvc-out/lib.spv");
    project.remove("lib.cl");
    project.write("spvc.toml", "[[module]]\nname = 'lib'\nsources = ['a.cl', 'spvc-out/lib.spv']");
    Run::of(project.command("build").env("SPVC_HELD_MODULES_MIB", "0")).says("it would overwrite the input");
    assert_eq!(project.read("spvc-out/lib.spv"), object);
}

#[test]
fn modules_with_one_path_are_not_written_ahead() {
    let source = "kernel void k_() {} kernel void other() __asm(\"k/\"); kernel void other() {}";
    let project = Project::new(&[("a.cl", source)]);
    let mut build = project.command("build a.cl --split-kernels");
    Run::of(build.env("SPVC_HELD_MODULES_MIB", "0")).ends_with(1);
    assert!(!project.path("spvc-out/a/k_.spv").exists());
}

#[test]
fn two_units_that_want_one_path_write_nothing_ahead() {
    let config = "split-kernels = true\n[[module]]\nname = 'a/k'\nsources = ['c.cl']";
    let project =
        Project::new(&[("a.cl", &kernel("k", "1")), ("c.cl", &kernel("other", "2")), ("spvc.toml", config)]);
    Run::of(project.command("build").env("SPVC_HELD_MODULES_MIB", "0"))
        .ends_with(1)
        .says("would both become");
    assert!(!project.path("spvc-out/a/k.spv").exists());
}

#[test]
fn running_out_of_types_is_an_error() {
    let tags = String::from_iter((0..1000).map(|n| format!("struct s{n} *p{n};")));
    let source = String::from_iter((0..530).map(|n| format!("void f{n}(void) {{ TAGS }}\n")));
    let project = Project::new(&[("a.cl", &format!("#define TAGS {tags}\n{source}"))]);
    project.run("-c a.cl").ends_with(1).says("half a million distinct types").says("a.cl:");
}
