//! The preprocessor on files in memory.

use std::cell::{Cell, RefCell};

use super::*;
use crate::diagnostic::Warning;

#[derive(Default)]
pub(super) struct Files {
    pub dialect: Dialect,
    texts: Vec<(String, String)>,
    segments: RefCell<Vec<(Fingerprint, Arc<Segment>)>>,
    expanded_items: Cell<usize>,
}

impl Host for Files {
    fn open(&self, path: &Path) -> Result<Arc<SourceFile>, OpenError> {
        let (_, text) =
            self.texts.iter().find(|(name, _)| Path::new(name) == path).ok_or(OpenError::Missing)?;
        Ok(Arc::new(SourceFile::new(text.as_str().into())))
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
    }

    fn share_segment(&self, key: Fingerprint, request: &mut dyn SegmentRequest) -> Arc<Segment> {
        let mut segments = self.segments.borrow_mut();
        if let Some((_, segment)) =
            segments.iter().find(|(known, segment)| *known == key && request.accepts(segment))
        {
            return segment.clone();
        }
        let segment = Arc::new(request.expand());
        segments.push((key, segment.clone()));
        segment
    }

    fn share_item(&self, item: Item) -> Arc<Item> {
        self.expanded_items.update(|count| count + 1);
        Arc::new(item)
    }

    fn poll(&self) {}
}

impl Files {
    /// The main file comes first, and a line `//- PATH` begins each of the others.
    pub fn new(input: &str) -> Self {
        let input = format!("main.cl\n{input}");
        let texts = input.split("//- ").map(|file| file.split_once('\n').unwrap());
        Self { texts: texts.map(|(name, text)| (name.into(), text.into())).collect(), ..Self::default() }
    }

    pub fn with_input<R>(&self, command_line: CommandLine, run: impl FnOnce(Input) -> R) -> R {
        let main = OpenFile::new(Path::new("main.cl"), self.open(Path::new("main.cl")).unwrap());
        let include_paths = ["first", "second"]
            .map(|folder| IncludePath { folder: folder.into(), rank: IncludeRank::Ordinary });
        let command_line = &command_line.into_file();
        run(Input { main: &main, command_line, include_paths: &include_paths, dialect: self.dialect })
    }

    /// Items end with ` ¶`, members begin with `•`, bodies begin with `§`, and problems stand in `«»`.
    pub fn render(&self, command_line: CommandLine) -> String {
        let mut words = Vec::new();
        for placed in self.with_input(command_line, |input| segments(input, self)) {
            let is_shown =
                |problem: &&Problem| !problem.message.warning().is_some_and(Warning::is_for_main_file);
            for problem in placed.segment.problems.iter().filter(is_shown) {
                let (_, line) = placed.line(problem.position);
                words.push(format!("«{}:{} {}»", line.number, line.span.start + 1, problem.message.text));
            }
            for item in &placed.segment.items {
                words.extend(item.is_member.then(|| "•".into()));
                for (index, token) in item.tokens.iter().enumerate() {
                    let mark = if index == item.head().len() { "§" } else { "" };
                    words.push(format!("{mark}{}", token.symbol()));
                }
                words.push("¶".into());
            }
        }
        words.join(" ").trim_end_matches(" ¶").into()
    }
}

/// Preprocesses twice, so that the second run replays the segments of the first.
#[track_caller]
fn check(input: &str, expected: &str) {
    let files = Files::new(input);
    assert_eq!(files.render(CommandLine::default()), expected);
    assert_eq!(files.render(CommandLine::default()), expected, "when replayed");
}

#[test]
fn lexing() {
    check(
        "a+++b>>=1.e+3f..5 0x1p-2 L'x' \"a\\\"b\" $x é\\u00e9",
        "a ++ + b >>= 1.e+3f..5 0x1p-2 L'x' \"a\\\"b\" $x éé",
    );
    check(
        "in\\\nt x\\  \r\ny /\\\n* # */ // \\\n z\rw",
        "«1:1 blanks follow this `\\`, and not every compiler joins the lines» \
         «1:1 this `\\` makes the next line part of the comment» int xy w",
    );
    check(
        "??=define X ??/\n 1\n%:define S(x) %:x\nX a<:1:> S(<:) ??!",
        "«1:4 this trigraph is replaced by one character» «4:1 this trigraph is replaced by one character» \
         1 a [ 1 ] \"<:\" |",
    );
    check("/* a\n*/ # define X \"/*\"\nX '\"' # y\nit's @", "\"/*\" '\"' # y it 's @");
    check("a /* b", "«1:3 this comment never ends» a");
}

