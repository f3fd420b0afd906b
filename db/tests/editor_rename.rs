//! Renaming. In each source, `@` marks a token that must be renamed, and the rename is asked for at each of those in
//! turn. Where it must be refused, `$` marks the cursor.

use std::collections::BTreeMap;

use spvc_db::{Options, Output, Session, UnitId};

/// Each unit is a file's name and then its options. Those that `+` joins are linked.
struct Project {
    session: Session,
    units: Vec<UnitId>,
    /// Each marked token's file and offset.
    marks: Vec<(String, usize)>,
}

impl Project {
    fn new(files: &[(&str, &str)], modules: &[&str]) -> Self {
        let (mut session, mut units, mut marks) = (Session::new(), Vec::new(), Vec::new());
        for &(path, source) in files {
            session.set_file(path, source.replace(['@', '$'], ""));
            let offsets = source.match_indices(['@', '$']).enumerate().map(|(earlier, (at, _))| at - earlier);
            marks.extend(offsets.map(|offset| (path.to_owned(), offset)));
        }
        for module in modules {
            let add = |unit: &str| {
                let mut words = unit.split_whitespace();
                session.add_unit(words.next().unwrap(), Options::parse(words).unwrap(), Output::Editor)
            };
            let inputs: Vec<UnitId> = module.split(" + ").map(add).collect();
            if inputs.len() > 1 {
                session.mark_linked(&inputs);
            }
            units.extend(inputs);
        }
        marks.sort();
        Self { session, units, marks }
    }

    fn rename(
        &mut self,
        (path, offset): &(String, usize),
        name: &str,
    ) -> Result<Vec<(String, usize)>, String> {
        let unit = *self.units.iter().find(|&&unit| self.session.reads(unit, path).unwrap()).unwrap();
        let spans =
            self.session.rename(unit, path, *offset, &self.units, name).map_err(|error| error.to_string())?;
        Ok(spans
            .iter()
            .map(|span| (span.path.file_name().unwrap().display().to_string(), span.range.start))
            .collect())
    }
}

#[track_caller]
fn renames_in(files: &[(&str, &str)], modules: &[&str]) {
    let mut project = Project::new(files, modules);
    let marks = project.marks.clone();
    assert!(!marks.is_empty());
    for mark in &marks {
        assert_eq!(project.rename(mark, "fresh"), Ok(marks.clone()), "at {mark:?} of {files:#?}");
    }
}

#[track_caller]
fn refuses_in(files: &[(&str, &str)], modules: &[&str], name: &str, reason: &str) {
    let mut project = Project::new(files, modules);
    let outcome = project.rename(&project.marks[0].clone(), name);
    assert!(outcome.as_ref().is_err_and(|error| error.contains(reason)), "{outcome:?} for {files:#?}");
}

const BOTH: [&str; 2] = ["a.cl", "a.clcpp"];

/// In OpenCL C and in C++ alike.
#[track_caller]
fn renames(source: &str) {
    for path in BOTH {
        renames_in(&[(path, source)], &[path]);
    }
}

#[track_caller]
fn refuses(source: &str, name: &str, reason: &str) {
    for path in BOTH {
        refuses_in(&[(path, source)], &[path], name, reason);
    }
}

#[test]
fn the_variables_that_one_macro_names_are_renamed_together() {
    renames(
        "#define TWICE() @pixel *= 2
        int f(int @pixel) { TWICE(); return @pixel; }
        int g(void) { int @pixel = 1; TWICE(); return @pixel; }
        int h(int pixel) { return pixel; }",
    );
    renames(
        "#define A(o) o.@a
        struct S { int @a; }; struct R { int b, @a; }; struct Q { int a; };
        int f(struct S s, struct R r) { return A(s) + A(r); }",
    );
    renames("#define SUM(v) (v.x + @x)\nfloat f(float2 v, float @x) { return SUM(v); }");
}

#[test]
fn a_file_that_is_included_twice_sees_other_macros_each_time() {
    let source = "int f(int @a, int b) {\n#define X a0 = b\n#define a0 b\n#include \"list.h\"\n#undef X
        #define X @a++\n#include \"list.h\"\nreturn @a; }";
    renames_in(&[("a.cl", source), ("list.h", "X;")], &["a.cl"]);
}

