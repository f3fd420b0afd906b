//! The editor queries. In each source, `$` marks the cursor.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use spvc_db::{EditorError, NameKind, Options, Output, Session, Severity, Span, UnitId};

const MAIN: &str = "main.cl";
const HEADER: &str = "\
#ifndef COMMON_H
#define COMMON_H
#define TILE (4 * 4) // A side of a tile.
#define AREA(side) ((side) * TILE)
#define LENGTH(v) sqrt(norm2(v))
#define JOIN(a, b) a##b
/** A point
 * that moves. */
typedef struct {
    float3 position;
    /// Which sort.
    uchar kind;
    union { int count; float weight; };
} Particle;
enum colour { RED, GREEN = 4, BLUE };
constant float2 ORIGIN = (float2)(1.5f, -2.0f);
// Squared length.
float norm2(float3 v);
float norm2(float3 v) { return dot(v, v); }
#endif
";

struct Editor {
    session: Session,
    unit: UnitId,
    offset: usize,
}

impl Editor {
    fn with_options(source: &str, options: &[&str]) -> Self {
        let mut session = Session::new();
        session.set_file("common.h", HEADER);
        session.set_buffer(MAIN, Some(&source.replace('$', "")));
        let unit = session.add_unit(MAIN, Options::parse(options.iter().copied()).unwrap(), Output::Editor);
        Self { session, unit, offset: source.find('$').unwrap_or_default() }
    }

    fn new(source: &str) -> Self {
        Self::with_options(source, &[])
    }

    /// The statements are on line 3, in a kernel that has `all` and `v`.
    fn in_kernel(statements: &str) -> Self {
        Self::new(&format!(
            "#include \"common.h\"\nkernel void k(global Particle *all, float4 v) {{\n{statements}\n}}\n"
        ))
    }

    fn hover(mut self) -> String {
        let hover = self.session.hover(self.unit, MAIN, self.offset).unwrap();
        hover.map(|hover| [vec![hover.code], hover.paragraphs].concat().join(" | ")).unwrap_or_default()
    }

    fn completions(mut self) -> Vec<String> {
        self.session
            .completions(self.unit, MAIN, self.offset)
            .unwrap()
            .into_iter()
            .map(|offer| offer.name)
            .collect()
    }

    fn offers(self, name: &str) -> bool {
        self.completions().iter().any(|offer| offer == name)
    }

    /// With the active parameter in brackets.
    fn signature(mut self) -> String {
        let mut signature = self.session.signatures(self.unit, MAIN, self.offset).unwrap().remove(0);
        let active = signature.parameters[signature.active_parameter.unwrap()].clone();
        signature.code.replace_range(active.clone(), &format!("[{}]", &signature.code[active]));
        signature.code
    }

    fn definitions(mut self) -> String {
        let spans = self.session.definitions(self.unit, MAIN, self.offset).unwrap();
        self.places(&spans)
    }

