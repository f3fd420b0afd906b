//! The nodes of C++, on trees that `testing` makes from C.

use spvc_backend::{Definitions, Fragment, ModuleKind, Target, disassemble, emit, link};

use super::lower;
use crate::testing::{CPP_NODES, Program};

struct Fragments(Vec<Fragment>);

impl Definitions for Fragments {
    fn fragment(&self, name: &str) -> Option<&Fragment> {
        self.0.iter().find(|fragment| fragment.name() == name)
    }

    fn is_external(&self, _: &str) -> bool {
        true
    }
}

/// An object of the named definitions, in which all else is imported.
fn assembly(source: &str, names: &[&str]) -> String {
    let program = Program::new(&format!("{CPP_NODES}{source}"));
    let fragments = names.iter().map(|name| emit(&lower(&program.check(name).unwrap())));
    let module = link(names, &Fragments(fragments.collect()), ModuleKind::Object, Target::default());
    disassemble(&module.unwrap().bytes).unwrap()
}

#[test]
fn jumps_to_one_place_share_what_is_deferred() {
    let body: String = (0..50).map(|i| format!("defer(g({i})); if (n == {i}) return n;")).collect();
    let text = assembly(&format!("int g(int); int f(int n) {{ {body} return 0; }}"), &["f"]);
    assert_eq!(text.matches("OpFunctionCall").count(), 50);
}

#[test]
fn a_pinned_result_is_never_copied() {
    let source = "struct Pinned g(int); struct Pinned f(int n) {
        struct Pinned result = n ? (g(0), g(1)) : ({ n++; g(2); }); result.value++; return result; }";
    let text = assembly(source, &["f"]);
    assert!(!text.contains("OpCopyMemory"), "{text}");
}

#[test]
fn a_base_keeps_out_of_the_bytes_that_it_lends() {
    let text = assembly("void f(struct Derived *d, struct Base *b) { d->base = *b; }", &["f"]);
    let copy = text.lines().find(|line| line.contains("OpCopyMemorySized")).unwrap();
    assert!(copy.contains("_5 "), "{text}");
}
