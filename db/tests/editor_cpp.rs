//! The editor queries in C++. In each source, `$` marks the cursor.

use std::fs;
use std::path::Path;

use spvc_db::{Declaration, Options, Output, Session, Severity, Span, UnitId};

const MAIN: &str = "main.clcpp";
const HEADER: &str = "\
namespace geo {
/// A point of the plane.
struct Point {
    float x, y;
    Point(float x, float y) : x(x), y(y) {}
    ~Point();
    float norm() const { return x * x + y * y; }
    static constexpr int RANK = 2;
private:
    int secret = RANK;
};
inline Point::~Point() {}
struct Heavy : Point { float mass; };
enum class Side { Left, Right = 4 };
inline int area(int side) { return side * side; }
inline float area(float width, float height = 1) { return width * height; }
template <typename T> T twice(T value) { T sum = value + value; return sum; }
template <typename T, int N> struct Row {
    T cells[N];
    T first() const { return cells[0]; }
};
}
";

struct Editor {
    session: Session,
    unit: UnitId,
    offset: usize,
}

impl Editor {
    fn new(source: &str) -> Self {
        let mut session = Session::new();
        session.set_file("geo.h", HEADER);
        session.set_buffer(MAIN, Some(&source.replace('$', "")));
        let unit = session.add_unit(MAIN, Options::default(), Output::Editor);
        Self { session, unit, offset: source.find('$').unwrap_or_default() }
    }

    /// The statements are on line 3, in a kernel that has `out` and `p`.
    fn in_kernel(statements: &str) -> Self {
        let head = "kernel void k(global float4 *out) { geo::Point p(1, 2);";
        Self::new(&format!("#include \"geo.h\"\n{head}\n{statements}\n}}\n"))
    }

    fn hover(mut self) -> String {
        let hover = self.session.hover(self.unit, MAIN, self.offset).unwrap();
        hover.map(|hover| [vec![hover.code], hover.paragraphs].concat().join(" | ")).unwrap_or_default()
    }

    fn completions(mut self) -> Vec<String> {
        let offers = self.session.completions(self.unit, MAIN, self.offset).unwrap();
        offers.into_iter().map(|offer| offer.name).collect()
    }

    fn offers(self, name: &str) -> bool {
        self.completions().iter().any(|offer| offer == name)
    }

    fn signatures(mut self) -> Vec<String> {
        let signatures = self.session.signatures(self.unit, MAIN, self.offset).unwrap();
        signatures.into_iter().map(|signature| signature.code).collect()
    }

    fn definitions(mut self) -> String {
        let spans = self.session.definitions(self.unit, MAIN, self.offset).unwrap();
        self.places(&spans)
    }

    fn references(mut self) -> String {
        let references = self.session.references(self.unit, MAIN, self.offset, &[]).unwrap();
        self.places(&Vec::from_iter(references.into_iter().map(|reference| reference.span)))
    }

    fn assembly(mut self) -> String {
        self.session.assembly(self.unit, MAIN, self.offset).unwrap().unwrap_or_default()
    }

    /// Each as `file:line:column`.
    fn places(&self, spans: &[Span]) -> String {
        let place = |span: &Span| {
            let before = &self.session.editor_text(&span.path).unwrap()[..span.range.start];
            let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
            format!("{}:{line}:{column}", span.path.file_stem().unwrap().display())
        };
        spans.iter().map(place).collect::<Vec<_>>().join(" ")
    }
}

fn replaced(text: &str, spans: &[Span], name: &str) -> String {
    let mut text = text.to_owned();
    spans.iter().rev().for_each(|span| text.replace_range(span.range.clone(), name));
    text
}

