//! How diagnostics look, how few are shown, and the advice that comes with them.

use serde_json::json;

use crate::support::{BROKEN, Project, including, kernel};

const SCREEN_LINES: usize = 30;

#[test]
fn each_format_gives_the_place() {
    let project = Project::new(&[("a.cl", BROKEN)]);
    project.run("check").ends_with(1).says("--> a.cl:2:14").says("^^^^^^^");
    project.run("check --message-format short").ends_with(1).says("a.cl:2:14: error: ");
    let events = project.run("check --message-format json").ends_with(1).says("a.cl:2:14").events();
    let [diagnostic, finished] = &events[..] else { panic!("{events:?}") };
    assert_eq!(diagnostic["location"], json!({"file": "a.cl", "line": 2, "column": 14}));
    assert_eq!(diagnostic["kind"], "undeclared-identifier");
    assert_eq!((&diagnostic["severity"], &diagnostic["units"]), (&json!("error"), &json!(["a.cl"])));
    assert_eq!((&finished["event"], &finished["errors"]), (&json!("finished"), &json!(1)));
}

#[test]
fn a_very_long_line_keeps_its_column_and_is_not_shown_whole() {
    let project = Project::new(&[("a.cl", &(" ".repeat(50_000) + "nothing x;"))]);
    assert!(project.run("check").ends_with(1).says("a.cl:1:50001").stderr.len() < 1000);
}

#[test]
fn warnings_can_be_silenced_or_made_errors() {
    let project = Project::new(&[("a.cl", &format!("#warning careful\n{}", kernel("k", "1")))]);
    project.run("check").succeeds().says("warning: ").says("careful");
    assert!(!project.run("check -w").succeeds().stderr.contains("careful"));
    project.run("check -Werror").ends_with(1).says("careful");
}

#[test]
fn a_shared_error_is_shown_once() {
    let project = Project::new(&[("shared.h", "#define VALUE 1\n#error spoilt\n")]);
    (0..15).for_each(|number| project.write(&format!("{number}.cl"), including("shared.h", "k")));
    let run = project.run("build --message-format short").ends_with(1).says("in 15 units");
    assert_eq!(run.stderr.matches("spoilt").count(), 1, "{}", run.stderr);
}

#[test]
fn many_failing_units_fit_on_a_screen() {
    let project = Project::new(&[("types.h", "typedef int word;\n")]);
    for number in 0..60 {
        let name = if number < 40 { "word".to_owned() } else { format!("other{number}") };
        let functions: String = (0..30).map(|function| format!("{name} f{function}(void);\n")).collect();
        project.write(&format!("{number}.cl"), functions);
    }
    let run =
        project.run("build").ends_with(1).says("(40 units)").says("-include types.h").says("11 more units");
    assert!(run.stderr.lines().count() <= SCREEN_LINES, "{}", run.stderr);
}

#[test]
fn an_unwritable_output_is_not_blamed_on_options() {
    let project = Project::new(&[("spvc-out", "a file")]);
    (0..15).for_each(|number| project.write(&format!("{number}.cl"), kernel("k", "1")));
    let run = project.run("build").ends_with(1).says("cannot write `spvc-out/0.spv`");
    assert!(!run.stderr.contains("help"), "{}", run.stderr);
}

#[test]
fn the_missing_option_is_suggested() {
    let guarded = format!("#ifdef STATIC\n#include \"lib/inc/v.h\"\n#endif\n{}", kernel("k", "VALUE"));
    for (source, advice) in [
        (including("inc/v.h", "k"), "-I lib"),
        (guarded, "-D STATIC"),
        ("#include HEADER\n".to_owned(), "-D HEADER="),
        ("#include QUOTE(FOLDER/v.h)\n".to_owned(), "-D 'QUOTE(x)=QUOTE_(x)' -D 'QUOTE_(x)=#x'"),
        ("#define QUOTE(x) #x\n#include QUOTE(FOLDER/v.h)\n".to_owned(), "-D FOLDER=. -I lib/inc"),
        ("#define QUOTE(x) #x\n#include QUOTE(inc/v.h)\n".to_owned(), "-I lib`"),
        (kernel("k", "TILE"), "-D TILE="),
    ] {
        let project = Project::new(&[("a.cl", &source), ("lib/inc/v.h", "#define VALUE 1\n")]);
        project.run("build").ends_with(1).says(advice);
    }
}

#[test]
fn a_misspelt_include_names_the_file_beside_it() {
    let project =
        Project::new(&[("a.cl", &including("lib/comon.h", "k")), ("lib/common.h", ""), ("lib/b.h", "")]);
    project.run("check").ends_with(1).says("did you mean `lib/common.h`?");
    project.write("a.cl", including("lib/a.h", "k"));
    assert!(!project.run("check").ends_with(1).stderr.contains("did you mean"));
}

#[test]
fn no_advice_is_to_cast_what_a_cast_would_spoil() {
    for (statement, advice) in [
        ("atomic_add(real, 1.0f);", "`atomic_float` and call `atomic_fetch_add`"),
        ("atomic_cmpxchg(wide, 0l, 1l);", "it is called `atom_cmpxchg`"),
        ("atomic_add(wide, 1);", "it is called `atom_add`"),
        ("lanes = lanes * 0.5f;", "convert the vector with `convert_float4`"),
        ("if (lanes) return;", "`any(v != 0)`"),
    ] {
        let source =
            format!("kernel void k(global float *real, global long *wide, int4 lanes) {{ {statement} }}");
        let run = Project::new(&[("a.cl", &source)]).run("check").says(advice);
        assert!(!run.stderr.contains("help: cast"), "{}", run.stderr);
    }
}
