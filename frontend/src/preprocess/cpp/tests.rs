//! The preprocessor on C++.

use std::sync::Arc;

use crate::dialect::{Dialect, Language, Version};
use crate::fingerprint::Fingerprint;
use crate::lex::literal::{self, Number};
use crate::preprocess::tests::Files;
use crate::preprocess::{CommandLine, listing, origins, segments};
use crate::syntax::{Item, TokenIndex, sym};
use crate::types::Scalar;

fn files(input: &str) -> Files {
    let mut files = Files::new(input);
    files.dialect = Dialect { language: Language::Cpp, version: Version::Cl20, ..Dialect::default() };
    files
}

#[track_caller]
fn check(input: &str, expected: &str) {
    assert_eq!(files(input).render(CommandLine::default()), expected);
}

/// For the marks of [`Files::render`] in a source whose spaces do not matter.
#[track_caller]
fn check_marks(marked: &str, members: &str) {
    let dense = |text: &str| text.replace([' ', '\n'], "");
    let found = files(&marked.replace(['¶', '§'], "")).render(CommandLine::default());
    assert_eq!(dense(&found), dense(if members.is_empty() { marked } else { members }), "{marked}");
}

fn items(input: &str) -> Vec<Arc<Item>> {
    let files = files(input);
    let segments = files.with_input(CommandLine::default(), |input| segments(input, &files));
    segments.iter().flat_map(|placed| placed.segment.items.clone()).collect()
}

#[test]
fn lexing() {
    check("a::b<::c> d<::> e<:::f:> x.*y ??!", "a :: b < :: c > d [ ] e [ :: f ] x . * y ? ? !");
    check(
        "1'000 0x1'f 1.5'0e1'0 '1' u8'a' 1_km 'a'_c \"s\"_s \"%\"X",
        "1'000 0x1'f 1.5'0e1'0 '1' u8'a' 1_km 'a'_c \"s\"_s \"%\" X",
    );
    check("1'0 /* '\n#error\n*/ u8'a' /* '\n#error\n*/", "1'0 u8'a'");
    check(
        "R\"x(\n#if )\" /*\n\\\n)x\"_s\n#define A LR\"(\n)\"\nA BR\"(\"",
        "R\"x(\n#if )\" /*\n\\\n)x\"_s LR\"(\n)\" BR \"(\"",
    );
    check("a R\"x(\n#if", "a R\"(");
    check("#define p(a, b) a ## b\np(:, :) p(\"\", _x) p(R, \"(a)\")", ":: \"\"_x R\"(a)\"");
}

#[test]
fn alternative_tokens_keep_their_spellings_for_macros() {
    check("#if not 0 and (1 xor 2)\na and_eq compl b not_eq c\n#endif", "a &= ~ b != c");
    check("#define f(op) atomic_ ## op #op\nf(and)", "atomic_and \"and\"");
    check("#define or ||", "«1:9 `or` cannot be a macro name»");
}

#[test]
fn one_file_serves_both_lexicons() {
    let mut both = files("a::b and 1'2'");
    assert_eq!(both.render(CommandLine::default()), "a :: b && 1'2 '");
    both.dialect = Dialect::default();
    assert_eq!(both.render(CommandLine::default()), "a : : b and 1 '2'");
}

#[test]
fn literals() {
    let integer = |spelling| match literal::number(spelling) {
        Ok(Number::Integer(integer)) => Some((integer.value, integer.is_long_long)),
        _ => None,
    };
    assert_eq!(
        ["1'000ull", "0x1'0LLu", "0'17ul", "0b1'1", "0x'1", "1'u"].map(integer),
        [Some((1000, true)), Some((16, true)), Some((15, false)), Some((3, false)), None, None]
    );
    let Ok(Number::Float { digits, .. }) = literal::number("1'0.2'5e0'1") else { panic!() };
    assert_eq!(literal::float_bits(digits, Scalar::Double), 102.5f64.to_bits());
    assert_eq!(literal::text("u8R\"x(\\n\"\r\n)x\"").unwrap().units, b"\\n\"\n".map(u32::from));
    assert!(literal::text("\"a\"_é").is_err());
    assert_eq!(
        ["1'0_a_b", "0xf_x", "1._x", "'_'_c", "\"_\"_s", "\"_\"", "1'0", "1u_x"]
            .map(literal::split_user_suffix),
        [
            Some(("1'0", "_a_b")),
            Some(("0xf", "_x")),
            Some(("1.", "_x")),
            Some(("'_'", "_c")),
            Some(("\"_\"", "_s")),
            None,
            None,
            None
        ]
    );
}

#[test]
fn macros() {
    check(
        "__cplusplus __OPENCL_CPP_VERSION__ NULL __cpp_if_constexpr __OPENCL_C_VERSION__ __STDC_VERSION__",
        "201703L 100 nullptr 201606L __OPENCL_C_VERSION__ __STDC_VERSION__",
    );
    check(
        "__has_cpp_attribute(nodiscard) __has_cpp_attribute(gnu::packed) __has_cpp_attribute(x) __has_feature(cxx_lambdas)",
        "201603 1 0 1",
    );
    check("#include <iso646.h>\n#include <stdbool.h>\n#if true && !false\nbool\n#endif", "bool");
}

