//! Which diagnostics a unit shows, and where.

use std::fs;
use std::path::Path;

use spvc_db::{Compilation, Options, Output, Session, Suggestion};

fn compile(source: &[u8], options: &[&str]) -> Compilation {
    let mut session = Session::new();
    session.set_file("main.cl", source);
    session.set_file("dir/empty.h", "");
    session.set_file("dir/broken.h", "\nint f(void) { return nothing; }");
    let unit = session.add_unit("main.cl", Options::parse(options.iter().copied()).unwrap(), Output::Program);
    Compilation::clone(&session.compile(unit).unwrap())
}

#[track_caller]
fn check(source: &str, options: &[&str], expected: &[&str]) {
    let diagnostics = compile(source.as_bytes(), options).diagnostics.into_iter().map(|diagnostic| {
        let at = diagnostic.location.unwrap();
        format!(
            "{}:{}:{} {:?} {}",
            at.path.display(),
            at.line,
            at.column,
            diagnostic.severity,
            &at.text[at.span]
        )
    });
    assert_eq!(Vec::from_iter(diagnostics), expected);
}

#[test]
fn locations_follow_the_source_as_it_was_written() {
    check("#include \"./dir/broken.h\"", &[], &["./dir/broken.h:2:22 Error nothing"]);
    check("int f(void) { \\\r\n/* é */ return nothing; }", &[], &["main.cl:2:16 Error nothing"]);
    check(
        "#define F(x) x + b\nint f(void) {\nreturn F(\na); }",
        &[],
        &["main.cl:4:1 Error a", "main.cl:3:8 Error F"],
    );
}

#[test]
fn locations_hold_after_hundreds_of_includes() {
    let source = format!(
        "{}#include \"dir/broken.h\"\nint g(void) {{ return a; }}",
        "#include \"dir/empty.h\"\n".repeat(200)
    );
    check(&source, &[], &["dir/broken.h:2:22 Error nothing", "main.cl:202:22 Error a"]);
}

#[test]
fn options_hide_or_promote_warnings() {
    check("#warning w", &[], &["main.cl:1:2 Warning warning"]);
    check("#warning w", &["-Werror"], &["main.cl:1:2 Error warning"]);
    check("#warning w", &["-w"], &[]);
}

#[test]
fn nothing_follows_a_missing_include() {
    let source = "int f(void) { return a; }\n#include <gone.h>\nint g(void) { return b; }\n#error e";
    check(source, &[], &["main.cl:1:22 Error a", "main.cl:2:10 Error <"]);
}

#[test]
fn errors_past_twenty_are_counted() {
    let compilation = compile("#error e\n".repeat(25).as_bytes(), &[]);
    assert_eq!((compilation.diagnostics.len(), compilation.omitted_errors), (20, 5));
}

#[test]
fn link_errors_are_located() {
    check("void f(void);\nkernel void k(void) { f(); }", &[], &["main.cl:2:23 Error f"]);
    check("void f(void) { f(); }\nkernel void k(void) { f(); }", &[], &["main.cl:1:16 Error f"]);
}

#[test]
fn undecodable_bytes_matter_in_active_code_only() {
    assert!(!compile(b"\xEF\xBB\xBF// \xFF\n#if 0\n\xFF\n#endif", &[]).has_errors());
    assert!(compile(b"constant int \xFF = 1;", &[]).has_errors());
}

#[test]
fn a_missing_file_is_noticed_when_it_appears() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("appears.cl");
    _ = fs::remove_file(&path);
    let mut session = Session::new();
    let unit = session.add_unit(&path, Options::default(), Output::Program);
    assert!(session.compile(unit).unwrap().has_errors());
    fs::write(&path, "kernel void k(void) {}").unwrap();
    assert!(session.reload(&path) && !session.reload(&path));
    assert_eq!(session.compile(unit).unwrap().modules.len(), 1);
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_read() {
    let compilation = compile(b"#include \"/dev/zero\"", &[]);
    assert_eq!(compilation.diagnostics[0].message, "cannot read `/dev/zero`: it is not a regular file");
}

#[test]
fn mistakes_get_replacements() {
    let cases: [(&str, &[(&str, &str)]); 8] = [
        ("int f(int count) { return cuont; }", &[("cuont", "count")]),
        ("int f(void) { return get_globl_id(0); }", &[("get_globl_id", "get_global_id")]),
        ("void f(void) { flaot4 v; }", &[("flaot4", "float4")]),
        ("struct s { int width; }; int f(struct s v) { return v.widht; }", &[("widht", "width")]),
        ("int f(void) { return 1 }", &[("", ";")]),
        ("int f(void) { return latter; } constant int later = 1;", &[]),
        ("int f(int a) { return b; }", &[]),
        ("#define GET cuont\nint f(int count) { return GET; }", &[]),
    ];
    for (source, expected) in cases {
        let diagnostics = compile(source.as_bytes(), &[]).diagnostics;
        assert_eq!(diagnostics.len(), 1, "{source}");
        let edits = diagnostics[0].suggestions.iter().map(|suggestion| {
            (&suggestion.location.text[suggestion.location.span.clone()], suggestion.replacement.as_str())
        });
        assert_eq!(Vec::from_iter(edits), expected, "{source}");
    }
}

