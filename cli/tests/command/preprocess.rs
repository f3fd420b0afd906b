//! clang's options for the preprocessor: listings, dependency rules, search paths and where words come from.

use std::fs::File;

use crate::support::{BROKEN, Project, Run, kernel};

fn printed(project: &Project, line: &str) -> String {
    String::from_utf8(project.run(line).succeeds().stdout).unwrap()
}

const SOURCE: &str = "\
#include \"n.h\"
#define MINUS -
#define TWICE(x) (x + x)
kernel void k(global int *out) {
#pragma unroll N
  for (int i = 0; i < N; i++)

    out[i] = -MINUS TWICE(i);
}
";

#[test]
fn a_listing_keeps_lines_and_pragmas_and_compiles_to_the_same_module() {
    let project = Project::new(&[("a.cl", SOURCE), ("n.h", "#pragma once\n#define N 4\ntypedef int T;\n")]);
    let listing = printed(&project, "-E a.cl");
    let expected = "\
# 3 \"n.h\"
typedef int T;
# 4 \"a.cl\"
kernel void k(global int *out) {
#pragma unroll 4
  for (int i = 0; i < 4; i++)

    out[i] = - - (i + i);
}
";
    assert_eq!(listing, expected);
    let plain: Vec<_> = expected.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).collect();
    assert_eq!(printed(&project, "-E -P a.cl").lines().collect::<Vec<_>>(), plain);

    project.write("listed.cl", listing);
    project.run("-c a.cl listed.cl").succeeds();
    assert_eq!(project.read("a.spv"), project.read("listed.spv"));
}

#[test]
fn a_listing_needs_no_valid_program_but_does_need_its_headers() {
    let project = Project::new(&[("a.cl", BROKEN), ("b.cl", "#include \"absent.h\"\n")]);
    assert!(printed(&project, "-E a.cl").contains("nowhere"));
    project.run("-E b.cl").ends_with(1).says("b.cl:1:10");
}

#[test]
fn the_macros_at_the_end_include_the_predefined_ones() {
    let source = "#define GONE\n#undef GONE\n#undef M_PI\n#define JOIN(a, ...) a ## b #__VA_ARGS__\n";
    let macros = printed(&Project::new(&[("a.cl", source)]), "-E -dM -DN=2 a.cl");
    for line in ["#define N 2", "#define __OPENCL_C_VERSION__ 120", "#define JOIN(a,...) a ## b #__VA_ARGS__"]
    {
        assert!(macros.lines().any(|printed| printed == line), "{line}");
    }
    assert!(!macros.contains("GONE") && !macros.contains("M_PI "));
}

#[test]
fn a_rule_names_every_file_as_make_reads_it() {
    let source = format!("#include \"a b#$.h\"\n{}", kernel("k", "1"));
    let project = Project::new(&[("a.cl", &source), ("a b#$.h", "")]);
    let files = "a.cl \\\n  a\\ b\\#$$.h\n";
    assert_eq!(printed(&project, "-M a.cl"), format!("a.spv: {files}"));
    assert_eq!(printed(&project, "-MM -MT $x -MQ $y -MP a.cl"), format!("$x $$y: {files}\na\\ b\\#$$.h:\n"));
    assert!(!project.path("a.spv").exists());

    project.run("-c -MMD -o out.spv a.cl").succeeds();
    project.run("-c -MD -MF named.d -o out.spv a.cl").succeeds();
    assert_eq!(project.read("out.d"), format!("out.spv: {files}").as_bytes());
    assert_eq!(project.read("named.d"), project.read("out.d"));
}

#[test]
fn folders_are_searched_by_their_kind_and_then_in_order() {
    let headers = ["after", "system", "plain", "quoted"].map(|name| (format!("{name}/h.h"), name));
    let project = Project::new(&[("src/a.cl", "#include \"h.h\"\n#include <h.h>\n")]);
    headers.iter().for_each(|(path, text)| project.write(path, text));
    let found = |options: &str| printed(&project, &format!("-E -P src/a.cl -idirafter after {options}"));
    assert_eq!(found("-isystem system -Iplain -iquote quoted"), "quoted\nplain\n");
    assert_eq!(found("-isystemsystem"), "system\nsystem\n");
}

#[test]
fn a_source_can_come_from_standard_input_and_options_from_files() {
    let project = Project::new(&[
        ("a.cl", &kernel("k", "A + B")),
        ("outer", "\u{feff}-D 'A=1 * 1'\r\n@inner\r\n"),
        ("inner", "-DB=2 -Xclang -finclude-default-header -fPIC"),
        ("loop", "@loop"),
    ]);
    let run = Run::of(project.command("@outer -o - -").stdin(File::open(project.path("a.cl")).unwrap()));
    assert_eq!(run.succeeds().stdout, Project::module_of(&kernel("k", "3")));
    project.run("@loop a.cl").ends_with(1).says("name itself");
    project.run("@absent a.cl").ends_with(1).says("`absent`");
}

#[test]
fn the_error_limit_and_contraction_can_be_set() {
    let many: String = (0..30).map(|n| format!("int f{n}(void) {{ return missing{n}; }}\n")).collect();
    let project = Project::new(&[("many.cl", &many), ("a.cl", &kernel("k", "1"))]);
    let errors = |limit| {
        project.run(&format!("-c many.cl -ferror-limit={limit}")).stderr.matches("undeclared").count()
    };
    assert_eq!((errors(2), errors(0)), (2, 30));
    assert!(printed(&project, "-S -o - -ffp-contract=off a.cl").contains("ContractionOff"));
    assert!(!printed(&project, "-S -o - -ffp-contract=on a.cl").contains("ContractionOff"));
}