#[test]
fn labels_designators_and_the_operands_of_pragmas_are_renamed() {
    renames("int f(int end) { goto @end; @end: return end; } void g(void) { end:; }");
    renames(
        "struct S { int @a; }; struct R { int a; }; void f(void) { struct S s = { .@a = 1 }; struct R r = { .a = 1 }; }",
    );
    renames("#define @N 4\nvoid f(int *p) {\n#pragma unroll @N\nfor (int i = 0; i < 8; i++) p[i] = 0; }");
    renames(
        "enum { @unroll = 4 };\nvoid f(int *p) {\n#pragma unroll @unroll\nfor (int i = 0; i < 8; i++) p[i] = 0; }",
    );
}

#[test]
fn the_names_that_a_module_holds_may_change() {
    renames("kernel void @run(global int *out) { *out = 1; }");
    renames("struct @S; kernel void run(global struct @S *p) {}");
    let source = "typedef int @number; kernel void run(global @number *out) { *out = 1; }";
    renames_in(&[("a.cl", source)], &["a.cl -g", "a.cl -cl-kernel-arg-info"]);
}

#[test]
fn no_name_may_capture_another_or_be_captured() {
    let taken = "already means something";
    refuses("#define ADD(n) sum += n\nint f(int a) { int $sum = 0; ADD(a); return sum; }", "n", taken);
    refuses("#define UNUSED($a) a + b", "b", taken);
    refuses("#define UNUSED($a, b) a", "b", taken);
    refuses("#define $A 1\n#define B 1", "B", taken);
    refuses("#define $A 1\n#ifdef B\n#endif", "B", taken);
    refuses("#define B 1\nint f(int $a) { return a; }", "B", taken);
    refuses("constant int b = 1; int f(int $a) { return a + b; }", "b", taken);
    refuses("constant int $a = 1; int f(int b) { return a + b; }", "b", taken);
    refuses("int f(int $a) { return a + b; }", "b", taken);
    refuses("#define $A 1\nint f(int b) { return b; }", "b", taken);
    refuses("struct $S { int a; }; struct R { int a; };", "R", "");
    refuses("struct S { int $a; union { int b; }; };", "b", "");
    refuses("float $f(float x) { return x; } float g(float x) { return sin(x) + f(x); }", "sin", "");
    refuses("int f(int $a) { return a; }", "__LINE__", "what the preprocessor makes");
    renames("int f(int fresh) { return fresh; } int g(int @a) { return @a; } struct fresh { int fresh; };");
}

#[test]
fn what_the_preprocessor_makes_of_a_name_must_stay() {
    let changes = "what the preprocessor makes";
    refuses(
        "#define $R1(x) (x + 1)\n#define R(n, x) R##n(x)\nint f(int a) { return R(1, a); }",
        "S1",
        changes,
    );
    refuses("#define SHOW(x) printf(#x \"%d\", x)\nvoid f(int $a) { SHOW(a); }", "b", changes);
    refuses("#define BOTH(x) x + x##2\nint f(int $a, int a2) { return BOTH(a); }", "b", changes);
    refuses("#define $A 2\n#define J(x) x##B\nint f(int xB) { return J(x) + A; }", "xB", "");
    refuses(
        "#define $A 1\n#pragma push_macro(\"A\")\n#undef A\n#pragma pop_macro(\"A\")\nconstant int a = A;",
        "B",
        changes,
    );
    refuses("#define J(a, b) a##b\nint f(int $xy) { return J(x, y); }", "z", "together from parts");
}

#[test]
fn a_name_that_is_only_pasted_or_quoted_is_left_alone() {
    renames("#define J(a, b) a##b\nint f(int @x, int x1) { return @x + J(x, 1); }");
    renames("#define NAME(a) #a\nvoid f(int @x) { printf(\"%s%d\", NAME(x), @x); }");
    renames("#define @LOW 1\n#define LOW_BIT 2\n#define BIT(a) a##_BIT\nconstant int a = @LOW + BIT(LOW);");
}

#[test]
fn uses_that_have_no_token_are_seen_in_the_code() {
    refuses("int $f(void) { return sizeof(__func__); }", "longer", "would change the code");
    let cpp = |source, name, reason| refuses_in(&[("a.clcpp", source)], &["a.clcpp"], name, reason);
    cpp("struct S { int *$begin(); int *end(); }; void f(S s) { for (int a : s) {} }", "first", "");
    cpp(
        "struct S { int a[2]; int *$first() { return a + 1; } int *end() { return a + 2; } };
        int *begin(S &s) { return s.a; } int *end(S &s) { return s.a + 2; }
        int f(S s) { int n = 0; for (int a : s) n += a; return n; }",
        "begin",
        "would change the code",
    );
    cpp(
        "template <class T> auto f(T t, int) -> decltype(t.size) { return 1; } template <class T> int f(T, long) { return 2; }
        struct S { int $count; }; int g(S s) { return f(s, 0); }",
        "size",
        "already means something",
    );
}

