//! No command replaces what it read, writes one file twice, leaves the output folder, or waits on a pipe.

use std::fs::{self, File};
use std::process::Command;

use crate::support::{Project, Run, including, kernel};

const DEVICE: &str = "CL_DEVICE_EXTENSIONS=cl_khr_fp64\n";

#[track_caller]
fn spares(project: &Project, file: &str, line: &str) {
    let before = project.read(file);
    project.run(line).ends_with(1).says("would overwrite the input");
    assert_eq!(project.read(file), before, "{line}");
}

#[test]
fn no_input_is_replaced_under_any_spelling() {
    let project = Project::new(&[
        ("a.cl", &including("v.h", "k")),
        ("v.h", "#define VALUE 1\n"),
        ("forced.h", "// forced\n"),
        ("words", "-include forced.h"),
        ("device", DEVICE),
        ("sub/.keep", ""),
    ]);
    project.link("here", ".");
    for input in ["a.cl", "v.h", "forced.h", "words", "device"] {
        project.link(&format!("soft-{input}"), input);
        fs::hard_link(project.path(input), project.path(&format!("hard-{input}"))).unwrap();
        for prefix in ["soft-", "hard-", "sub/../", "here/", project.path("").to_str().unwrap()] {
            for option in ["-o", "-S -o", "-E -o", "-M -o", "-MD -MF", "-fsyntax-only -MD -MF"] {
                spares(
                    &project,
                    input,
                    &format!("@words --device-info device a.cl {option} {prefix}{input}"),
                );
            }
        }
    }
    assert!(!project.path("a.spv").exists());
    spares(&project, "device", "--mode=spir-v --source=a.cl --output=here/device --cl-device-info=device");
    let source = File::open(project.path("a.cl")).unwrap();
    Run::of(project.command("- -o a.cl").stdin(source)).ends_with(1).says("would overwrite");
}

#[test]
fn no_input_is_replaced_by_an_output_that_is_not_named() {
    let project = Project::new(&[
        ("a.cl", &kernel("k", "1")),
        ("b.cl", "#include \"a.spv.h\"\n#include \"a.d\"\n"),
        ("a.spv.h", "// mine\n"),
        ("a.d", "// mine\n"),
    ]);
    spares(&project, "a.spv.h", "-c --reflect c a.cl b.cl");
    spares(&project, "a.d", "-E -MD a.cl b.cl");
    project.run("-c a.cl b.cl").succeeds();
    let [a, b] = ["a.spv", "b.spv"].map(|name| project.path(name).display().to_string());
    spares(&project, "a.spv", &format!("{a} {b}"));
    spares(&project, "a.spv", &format!("dis {a} -o a.spv"));
    project.write("text.spv", project.run("dis a.spv").succeeds().stdout);
    spares(&project, "text.spv", "as ./text.spv");
}

#[test]
fn a_name_that_spvc_makes_up_is_not_followed() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("notes", "mine")]);
    ["a.spv", "a.d", "a.spv.json"].iter().for_each(|name| project.link(name, "notes"));
    project.run("-MD --reflect json a.cl").succeeds();
    assert_eq!((project.read("notes"), project.read("a.d")), (b"mine".into(), b"a.spv: a.cl\n".into()));
    project.link("spvc.toml", "absent");
    project.run("init").ends_with(1);
    assert!(!project.path("absent").exists());
}

#[test]
fn standard_output_is_appended_to_by_any_name() {
    let project = Project::new(&[("a.cl", "text"), ("log", "old\n")]);
    let log = File::options().append(true).open(project.path("log")).unwrap();
    Run::of(project.command("-E -P a.cl -o /dev/stdout").stdout(log)).succeeds();
    assert_eq!(project.read("log"), b"old\ntext\n");
}

#[test]
fn two_outputs_of_one_command_line_cannot_be_one_file() {
    let source = kernel("k", "1");
    let project = Project::new(&[("a.cl", &source), ("b.cl", &source), ("sub/a.cl", &source)]);
    project.link("link", "out");
    for line in [
        "-c a.cl sub/a.cl",
        "-MD -o out.d a.cl",
        "-MD -MF sub/../out -o out a.cl",
        "-MD -MF link -o out a.cl",
        "-MD -MF out.json --reflect json -o out a.cl",
        "-c -MD -MF out a.cl b.cl",
        "-E -MD -MF out -o out a.cl",
    ] {
        project.run(line).ends_with(1).says("would both become");
    }
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 4);
    project.run("-MD -MF /dev/null -o /dev/null a.cl").succeeds();
}