/// The source with the name at the cursor changed to `Z`, or why that is refused.
fn renamed(source: &str) -> String {
    let Editor { mut session, unit, offset } = Editor::new(source);
    match session.rename(unit, MAIN, offset, &[], "Z") {
        Ok(spans) => replaced(&source.replace('$', ""), &spans, "Z"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn hover_shows_declarations_as_they_are_written() {
    let cases = [
        ("$geo::area(1);", "namespace geo"),
        ("geo::$Point q = p;", "struct geo::Point | A point of the plane. | Size 12, alignment 4."),
        ("p.$x = 1;", "float geo::Point::x | Size 4, alignment 4."),
        ("p.$norm();", "float geo::Point::norm() const"),
        ("geo::$area(1);", "int geo::area(int side)"),
        ("geo::$area(1.0f);", "float geo::area(float width, float height)"),
        ("geo::$twice(1.0f);", "template <typename T>\nT geo::twice(T value) | Here it is `float (float)`."),
        ("geo::Side::$Right;", "geo::Side::Right = 4"),
        ("geo::Point::$RANK;", "global const int geo::Point::RANK = 2 | Size 4, alignment 4."),
        ("auto &r = p.x; $r = 1;", "float &r | Size 4, alignment 4."),
        ("auto n = 3u; [=] { return $n; };", "uint n | Size 4, alignment 4."),
        ("out->$xy = 1;", "float2 xy | A swizzle of `float4`."),
    ];
    let shown = cases.map(|(statements, _)| (statements, Editor::in_kernel(statements).hover()));
    assert_eq!(shown, cases.map(|(statements, expected)| (statements, expected.to_owned())));
    assert!(Editor::in_kernel("$get_global_id(0);").hover().contains("size_t get_global_id("));
    assert_eq!(Editor::new("template <class T> T unused(T a) { T b = a; return $b; }").hover(), "T b");
}

#[test]
fn definitions_and_references_follow_lookup_and_overloading() {
    assert_eq!(Editor::in_kernel("geo::$area(1);").definitions(), "geo:15:12");
    assert_eq!(Editor::in_kernel("using namespace geo; $area(1.0f);").definitions(), "geo:16:14");
    assert_eq!(Editor::in_kernel("geo::Heavy *h; h->$y;").definitions(), "geo:4:14");
    assert_eq!(Editor::in_kernel("geo::Row<int, 2> r; r.$first();").definitions(), "geo:20:7");
    assert_eq!(Editor::in_kernel("geo::$Row<int, 2> r;").definitions(), "geo:18:37");
    assert_eq!(Editor::in_kernel("p.$x = 1;").references(), "geo:4:11 geo:5:31 geo:7:33 geo:7:37 main:3:3");
    assert_eq!(Editor::in_kernel("geo::Point::$RANK;").references(), "geo:8:26 geo:10:18 main:3:13");
}

#[test]
fn renaming_changes_every_mention_and_nothing_else() {
    // Each `Z` is first written as the name, with the cursor on each in turn.
    let cases = [
        (
            "A",
            "struct Z { Z(); ~Z(); Z(const Z &) = default; }; Z::Z() {} Z::~Z() {} struct Z a; namespace n { int A; }",
        ),
        ("f", "int Z(int); int f(float); int Z(int a) { return f(1.0f); } int g() { return Z(1); }"),
        ("x", "struct S { int Z = 0, y = Z; S(int x) : Z(x) {} int f() { return Z + this->Z; } };"),
        (
            "v",
            "int f(int Z) { auto g = [Z](int w) { return [&] { return Z + w; }(); }; { int v = 1; } return g(Z); }",
        ),
        ("T", "template <class Z> struct B { Z a; Z f(Z b) { return Z(b); } }; template <class T> T g(T);"),
        (
            "B",
            "template <class T> struct Z { Z() {} }; template <class T> struct Z<T *> { ~Z() {} }; Z<int> b;",
        ),
        ("c", r#"namespace a { extern "C" int Z(); } namespace b { extern "C" int Z() { return 1; } }"#),
        (
            "n",
            "namespace Z { int a; } namespace Z { int b; } using namespace Z; int c() { return Z::a + b; }",
        ),
        ("a", "namespace n { typedef int Z; } namespace m { typedef int a; } using n::Z; Z b; m::a c;"),
        (
            "g",
            "int Z(); template <class T> int f(int a = Z()) { if constexpr (sizeof(T) > 1) return Z(); else return 0; }",
        ),
        // One token stands for several things, or depends on a template's arguments.
        ("f", "namespace n { int Z(int); int Z(float); } using n::Z;"),
        ("f", "int Z(int); int Z(float); template <class T> int g(T t) { return Z(t); }"),
        ("a", "struct S { int Z; }; template <class T> int f(T t) { return t.Z; }"),
        (
            "a",
            "struct S { int Z; }; struct R { int Z; }; struct Q { int a; };
            template <class T> int f(T t) { return t.Z; } int g(S s, R r) { return f(s) + f(r); }",
        ),
        ("f", "struct S { int Z(); }; template <class T> struct D : T { using T::Z; };"),
        ("begin", "struct S { int *Z(); };"),
    ];
    for (name, expected) in cases {
        for (cursor, _) in expected.match_indices('Z') {
            let source = format!("{}${}", &expected[..cursor], &expected[cursor..]).replace('Z', name);
            assert_eq!(renamed(&source), expected, "{source}");
        }
    }
}

#[test]
fn renaming_is_refused_where_it_could_be_wrong() {
    let cases = [
        (
            "struct S { int $a; }; struct R { int a; }; template <class T> int f(T t) { return t.a; }",
            "not compiled",
        ),
        ("struct S { int Z; }; struct D : S { int $a; int f() { return Z; } };", "already means something"),
        (
            "namespace n { int Z(int); } using namespace n; int $f(long); int g() { return f(1); }",
            "already means something",
        ),
        ("namespace n { struct S {}; int Z(S); } int $f(n::S); int g(n::S s) { return f(s); }", "would"),
        ("template <class Z> int f(Z $a) { return sizeof(a); }", "`Z`"),
        ("int f(int $a) { int Z = 1; return a + Z; }", "already means something"),
    ];
    for (source, reason) in cases {
        assert!(renamed(source).contains(reason), "{source}: {}", renamed(source));
    }
}

#[test]
fn renaming_reaches_the_units_that_share_a_declaration() {
    let mut editor = Editor::in_kernel("geo::$area(1);");
    let other =
        "namespace geo { inline int area(int); }\n#include \"geo.h\"\nint f() { return geo::area(2); }";
    editor.session.set_file("other.clcpp", other);
    let project = [editor.session.add_unit("other.clcpp", Options::default(), Output::Editor)];
    let spans = editor.session.rename(editor.unit, MAIN, editor.offset, &project, "square").unwrap();
    assert_eq!(editor.places(&spans), "geo:15:12 main:3:6 other:1:28 other:3:23");
}

#[test]
fn completion_offers_what_is_in_scope() {
    assert_eq!(Editor::in_kernel("p.$").completions(), ["x", "y", "norm", "RANK"]);
    assert_eq!(Editor::in_kernel("geo::Heavy *h; h->m$").completions(), ["mass", "norm"]);
    assert_eq!(Editor::in_kernel("geo::Row<int, 2> *r; r->$").completions(), ["cells", "first"]);
    assert_eq!(Editor::in_kernel("geo::$").completions(), ["Point", "Heavy", "Side", "area", "twice", "Row"]);
    assert_eq!(Editor::in_kernel("auto s = geo::Side::$").completions(), ["Left", "Right"]);
    assert!(Editor::in_kernel("out->$").offers("xyz"));
    for name in ["p", "out", "near", "geo", "area", "sqrt", "constexpr"] {
        assert!(Editor::in_kernel("using namespace geo; int near; [&] { $ };").offers(name), "{name}");
    }
    assert!(!Editor::in_kernel("{ int gone; } for (int gone = 0; ; ) {} g$").offers("gone"));
    assert!(!Editor::in_kernel("a$").offers("area"));
    let class = "class C { int own; int f(int other); int g(int given) { return $ } };";
    assert_eq!(["own", "given", "other"].map(|name| Editor::new(class).offers(name)), [true, true, false]);
    assert!(Editor::new("struct S { int a; }; template <class T> int f(S s) { return s.$").offers("a"));
}

#[test]
fn signature_help_lists_overloads_and_constructors() {
    let areas = ["int geo::area(int side)", "float geo::area(float width, float height)"];
    assert_eq!(Editor::in_kernel("geo::area($").signatures(), areas);
    assert_eq!(Editor::in_kernel("geo::area($1.0f);").signatures(), [areas[1], areas[0]]);
    assert_eq!(Editor::in_kernel("p.norm($").signatures(), ["float geo::Point::norm() const"]);
    assert_eq!(
        Editor::in_kernel("geo::twice<int>($").signatures(),
        ["template <typename T>\nT geo::twice(T value)"]
    );
    for statement in ["geo::Point q(1, $", "p = geo::Point($"] {
        assert_eq!(Editor::in_kernel(statement).signatures(), ["geo::Point::Point(float x, float y)"]);
    }
}

#[test]
fn the_outline_is_nested() {
    fn names(declarations: &[Declaration]) -> String {
        let name = |declaration: &Declaration| match &declaration.members[..] {
            [] => declaration.name.clone(),
            members => format!("{}({})", declaration.name, names(members)),
        };
        declarations.iter().map(name).collect::<Vec<_>>().join(" ")
    }
    let Editor { mut session, unit, .. } = Editor::in_kernel("");
    assert_eq!(
        names(&session.declarations(unit, "geo.h").unwrap()),
        "geo(Point(x y Point ~Point norm RANK secret) ~Point Heavy(mass) Side(Left Right) area area twice Row(cells first))"
    );
    assert_eq!(names(&session.find_declarations(&[unit], "norm").unwrap()), "norm");
}

#[test]
fn assembly_is_that_of_the_innermost_function() {
    let source = "template <class T> T square(T a) { return a * a; }
        struct S { int f(int a) { return a ^ 5; } };
        kernel void k(global float *x) { auto g = [](float a) { return a / 3; }; *x = g(square(*x)) - 1; }";
    for (mark, instruction) in
        [("a * a", "OpFMul"), ("a ^ 5", "OpBitwiseXor"), ("a / 3", "OpFDiv"), ("- 1", "OpFSub")]
    {
        let assembly = Editor::new(&source.replace(mark, &format!("${mark}"))).assembly();
        assert!(assembly.contains(instruction), "{mark}: {assembly}");
    }
}

/// Asks everything of one program, and gives what is wrong with the answers.
fn survey(source: &str, stride: usize) -> Vec<String> {
    let Editor { mut session, unit, .. } = Editor::new(source);
    let first_error = |session: &mut Session| {
        let compilation = session.compile(unit).unwrap();
        let error = compilation.diagnostics.iter().find(|found| found.severity != Severity::Warning)?;
        Some(format!("{} in `{}`", error.message, error.location.as_ref()?.text))
    };
    let (names, mut problems) = (session.highlights(unit, MAIN).unwrap(), Vec::new());
    problems.extend(names.is_empty().then(|| "no name means anything".into()));
    session.declarations(unit, MAIN).unwrap();
    let (mut renamed, mut edits) = (source.to_owned(), Vec::new());
    for (number, name) in names.iter().enumerate().step_by(stride) {
        let (offset, new_name) = (name.range.start, format!("renamed{number}"));
        session.hover(unit, MAIN, offset).unwrap();
        session.signatures(unit, MAIN, offset).unwrap();
        if number % 8 == 0 {
            session.completions(unit, MAIN, offset).unwrap();
            _ = session.assembly(unit, MAIN, offset);
        }
        let spans = session.rename(unit, MAIN, offset, &[], &new_name).unwrap_or_default();
        edits.extend(spans.into_iter().map(|span| (span.range, new_name.clone())));
    }
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup_by_key(|(range, _)| range.start);
    edits.iter().rev().for_each(|(range, name)| renamed.replace_range(range.clone(), name));
    let was_sound = first_error(&mut session).is_none();
    session.set_buffer(MAIN, Some(&renamed));
    problems.extend(first_error(&mut session).filter(|_| was_sound));
    problems
}

#[test]
fn some_test_programs_still_compile_with_their_names_changed() {
    survey_programs(40);
}

#[test]
#[ignore = "takes a minute"]
fn all_test_programs_still_compile_with_their_names_changed() {
    survey_programs(1);
}

fn survey_programs(stride: usize) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases/cpp");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "clcpp"));
    paths.sort();
    let problems = paths.iter().step_by(stride).flat_map(|path| {
        let problems = survey(&fs::read_to_string(path).unwrap().replace('$', "_"), 3);
        problems.into_iter().map(|problem| format!("{}: {problem}\n", path.display()))
    });
    let problems: String = problems.collect();
    assert!(problems.is_empty(), "{problems}");
}

#[test]
fn every_beginning_of_a_program_is_indexed() {
    for (end, _) in HEADER.match_indices([' ', '(']).skip(2).step_by(2) {
        assert_eq!(survey(&HEADER[..end], 9), [""; 0], "{}", &HEADER[..end]);
    }
}

#[test]
fn a_template_of_the_main_file_has_the_meanings_that_a_header_gives_it() {
    let mut editor = Editor::new(
        "#include \"apply.h\"\nkernel void k(global int *out) { *out = apply([](auto box) { return box.$size; }); }",
    );
    editor.session.set_file(
        "apply.h",
        "struct Box { int size; }; template <class F> int apply(F f) { return f(Box{1}); }",
    );
    assert!(editor.hover().starts_with("int Box::size"));
}