#[test]
fn options_cannot_be_edited() {
    let source = [("a.cl", "#ifndef $N\n#define N 1\n#endif")];
    refuses_in(&source, &["a.cl", "a.cl -DN=2"], "M", "<command line>");
    refuses_in(&source, &["a.cl", "a.cl -DM=2"], "M", "already means something");
    let source = [("a.cl", "int $f(void) { return 1; } int g(void) { return CALL; }")];
    refuses_in(&source, &["a.cl -DCALL=1", "a.cl -DCALL=f()"], "h", "<command line>");
    refuses("#ifdef $DEBUG\n#endif", "CHECK", "no source declares");
}

#[test]
fn every_variant_and_every_reader_of_a_header_counts() {
    let source = "constant int n = 1;\nint f(void) {\n#if FAST\nint @n = 5;\n#else\nlong @n = 6;\n#endif\nreturn @n; }";
    renames_in(&[("a.cl", source)], &["a.cl -DFAST=0", "a.cl -DFAST=1"]);
    let files = [
        ("a.cl", "#include \"one.h\"\nint a(void) { return @f(); }"),
        ("b.clcpp", "#include \"one.h\"\n#include \"two.h\"\nint b() { return @f(); }"),
        ("c.cl", "#include \"two.h\"\nint @f(void) { return 1; }"),
        ("d.cl", "static int f(void) { return 2; }"),
        ("one.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\nint @f(void);"),
        ("two.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\nint @f(void);"),
    ];
    renames_in(&files, &["a.cl", "b.clcpp", "c.cl", "d.cl"]);
    let files = [
        ("a.cl", "#include \"h.h\""),
        ("b.cl", "#include \"h.h\"\nconstant int g = 1;"),
        ("h.h", "static int $f(void) { return 1; }"),
    ];
    refuses_in(&files, &["a.cl", "b.cl"], "g", "b.cl:2");
}

#[test]
fn linked_sources_need_share_no_declaration() {
    let files = [
        ("a.cl", "int @sum(int); kernel void k(global int *out) { *out = @sum(1); }"),
        ("b.c", "int @sum(int x) { return x; }"),
        ("c.clcpp", "extern \"C\" int @sum(int); int c() { return @sum(2); }"),
        ("d.cl", "int d(void) { extern int @sum(int); return @sum(3); }"),
        ("e.cl", "static int sum(int x) { return x; }"),
    ];
    renames_in(&files, &["a.cl + b.c + c.clcpp + d.cl + e.cl"]);
    // An import shows that they are linked by other means.
    renames_in(&files[..2], &["a.cl", "b.c"]);
    renames_in(
        &[("a.cl", "int @f(void) { return 1; }"), ("b.cl", "int f(void) { return 2; }")],
        &["a.cl", "b.cl"],
    );
    for marked in ["n", "S", "f"] {
        let mark =
            |source: &str| source.replace(&format!("%{marked}"), &format!("@{marked}")).replace('%', "");
        let user =
            mark("namespace %n { struct %S { int a; }; int %f(%S); } int g(%n::%S s) { return %f(s); }");
        let owner = mark(
            "namespace %n { struct %S { int a; }; int %f(%S s) { return s.a; } int f(int) { return 0; } }",
        );
        renames_in(&[("a.clcpp", &user), ("b.clcpp", &owner)], &["a.clcpp + b.clcpp"]);
    }
}

#[test]
fn objects_keep_their_names() {
    let object = |source: &str| {
        let mut session = Session::new();
        session.set_file("o.cl", source);
        let unit = session.add_unit("o.cl", Options::default(), Output::Object);
        spvc_db::disassemble(&session.compile(unit).unwrap().modules[0].bytes).unwrap()
    };
    let refuses = |source, other, name, reason| {
        refuses_in(&[("a.cl", source), ("o.spvasm", &object(other))], &["a.cl + o.spvasm"], name, reason);
    };
    let (defines, uses) = ("int f(void) { return 1; }", "int f(void); int g(void) { return f(); }");
    refuses("int $f(void); int g(void) { return f(); }", defines, "h", "would change the code");
    refuses("int $f(void) { return 1; }", uses, "h", "would change the code");
    refuses("int $h(void) { return 1; }", defines, "f", "could not be linked");
    refuses("int $h(void) { return 1; }", uses, "f", "would change the code");
    renames_in(
        &[("a.cl", "int @h(void) { return 1; }"), ("o.spvasm", &object(defines))],
        &["a.cl + o.spvasm"],
    );
    self::refuses("int $f(void); int g(void) { return f(); }", "h", "from outside the sources");

    let files = [("a.cl", "int $f(void) { return 1; }"), ("b.cl", "int g(void) { return 2; }")];
    refuses_in(&files, &["a.cl + b.cl"], "g", "could not be linked");
    refuses_in(&[files[0], ("b.cl", "int g(void) { return }")], &["a.cl + b.cl"], "g", "until");
}

