//! What an edit of C++ redoes. Each result must also be that of a clean build.

use std::sync::Arc;

use spvc_db::{Compilation, Options, Output, Session, UnitId};

const HEADER: &str = "\
namespace lib {
struct Counter {
  int total;
  int get() const { return total + 1; }
  void add(int amount);
};
inline void Counter::add(int amount) { total += amount; }
template <class T> T twice(T a) { return a + a; }
template <class T> struct Box {
  T item;
  T read() const { return item * 3; }
  void write(T value) { item = value; }
  void never() { item = 0; }
};
constexpr int size() { return 4; }
inline int apply(int a) { return [a](int b) { return a - b; }(5); }
}
";

const MAINS: [(&str, &str); 2] = [
    (
        "first.clcpp",
        "#include \"shared.h\"
kernel void first(global int *out) {
  lib::Counter counter{*out};
  lib::Box<int> box{counter.get()};
  counter.add(lib::twice(box.read()));
  box.write(lib::twice(1.5f));
  *out = lib::apply(counter.total + box.item);
}
kernel void sized(global int *out) { int row[lib::size()]; *out = sizeof row; }",
    ),
    (
        "second.clcpp",
        "#include \"shared.h\"
kernel void second(global int *out) { *out = lib::twice(lib::Box<int>{*out}.read()); }",
    ),
];

struct Project {
    session: Session,
    units: Vec<UnitId>,
}

impl Project {
    fn new(header: &str, mains: &[(&str, &str)]) -> Self {
        let mut project = Self { session: Session::new(), units: Vec::new() };
        project.session.set_file("shared.h", header);
        mains.iter().for_each(|main| project.add_unit(main));
        project
    }

    fn add_unit(&mut self, &(path, text): &(&str, &str)) {
        self.session.set_file(path, text);
        self.units.push(self.session.add_unit(path, Options::default(), Output::Program));
    }

    fn compile(&mut self) -> Vec<Arc<Compilation>> {
        self.units.iter().map(|&unit| self.session.compile(unit).unwrap()).collect()
    }

    /// How many functions were checked, lowered and emitted.
    #[track_caller]
    fn build(&mut self) -> [usize; 3] {
        self.compile().iter().for_each(|built| assert_eq!(built.diagnostics, []));
        let counts = self.session.take_counts();
        [counts.checked, counts.lowered, counts.emitted]
    }
}

/// Edits the header of both units.
#[track_caller]
fn check(before: &str, after: &str, redone: [usize; 3]) {
    assert!(HEADER.contains(before));
    let (mut project, edited) = (Project::new(HEADER, &MAINS), HEADER.replacen(before, after, 1));
    project.build();
    project.session.set_file("shared.h", edited.as_str());
    assert_eq!(project.build(), redone);
    assert_eq!(project.compile(), Project::new(&edited, &MAINS).compile());
}

#[test]
fn an_instance_is_checked_once_for_two_units() {
    let mut alone = Project::new(HEADER, &MAINS[1..]);
    assert_eq!(alone.build()[1..], [3, 3], "the kernel and its two instances");
    let mut project = Project::new(HEADER, &MAINS[..1]);
    project.build();
    project.add_unit(&MAINS[1]);
    assert_eq!(project.build(), [1, 1, 1], "the kernel alone");
}

#[test]
fn a_comment_redoes_nothing() {
    check("struct Counter", "// note\n\nstruct /* here */ Counter", [0, 0, 0]);
    check("return item * 3;", "\n  return /* here */ item * 3;", [0, 0, 0]);
    check("return a + a;", "// note\n  return a + a;", [0, 0, 0]);
}

#[test]
fn a_method_redoes_itself_alone() {
    check("total + 1", "total + 2 * 3", [1, 1, 1]);
    check("total += amount", "total -= amount + 1", [1, 1, 1]);
}

#[test]
fn a_template_redoes_only_its_instances() {
    // Its own tokens are checked too, once, with no arguments.
    check("a + a", "a * 2 + 1", [3, 2, 2]);
    check("item * 3", "item * 3 - 1", [2, 1, 1]);
    check("item = 0", "item = 1 + 1", [1, 0, 0]);
}

#[test]
fn a_lambda_redoes_itself_and_its_function() {
    check("a - b", "a * b + 1", [2, 2, 2]);
}

#[test]
fn a_constexpr_function_redoes_those_who_computed_with_it() {
    check("return 4", "return 4 + 1", [2, 1, 1]);
}

/// Such an instance is checked when its result is first wanted, and that must record all that it rests on.
#[test]
fn an_instance_that_deduces_its_result_follows_what_it_uses() {
    let header = "namespace lib { inline int offset(long) { return 1; } }
        using namespace lib;
        template <class T> struct Box { T item; static constexpr int scale = 2; };
        template <class T> auto scaled(Box<T> box) { return [&](auto more) { return box.item * box.scale + more; }(offset(0)); }";
    let main = "#include \"shared.h\"\nkernel void k(global int *out) { *out = scaled(Box<int>{*out}); }";
    let mains = [("first.clcpp", main), ("second.clcpp", main)];
    let mut project = Project::new(header, &mains);
    project.build();
    let edits = [
        ("scale = 2", "scale = 3"),
        ("T item;", "T item; char after = 1;"),
        ("using namespace lib;", "using namespace lib; inline float offset(int) { return 2; }"),
        ("+ more", "- more"),
    ];
    let mut edited = header.to_owned();
    for (before, after) in edits {
        edited = edited.replace(before, after);
        project.session.set_file("shared.h", edited.as_str());
        assert_ne!(project.build()[0], 0, "{after}");
        assert_eq!(project.compile(), Project::new(&edited, &mains).compile(), "{after}");
    }
}

#[test]
fn a_new_declaration_leaves_the_others_alone() {
    check("struct Counter", "int added() { return 1; }\nstruct Counter", [1, 0, 0]);
}