#[test]
fn namespaces() {
    check_marks("namespace a::b { ¶ inline namespace [[x]] c { ¶ int x; ¶ } ¶ } ¶ namespace { ¶ }", "");
    check_marks("extern \"C\" { ¶ } ¶ extern \"C\" int f() §{} ¶ namespace a = b; ¶ using namespace a;", "");
    check_marks("struct A {} ¶ inline namespace n { ¶ int x ¶ }", "");
    check("namespace n {\n#include \"a.h\"\n}\n//- a.h\nint a;", "namespace n { ¶ int a ; ¶ }");
}

#[test]
fn functions() {
    for function in [
        "template<class T = int, int N = (1 > 2), class... U> T f(T a = T{1}, F g = [](int) { return 1; }) §{ {} }",
        "template<class T, enable_if_t<is<T>{}, int> = 0, int M = f(1) ? g(2) : T{}> void f() §{}",
        "template<template<class> class C> C<C<int>> f<C>() §{}",
        "A &A::operator=(const A &) const __global & noexcept(B<1>{}) §{}",
        "bool operator<(A, A) §{}",
        "template<> bool operator< <A>(A, A) §{}",
        "int A::operator()() && §{}",
        "A::operator B<int> *() §{}",
        "void *operator new[](size_t) §{}",
        "int operator\"\"_x(char) §{}",
        "auto f() -> decltype(T{}) §{}",
        "auto f() -> struct A §{}",
        "auto f() -> B<is<T>{}> §{}",
        "int (&f(int))[3] §{}",
        "int (min)(int) [[x]] __attribute__((y)) §{}",
        "struct A f() §{}",
        "struct A<int> *f() §{}",
        "enum class E f() §{}",
        "A::A() private §: a{1}, B<int>{2}, decltype(x){3}, c(d ? 1 : 2), T(t)... {}",
        "A::~A() §{}",
        "template<int N, enable_if_t<N < 3, int> = 0> void f() §{}",
        "template<int N, bool = N < 3> A::A() §: a{N} {}",
        "template<int N> auto f() -> enable_if_t<N < 3> §{}",
    ] {
        check_marks(&format!("{function} ¶ int x; ¶ {function} ¶ ; ¶ {function}"), "");
    }
}

#[test]
fn what_has_braces_and_is_no_function() {
    for other in [
        "T x{1}, y(U{2}), z{3};",
        "int a[2] = {1, 2};",
        "int (x){1}, (*p)[3]{};",
        "decltype(x) y __attribute__((z)) {1};",
        "B<f(1)> x{1};",
        "auto f = [](int a) noexcept(true) -> decltype(a) { return a; };",
        "template<int N, bool = N < 3> auto f = [](int) {};",
        "int x = c ? f(1) : T{2}, y = (T){1};",
        "struct A final : B<(1>2)>, decltype(x) { int a : 3; void f(); } a{1};",
        "struct alignas(8) [[x]] A<T{}> : B<f(1)> { A() = default; int x = [] { struct L { L() {} }; }(); };",
        "enum class E : decltype(f()) { a = f(1) };",
        "template<class T> A(T) -> A<T>;",
    ] {
        check_marks(&format!("{other} ¶ void g() §{{}}"), "");
    }
}

#[test]
fn members() {
    check_marks(
        "template<int N, bool = N < 3> class A : public B { public: A() : a{1} {} private: int a{2};
            struct N::C { template<class T> static T f() { struct L { void m() {} }; }; } c;
            friend bool operator<(A, A) { return 1; } }; int x;",
        "template<int N, bool = N < 3> class A : public B { public: A() {…} private: int a{2};
            struct N::C { template<class T> static T f() {…}; } c; friend bool operator<(A, A) {…} };
            ¶ • A() §: a{1} {} ¶ • template<class T> static T f() §{ struct L { void m() {} }; }
            ¶ • friend bool operator<(A, A) §{ return 1; } ¶ int x;",
    );
    check_marks(
        "using U = union { template<int N> B<N < 1> f() {} ~U() {} };",
        "using U = union { template<int N> B<N < 1> f() {…} ~U() {…} };
            ¶ • template<int N> B<N < 1> f() §{} ¶ • ~U() §{}",
    );
    check(
        "struct A {\n#pragma unroll\nA() {\n#pragma unroll\n} };",
        "struct A { A ( ) {…} } ; ¶ • A ( ) §{ #pragma unroll end of pragma }",
    );
}

