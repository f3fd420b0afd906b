//! The disk cache: what hits, what must not, and that no fault in it spoils a build.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::thread;
use std::time::Instant;

use crate::support::{BROKEN, Project, Run, including, kernel};

fn project() -> Project {
    Project::new(&[("src/a.cl", &including("value.h", "a")), ("include/value.h", "#define VALUE 1\n")])
}

/// Builds into an empty folder, asserts that the module stores `value`, and says whether it came from the cache.
#[track_caller]
fn hits(project: &Project, options: &str, value: &str) -> bool {
    let _ = fs::remove_dir_all(project.path("spvc-out"));
    let finished = project.build(&format!("src -Iinclude {options}"));
    assert!(project.read("spvc-out/a.spv") == Project::module_of(&kernel("a", value)));
    finished["functions"]["checked"] == 0
}

fn records(project: &Project) -> Vec<PathBuf> {
    let entries = |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries(project.path(".cache/spvc-records")).flat_map(entries).collect()
}

fn output(run: Run) -> String {
    String::from_utf8(run.succeeds().stdout).unwrap()
}

#[test]
fn each_state_of_the_files_and_options_is_compiled_once() {
    let project = project();
    for is_known in [false, true] {
        for value in ["1", "2"] {
            project.write("include/value.h", format!("#define VALUE {value}\n"));
            assert_eq!(hits(&project, "", value), is_known);
        }
        assert_eq!(hits(&project, "-DOTHER", "2"), is_known);
        project.write("src/value.h", "#define VALUE 3\n");
        assert_eq!(hits(&project, "", "3"), is_known);
        project.remove("src/value.h");
    }
    assert!(!hits(&project, "--no-cache", "2"));
    project.run("build src -Iinclude --explain").succeeds().says("loaded src/a.cl: the disk cache has it");
}

#[test]
fn after_an_edit_only_what_is_reached_or_outdated_is_checked() {
    let header = |ty: &str| {
        format!("typedef {ty} T;\nint used(void) {{ return 1; }}\nT unused(T x) {{ return x % 2; }}\n")
    };
    let project = Project::new(&[("value.h", &header("int"))]);
    let checked = |value: &str| {
        project.write("a.cl", format!("#include \"value.h\"\n{}", kernel("a", value)));
        project.build("")["functions"]["checked"].as_u64().unwrap()
    };
    assert_eq!([checked("used()"), checked("used() + 1"), checked("2")], [3, 2, 1]);
    assert!(project.read("spvc-out/a.spv") == Project::module_of(&kernel("a", "2")));

    project.write("value.h", header("float"));
    project.run("build").ends_with(1).says("value.h:3");
}

#[test]
fn warnings_and_errors_are_replayed() {
    let project =
        Project::new(&[("a.cl", &format!("#warning mind\n{}", kernel("a", "1"))), ("b.cl", BROKEN)]);
    let said = || {
        let run = project.run("build").ends_with(1).says("mind").says("nowhere");
        run.stderr.split("Failed in").next().unwrap().to_owned()
    };
    assert_eq!(said(), said());
    project.run("build").says("checked 0 functions");
}

#[test]
fn a_moved_checkout_hits_unless_its_code_knows_where_it_is() {
    let project = Project::new(&[
        ("old/src/a.cl", &including("value.h", "a")),
        ("old/src/b.cl", &kernel("b", "sizeof __FILE__")),
        ("old/include/value.h", "#warning mind\n#define VALUE 1\n"),
    ]);
    let build = |place: &str, is_absolute: bool| {
        let root = if is_absolute { project.path(place) } else { PathBuf::new() };
        let mut command = project.command("build");
        command.current_dir(project.path(place)).arg(root.join("src")).arg("-I").arg(root.join("include"));
        Run::of(&mut command).succeeds()
    };
    build("old", false);
    build("old", true).says("checked 2 functions");
    project.rename("old", "moved");
    build("moved", false).says("checked 0 functions");
    build("moved", true).says("checked 1 function").says("moved/include/value.h:1");
}

#[cfg(target_os = "linux")]
#[test]
fn only_build_and_watch_use_the_users_folder() {
    let project = Project::new(&[("a.cl", &kernel("a", "1"))]);
    let run = |line| {
        let mut command = project.command(line);
        output(Run::of(command.env_remove("SPVC_CACHE_DIR").env("XDG_CACHE_HOME", project.path(".user"))))
    };
    for line in ["-c a.cl", "check", "build --no-cache", "-c a.cl --cache-dir .cache"] {
        run(line);
    }
    assert!(!project.path(".user").exists());
    assert_eq!(records(&project).len(), 1);
    run("build");
    assert!(run("cache info").contains(".user/spvc\nrecords: 1\n"));
}

#[test]
fn cleaning_removes_the_records_and_nothing_else() {
    let project = project();
    project.write(".cache/notes", "mine");
    project.write(".cache/spvc-records/notes", "mine");
    hits(&project, "", "1");
    assert!(output(project.run("cache clean")).starts_with("Removed 1 record "));
    assert!(output(project.run("cache info")).contains("records: 0\n"));
    assert_eq!([project.read(".cache/notes"), project.read(".cache/spvc-records/notes")], [b"mine"; 2]);
    assert!(!hits(&project, "", "1"));
    project.run("cache purge").ends_with(2).says("`info` or `clean`");
}

