//! The watcher, driven through its events. That nothing happened is shown by what the next event is.

use std::fs;

use serde_json::json;

use crate::support::{BROKEN, Project, Watcher, including, kernel};

fn header(value: u32) -> String {
    format!("#define VALUE {value}\n")
}

/// Whether `a.cl`, whose kernel is `k`, was last built with this value.
fn has_value(project: &Project, value: u32) -> bool {
    fs::read(project.path("spvc-out/a.spv")).ok()
        == Some(Project::module_of(&kernel("k", &value.to_string())))
}

fn started(project: &Project, options: &str) -> Watcher {
    let watcher = project.watch(options);
    watcher.next("finished");
    watcher
}

#[test]
fn an_edit_redoes_one_function_and_a_comment_none() {
    let source = |value| kernel("first", "1") + &kernel("second", value);
    let project = Project::new(&[("a.cl", &source("2")), ("b.cl", &kernel("other", "3"))]);
    let watcher = project.watch("");
    watcher.writes(&["a.spv", "b.spv"]);

    project.save("a.cl", &source("4"));
    let finished = watcher.writes(&["a.spv"]);
    assert_eq!(finished["kernels"], json!(["second"]));
    assert_eq!(finished["functions"], json!({"checked": 1, "lowered": 1, "emitted": 1}));
    assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&source("4")));

    project.save("a.cl", &format!("// note\n{}", source("4")));
    assert_eq!(watcher.writes(&[])["functions"], json!({"checked": 0, "lowered": 0, "emitted": 0}));
}

#[test]
fn each_save_gives_one_event_and_other_files_none() {
    let project = Project::new(&[("a.cl", &kernel("k", "0"))]);
    let watcher = started(&project, "");
    for value in 1..10 {
        for bystander in ["notes.txt", "a.cl~", ".a.cl.swp", ".#a.cl", "unused.h", "spvc-out/stray.cl"] {
            project.write(bystander, BROKEN);
        }
        project.save("a.cl", &kernel("k", &value.to_string()));
        watcher.writes(&["a.spv"]);
        project.save("a.cl", &kernel("k", &value.to_string()));
        watcher.writes(&[]);
    }
}

#[test]
fn follows_every_way_of_saving_with_or_without_polling() {
    for option in ["", "--poll"] {
        let project = Project::new(&[("a.cl", &including("v.h", "k")), ("v.h", &header(0))]);
        let watcher = started(&project, option);
        project.write("v.h", header(10));
        watcher.reaches(|| has_value(&project, 10));
        project.remove("v.h");
        project.write("v.h", header(200));
        watcher.reaches(|| has_value(&project, 200));
        project.rename("v.h", "v.h~");
        project.write("v.h", header(3000));
        watcher.reaches(|| has_value(&project, 3000));
    }
}

#[test]
fn outlives_an_error_and_tells_of_it_once() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("b.cl", &kernel("b", "1"))]);
    let watcher = started(&project, "");
    project.save("a.cl", BROKEN);
    assert_eq!(watcher.next_event()["event"], "diagnostic");
    watcher.fails();
    assert!(has_value(&project, 1));

    project.save("b.cl", &kernel("b", "2"));
    let finished = watcher.next_event();
    assert_eq!((&finished["errors"], &finished["written"]), (&json!(1), &json!(["spvc-out/b.spv"])));
    project.save("a.cl", &kernel("k", "2"));
    watcher.writes(&["a.spv"]);
}

#[test]
fn follows_files_and_folders_that_come_move_and_go() {
    let source = kernel("k", "1");
    let project = Project::new(&[("a.cl", &source), ("spvc-out/foreign.spv", "")]);
    let watcher = started(&project, "");
    let reaches = |modules: &[&str]| watcher.reaches(|| project.modules() == modules);
    project.write("new/deep/b.cl", &source);
    reaches(&["a.spv", "foreign.spv", "new/deep/b.spv"]);
    project.rename("new", "moved");
    reaches(&["a.spv", "foreign.spv", "moved/deep/b.spv"]);
    project.rename("a.cl", "moved/deep/c.cl");
    reaches(&["foreign.spv", "moved/deep/b.spv", "moved/deep/c.spv"]);
    project.save(".gitignore", "c.cl\n");
    reaches(&["foreign.spv", "moved/deep/b.spv"]);
    project.remove("moved");
    project.write("moved/deep/d.cl", &source);
    reaches(&["foreign.spv", "moved/deep/d.spv"]);
}