#[test]
fn recovery() {
    check_marks(
        "struct A { struct B { B() {} } void g() {} };",
        "struct A { struct B { B() {…} } void g() {…} }; ¶ • B() §{} ¶ • void g() §{}",
    );
    check_marks("void f() §{ if (a) { }\n¶template<class T> void g() §{ } ¶ struct A {\nvoid h();};", "");
    check_marks("void f(int a §{ } ¶ int x = 1 void g() §{ } ¶ int y", "");
    check_marks(
        "struct A {\n void f() { {\n }\n};\nvoid g() {}\nstruct B {\nint h() {}\n};\nstruct C { C() {",
        "struct A { void f() {…}; ¶ • void f() §{ { } } ¶ void g() §{} ¶ struct B { int h() {…} }; ¶ • int h() §{}
            ¶ struct C { C() {…} ¶ • C() §{",
    );
}

#[test]
fn heads_cover_only_the_bodies_that_they_can_read() {
    for (head, is_read) in [
        ("template<class T> int f()", false),
        ("auto f() -> int", false),
        ("constexpr auto f() -> int", true),
        ("auto &f()", true),
        ("auto f() -> decltype(auto)", true),
    ] {
        for (open, close) in [("", ""), ("struct A {", "};")] {
            let [first, second] = ["1", "1 + 2"].map(|value| {
                let items = items(&format!("{open} {head} {{ return {value}; }} {close}"));
                assert_eq!(items.last().unwrap().is_body_read_by_heads, is_read, "{head}");
                Vec::from_iter(
                    items.iter().map(|item| (item.head_fingerprint, item.portable_fingerprints().head)),
                )
            });
            let (before, after) = (first.last().unwrap(), second.last().unwrap());
            assert_eq!([before.0 != after.0, before.1 != after.1], [is_read; 2], "{head}");
            assert_eq!(first[..first.len() - 1], second[..second.len() - 1]);
        }
    }
    let twice = items("struct A { void f() {} }; void f() {}");
    assert_ne!(twice[1].fingerprint, twice[2].fingerprint);
}

#[test]
fn pragmas_follow_the_tokens() {
    let items = items(
        "struct A { A() {\n#pragma OPENCL FP_CONTRACT OFF\nx; }\n#pragma pack(2)\nvoid f() {} }; int y;",
    );
    let states =
        |item: &Item| Vec::from_iter(item.pragma_changes.iter().map(|(from, state)| (from.0, state.pack)));
    assert_eq!(states(&items[0]), [(7, Some(2))]);
    assert!(items[1].pragmas_at(TokenIndex(4)).contraction_off);
    assert!(items[2..].iter().all(|item| item.pragmas.pack == Some(2) && !item.pragmas.contraction_off));

    let files = files("struct A { A() {} B() { x;\n#pragma clang diagnostic push\ny; } };");
    let segments = files.with_input(CommandLine::default(), |input| segments(input, &files));
    let pragma = segments.iter().find_map(|placed| placed.segment.warning_pragmas.first()).unwrap();
    assert_eq!(
        [pragma.before, pragma.among_members].map(|place| (place.item, place.token.0)),
        [(0, 11), (2, 6)]
    );
}

#[test]
fn origins_and_listings() {
    let source = "struct A {\nA() : a() {}\n};";
    let files = files(source);
    files.with_input(CommandLine::default(), |input| {
        let segments = segments(input, &files);
        let wanted = segments.iter().position(|placed| !placed.segment.items.is_empty()).unwrap();
        let place = |origin: &crate::preprocess::Origin| {
            let line = segments[wanted].line(origin.position).1;
            line.number * 100 + line.span.start as u32
        };
        let items = 0..segments[wanted].segment.items.len();
        let found = items.map(|item| origins(input, &files, &segments, wanted, item));
        assert_eq!(
            Vec::from_iter(found.map(|item| Vec::from_iter(item.iter().map(place)))),
            [[100, 107, 109, 200, 201, 202, 204, 300, 301], [200, 201, 202, 204, 206, 207, 208, 210, 211]]
        );
        assert_eq!(listing::text(input, &files, false).text.trim_end(), source);
    });
}

#[test]
fn any_tokens_are_split_with_none_lost() {
    let words = "{,{,{,},},},(,),f(),;,:,<,>,=,[,],->,a,\nint f(),struct A {,namespace,inline,public,operator,auto,\
        \ntemplate,\n#pragma OPENCL FP_CONTRACT OFF\n,\n#pragma pack(1)\n,\n#pragma GCC diagnostic pop\n";
    let words = Vec::from_iter(words.split(','));
    for seed in 0..2000u32 {
        let word = |index: u32| words[Fingerprint::of(&(seed, index)).to_bits() as usize % words.len()];
        let source = Vec::from_iter((0..seed % 40).map(word)).join(" ");
        let items = items(&source);
        let (mut tokens, mut rest) = (Vec::new(), items.iter());
        while let Some(item) = rest.next() {
            assert!(!item.is_member && !item.tokens.is_empty(), "{source}");
            for token in &item.tokens {
                if token.symbol() == sym::BODY {
                    let member = rest.next().filter(|member| member.is_member).expect(&source);
                    tokens.extend_from_slice(&member.tokens[member.head().len()..]);
                } else {
                    tokens.push(*token);
                }
            }
        }
        let written = source.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        assert_eq!(
            String::from_iter(tokens.iter().map(|token| token.symbol().to_string())),
            String::from_iter(written)
        );
    }
}