#[test]
fn a_project_neither_replaces_nor_removes_its_inputs() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("lib.cl", "int f(int x) { return x; }\n")]);
    project.build("lib.cl -c");
    project.remove("lib.cl");
    let config = |name| format!("[[module]]\nname = '{name}'\nsources = ['a.cl', 'spvc-out/lib.spv']");
    project.write("spvc.toml", config("lib"));
    spares(&project, "spvc-out/lib.spv", "build");
    project.write("spvc.toml", config("all"));
    project.build("");
    assert_eq!(project.modules(), ["all.spv", "lib.spv"]);

    project.write("spvc.toml", "reflect = ['json']\ndevice-info = 'spvc-out/a.spv.json'");
    project.write("spvc-out/a.spv.json", DEVICE);
    spares(&project, "spvc-out/a.spv.json", "build");
    project.remove("spvc.toml");
    project.write("spvc-out/spvc-manifest.json", "-DN=1");
    spares(&project, "spvc-out/spvc-manifest.json", "build @spvc-out/spvc-manifest.json");
}

#[test]
fn a_link_in_the_output_folder_gives_way() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("notes", "mine"), ("spvc-out/.keep", "")]);
    let names = ["a.spv", "a.spv.json", "spvc-manifest.json", ".spvc-journal"];
    names.iter().for_each(|name| project.link(&format!("spvc-out/{name}"), "../notes"));
    project.build("--reflect json");
    assert_eq!(project.read("notes"), b"mine");
    assert_eq!(project.files_in("spvc-out"), [".keep", "a.spv", "a.spv.json", "spvc-manifest.json"]);
}

#[test]
fn nothing_is_written_or_removed_through_a_linked_folder() {
    let project = Project::new(&[("src/sub/a.cl", &kernel("k", "1")), ("src/b.cl", &kernel("k", "1"))]);
    project.build("src");
    project.rename("spvc-out/sub", "elsewhere");
    project.link("spvc-out/sub", "../elsewhere");
    let module = project.read("elsewhere/a.spv");
    project.write("src/sub/a.cl", kernel("k", "2"));
    project.run("build src").ends_with(1).says("`spvc-out/sub` is a link");
    project.remove("src/sub");
    project.build("src");
    assert_eq!(project.read("elsewhere/a.spv"), module);
}

#[test]
fn no_name_leads_out_of_the_output_folder() {
    let labelled =
        |name, label| format!("kernel void {name}(global int *) __asm(\"{label}\");\n") + &kernel(name, "1");
    let project = Project::new(&[("a.cl", &labelled("k", "../../up")), ("...cl", &kernel("k", "1"))]);
    project.build("a.cl --split-kernels");
    project.run("build ...cl --split-kernels").ends_with(1).says("no path within the output folder");
    assert_eq!(project.modules(), ["a/.._.._up.spv"]);
    assert!(!project.path("up.spv").exists() && !project.path("k.spv").exists());
    project.write("a.cl", labelled("k", "x/y") + &kernel("x_y", "2"));
    project.run("build a.cl --split-kernels").ends_with(1).says("two kernels of `a.cl` would both become");
}

#[test]
fn a_kernel_and_a_module_cannot_share_a_path() {
    let project = Project::new(&[
        ("a.cl", &kernel("first", "1")),
        ("c.cl", &kernel("other", "2")),
        ("spvc.toml", "split-kernels = true\n[[module]]\nname = 'a/second'\nsources = ['c.cl']"),
    ]);
    let watcher = project.watch("");
    watcher.writes(&["a/first.spv", "a/second.spv"]);
    project.save("a.cl", &kernel("second", "1"));
    assert_eq!(watcher.next("finished")["errors"], 2);
    project
        .run("build --out-dir clean")
        .ends_with(1)
        .says("`a.cl` and `c.cl` would both become `clean/a/second.spv`");
    // The path passes from one unit to the other.
    project.save("c.cl", "");
    watcher.writes(&["a/second.spv"]);
    assert_eq!(project.modules(), ["a/second.spv"]);
}