#[test]
fn a_damaged_record_is_passed_over_and_replaced() {
    let project = project();
    hits(&project, "", "1");
    let [record] = &records(&project)[..] else { panic!("one unit has one record") };
    let sound = fs::read(record).unwrap();
    let flipped = |at: usize| [&sound[..at], &[!sound[at]], &sound[at + 1..]].concat();
    let half = sound.len() / 2;
    for damaged in [Vec::new(), sound[..half].to_vec(), flipped(0), flipped(half), vec![0xff; 5000]] {
        fs::write(record, damaged).unwrap();
        assert!(!hits(&project, "", "1"));
        assert!(hits(&project, "", "1"));
    }
}

#[test]
fn a_sound_record_under_another_key_is_not_believed() {
    let project = project();
    project.write("include/value.h", "");
    hits(&project, "-DVALUE=1", "1");
    let first = records(&project).remove(0);
    hits(&project, "-DVALUE=2", "2");
    let second = records(&project).into_iter().find(|record| *record != first).unwrap();
    fs::rename(&first, second.with_file_name(first.file_name().unwrap())).unwrap();
    fs::remove_file(second).unwrap();
    assert!(!hits(&project, "-DVALUE=2", "2"));
}

#[test]
fn a_cache_that_cannot_be_written_costs_one_warning_and_still_serves() {
    let project = project();
    hits(&project, "", "1");
    // Permissions would not stop root.
    project.remove(".cache/spvc-records/ledger");
    project.write(".cache/spvc-records/ledger/in-the-way", "");
    assert!(hits(&project, "", "1"));

    (0..20).for_each(|number| project.write(&format!("src/k{number}.cl"), kernel("k", "1")));
    for cache in [".cache", "include/value.h"] {
        let run = project.run(&format!("build src -Iinclude --cache-dir {cache}")).succeeds();
        assert_eq!(run.stderr.matches("warning: cannot write to the cache").count(), 1, "{}", run.stderr);
        assert_eq!(project.modules().len(), 21);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_costs_a_warning() {
    let project = project();
    // No file may grow, and `check` writes nothing but the cache.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" check src -Iinclude --cache-dir .cache"]);
    shell.arg(env!("CARGO_BIN_EXE_spvc")).current_dir(project.path(""));
    Run::of(&mut shell).succeeds().says("cannot write to the cache").says("File too large");
    assert!(!hits(&project, "", "1"));
}

#[test]
fn the_least_recently_used_records_make_room() {
    let project = Project::new(&[("kept.cl", &kernel("kept", "1"))]);
    let build = |line: &str| Run::of(project.command(line).env("SPVC_CACHE_MAX_MIB", "1")).succeeds();
    build("build kept.cl");
    for round in 0..4 {
        (0..50).for_each(|n| project.write(&format!("many/{n}.cl"), kernel("k", &format!("{round} + {n}"))));
        build("check many");
        build("build kept.cl").says("checked 0 functions");
    }
    // A small record and its folder count for 8 KiB.
    assert!((51..=128).contains(&records(&project).len()));
}

#[test]
fn builds_that_share_a_cache_or_are_killed_leave_it_sound() {
    let project = project();
    (0..20).for_each(|n| project.write(&format!("src/k{n}.cl"), including("value.h", &format!("k{n}"))));
    let start = Instant::now();
    project.build("src -Iinclude");
    let whole_build = start.elapsed();

    let modules = || project.modules().into_iter().map(|name| project.read(&format!("spvc-out/{name}")));
    for tenths in 1..=10 {
        project.write("include/value.h", format!("#define VALUE 1{tenths}\n"));
        let spawn = |line| project.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut killed = spawn("build src -Iinclude");
        let others = ["check src -Iinclude", "check src -Iinclude", "cache clean"].map(spawn);
        // The moment only varies what is left behind. Any moment must pass.
        thread::sleep(whole_build * tenths / 5);
        killed.kill().unwrap();
        killed.wait().unwrap();
        others.into_iter().for_each(|mut other| assert!(other.wait().unwrap().success()));

        assert!(!project.run("build src -Iinclude").succeeds().stderr.contains("warning"));
        let built: Vec<_> = modules().collect();
        project.remove("spvc-out");
        project.build("src -Iinclude --no-cache");
        assert!(modules().eq(built));
    }
}

#[cfg(unix)]
#[test]
fn a_watcher_starts_from_the_cache_and_leaves_its_work_there() {
    let project = project();
    hits(&project, "", "1");
    let mut watcher = project.watch("src -Iinclude");
    assert_eq!(watcher.writes(&[])["functions"]["checked"], 0);
    project.save("include/value.h", "#define VALUE 2\n");
    assert_eq!(watcher.writes(&["a.spv"])["functions"]["checked"], 1);

    let process = rustix::process::Pid::from_child(&watcher.process);
    rustix::process::kill_process(process, rustix::process::Signal::INT).unwrap();
    assert!(watcher.process.wait().unwrap().success());
    assert!(hits(&project, "", "2"));
}
