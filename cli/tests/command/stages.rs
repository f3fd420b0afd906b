//! `--emit`, which prints a stage of the pipeline.

use crate::support::{BROKEN, Project};

const SOURCE: &str = "\
#define FACTOR 2
static int unused(void) { return 1; }
int twice(int x) { return FACTOR * x; }
";

fn printed(source: &str, line: &str) -> String {
    let project = Project::new(&[("a.cl", source)]);
    let text = String::from_utf8(project.run(line).succeeds().stdout).unwrap();
    assert_eq!(project.files_in(""), ["a.cl"]);
    text
}

#[test]
fn tokens_are_expanded_and_come_by_declaration() {
    let expected = "static int unused ( void ) { return 1 ; }\nint twice ( int x ) { return 2 * x ; }\n";
    assert_eq!(printed(SOURCE, "--emit tokens a.cl"), expected);
}

#[test]
fn the_tree_has_every_definition() {
    let expected = "\
function unused: int ()
  Return
    Constant 1: int

function twice: int (int)
  local %0 x: private int
  Return
    Binary Multiply: int
      Constant 2: int
      Local %0 x: private int
";
    assert_eq!(printed(SOURCE, "--emit=tree a.cl"), expected);
    let template = "template <class T> T same(T x) { return x; } int f() { return same(1); }";
    assert!(printed(template, "-cl-std=clc++ --emit tree a.cl").contains("function _Z4sameIiE"));
}

#[test]
fn a_deep_tree_gives_text_of_linear_size() {
    let source = format!("int sum(int x) {{ return x{}; }}", " + x".repeat(5000));
    assert!(printed(&source, "--emit tree a.cl").len() < 2 * 5000 * 150);
}

#[test]
fn the_ir_has_what_goes_into_the_object() {
    let text = printed(SOURCE, "--emit ir a.cl");
    assert!(text.contains("twice") && text.contains("IMul") && !text.contains("unused"), "{text}");
}

#[test]
fn a_stage_is_written_only_for_a_sound_source() {
    let project = Project::new(&[("a.cl", SOURCE), ("broken.cl", BROKEN)]);
    project.run("--emit ir -o a.txt a.cl").succeeds();
    assert_eq!(project.read("a.txt"), printed(SOURCE, "--emit ir a.cl").as_bytes());
    assert!(project.run("--emit ir broken.cl").ends_with(1).stdout.is_empty());
    project.run("-c a.cl").succeeds();
    project.run("--emit tree a.spv").ends_with(1).says("not a module");
    project.run("--emit llvm a.cl").ends_with(1).says("use tokens, tree or ir");
}