#[test]
fn warnings_get_replacements() {
    for (statement, old, new) in [
        ("*out = (1, 2, 3, 4);", "(", "(float4)("),
        ("if (a = 1) *out = 0;", "=", "=="),
        ("*out = a && 4;", "&&", "&"),
    ] {
        let source = format!("kernel void k(global float4 *out, int a) {{ {statement} }}");
        let [warning] = &compile(source.as_bytes(), &[]).diagnostics[..] else { panic!("{statement}") };
        let [Suggestion { location, replacement, .. }] = &warning.suggestions[..] else {
            panic!("{statement}")
        };
        assert_eq!((&location.text[location.span.clone()], replacement.as_str()), (old, new));
        let mended = format!("{}{new}{}", &source[..location.span.start], &source[location.span.end..]);
        assert_eq!(compile(mended.as_bytes(), &[]).diagnostics, [], "{mended}");
    }
}

#[test]
fn warnings_follow_edits_that_check_nothing_again() {
    const BODY: &str = "void f(enum Kind kind, global int *p) { switch (kind) { case A: *p = 1; }\n";
    let mut session = Session::new();
    let unit = session.add_unit("main.cl", Options::parse(["-Wall"]).unwrap(), Output::Object);
    let mut edit = |head: &str, rest: &str| {
        session.set_file("main.cl", format!("#define NOTHING\n{head}\n{BODY}{rest} }}"));
        let diagnostics = session.compile(unit).unwrap().diagnostics.clone();
        (
            Vec::from_iter(diagnostics.into_iter().filter_map(|found| found.name)).join(" "),
            session.take_counts().checked,
        )
    };
    assert_eq!(edit("enum Kind { A };", "if (*p) NOTHING;\np[1] = 2;"), (String::new(), 1));
    assert_eq!(edit("enum Kind { A };", "if (*p);\np[1] = 2;"), ("empty-body".into(), 0));
    assert_eq!(edit("enum Kind { A };", "if (*p)\n  ;\n  p[1] = 2;"), (String::new(), 0));
    assert_eq!(edit("enum Kind { A, B };", "if (*p)\n  ;\n  p[1] = 2;"), ("switch".into(), 0));
    assert_eq!(edit("enum Kind { A };", "if (*p)\n  *p = 0;\np[1] = 2;"), (String::new(), 1));
    assert_eq!(
        edit("enum Kind { A };", "if (*p)\n  *p = 0;\n  p[1] = 2;"),
        ("misleading-indentation".into(), 0)
    );
}

#[test]
fn some_warnings_tell_headers_from_the_main_file() {
    let names = |text: &str, is_header: bool| {
        let mut session = Session::new();
        session.set_file("main.cl", if is_header { "#include \"own.h\"" } else { text });
        session.set_file("own.h", text);
        session.set_file("dir/next.h", "");
        let unit = session.add_unit("main.cl", Options::parse(["-Wall", "-Idir"]).unwrap(), Output::Object);
        let diagnostics = session.compile(unit).unwrap().diagnostics.clone();
        Vec::from_iter(diagnostics.into_iter().map(|found| found.name.unwrap_or(found.kind))).join(" ")
    };
    for (text, name) in [
        ("#pragma once", "pragma-once-outside-header"),
        ("#include_next <next.h>", "include-next-outside-header"),
        ("static inline void f(void) {}", "unused-function"),
        ("static constant int spare = 1;", "unused-variable"),
    ] {
        assert_eq!([names(text, false), names(text, true)], [name, ""]);
    }
    assert_eq!(names("// Own.\n#ifndef OWN_H\n#define OWM_H\n#endif", true), "header-guard");
    assert_eq!(names("#ifndef OWN_H\n#define OWN_H\n#endif", true), "");
    assert_eq!(names("#ifndef OWN_H\n#define DEFAULT_SIZE 4\n#endif", true), "");
}