#[test]
fn rescanning() {
    check("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g");
    check("#define x x + y\n#define y x\n#define id(a) a\nid(id(x)) id id\n(1)", "x + x id 1");
    check(
        "#define f(a) f(x * (a))\n#define x 2\n#define g f\n#define t(a) a\nt(t(g)(0) + t)(1)",
        "f ( 2 * ( 0 ) ) + t ( 1 )",
    );
    check("#define f(a, b) a b\nf(1,\n#ifdef f\n2\n#else\n3\n#endif\n)", "1 2");
}

#[test]
fn a_name_that_was_passed_over_may_expand_later() {
    check("f() { a a\n#define a 1\na a\n#undef a\na }", "f ( ) §{ a a 1 1 a }");
    check("#define a 0 a\n#define id(x) x\nf() { id(a) ; a }", "f ( ) §{ 0 a ; 0 a }");
}

#[test]
fn stringifying_and_pasting() {
    check(
        "#define s(x) #x\n#define e(x) s(x)\n#define N 4\ns( a  +\n\"b\\n\" ) e(N.N -N) s()",
        r#""a + \"b\\n\"" "4.4 -4" """#,
    );
    check(
        "#define t(x,y,z) x ## y ## z\nt(1,2,3) t(,4,5) t(6,,7) t(,,) t(a b,c d,) t(<,<,=)",
        "123 45 67 a bc d <<=",
    );
    check("#define hh # ## #\n#define s(a) #a\n#define e(a) s(a)\ne(x hh y)", "\"x ## y\"");
    check("#define p(a) a ## +\n p(x)", "«2:2 pasting gives `x+`, which is not one token» x +");
}

#[test]
fn variadic_macros() {
    check("#define p(f, ...) q(f, ## __VA_ARGS__)\np(a) p(a, b, c)", "q ( a ) q ( a , b , c )");
    check("#define p(rest...) [rest] #rest\np(a, b)", "[ a , b ] \"a, b\"");
    check(
        "#define E\n#define o(a, ...) a __VA_OPT__(+ (a)) x ## __VA_OPT__(y)\no(1) o(1, E) o(1, 2)",
        "1 x 1 x 1 + ( 1 ) xy",
    );
}

#[test]
fn malformed_macros() {
    check("#define f(a, a)", "«1:14 the macro already has a parameter `a`»");
    check("#define f(a) #b", "«1:15 `#` must be followed by a macro parameter»");
    check("#define f a ##", "«1:13 `##` needs a token on each side»");
    check("#define f(a)\nf(1, 2)", "«2:1 the macro `f` takes 1 argument, but is given 2»");
    check("#define f(a)\nf(1", "«2:1 this call of the macro `f` has no `)`»");
    check("#define A 1\n#define A  1\n#define A 2", "«3:9 the macro `A` is redefined»");
}

#[test]
fn conditionals() {
    check(
        "#if 0\n'\n#bad\n#if 1\n#else\n#endif\n#elifdef X\na\n#elifndef X\nb\n#elif 1/0\nc\n#else\nd\n#endif",
        "b",
    );
    check(
        "#if -1 < 0u || (0 && 1/0) || 7/-2 != -3 || -1 >> 70 != -1 || '\\377' > 0\na\n#else\nb\n#endif",
        "b",
    );
    check(
        "#define D defined(D)\n#if D && !defined E && (E ? 0 : 0x10 == 020) && true\na\n#endif",
        "«2:2 a macro expands to `defined` here, which compilers read differently» a",
    );
    check("#if 1 +\n#endif", "«1:2 expected a value at the end of the condition»");
    check(
        "#if 0\n#else\n#else",
        "«1:2 this conditional has no `#endif`» «3:2 only `#endif` may follow `#else`»",
    );
    check("#error can't\n#warning w", "«1:2 #error can't» «2:2 #warning w»");
}

#[test]
fn computed_macros() {
    check(
        "__LINE__\n#line 10 \"x/y.cl\"\n__LINE__ __FILE__ __FILE_NAME__\n# 5\n__LINE__",
        "1 10 \"x/y.cl\" \"y.cl\" 5",
    );
    check(
        "__COUNTER__;\n#include \"a.h\"\n#include \"a.h\"\n//- a.h\n__COUNTER__ __INCLUDE_LEVEL__ __FILE__;",
        "0 ; ¶ 1 1 \"a.h\" ; ¶ 2 1 \"a.h\" ;",
    );
    check("__has_include(<a.h>) __has_include(\"b.h\") __has_feature(c_alignas)\n//- first/a.h\n", "1 0 1");
}

#[test]
fn includes() {
    check(
        "#define H <d/a.h>\n#include H\n#include <d//a.h>\n#include \"d\\a.h\"\n//- first/d/a.h\na",
        "a a a",
    );
    check("#include <a.h>\n//- first/a.h\n1\n#include_next <a.h>\n//- second/a.h\n2", "1 2");
    check(
        "#include \"a.h\"\n#include \"a.h\"\n#include \"b.h\"\n//- a.h\n#pragma once\na;\n//- b.h\n#pragma once\na;\n",
        "a ; ¶ a ;",
    );
    check("#include \"a.h\"\nb; c;\n//- a.h\na", "a b ; ¶ c ;");
    check("#include <opencl-c.h>\n#include <a.h>", "«2:10 cannot find the included file `a.h`»");
}

