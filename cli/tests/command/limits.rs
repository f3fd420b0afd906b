//! Input past all reason compiles, or gets a short error with a place.

use std::fs::File;

use crate::support::{Project, Run, kernel};

fn with_body(body: &str) -> String {
    format!("kernel void k(global int *out) {{ int x = *out;\n{body}\n*out = x; }}\n")
}

/// Defines `A0` as some text, and each further macro as the one before it twice.
fn doubling(times: usize, text: &str) -> String {
    (0..times).fold(format!("#define A0 {text}\n"), |all, n| format!("{all}#define A{} A{n} A{n}\n", n + 1))
}

#[track_caller]
fn is_refused(source: &str, line: usize, reason: &str) {
    let run = Project::new(&[("a.cl", source)]).run("-c a.cl").ends_with(1);
    assert!(run.says(&format!("a.cl:{line}:")).says(reason).stderr.lines().count() < 200);
}

#[test]
fn a_flat_chain_is_not_nesting() {
    for body in [
        format!("x = x{};", " + x".repeat(20_000)),
        format!("x = x{};", " && x".repeat(5000)),
        format!("x = {}0;", "x ? 1 : ".repeat(5000)),
        format!("{};", "if (x) x = out[x]; else ".repeat(5000)),
        format!("switch (x) {{ {}x++; }}", String::from_iter((0..5000).map(|n| format!("case {n}: ")))),
    ] {
        Project::new(&[("a.cl", &with_body(&body))]).run("a.cl").succeeds();
    }
}

#[test]
fn nesting_is_deep_but_limited() {
    let parenthesized = format!("{}1{}", "(".repeat(4000), ")".repeat(4000));
    assert_eq!(Project::module_of(&kernel("k", &parenthesized)), Project::module_of(&kernel("k", "1")));
    for [before, open, inside, close] in [
        ["x = ", "(", "x", ")"],
        ["x = ", "- ", "x", ""],
        ["x = ", "(int)", "x", ""],
        ["x = ", "abs(", "x", ")"],
        ["x = ", "({", "x", ";})"],
        ["", "{", "", "}"],
        ["", "if (x) ", "x++", ""],
        ["int ", "(", "y", ")"],
        ["int y = ", "{", "1", "}"],
        ["", "struct {", "int a;", "} a;"],
    ] {
        let nested = format!("{before}{}{inside}{};", open.repeat(5000), close.repeat(5000));
        is_refused(&with_body(&nested), 2, "nested more than 4096 levels deep");
    }
    is_refused(&with_body(&format!("int y{};", "[1]".repeat(300))), 2, "more than 256 levels deep");
}

#[test]
fn what_multiplies_is_stopped() {
    is_refused("#include \"a.cl\"\n#include \"a.cl\"\n", 1, "nested more than 200 deep");
    is_refused(&format!("{}A40", doubling(40, &";".repeat(100))), 42, "too much work");
    let long_string = format!("\"{}\"", "a".repeat(100_000));
    is_refused(&format!("{}constant char s[] = A12;", doubling(12, &long_string)), 14, "too much work");
}

#[test]
fn a_huge_object_is_not_spelled_out() {
    for source in [
        with_body("char big[1L << 40] = {0}; x = big[x];"),
        with_body("char big[1L << 40] = {x}; x = big[x];"),
        with_body("constant char big[1L << 40] = {[(1L << 40) - 1] = 1}; x = big[x];"),
    ] {
        assert!(Project::module_of(&source).len() < 2000);
    }
    is_refused(&with_body("char big[1L << 48];"), 2, "too large");
}

#[test]
fn a_file_may_be_too_large() {
    let project = Project::new(&[("a.cl", "#include \"big\"\n")]);
    File::create(project.path("big")).unwrap().set_len(257 << 20).unwrap();
    project.run("a.cl").ends_with(1).says("a.cl:1:10").says("larger than 64 MiB");
    let from_input = Run::of(project.command("-").stdin(File::open(project.path("big")).unwrap()));
    from_input.ends_with(1).says("larger than 256 MiB");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_waited_for() {
    let project = Project::new(&[("a.cl", "#include \"pipe.cl\"\n")]);
    let make_pipe = |name| Run::of(std::process::Command::new("mkfifo").arg(project.path(name))).succeeds();
    make_pipe("pipe.cl");
    project.run("build").ends_with(1).says("a.cl:1:10").says("not a regular file");
    project.run("build pipe.cl").ends_with(1).says("pipe.cl");
    make_pipe("spvc.toml");
    project.run("build").ends_with(1).says("`spvc.toml`: it is not a regular file");
}
