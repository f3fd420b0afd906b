//! What an edit redoes, and that the result is always that of a clean build.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use spvc_db::{Cancelled, Compilation, Options, Output, Reflection, Session, UnitId};

const HEADER: &str = "\
#pragma once
typedef struct { int x; } Point;
int unused(int a) { return a - 1; }
int scale(int a) { return a * FACTOR; }
int first(global Point *point) { return point->x; }
int twice(int a) { return a + a; }
";

const MAIN: &str = "\
#include \"shared.h\"
#include \"sub/../shared.h\"
kernel void run(global int *out, global Point *point) { *out = twice(first(point)); }
kernel void other(global int *out) { *out = scale(*out); }
";

/// A session, with all that it takes to build another like it from nothing.
#[derive(Default)]
struct Project {
    session: Session,
    files: BTreeMap<&'static str, String>,
    units: Vec<(UnitId, &'static str)>,
}

impl Project {
    /// A built project with one unit of `main.cl` for each set of options.
    fn new(options: &[&'static str]) -> Self {
        let mut project = Self::default();
        project.write("shared.h", HEADER.into());
        project.write("main.cl", MAIN.into());
        options.iter().for_each(|options| project.add_unit(options));
        project.build();
        project
    }

    fn write(&mut self, path: &'static str, text: String) {
        self.session.set_file(path, text.as_str());
        self.files.insert(path, text);
    }

    fn add_unit(&mut self, options: &'static str) {
        let parsed = Options::parse(options.split(' ')).unwrap();
        self.units.push((self.session.add_unit("main.cl", parsed, Output::Program), options));
    }

    fn compile(&mut self) -> Vec<Arc<Compilation>> {
        self.units.iter().map(|&(unit, _)| self.session.compile(unit).unwrap()).collect()
    }

    /// How many functions were checked, lowered and emitted. The results must be those of a clean build.
    #[track_caller]
    fn build(&mut self) -> [usize; 3] {
        let mut clean = Project::default();
        self.files.iter().for_each(|(path, text)| clean.write(path, text.clone()));
        self.units.iter().for_each(|(_, options)| clean.add_unit(options));
        assert_eq!(self.compile(), clean.compile(), "{:#?}", self.files);
        let counts = self.session.take_counts();
        [counts.checked, counts.lowered, counts.emitted]
    }

    #[track_caller]
    fn edit(&mut self, path: &'static str, before: &str, after: &str) -> [usize; 3] {
        assert!(self.files[path].contains(before));
        self.write(path, self.files[path].replacen(before, after, 1));
        self.build()
    }
}

#[track_caller]
fn check(path: &'static str, before: &str, after: &str, redone: [usize; 3]) {
    let mut project = Project::new(&["-DFACTOR=2"]);
    assert_eq!(project.edit(path, before, after), redone);
    assert_eq!(project.compile()[0].diagnostics, []);
}

#[test]
fn every_function_is_checked_and_only_the_reachable_are_emitted() {
    let mut project = Project::new(&[]);
    project.add_unit("-DFACTOR=2");
    assert_eq!(project.build(), [6, 5, 5]);
}

#[test]
fn a_comment_redoes_nothing() {
    check("shared.h", "int scale", "// note\n\n  int /* here */ scale", [0, 0, 0]);
}

#[test]
fn a_body_redoes_its_function_alone() {
    check("shared.h", "a + a", "a << 1", [1, 1, 1]);
    check("shared.h", "a - 1", "a - 2", [1, 0, 0]);
    check("main.cl", "scale(*out)", "unused(*out)", [1, 2, 2]);
}

#[test]
fn a_signature_redoes_its_callers() {
    check("shared.h", "twice(int a)", "twice(short a)", [2, 2, 2]);
}

#[test]
fn a_type_redoes_those_who_use_its_layout() {
    let mut project = Project::new(&["-DFACTOR=2"]);
    let before = project.compile();
    let [checked, ..] = project.edit("shared.h", "int x;", "int w, x;");
    assert!((1..=2).contains(&checked), "only `first` and `run` mention the type");
    let hashes = |built: &[Arc<Compilation>], kernel: usize| built[0].modules[0].kernels[kernel].code_hash;
    let after = project.compile();
    assert_ne!(hashes(&before, 0), hashes(&after, 0));
    assert_eq!(hashes(&before, 1), hashes(&after, 1));
}

#[test]
fn a_member_of_a_long_struct_that_no_code_reads_is_in_the_hash_and_the_requirements() {
    let mut project = Project::new(&["-DFACTOR=2"]);
    project.edit(
        "shared.h",
        "int x;",
        "int x, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o; struct { long z; } inner;",
    );
    let before = project.compile().remove(0);
    project.edit("shared.h", "long z", "double z");
    let after = project.compile().remove(0);
    let hashes =
        |built: &Compilation| Vec::from_iter(built.modules[0].kernels.iter().map(|kernel| kernel.code_hash));
    assert_ne!(hashes(&before)[0], hashes(&after)[0]);
    assert_eq!(hashes(&before)[1], hashes(&after)[1]);
    let has_doubles = |built: &Compilation| {
        spvc_db::disassemble(&built.modules[0].bytes).unwrap().contains("OpCapability Float64")
    };
    assert!(!has_doubles(&before) && has_doubles(&after));

    // The same types of number, in another order.
    project.edit("shared.h", "int x, a, b,", "int x; float a; int b,");
    let before = project.compile().remove(0);
    project.edit("shared.h", "float a; int b,", "int a; float b; int");
    assert_ne!(hashes(&before)[0], hashes(&project.compile()[0])[0]);
}

#[test]
fn a_new_declaration_leaves_the_others_alone() {
    check(
        "shared.h",
        "int unused",
        "constant int table[2] = {1, 2};\nvoid added(void) {}\nint unused",
        [1, 0, 0],
    );
}

#[test]
fn units_share_the_functions_that_mean_the_same() {
    let mut project = Project::new(&["-DFACTOR=2"]);
    project.add_unit("-DFACTOR=2 -DUNREAD");
    assert_eq!(project.build(), [0, 0, 0]);
    project.add_unit("-DFACTOR=3");
    assert_eq!(project.build(), [1, 1, 1]);
    assert_eq!(project.edit("shared.h", "a + a", "a << 1"), [1, 1, 1]);
    assert_eq!(project.edit("shared.h", "a * FACTOR", "a / FACTOR"), [2, 2, 2]);
}

#[test]
fn mending_a_mistake_redoes_nothing() {
    let mut project = Project::new(&["-DFACTOR=2"]);
    project.edit("main.cl", "\"shared.h", "\"shred.h");
    assert_eq!(project.compile()[0].missing_files, [std::path::Path::new("shred.h")]);
    assert_eq!(project.edit("main.cl", "\"shred.h", "\"shared.h"), [0, 0, 0]);
}

#[test]
fn an_untouched_unit_gives_the_same_compilation() {
    let mut project = Project::new(&["-DFACTOR=2"]);
    let before = project.compile();
    project.write("unread.h", "int x;".into());
    project.write("main.cl", MAIN.into());
    assert!(Arc::ptr_eq(&before[0], &project.compile()[0]));
}

#[test]
fn a_removed_unit_leaves_nothing_to_its_successor() {
    let mut project = Project::new(&["-DFACTOR=2"]);
    let (unit, _) = project.units.remove(0);
    project.session.remove_unit(unit);
    project.add_unit("-DFACTOR=3 -cl-std=CL2.0");
    assert_eq!(project.build(), [6, 5, 5]);
}

#[test]
fn any_history_ends_as_a_clean_build_does() {
    const SNIPPETS: &[&str] = &[
        "\n",
        "{",
        "}",
        ";",
        "/*",
        "*/",
        "long",
        "\n#if FACTOR == 2\n",
        "\n#endif\n",
        "\n#define twice scale\n",
        "\n#warning here\n",
        "\n#include \"shared.h\"\n",
        "\n#pragma pack(1)\n",
        "+ __LINE__",
        "+ __COUNTER__",
        "static",
        "\nint scale(int);\n",
        "\nstruct Late { char c; };\n",
    ];
    let mut project = Project::new(&["-DFACTOR=2", "-DFACTOR=3 -Werror"]);
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for _ in 0..300 {
        let (path, original) = [("shared.h", HEADER), ("main.cl", MAIN)][below(2)];
        let text = if below(3) == 0 { project.files[path].as_str() } else { original };
        let mut words: Vec<&str> = text.split(' ').collect();
        if below(3) > 0 {
            words.insert(below(words.len() + 1), SNIPPETS[below(SNIPPETS.len())]);
        }
        project.write(path, words.join(" "));
        project.build();
    }
}

#[test]
fn threads_and_cancellation_change_no_result_and_repeat_no_work() {
    const FUNCTIONS: usize = 400;
    let function =
        |n| format!("kernel void k{n}(global int *out) {{ {} }}\n", format!("*out += {n};").repeat(50));
    let source = format!(
        "kernel void own(global int *out) {{ *out = N; }}\n{}",
        String::from_iter((0..FUNCTIONS).map(function))
    );
    let build = |threads, is_cancelled| {
        let mut session = Session::new();
        session.set_threads(NonZeroUsize::new(threads).unwrap());
        session.set_file("main.cl", source.as_str());
        let units = ["-DN=1", "-DN=2", "-DN=3"]
            .map(|n| session.add_unit("main.cl", Options::parse([n]).unwrap(), Output::Program));
        if is_cancelled {
            let canceller = session.canceller();
            assert_eq!(session.compile_all(&units, |_, _| canceller.cancel()), Err(Cancelled));
        }
        session.compile_all(&units, |_, _| {}).unwrap();
        let counts = session.take_counts();
        assert_eq!([counts.checked, counts.emitted], [FUNCTIONS + units.len(); 2]);
        units.map(|unit| session.compile(unit).unwrap())
    };
    assert!(build(1, false) == build(4, true));
}

#[test]
fn a_table_s_edit_redoes_only_what_took_an_element_as_a_constant() {
    let source = "constant int table[2] = {1, 2}; constant int copy[1] = {table[0]};
        kernel void indexes(global int *out) { *out = table[*out] + table[1]; }
        kernel void folds(global int *out) { switch (*out) { case copy[0]: *out = 0; } }";
    let mut project = Project::new(&["-DFACTOR=2"]);
    project.write("main.cl", source.into());
    project.build();
    assert_eq!(project.edit("main.cl", "{1, 2}", "{3, 2}")[0], 1);
    assert_eq!(project.edit("main.cl", "*out = 0", "*out = 1")[0], 1);

    project.edit(
        "main.cl",
        "kernel void indexes",
        "enum { E = table[1] }; kernel void e(global int *out) { *out = E; } kernel void indexes",
    );
    let before = project.compile();
    project.edit("main.cl", "{3, 2}", "{3, 4}");
    project.edit("main.cl", "{3, 4}", "{3, 2}");
    assert_eq!(project.compile(), before);
}

/// Two units that differ in `FACTOR`, and begin with a header that is long enough to be a prefix of both.
fn with_prefix(header: &str, main: &str) -> Project {
    let mut project = Project::default();
    project.write("shared.h", format!("{header}\n{}", "struct Crowd;".repeat(40)));
    project.write("main.cl", format!("#include \"shared.h\"\n{main}"));
    ["-DFACTOR=1", "-DFACTOR=2"].into_iter().for_each(|options| project.add_unit(options));
    project
}

fn kinds(compilations: Vec<Arc<Compilation>>) -> Vec<String> {
    let of_unit =
        |unit: &Arc<Compilation>| Vec::from_iter(unit.diagnostics.iter().map(|found| &*found.kind)).join(" ");
    compilations.iter().map(of_unit).collect()
}

#[test]
fn a_table_in_a_prefix_has_the_values_of_each_unit() {
    let table = "constant int table[2] = {1, FACTOR};";
    let in_body = "void unused(int a) { switch (a) { case table[0]: case table[1]:; } }";
    let in_head = "_Static_assert(table[1] == 2, \"\");";
    for reader in [in_body, in_head] {
        for mut project in [with_prefix(&format!("{table}{reader}"), ""), with_prefix(table, reader)] {
            let errors = |project: &mut Project| {
                Vec::from_iter(project.compile().iter().map(|unit| unit.has_errors()))
            };
            assert_eq!(errors(&mut project), [true, false], "{reader}");
            project.edit("shared.h", "FACTOR", "3 - FACTOR");
            assert_eq!(errors(&mut project), [false, true], "{reader}");
        }
    }
}

#[test]
fn what_follows_a_prefix_in_one_unit_does_not_show_in_another() {
    let header = "int late(int); float sin(float);
        float use(float a) { return sin(a); }";
    let main = "#if FACTOR == 1
        int late(int a) { return a; }
        float sin(float a) { return a; }
        #endif
        kernel void run(global float *out) { *out = use(*out) + late(1); }";
    let mut project = with_prefix(header, main);
    assert_eq!(kinds(project.compile()), ["", "undefined-reference"]);
    project.edit("main.cl", " + late(1)", "");
    let uses_builtin =
        |unit: &Arc<Compilation>| !unit.modules[0].bytes.windows(4).any(|name| name == b"sin\0");
    assert_eq!(Vec::from_iter(project.compile().iter().map(uses_builtin)), [false, true]);
}

#[test]
fn a_new_function_that_no_kernel_reaches_links_nothing_again() {
    let main = "kernel void run(global int *out) { *out = twice(FACTOR); }";
    let mut project = with_prefix("int twice(int a) { return a + a; }", main);
    let modules = |project: &mut Project| {
        Vec::from_iter(project.compile().iter().map(|unit| unit.modules[0].bytes.clone()))
    };
    project.compile();
    assert_eq!(project.build(), [3, 3, 3]);
    ["-DFACTOR=1 --target=vulkan", "-DFACTOR=1 -cl-std=clc++", "-DFACTOR=1 --reflect=json"]
        .into_iter()
        .for_each(|options| project.add_unit(options));
    let before = modules(&mut project);
    project.build();
    assert_eq!(
        project.edit("shared.h", "int twice", "int added(int a) { return a; } int twice")[1..],
        [0, 0]
    );
    assert!(before.iter().zip(&modules(&mut project)).all(|(before, after)| Arc::ptr_eq(before, after)));
}

#[test]
fn a_reflection_follows_a_struct_that_no_code_looks_into() {
    let mut project = Project::default();
    project.write(
        "main.cl",
        "struct Opaque { int a; }; kernel void run(global struct Opaque *unread) {}".into(),
    );
    project.add_unit("--reflect=json");
    project.build();
    project.edit("main.cl", "int a;", "long renamed;");
    assert!(project.compile()[0].modules[0].reflect(Reflection::Json, "main").unwrap().contains("renamed"));
}

/// Whether a unit is spared all work by an edit to its header, which it makes up for when it is warmed.
#[track_caller]
fn is_spared(header: &str, options: &'static str, before: &str, after: &str) -> bool {
    let mut project = Project::default();
    project.write("shared.h", header.into());
    project
        .write("main.cl", "#include \"shared.h\"\nkernel void run(global int *out) { *out = f(1); }".into());
    project.add_unit(options);
    project.build();
    project.edit("shared.h", before, after);
    project.session.has_cold_units()
}

#[test]
fn an_edit_that_only_moves_lines_runs_no_query_unless_lines_matter() {
    let plain = "#define ONE 1 // one\n#define TWO 2\nint f(int a) {\n  return a + ONE;\n}";
    for (before, after) in
        [("int f", "/* a\nb */\nint f"), ("// one", "// two"), ("#define TWO", "// a\n#define TWO")]
    {
        assert!(is_spared(plain, "-Wall", before, after), "{after}");
        assert!(!is_spared(plain, "-g", before, after), "{after}");
    }
    assert!(!is_spared(plain, "-Wall", "  return", "    return"));
    assert!(!is_spared(plain, "-Wall", "ONE;", "TWO;"));
    assert!(!is_spared(plain, "-Wall", "int f", "/* /* */\nint f"));
    assert!(!is_spared("int f(int a) { return __LINE__; }", "-w", "int f", "\nint f"));
    assert!(!is_spared("int f(int a) { int unused; return a; }", "-Wall", "int f", "\nint f"));
}

#[test]
fn modules_that_were_handed_over_come_back_whole() {
    let mut project = Project::new(&["-DFACTOR=2"]);
    let units = [project.units[0].0];
    let hand_over =
        |project: &mut Project, takes| project.session.hand_over(&units, |_, _| takes).unwrap().remove(0).1;
    assert!(!hand_over(&mut project, false).is_released() && hand_over(&mut project, true).is_released());
    assert_eq!(project.build(), [0, 0, 0]);
    project.edit("shared.h", "a - 1", "a - 2");
    assert!(hand_over(&mut project, false).is_released());
    project.edit("shared.h", "a + a", "a * a");
    assert!(!hand_over(&mut project, false).is_released());
}

#[test]
fn a_long_function_whose_code_was_freed_is_checked_again_for_a_later_reader() {
    let header = format!(
        "enum Side {{ LEFT }}; typedef struct Pair {{ int a, b; }} Pair; constant int base = 2;
        int spread(int a) {{ int unused; struct Pair pair = {{ LEFT, base }}; {} return ((Pair)pair).b + abs(a); }}",
        "pair.b += a * 3;".repeat(100)
    );
    let mut project = Project::default();
    project.write("shared.h", header);
    let main =
        "#include \"shared.h\"\nkernel void run(global int *out) { if (spread(get_local_id(0))) *out = 1; }";
    project.write("main.cl", main.into());
    project.add_unit("-DFACTOR=1");
    assert_eq!(project.build(), [2, 2, 2]);
    project.add_unit("-Wall");
    assert_eq!(project.build(), [0, 0, 0]);
    project.edit("main.cl", "*out = 1", "barrier(CLK_LOCAL_MEM_FENCE)");
    assert_eq!(kinds(project.compile()), ["", "unused-variable conditional-barrier"]);
}
