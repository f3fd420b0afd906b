//! Joins the fragments that some roots reach into a module, whose bytes depend on nothing else. This runs after every
//! edit, so it parses nothing: declarations merge by hash, and code is copied with its ids patched.

mod declarations;
mod graph;
mod lines;
mod marks;
mod module;
mod requirements;

use graph::Graph;
use lines::Lines;
pub use lines::SourceLine;
pub(super) use lines::insert_lines;

use super::marks::Changer;
use super::{Module, ModuleKind, ModuleRequirements};
use crate::ir::{Position, Target};
use crate::target::opencl::{Fragment, Requirement};

/// The functions and variables of a unit, by the names that they were built with.
pub trait Definitions {
    /// `None` if the unit does not define it. Each name is asked for once.
    fn fragment(&self, name: &str) -> Option<&Fragment>;

    /// Whether an object exports it or, if it is not defined, imports it.
    fn is_external(&self, name: &str) -> bool;

    /// Whether other objects may define it too. Such a variable, and each static of such a function, is one object
    /// in a program.
    fn is_link_once(&self, _name: &str) -> bool {
        false
    }

    /// What has made the initial value of such a variable, in order, after its own initializer.
    fn changers(&self, _variable: &str) -> &[Changer] {
        &[]
    }

    /// What the declarations of an imported variable ask for, beyond its type's own.
    fn declared_alignment(&self, _variable: &str) -> Option<u64> {
        None
    }

    /// Other linkers match an import with an export only if the structs that they point to have the same members, so
    /// an object cannot leave one opaque just because its code does not look inside. This gives those that the types of
    /// some `symbols` point to, that `is_opaque` picks, and that the unit defines.
    fn struct_members(&self, _symbols: &[&str], _is_opaque: &dyn Fn(&str) -> bool) -> Option<Fragment> {
        None
    }

    /// Why the device cannot meet a requirement, if it cannot.
    fn objection_to(&self, _requirement: Requirement) -> Option<String> {
        None
    }

    /// The options that SPIR-V cannot record, with any `-cl-std=` first.
    fn build_options(&self) -> Vec<String> {
        Vec::new()
    }

    /// Where each of some tokens of a definition is, or nothing. It is asked about what was emitted with lines.
    fn lines(&self, _definition: &str, _positions: &[Position]) -> Vec<SourceLine> {
        Vec::new()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkError {
    /// The name of the definition that `at` lies in.
    pub definition: String,
    pub at: Position,
    pub problem: LinkProblem,
}

/// The first four hold a linkage name. The caller words them, since only it knows the name that the source has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkProblem {
    Undefined(String),
    Recursive(String),
    /// A variable's initializer leads back to its own address.
    CyclicInitializer(String),
    ConflictingTypes(String),
    /// What [`Definitions::objection_to`] said.
    UnmetRequirement(String),
    /// A sentence on what SPIR-V cannot express.
    Inexpressible(String),
}

impl LinkError {
    fn new(fragment: &Fragment, at: Position, problem: LinkProblem) -> Self {
        Self { definition: fragment.definition().into(), at, problem }
    }
}

/// The roots are names of definitions. Those that are kernels become the entry points.
pub fn link(
    roots: &[&str],
    definitions: &dyn Definitions,
    kind: ModuleKind,
    target: Target,
) -> Result<Module, Vec<LinkError>> {
    let mut graph = Graph::walk(roots, definitions, kind);
    if !graph.errors.is_empty() {
        return Err(graph.errors);
    }
    let struct_members = struct_members(&graph, definitions);
    graph.struct_members = struct_members.as_ref();
    let mut declarations = declarations::merge(&graph, definitions)?;
    let lines = Lines::find(&graph, definitions, &mut declarations);
    module::write(&graph, definitions, declarations, lines, target)
}

fn struct_members(graph: &Graph, definitions: &dyn Definitions) -> Option<Fragment> {
    let symbols: Vec<&str> =
        graph.nodes.iter().filter(|node| node.has_linkage).map(|node| node.name).collect();
    if symbols.is_empty() {
        return None;
    }
    let opaque = Some(graph.opaque_structs()).filter(|opaque| !opaque.is_empty())?;
    definitions.struct_members(&symbols, &|name| opaque.contains(name))
}

/// What one kernel needs, and the names of the definitions that it reaches.
pub fn reach<'a>(kernel: &'a str, definitions: &'a dyn Definitions) -> (ModuleRequirements, Vec<&'a str>) {
    let graph = Graph::walk(&[kernel], definitions, ModuleKind::Program);
    (
        requirements::of(&graph, definitions),
        graph.postorder.iter().map(|&(_, fragment)| fragment.name()).collect(),
    )
}

/// Parts kernels into the smallest groups that can be linked apart, since no two groups share a variable
/// that can be written. A group lists indices into `kernels`. All is in the order of `kernels`.
pub fn kernel_groups(kernels: &[&str], definitions: &dyn Definitions) -> Vec<Vec<usize>> {
    Graph::walk(kernels, definitions, ModuleKind::Program).groups()
}