#[test]
fn the_cache_writes_through_no_link() {
    let project =
        Project::new(&[("a.cl", &kernel("k", "1")), ("notes", "mine"), (".cache/spvc-records/.keep", "")]);
    project.link(".cache/spvc-records/.gitignore", "../../notes");
    project.run("build").succeeds();
    project.link(".cache/spvc-records/ledger", "../../notes");
    project.run("build -DN").succeeds().says("cannot write to the cache");
    assert_eq!(project.read("notes"), b"mine");
}

#[test]
fn a_pipe_among_a_projects_files_is_passed_over() {
    let project = Project::new(&[("src/a.cl", &kernel("k", "VALUE")), (".git/HEAD", "")]);
    let in_output =
        ["a.spv", "a.spv.json", "spvc-manifest.json", ".spvc-journal"].map(|name| format!("spvc-out/{name}"));
    let others = [
        ".gitignore",
        "src/.gitignore",
        "src/deep/.gitignore",
        ".git/info/exclude",
        ".cache/spvc-records/ledger",
    ];
    in_output.iter().map(String::as_str).chain(others).for_each(|path| project.pipe(path));
    project.run("build src").ends_with(1).says("`VALUE`");
    project.build("src --reflect json -DVALUE=1");
    assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("k", "1")));
}

#[test]
fn a_pipe_with_nobody_at_its_other_end_is_an_error() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("set/spvc.toml", "device-info = '../pipe'")]);
    project.pipe("pipe");
    project.pipe("unread");
    let lines = [
        ("a.cl --device-info pipe", "nothing writes"),
        ("build --device-info pipe", "nothing writes"),
        ("a.cl @pipe", "nothing writes"),
        ("dis pipe", "nothing writes"),
        ("a.cl -o unread", "nothing reads"),
        ("build set", "not a regular file"),
        ("build a.cl --out-dir pipe", "cannot write `pipe/a.spv`"),
    ];
    std::thread::scope(|scope| {
        for (line, text) in lines {
            let project = &project;
            scope.spawn(move || project.run(line).ends_with(1).says(text));
        }
    });
}

#[test]
fn a_device_can_come_through_a_pipe_and_is_read_once() {
    let project =
        Project::new(&[("a.cl", &format!("#ifdef cl_khr_fp16\n#error\n#endif\n{}", kernel("k", "1")))]);
    let mut echo = Command::new("echo").arg(DEVICE).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut command = project.command("watch --message-format json --device-info /dev/stdin");
    command.stdin(echo.stdout.take().unwrap());
    let watcher = crate::support::Watcher::start(command);
    watcher.writes(&["a.spv"]);
    project.save("b.cl", &kernel("k", "1"));
    watcher.writes(&["b.spv"]);
    echo.wait().unwrap();
}

#[test]
fn the_input_of_a_module_that_is_not_built_is_kept() {
    let config = "out-dir = '.'\n[[module]]\nname = 'm'\nsources = ['a.cl', 'lib.spv']";
    let project =
        Project::new(&[("spvc.toml", config), ("a.cl", &kernel("k", "1")), ("lib.cl", &kernel("l", "1"))]);
    project.write("lib.spv", Project::module_of(&kernel("vendor", "1")));
    spares(&project, "lib.spv", "build lib.cl");

    project.remove("lib.spv");
    project.build("lib.cl");
    project.write("lib.cl", kernel("l", "2"));
    project.build("lib.cl");
    assert_eq!(project.read("lib.spv"), Project::module_of(&kernel("l", "2")));
}

#[test]
fn a_descriptor_is_appended_to() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("log", "old\n")]);
    let log = File::options().append(true).open(project.path("log")).unwrap();
    Run::of(project.command("-MD -MF /dev/stderr a.cl").stderr(log)).succeeds();
    assert_eq!(project.read("log"), b"old\na.spv: a.cl\n");
}

#[test]
fn a_folder_that_is_there_gets_no_gitignore_by_any_spelling() {
    let project = Project::new(&[("src/a.cl", &kernel("k", "1"))]);
    project.build("src --out-dir build/../src");
    assert!(project.path("src/a.spv").exists() && !project.path("src/.gitignore").exists());
}

#[test]
fn a_damaged_module_of_a_failing_unit_is_not_listed() {
    let project = Project::new(&[("a.cl", &kernel("k", "1")), ("b.cl", &kernel("k", "1"))]);
    project.build("");
    project.write("a.cl", kernel("k", "?"));
    project.write("spvc-out/a.spv", "");
    project.run("build").ends_with(1);
    assert!(project.manifest()["units"]["a"].is_null() && project.manifest()["units"]["b"].is_object());
}