#[test]
fn sees_headers_outside_the_folder_appear_and_shadow_others() {
    let project = Project::new(&[("src/a.cl", &including("v.h", "k"))]);
    let watcher = project.watch("src -Inear/inc -Ifar/inc");
    watcher.fails();
    for (path, value) in [("far/inc/v.h", 1), ("far/inc/v.h", 2), ("near/inc/v.h", 3), ("src/v.h", 4)] {
        project.write(path, header(value));
        watcher.reaches(|| has_value(&project, value));
    }
    project.remove("src/v.h");
    watcher.reaches(|| has_value(&project, 3));
    // No unit has read this header since it was shadowed.
    project.write("far/inc/v.h", header(5));
    project.rename("near", "gone");
    watcher.reaches(|| has_value(&project, 5));
}

#[cfg(unix)]
#[test]
fn follows_links_to_their_targets_and_when_they_are_repointed() {
    for option in ["", "--poll"] {
        let project = Project::new(&[
            ("real/unit.cl", &including("v.h", "k")),
            ("one/v.h", &header(1)),
            ("two/v.h", &header(2)),
            ("src/.keep", ""),
        ]);
        project.link("inc", "one");
        project.link("src/a.cl", "../real/unit.cl");
        project.link("src/later.cl", "../real/later.cl");
        let watcher = started(&project, &format!("src -Iinc {option}"));
        project.save("one/v.h", &header(3));
        watcher.reaches(|| has_value(&project, 3));
        project.link("inc", "two");
        watcher.reaches(|| has_value(&project, 2));
        project.save("two/v.h", &header(4));
        watcher.reaches(|| has_value(&project, 4));
        project.save("real/unit.cl", &kernel("k", "5"));
        watcher.reaches(|| has_value(&project, 5));
        project.save("real/later.cl", &kernel("k", "6"));
        watcher.reaches(|| project.modules() == ["a.spv", "later.spv"]);
    }
}

#[cfg(unix)]
#[test]
fn follows_a_path_that_climbs_out_of_a_repointed_link() {
    let project = Project::new(&[
        ("a.cl", &including("link/../../v.h", "k")),
        ("one/v.h", &header(1)),
        ("one/x/y/.keep", ""),
        ("two/v.h", &header(2)),
        ("two/x/y/.keep", ""),
    ]);
    project.link("link", "one/x/y");
    let watcher = started(&project, "");
    project.link("link", "two/x/y");
    watcher.reaches(|| has_value(&project, 2));
    project.save("two/v.h", &header(3));
    watcher.reaches(|| has_value(&project, 3));
}

#[test]
fn follows_settings_above_its_folder() {
    let source = kernel("k", "N");
    let project = Project::new(&[("x/y/a.cl", &source), ("x/y/b.cl", &source), (".git/HEAD", "")]);
    let watcher = started(&project, "x/y --out-dir spvc-out");
    for (path, value) in [("spvc.toml", 1), ("x/spvc.toml", 2), ("x/y/spvc.toml", 3)] {
        project.save(path, &format!("defines = ['N={value}']"));
        watcher.reaches(|| has_value(&project, value));
    }
    project.save(".gitignore", "b.cl\n");
    watcher.reaches(|| project.modules() == ["a.spv"]);
}

#[test]
fn follows_spvc_toml_through_a_mistake() {
    let project = Project::new(&[("a.cl", &kernel("k", "N"))]);
    let watcher = project.watch("");
    watcher.fails();
    project.save("spvc.toml", "defines = ['N=1']");
    watcher.writes(&["a.spv"]);
    project.save("spvc.toml", "define = ['N=2']");
    watcher.fails();
    assert!(has_value(&project, 1));
    project.save("spvc.toml", "defines = ['N=2']\nsplit-kernels = true");
    watcher.writes(&["a/k.spv"]);
    assert_eq!(project.modules(), ["a/k.spv"]);
}

#[test]
fn recovers_from_two_sources_with_one_output() {
    let project = Project::new(&[("x/a.cl", &kernel("k", "1")), ("y/a.cl", &kernel("k", "2"))]);
    let watcher = project.watch("x y");
    watcher.fails();
    project.rename("y/a.cl", "y/b.cl");
    watcher.reaches(|| project.modules() == ["a.spv", "b.spv"]);
}

#[test]
fn a_file_is_a_fragment_while_it_is_included() {
    let project =
        Project::new(&[("a.cl", &kernel("k", "1")), ("part.cl", "#define VALUE 2\nword part(void);\n")]);
    let watcher = project.watch("");
    watcher.fails();
    project.save("a.cl", &format!("typedef int word;\n{}", including("part.cl", "k")));
    watcher.writes(&["a.spv"]);
    project.save("a.cl", &kernel("k", "1"));
    watcher.fails();
}

