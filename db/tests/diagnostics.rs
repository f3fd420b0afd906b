//! Which diagnostics a unit shows, and where.

use std::fs;
use std::path::Path;

use spvc_db::{Compilation, Options, Output, Session};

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