#[test]
fn pragmas() {
    check(
        "#define N 4\n#pragma unroll\nf() {\n#pragma unroll N\n}",
        "f ( ) §{ #pragma unroll 4 end of pragma }",
    );
    check(
        "#define id(x) x\nf() { id(a _Pragma(\"clang loop unroll(disable)\") b) }",
        "f ( ) §{ a #pragma nounroll end of pragma b }",
    );
    check("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
    check(
        "#pragma OPENCL EXTENSION x : enable",
        "«1:2 the extension `x` is unknown, so this pragma is ignored»",
    );
}

#[test]
fn items() {
    check(
        "struct __attribute__((packed)) { int a; } s;; f() {}",
        "struct __attribute__ ( ( packed ) ) { int a ; } s ; ¶ ; ¶ f ( ) §{ }",
    );
    check(
        "struct s f() __attribute__((x)) { {} } s v = (s){1};",
        "struct s f ( ) __attribute__ ( ( x ) ) §{ { } } ¶ s v = ( s ) { 1 } ;",
    );
    check(
        "a[2] = {1}; b[] = {1}; c[1] = {1}, d;",
        "a [ 2 ] = §{ 1 } ; ¶ b [ ] = { 1 } ; ¶ c [ 1 ] = { 1 } , d ;",
    );
    check("int f() {\nif (a) {\n}\nint g() { }", "int f ( ) §{ if ( a ) { } ¶ int g ( ) §{ }");
}

#[test]
fn limits() {
    check("#include \"main.cl\"", "«1:10 includes are nested more than 200 deep»");
    let nested = |open: &str| format!("{}1{}", open.repeat(2000), ")".repeat(2000));
    check(&format!("#define f(x) x\n{}", nested("f(")), "«2:1 macro calls are nested more than 1000 deep»");
    check(&format!("#if {}\n#endif", nested("(")), "«1:2 the condition is nested more than 1000 deep»");
    let doubling = format!(
        "#define d(x) x x x x x x x x x x\n#define e(x) d(d(x))\n{}1{}",
        "e(".repeat(9),
        ")".repeat(9)
    );
    check(&doubling, "«3:1 preprocessing is too much work: macros or includes multiply here»");
}

#[test]
fn a_header_is_expanded_again_only_for_macros_that_it_reads() {
    let files = Files::new("#include \"a.h\"\n//- a.h\nint a = A;");
    let expanded_items = |definition| {
        let mut command_line = CommandLine::default();
        command_line.define(definition);
        files.render(command_line);
        files.expanded_items.take()
    };
    assert_eq!(["B=1", "B(x)=2", "A", "A=1", "A=2"].map(expanded_items), [1, 0, 1, 0, 1]);
}

#[test]
fn an_item_that_outlasts_its_header_goes_on_if_it_can() {
    check("#include \"a.h\"\nb; } c;\n//- a.h\nz; f() { a;", "z ; ¶ f ( ) §{ a ; b ; } ¶ c ;");
    check("#include \"a.h\"\nb;\n#include \"a.h\"\nc;\n//- a.h\nz; a", "z ; ¶ a b ; ¶ z ; ¶ a c ;");
    check("#include \"a.h\"\nb;\n#include \"b.h\"\n//- a.h\nf() {\n//- b.h\n} c;", "f ( ) §{ b ; } ¶ c ;");
    check("#include \"a.h\"\nb; c;\n//- a.h\nz; f() { a;", "z ; ¶ f ( ) §{ a ; ¶ b ; ¶ c ;");
}

#[test]
fn a_broken_header_is_expanded_once() {
    let rest = "int f(int x) { return x; }\n".repeat(10);
    let mistakes =
        [("int g() {\n", ""), ("struct s { int a;\n", ""), ("{\n", ""), ("", "struct s { int a; }\n")];
    for language in [Dialect::default().language, crate::dialect::Language::Cpp] {
        for (before, after) in mistakes {
            let source = format!("#include \"a.h\"\nint a = A;\n//- a.h\n{before}{rest}{after}");
            let files = Files { dialect: Dialect { language, ..Dialect::default() }, ..Files::new(&source) };
            let expanded_items = |definition| {
                let mut command_line = CommandLine::default();
                command_line.define(definition);
                files.render(command_line);
                files.expanded_items.take()
            };
            let [first, second] = ["A=1", "A=2"].map(expanded_items);
            assert!(first > 10 && second <= 2, "{before}{after}: {first} and {second} items");
        }
    }
}