#[test]
fn polling_sees_a_change_that_keeps_the_size_and_the_time() {
    let project = Project::new(&[("a.cl", &including("v.h", "k")), ("v.h", &header(1))]);
    let watcher = started(&project, "--poll");
    let time = project.path("v.h").metadata().unwrap().modified().unwrap();
    for (value, path) in [(2, ".draft"), (3, "v.h")] {
        project.write(path, header(value));
        fs::File::options().write(true).open(project.path(path)).unwrap().set_modified(time).unwrap();
        project.rename(path, "v.h");
        watcher.reaches(|| has_value(&project, value));
    }
}

#[test]
fn saves_during_builds_are_not_lost() {
    let functions: String =
        (0..300).map(|number| format!("int f{number}(void) {{ return VALUE; }}\n")).collect();
    let project = Project::new(&[("a.cl", &(including("v.h", "k") + &functions)), ("v.h", &header(0))]);
    let watcher = started(&project, "");
    (1..=200).for_each(|value| project.save("v.h", &header(value)));
    watcher.reaches(|| has_value(&project, 200));
}

#[test]
fn ends_up_right_after_a_checkout() {
    const UNITS: usize = 300;
    let project = Project::new(&[]);
    let check_out = |value: u32| {
        for number in 0..UNITS {
            project.write(&format!("src/{}/{number}.cl", number % 7), including(&format!("{number}.h"), "k"));
            project.write(&format!("src/{}/{number}.h", number % 7), header(value));
        }
    };
    check_out(1);
    let watcher = started(&project, "src");
    project.remove("src");
    check_out(2);
    let expected = Project::module_of(&kernel("k", "2"));
    watcher.reaches(|| {
        let modules = project.modules();
        let is_right = |module: &String| {
            fs::read(project.path("spvc-out").join(module)).is_ok_and(|bytes| bytes == expected)
        };
        modules.len() == UNITS && modules.iter().all(is_right)
    });
}

#[cfg(unix)]
mod commands {
    use std::io::Read;
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    fn with_exec(project: &Project, script: &str) -> Watcher {
        let mut command = project.command("watch --message-format json --exec");
        command.arg(script);
        Watcher::start(command)
    }

    #[test]
    fn exec_is_told_what_changed_since_its_last_run() {
        let project = Project::new(&[("a.cl", &kernel("a", "1")), ("b.cl", &kernel("b", "1"))]);
        let watcher = with_exec(&project, "echo noise; echo \"$SPVC_CHANGED\" > told; exit 3");
        assert_eq!(watcher.next("exec")["status"], 3);
        assert_eq!(project.read("told"), b"spvc-out/a.spv\nspvc-out/b.spv\n");
        project.save("a.cl", BROKEN);
        watcher.fails();
        project.save("b.cl", &kernel("b", "2"));
        watcher.fails();
        project.save("a.cl", &kernel("a", "1"));
        watcher.next("exec");
        assert_eq!(project.read("told"), b"spvc-out/b.spv\n");
    }

    #[test]
    fn a_rebuild_and_ctrl_c_each_end_the_run_with_its_children() {
        let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
        // A run holds its pipe open for as long as any of its processes lives.
        let next_run = |pipe: &str| {
            let mut pipe = fs::File::open(project.path(pipe)).unwrap();
            pipe.read_exact(&mut [0]).unwrap();
            pipe
        };
        assert!(
            Command::new("mkfifo")
                .args([project.path("first"), project.path("second")])
                .status()
                .unwrap()
                .success()
        );
        // The first run's shell ends at once, and leaves its child behind.
        let script = "if mkdir .ran; then exec > first; sleep 600 & echo; else exec > second; sleep 600 & echo; wait; fi";
        let mut watcher = with_exec(&project, script);

        let mut first = next_run("first");
        watcher.next("exec");
        project.save("a.cl", &kernel("k", "2"));
        assert_eq!(first.read(&mut [0]).unwrap(), 0);
        let mut second = next_run("second");
        kill_process(Pid::from_child(&watcher.process), Signal::INT).unwrap();
        assert_eq!(second.read(&mut [0]).unwrap(), 0);
        assert!(watcher.process.wait().unwrap().success());

        // The manifest was brought up to date, or this module would not be known for spvc's own.
        project.rename("a.cl", "b.cl");
        project.build("");
        assert_eq!(project.modules(), ["b.spv"]);
    }
}
