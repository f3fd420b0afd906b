//! Sources of C++ that are too long or too deep for a compiler that is not linear in them. Each checks its own
//! values, and is compiled as two units, of which the second has to confirm what the first has stored.

use spvc_db::{Options, Output, Session};

/// So many lines, with each one's number in place of `@` and the next one's in place of `$`.
fn each(count: usize, line: &str) -> String {
    (0..count).map(|n| line.replace('@', &n.to_string()).replace('$', &(n + 1).to_string()) + "\n").collect()
}

#[track_caller]
fn check(source: &str) {
    let mut session = Session::new();
    session.set_file("shared.h", source);
    for path in ["first.clcpp", "second.clcpp"] {
        session.set_file(path, "#include \"shared.h\"\nkernel void run() {}");
        let unit = session.add_unit(path, Options::parse(["-cl-std=clc++", "-w"]).unwrap(), Output::Program);
        session.take_counts();
        assert_eq!(session.compile(unit).unwrap().diagnostics, []);
    }
    assert_eq!(session.take_counts().checked, 0);
}

#[test]
fn chains_of_constants_are_not_limited_as_templates_are() {
    let chain = |first: &str, link: &str, last: &str| {
        check(&format!("{first}\n{}static_assert({last} == 2000);", each(2000, link)));
    };
    chain("constexpr int c0 = 0;", "constexpr int c$ = c@ + 1;", "c2000");
    chain(
        "struct s0 { static const int c = 0; };",
        "struct s$ { static const int c = s@::c + 1; };",
        "s2000::c",
    );
    chain("template <int N> constexpr int c = N;", "template <> constexpr int c<$> = c<@> + 1;", "c<2000>");
    chain("template <int N> constexpr int n = N + 1; const int c0 = 0;", "const int c$ = n<c@>;", "c2000");
}

#[test]
fn thousands_of_directives() {
    let uses = each(3000, "static_assert(c@ == @ && ::c@ == @);");
    check(&(each(3000, "namespace n@ { enum { c@ = @ }; } using namespace n@;") + &uses));
    check(&(each(3000, "inline namespace n@ { enum { c@ = @ }; }") + &uses));
    let chain = each(3000, "namespace n$ { using namespace n@; enum { c$ = c@ + c0 + 1 }; }");
    check(&format!("namespace n0 {{ enum {{ c0 }}; }}\n{chain}using namespace n3000;\n{uses}"));
}

#[test]
fn thousands_of_overloads() {
    let overload = "struct s@ {}; struct d@ : s@ {}; s@ f(long, const s@ &); s@ operator+(s@, long);";
    let user = "void g@() { static_assert(__is_same(decltype(f(1, d@{} + 1)), s@)); }";
    check(&each(3000, &format!("{overload} {user}")));
}

#[test]
fn braces_through_constructors() {
    let classes = each(60, "struct s$ { int v; constexpr s$(const s@ &s) : v(s.v + 1) {} };");
    let (open, close) = ("{".repeat(61), "}".repeat(61));
    check(&format!("struct s0 {{ int v; }};\n{classes}static_assert(s60{open}1{close}.v == 61);"));
}