#[test]
fn notes_say_how_a_mistake_came_about() {
    let notes = |source: &str| {
        let notes = compile(source.as_bytes(), &[]).diagnostics.remove(0).notes.into_iter();
        Vec::from_iter(notes.map(|note| (note.message, note.location.map(|at| at.line))))
    };
    assert_eq!(notes("int g(void);\n#include \"dir/broken.h\""), [("included from here".into(), Some(2))]);
    assert_eq!(
        notes("#define B x\n#define A B\nint f(void) { return A; }"),
        [("this is in the expansion of the macro `A`, which leads to `B`".into(), None)]
    );
    let overloads = notes("void f(float4 a, float2 b) { dot(a, b); }");
    assert!(
        overloads
            .iter()
            .any(|(note, _)| note.ends_with("argument 2 is `float2`, which does not convert to `float4`"))
    );
}

#[test]
fn a_host_need_not_read_a_message() {
    let check = |source: &str, kind: &str, not_found: Option<&str>| {
        let compilation = compile(source.as_bytes(), &[]);
        let first = &compilation.diagnostics[0];
        assert_eq!((first.kind.as_str(), first.not_found.as_deref()), (kind, not_found), "{source}");
    };
    check("#define HEADER <gone.h>\n#include HEADER", "missing-include", Some("gone.h"));
    check("#define SIZE width\nint f(void) { return SIZE; }", "undeclared-identifier", Some("width"));
    check("int f(void) { return 1 }", "syntax", None);
    check("int f(void) { }", "missing-return", None);
    check("void f(void); kernel void k(void) { f(); }", "undefined-reference", None);
}

#[test]
fn an_unknown_warning_option_is_only_a_warning() {
    let source = b"kernel void k(void) {}";
    let compilation = compile(source, &["-Werror", "-Wnonsense"]);
    assert_eq!(compilation.diagnostics[0].message, "unknown warning option `-Wnonsense`");
    assert_eq!(compilation.modules.len(), 1);
    assert_eq!(compile(source, &["-Wnonsense", "-Wno-unknown-warning-option"]).diagnostics, []);
}

#[test]
fn a_misspelt_extension_is_only_a_warning() {
    let source = b"kernel void k(void) {}";
    let compilation = compile(source, &["-cl-ext=-cl_khr_fp644,+cl_khr_icd,nonsense"]);
    let messages: Vec<_> = compilation.diagnostics.iter().map(|found| &found.message).collect();
    let misspelt = "`-cl-ext=` has the unknown name `cl_khr_fp644`; did you mean `cl_khr_fp64`?";
    assert_eq!(messages, [misspelt, "`-cl-ext=` has the unknown name `nonsense`"]);
    assert_eq!(compilation.modules.len(), 1);
}

#[test]
fn a_lint_that_is_an_error_leaves_no_module() {
    let source = b"kernel void k(void) { if (get_local_id(0) == 0) barrier(0); }";
    assert_eq!([compile(source, &[]).modules.len(), compile(source, &["-Werror"]).modules.len()], [1, 0]);
}

#[test]
fn a_pragma_on_warnings_checks_nothing_again() {
    const SOURCE: &str = "kernel void k(int unused) {}";
    let mut session = Session::new();
    session.set_file("main.cl", SOURCE);
    let unit = session.add_unit("main.cl", Options::default(), Output::Program);
    assert_eq!((session.compile(unit).unwrap().diagnostics.len(), session.take_counts().checked), (0, 1));
    session.set_file("main.cl", format!("#pragma clang diagnostic warning \"-Wextra\"\n{SOURCE}"));
    assert_eq!((session.compile(unit).unwrap().diagnostics.len(), session.take_counts().checked), (1, 0));
}

#[test]
fn the_docs_list_every_warning() {
    let page = include_str!("../../docs/warnings.md");
    for [name, switch, meaning] in spvc_frontend::diagnostic::Warning::descriptions() {
        assert!(page.contains(&format!("| `{name}` | {switch} | {meaning} |")), "{name}");
    }
}

#[test]
fn a_null_byte_between_tokens_gets_a_warning() {
    check("int f(void) {\0return '\0'; } /* \0 */", &[], &["main.cl:1:14 Warning \0"]);
}

#[test]
fn an_inline_function_of_a_header_may_not_use_what_is_static() {
    let mut session = Session::new();
    let header = "static int plain(void) { return 1; }\nstatic inline int small(void) { return 1; }\n\
        inline int f(void) { return small() + plain(); }\nstatic inline int g(void) { return plain(); }";
    session.set_file("shared.h", header);
    session.set_file("main.cl", "#include \"shared.h\"\ninline int h(void) { return plain(); }");
    let unit = session.add_unit("main.cl", Options::default(), Output::Object);
    let compilation = session.compile(unit).unwrap();
    let places = compilation.diagnostics.iter().map(|found| found.location.as_ref().unwrap());
    assert_eq!(Vec::from_iter(places.map(|at| (at.line, &at.text[at.span.clone()]))), [(3, "plain")]);
}