#[test]
fn code_that_is_not_compiled_follows_what_it_could_mean() {
    renames(
        "int f(int @n) {\n#ifdef DEBUG\n@n++;\n#endif\nreturn @n; }\n#if 0\nint g(int n) { return n; }\n#endif\nint h(int n);",
    );
    renames("#ifdef WIDE\nint f(long @n)\n#else\nint f(int @n)\n#endif\n{ return @n; }");
    renames(
        "#ifdef DEBUG\n#define LOG() show(@n)\n#else\n#define LOG()\n#endif\nint f(int @n) { LOG(); return @n; } int g(int n);",
    );
    renames(
        "#define LOG() @n++\nvoid f(int @n) { LOG(); }\nvoid g(int @n) {\n#ifdef DEBUG\nLOG();\n#endif\n}
        void h(int n) {}\n#ifdef MORE\nvoid i(int @n) { LOG(); }\n#endif\n#ifdef MORE\nvoid j(int n) {}\n#endif",
    );
    renames("#define CHECK(x)\nint f(int @n) { CHECK(@n > 0); return @n; }");
    renames("int @f(void) { return 1; }\n#ifdef MORE\nint g(struct S s) { return @f() + s.f; }\n#endif");
    renames("#ifdef WIDE\nstruct S { long @a; };\n#else\nstruct S { int @a; };\n#endif\n#define A(s) s.@a");
    renames(
        "#ifdef FAST\n#define @f(x) x\n#else\nint @f(int x) { return x; }\n#endif\nint g(void) { return @f(1); }",
    );
    refuses("struct S { int $a; }; struct R { int a; };\n#define A(s) s.a", "b", "not compiled");
    refuses("int f(int $a) {\n#if 0\nint b = a;\n#endif\nreturn a; }", "b", "already means something");
    refuses("#if 0\nint f(int $a) { return a; }\n#endif", "b", "no source declares");
}

#[test]
fn source_with_errors_is_renamed_too() {
    renames("int f(int @a) { nowhere(@a); return @a + ; }\nint g(int a) { return a; }");
}

#[test]
fn a_rename_leaves_the_session_as_it_was() {
    let files = [("a.cl", "kernel void k(global int *$out) { *out = 1; }")];
    let mut project = Project::new(&files, &["a.cl"]);
    let mark = project.marks[0].clone();
    let outcomes =
        BTreeMap::from(["k2", "int", "M_PI"].map(|name| (name, project.rename(&mark, name).is_ok())));
    assert_eq!(outcomes, BTreeMap::from([("k2", true), ("int", false), ("M_PI", false)]));

    // These units take the inputs that the trials have left.
    let Project { mut session, .. } = project;
    session.set_buffer("a.cl", Some("broken"));
    let mut clean = Project::new(&files, &[]).session;
    let modules = |session: &mut Session| {
        let unit = session.add_unit("a.cl", Options::default(), Output::Program);
        session.compile(unit).unwrap().modules.clone()
    };
    let expected = modules(&mut clean);
    assert!(expected.len() == 1 && modules(&mut session) == expected && modules(&mut session) == expected);
}

#[test]
fn a_name_beyond_an_include_that_was_not_followed_is_refused() {
    let (header, user) =
        (("inc/h.h", "int $old(void);"), ("a.cl", "#include \"inc/h.h\"\nint a(void) { return old(); }"));
    let call = "int b(void) { return old(); }\n";
    for start in ["#include \"h.h\"\n", "#include HEADER\n", "#ifdef FAST\n#include \"inc/h.h\"\n#endif\n"] {
        refuses_in(&[header, user, ("b.cl", &format!("{start}{call}"))], &["a.cl", "b.cl"], "fresh", "b.cl:");
    }
    let skipping = "#include \"inc/h.h\"\n#ifdef FAST\n#include \"f.h\"\n#endif\n";
    let files = [header, ("a.cl", skipping), ("f.h", "#include \"g.h\""), ("g.h", call)];
    refuses_in(&files, &["a.cl"], "fresh", "g.h:1");
    let own = "#ifdef FAST\n#include \"g.h\"\n#endif\nint a(int @old) { return @old; }";
    renames_in(&[("a.cl", own), ("g.h", call)], &["a.cl"]);
}