    fn rename(mut self, new_name: &str) -> String {
        let mut add = |path: &str, text: &str| {
            self.session.set_file(path, text);
            self.session.add_unit(path, Options::default(), Output::Editor)
        };
        let project = [
            add(
                "other.cl",
                "#include \"common.h\"\nfloat f(Particle p) { return norm2(p.position) * TILE; }",
            ),
            add("stranger.cl", "#define TILE 2\nfloat norm2(float position) { return position * TILE; }"),
        ];
        match self.session.rename(self.unit, MAIN, self.offset, &project, new_name) {
            Ok(spans) => self.places(&spans),
            Err(error) => error.to_string(),
        }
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

#[track_caller]
fn check<T: PartialEq<E> + std::fmt::Debug, E: std::fmt::Debug>(query: fn(Editor) -> T, cases: &[(&str, E)]) {
    let failures = cases
        .iter()
        .map(|(statements, expected)| (statements, query(Editor::in_kernel(statements)), expected));
    let failures: Vec<_> = failures.filter(|(_, actual, expected)| actual != *expected).collect();
    assert!(failures.is_empty(), "source, actual, expected: {failures:#?}");
}

#[test]
fn hover_gives_types_layouts_values_and_comments() {
    let particle = "typedef struct {\n    float3 position; // offset 0\n    uchar kind; // offset 16\n    \
                    int count; // offset 20\n    float weight; // offset 20\n} Particle \
                    | A point\nthat moves. | Size 32, alignment 16.";
    check(
        Editor::hover,
        &[
            ("Part$icle p;", particle),
            (
                "all->ki$nd = 1;",
                "uchar kind | Which sort. | Size 1, alignment 1. At offset 16 in `Particle`.",
            ),
            ("$norm2(v.xyz);", "float norm2(float3 v) | Squared length."),
            ("int i = BLUE$;", "int BLUE = 5"),
            ("v.x = ORI$GIN.x;", "constant float2 ORIGIN = {1.5, -2.0} | Size 8, alignment 8."),
            (
                "const int n = AREA(2); // How many.\nv.x = $n;",
                "const int n = 32 | How many. | Size 4, alignment 4.",
            ),
            ("int t[] = {1, 2, 3}; $t[0] = 1;", "int t[3] | Size 12, alignment 4."),
            ("{ char v; } v$.x = 1;", "float4 v | Size 16, alignment 16."),
            ("v.x$y = 0;", "float2 xy | A swizzle of `float4`."),
            (
                "struct s { char a; long b; }; struct $s x;",
                "struct s {\n    char a; // offset 0\n    long b; // offset 8\n} | Size 16, alignment 8.",
            ),
            ("int i = 1 +* / $v.x;", "float4 v | Size 16, alignment 16."),
            ("no$where = 1;", ""),
        ],
    );
}

#[test]
fn hover_expands_macros() {
    check(
        Editor::hover,
        &[
            ("int i = TI$LE;", "#define TILE (4 * 4) | A side of a tile."),
            (
                "int i = AR$EA(v.x + 1) + 2;",
                "#define AREA(side) ((side) * TILE)\n\n// Expands to\n((v.x + 1) * (4 * 4))",
            ),
            ("#define N 1\n#undef N\n#define N 2\nint i = $N;\n#undef N", "#define N 2"),
            ("v.x = M_PI$_F;", "#define M_PI_F 3.141592653589f | A predefined macro."),
        ],
    );
    assert_eq!(
        Editor::with_options("int i = $N;", &["-DN=3"]).hover(),
        "#define N 3 | From `<command line>`."
    );
}

#[test]
fn hover_on_a_builtin_gives_the_chosen_overload_and_all_signatures() {
    let hover = Editor::in_kernel("v = cla$mp(v, 0.0f, 1.0f);").hover();
    assert!(hover.starts_with("float4 clamp(float4, float, float)\n"), "{hover}");
    assert!(
        hover.contains("\nT clamp(T, T, T)\n") && hover.contains("// T is ") && hover.contains(" | "),
        "{hover}"
    );
}

#[test]
fn definitions_are_found_through_macros_and_includes() {
    check(
        Editor::definitions,
        &[
            ("no$rm2(v.xyz);", "common:19:7"),
            ("all->wei$ght = 1;", "common:13:30"),
            ("Particle p = { .ki$nd = 1 };", "common:12:11"),
            ("enum col$our c;", "common:15:6"),
            ("int i = AR$EA(1);", "common:4:9"),
            ("int i = AREA(TI$LE);", "common:3:9"),
            ("int i = AREA($v.x);", "main:2:44"),
            ("#define M nor$m2", "common:19:7"),
            ("goto $end; end:;", "main:3:11"),
            ("#include \"com$mon.h\"", "common:1:1"),
            ("si$n(1.0f);", ""),
        ],
    );
}

#[test]
fn renaming_reaches_macro_bodies_and_the_units_that_share_the_declaration() {
    check(
        |editor| editor.rename("fresh"),
        &[
            ("LENGTH(v.xyz) + nor$m2(v.xyz);", "common:5:24 common:18:7 common:19:7 main:3:17 other:2:30"),
            ("int position; all->pos$ition = 0;", "common:10:12 main:3:20 other:2:38"),
            (
                "int i = TI$LE;\n#if 0\n#undef TILE\n#endif",
                "common:3:9 common:4:30 main:3:9 main:5:8 other:2:50",
            ),
            ("int $i; { int i; i++; }\n#define NEXT i++\nNEXT; AREA(i);", "main:3:5 main:4:14 main:5:12"),
            ("#define TWICE($x) x + x", "main:3:15 main:3:18 main:3:22"),
            ("int $ab; JOIN(a, b) = 1;", "the macro `JOIN` puts `ab` together from parts, at main.cl:3"),
            ("si$n(1.0f);", "no source declares `sin`"),
            (
                "int $i; { int fresh; i++; }",
                "`fresh` already means something where `i` is used: see main.cl:3",
            ),
            ("{ int $i; } { int fresh; }", "main:3:7"),
        ],
    );
    assert_eq!(Editor::in_kernel("int $i;").rename("while"), "`while` cannot be a name");
    assert_eq!(
        Editor::in_kernel("all->$kind;").rename("position"),
        "`position` already means something where `kind` is used: see common.h:10"
    );
}

#[test]
fn members_and_swizzles_complete_in_half_typed_statements() {
    let particle = vec!["position", "kind", "count", "weight"];
    check(
        Editor::completions,
        &[
            ("all->$", particle.clone()),
            ("if (v.x) { for (int i = 0; i < all[i].$", particle.clone()),
            ("Particle p = { .$ };", particle),
            ("v.x = AREA(all->ki$nd);", vec!["kind"]),
            ("struct { int one; } s; s.$", vec!["one"]),
            ("v.lo.$", vec!["x", "y", "xy", "lo", "hi", "even", "odd", "s0", "s1"]),
            ("goto $; end:;", vec!["end"]),
            ("enum $", vec!["colour"]),
            ("nowhere.$", vec![]),
            ("v.x = 1.$", vec![]),
            ("// all$", vec![]),
            ("printf(\"al$\");", vec![]),
        ],
    );
}

#[test]
fn names_complete_where_they_are_in_scope() {
    let nearest = Editor::in_kernel("{ int gone; } for (int i = 0; i < 4; i++) { int j = $; int later; }")
        .completions();
    assert_eq!(nearest[..5], ["j", "i", "v", "all", "k"]);
    assert!(
        ["norm2", "Particle", "BLUE", "TILE", "M_PI", "return", "uint4"]
            .iter()
            .all(|name| nearest.contains(&name.to_string()))
    );
    assert!(!nearest.contains(&"gone".into()) && !nearest.contains(&"later".into()));
    assert!(!Editor::new("void f(int inside) {}\nins$").offers("inside"));
    assert!(!Editor::new("#define GONE\n#undef GONE\nGO$").offers("GONE"));
    assert_eq!(Editor::in_kernel("#ifdef TIL$").completions()[0], "TILE");
    assert!(Editor::in_kernel("convert_int4_s$").offers("convert_int4_sat_rte"));
}

#[test]
fn builtins_complete_only_in_the_versions_that_have_them() {
    let offers =
        |version| Editor::with_options("void f() { work_group_$", &[version]).offers("work_group_reduce_add");
    assert_eq!(["-cl-std=CL1.2", "-cl-std=CL2.0"].map(offers), [false, true]);
}

#[test]
fn signatures_follow_the_argument() {
    check(
        Editor::signature,
        &[
            ("norm2($", "float norm2([float3 v])"),
            ("mad(1.0f, (v.x, fmax(1, 2)), ($", "T mad(T, T, [T])"),
            ("JOIN(a, $", "JOIN(a, [b])"),
            ("AREA(norm2($", "float norm2([float3 v])"),
            ("vstore4(v, 0, $", "void vstore4(vector<T, 4>, size_t, [global|local|private T *])"),
            ("printf(\"%d %d\", 1, $", "int printf(const constant char *, [...])"),
        ],
    );
}

#[test]
fn a_file_has_an_outline_and_a_project_can_be_searched() {
    let Editor { mut session, unit, .. } = Editor::in_kernel("");
    let outline = session.declarations(unit, "common.h").unwrap();
    let names: Vec<&str> = outline.iter().map(|declaration| &*declaration.name).collect();
    assert_eq!(
        names.join(" "),
        "COMMON_H TILE AREA LENGTH JOIN Particle colour RED GREEN BLUE ORIGIN norm2 norm2"
    );
    assert_eq!(outline[5].members[1].name, "kind");
    assert_eq!(&HEADER[outline[12].extent.clone()], "float norm2(float3 v) { return dot(v, v); }");
    let found = session.find_declarations(&[unit, unit], "prtcl").unwrap();
    assert_eq!(found, [outline[5].clone()]);
}

#[test]
fn names_are_highlighted_outside_inactive_regions() {
    let text = "#if N > 1\nint one;\n#if 1\n#endif\n#elif N\nuint f(int p) { return abs(p); }\n#else\nint three;\n#endif\n";
    let Editor { mut session, unit, .. } = Editor::with_options(text, &["-DN"]);
    let regions = session.inactive_regions(unit, MAIN).unwrap().into_iter().map(|region| text[region].trim());
    assert_eq!(Vec::from_iter(regions), ["int one;\n#if 1\n#endif", "int three;"]);
    let names = session.highlights(unit, MAIN).unwrap().into_iter();
    let names = names.map(|name| (&text[name.range], name.kind, name.is_declaration, name.is_builtin));
    assert_eq!(
        Vec::from_iter(names),
        [
            ("N", NameKind::Macro, false, false),
            ("N", NameKind::Macro, false, false),
            ("uint", NameKind::Type, false, true),
            ("f", NameKind::Function, true, false),
            ("p", NameKind::Parameter, true, false),
            ("abs", NameKind::Function, false, true),
            ("p", NameKind::Parameter, false, false),
        ]
    );
}

#[test]
fn one_function_is_shown_as_assembly() {
    let assembly = |mut editor: Editor| editor.session.assembly(editor.unit, MAIN, editor.offset);
    let text = assembly(Editor::in_kernel("all->weight = $norm2(v.xyz);")).unwrap().unwrap();
    assert!(text.contains("OpFunctionCall") && !text.contains("OpDot"), "{text}");
    assert!(
        assembly(Editor::new("void g() { nowhere; }\nstatic int f(int x) { return $x * x; }"))
            .unwrap()
            .unwrap()
            .contains("OpIMul")
    );
    assert!(matches!(assembly(Editor::in_kernel("$nowhere;")), Err(EditorError::Refused(_))));
    assert_eq!(assembly(Editor::new("void f() {}\n\n$")), Ok(None));
}

#[test]
fn a_buffer_reaches_no_module_and_is_not_checked_again_once_saved() {
    let kernel = |value: &str| format!("kernel void k(global int *out) {{ *out = {value}; }}");
    let mut session = Session::new();
    session.set_file(MAIN, kernel("1"));
    let [built, edited] =
        [Output::Program, Output::Editor].map(|output| session.add_unit(MAIN, Options::default(), output));
    let first = session.compile(built).unwrap();

    session.set_buffer(MAIN, Some(&kernel("nowhere")));
    assert!(session.compile(edited).unwrap().has_errors());
    session.set_buffer(MAIN, Some(&kernel("2")));
    let typed = session.compile(edited).unwrap();
    assert!(typed.diagnostics.is_empty() && typed.modules.is_empty());
    assert_eq!(session.compile(built).unwrap(), first);

    session.take_counts();
    session.set_file(MAIN, kernel("2"));
    assert_ne!(session.compile(built).unwrap().modules, first.modules);
    let counts = session.take_counts();
    assert_eq!((counts.checked, counts.lowered, counts.emitted), (0, 0, 0));
}

#[test]
fn each_example_can_be_typed_in_one_character_at_a_time() {
    let examples = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")).unwrap();
    let is_source = |path: &PathBuf| path.extension().is_some_and(|found| found == "cl" || found == "h");
    let sources: Vec<_> = examples.map(|entry| entry.unwrap().path()).filter(is_source).collect();
    assert!(sources.len() >= 4);
    thread::scope(|scope| sources.iter().for_each(|path| _ = scope.spawn(|| type_in(path))));
}

fn type_in(path: &Path) {
    let (text, mut session) = (fs::read_to_string(path).unwrap(), Session::new());
    let unit = session.add_unit(path, Options::default(), Output::Editor);
    for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
        session.set_buffer(path, Some(&text[..end]));
        let diagnostics = &session.compile(unit).unwrap().diagnostics;
        assert!(diagnostics.iter().all(|found| found.severity != Severity::Fault), "{diagnostics:?}");
        // Within indentation, the questions are those of the line's start again.
        if !text[..end].rsplit('\n').next().is_some_and(|line| line.ends_with(' ') && line.trim().is_empty())
        {
            assert!(session.completions(unit, path, end).unwrap().iter().all(|offer| offer.range.end == end));
            assert!(session.hover(unit, path, end).unwrap().is_none_or(|hover| hover.range.end == end));
            session.signatures(unit, path, end).unwrap();
        }
    }
    assert!(!session.compile(unit).unwrap().has_errors());
}
