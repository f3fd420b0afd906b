//! clang's form, help, and mistakes on the command line.

use std::fs::File;
use std::io;
use std::time::SystemTime;

use crate::support::{BROKEN, Project, Run, kernel};

const MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

#[test]
fn compiles_a_file_of_any_extension_with_its_options() {
    let project = Project::new(&[("a.txt", &kernel("k", "A + B")), ("inc/b.h", "#define B 2\n")]);
    let run = project.run("-target spirv64 -O2 -x cl -D A=1 -Iinc -include b.h -o out.spv a.txt").succeeds();
    assert_eq!(run.stderr, "");
    assert_eq!(project.read("out.spv"), Project::module_of(&kernel("k", "1 + 2")));
    assert!(project.run("-DA -DB -o - a.txt").succeeds().stdout.starts_with(&MAGIC));
}

#[test]
fn only_an_object_may_lack_a_kernel_or_a_definition() {
    let project = Project::new(&[
        ("library.cl", "int twice(int x) { return 2 * x; }\n"),
        ("user.cl", &format!("int twice(int);\n{}", kernel("k", "twice(1)"))),
    ]);
    project.run("library.cl").ends_with(1).says("defines no kernel");
    project.run("user.cl").ends_with(1).says("twice");
    for name in ["library", "user"] {
        project.run(&format!("-c {name}.cl")).succeeds();
        assert!(project.read(&format!("{name}.spv")).starts_with(&MAGIC));
    }
}

#[test]
fn an_error_or_a_syntax_check_leaves_the_output_alone() {
    let project = Project::new(&[("good.cl", &kernel("k", "1")), ("bad.cl", BROKEN), ("out.spv", "old")]);
    project.run("-c -o out.spv bad.cl").ends_with(1).says("bad.cl:2:14").says("out[0] = nowhere;");
    project.run("-fsyntax-only -o out.spv good.cl").succeeds();
    assert_eq!(project.read("out.spv"), b"old");
    project.run("-o ./good.cl good.cl").ends_with(1).says("would overwrite");
    project.run("-o nowhere/out.spv good.cl").ends_with(1).says("cannot write `nowhere/out.spv`");
}

#[test]
fn an_unchanged_output_is_made_newer_for_make() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    project.run("a.cl").succeeds();
    let output = File::options().write(true).open(project.path("a.spv")).unwrap();
    output.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    project.run("a.cl").succeeds();
    // The handle still names the file, so it was not replaced.
    assert!(output.metadata().unwrap().modified().unwrap() > SystemTime::UNIX_EPOCH);
}

#[cfg(unix)]
#[test]
fn writes_through_a_link_and_to_a_pipe() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    project.link("link.spv", "target.spv");
    project.run("-o link.spv a.cl").succeeds();
    assert!(project.path("link.spv").is_symlink());
    assert_eq!(project.run("-o /dev/stdout a.cl").succeeds().stdout, project.read("target.spv"));
}

#[test]
fn mistakes_have_their_status_and_a_suggestion() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    for (line, status, text) in [
        ("", 2, "spvc build"),
        ("biuld", 2, "did you mean `build`?"),
        ("build --outdir x", 2, "did you mean `--out-dir`?"),
        ("build --out-dir", 2, "needs a value"),
        ("build --poll", 2, "spvc watch"),
        ("build -j0", 2, "above 0"),
        ("build --message-format=xml", 2, "human, short or json"),
        ("build -c --split-kernels", 2, "cannot go with"),
        ("build -cl-mad-enabel", 1, "did you mean `-cl-mad-enable`?"),
        ("-cl-std=CL9 a.cl", 1, "CL3.0"),
        ("--frobnicate a.cl", 1, "unknown option"),
        ("-c", 1, "no input file"),
        ("-c absent.cl", 1, "absent.cl"),
    ] {
        project.run(line).ends_with(status).says(text);
    }
}

#[test]
fn help_lists_both_kinds_of_option_and_the_docs_have_them_all() {
    let project = Project::new(&[]);
    let help = String::from_utf8(project.run("build --help").succeeds().stdout).unwrap();
    assert!(help.contains("--split-kernels") && help.contains("-cl-fast-relaxed-math"));
    let docs =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/command-line.md")).unwrap();
    for option in
        help.lines().filter(|line| line.starts_with("  -")).flat_map(|line| line.split_whitespace().next())
    {
        assert!(docs.contains(&format!("`{option}")), "{option} is not in the docs");
    }
    assert!(project.run("--version").succeeds().stdout.starts_with(b"spvc 0."));
}

#[test]
fn a_closed_standard_output_is_no_fault() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    for line in ["--help", "build --message-format json", "watch --message-format json"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(project.command(line).stdout(writer)).succeeds().stderr, "");
    }
}
