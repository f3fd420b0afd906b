//! The graph of who uses whom, from the roots on. Fragments are asked for as it grows, so what no root reaches is never
//! lowered.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definitions, LinkError, LinkProblem};
use crate::ContentHash;
use crate::analysis::Partition;
use crate::ir::{AddressSpace, Identity, Usage};
use crate::link::ModuleKind;
use crate::spirv::limits;
use crate::target::opencl::fragment::Kind;
use crate::target::opencl::{Contraction, Fragment};

/// A function or a variable.
pub(super) struct Node<'a> {
    pub name: &'a str,
    /// `None` for an import.
    pub fragment: Option<&'a Fragment>,
    /// Whether the module exports or imports it.
    pub has_linkage: bool,
    pub is_called: bool,
    /// The node of each of the fragment's references.
    pub uses: Vec<usize>,
    visit: Visit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotBegun,
    Begun,
    Ended,
}

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub is_object: bool,
    pub nodes: Vec<Node<'a>>,
    /// The nodes that have fragments, each after those that it uses.
    pub postorder: Vec<(usize, &'a Fragment)>,
    /// The roots that are kernels.
    pub kernels: Vec<(usize, &'a Fragment)>,
    /// The kernels that only other kernels start. They are entry points too.
    pub enqueued: Vec<(usize, &'a Fragment)>,
    /// The members of structs that the fragments only point to.
    pub struct_members: Option<&'a Fragment>,
    pub errors: Vec<LinkError>,
    roots: Vec<usize>,
    /// The nodes that kernels reach, enqueued ones too, are among so many first ones of `postorder`.
    reached_by_kernels: usize,
}

struct Walker<'a> {
    graph: Graph<'a>,
    definitions: &'a dyn Definitions,
    numbers: FxHashMap<&'a str, usize>,
    /// The functions that are nested in the definitions so far.
    nested: FxHashMap<&'a str, &'a Fragment>,
}

impl<'a> Graph<'a> {
    pub fn walk(roots: &[&'a str], definitions: &'a dyn Definitions, kind: ModuleKind) -> Self {
        let mut walker = Walker {
            graph: Graph { is_object: kind == ModuleKind::Object, ..Graph::default() },
            definitions,
            numbers: FxHashMap::default(),
            nested: FxHashMap::default(),
        };
        walker.graph.roots = roots.iter().map(|name| walker.node(name)).collect();
        let defined =
            walker.graph.nodes.iter().enumerate().filter_map(|(root, node)| Some((root, node.fragment?)));
        let (kernels, others): (Vec<_>, Vec<_>) =
            defined.partition(|(_, fragment)| fragment.kernel().is_some());
        // Kernels come first, since recursion is an error only where one of them reaches it.
        let mut walked = 0;
        for &(root, fragment) in kernels.iter().chain(&others) {
            walker.walk_from(root, fragment);
            // An enqueued kernel starts a chain of calls of its own, which may lead back to its parent.
            while let Some(&(root, fragment)) = walker.graph.enqueued.get(walked) {
                walker.walk_from(root, fragment);
                walked += 1;
            }
            if fragment.kernel().is_some() || !walker.graph.enqueued.is_empty() {
                walker.graph.reached_by_kernels = walker.graph.postorder.len();
            }
        }
        Graph { kernels, ..walker.graph }
    }

    /// The structs that some fragment points to, and none has the members of.
    pub fn opaque_structs(&self) -> FxHashSet<&'a str> {
        let identities = self.postorder.iter().flat_map(|(_, fragment)| &fragment.code.identities);
        let mut opaque = FxHashSet::default();
        for identity in identities.clone() {
            if let Identity::IncompleteStruct(name) = identity {
                opaque.insert(&**name);
            }
        }
        for identity in identities {
            match identity {
                Identity::Struct { name, .. } => _ = opaque.remove(&**name),
                Identity::SharedStruct(shared) => _ = opaque.remove(shared.name()),
                _ => {}
            }
        }
        opaque
    }

    /// For each node that a kernel reaches, a hash of it and all that it reaches.
    pub fn hashes(&self) -> Vec<ContentHash> {
        let mut hashes = vec![ContentHash(0); self.nodes.len()];
        let mut parts = Vec::new();
        for &(node, fragment) in &self.postorder[..self.reached_by_kernels] {
            parts.clear();
            parts.push(fragment.hash().0);
            parts.extend(self.nodes[node].uses.iter().map(|&used| hashes[used].0));
            hashes[node] = ContentHash::of(&parts);
        }
        if !self.enqueued.is_empty() {
            // Those come after their users in the order, so each user's hash covers them all.
            let enqueued: Vec<ContentHash> = self.enqueued.iter().map(|&(node, _)| hashes[node]).collect();
            let enqueued = ContentHash::of(&enqueued);
            for (hash, _) in
                hashes.iter_mut().zip(self.reaching(Fragment::enqueues)).filter(|(_, enqueues)| *enqueues)
            {
                *hash = ContentHash::of(&(*hash, enqueued));
            }
        }
        hashes
    }

    /// For each node, whether it reaches a fragment that has the property.
    pub fn reaching(&self, has_property: impl Fn(&Fragment) -> bool) -> Vec<bool> {
        let mut reaches = vec![false; self.nodes.len()];
        for &(node, fragment) in &self.postorder {
            reaches[node] = has_property(fragment) || self.nodes[node].uses.iter().any(|&used| reaches[used]);
        }
        reaches
    }

    /// For each node, what all that it reaches asks of contraction, and whether some of that is an import.
    pub fn contractions(&self) -> Vec<(Contraction, bool)> {
        let own = |node: &Node| match node.fragment {
            Some(fragment) => {
                (fragment.function().map(|function| function.contraction).unwrap_or_default(), false)
            }
            None => (Contraction::default(), node.is_called),
        };
        let mut all: Vec<_> = self.nodes.iter().map(own).collect();
        for &(node, _) in &self.postorder {
            for &used in &self.nodes[node].uses {
                all[node] = (all[node].0.union(all[used].0), all[node].1 || all[used].1);
            }
        }
        all
    }

    /// The roots, grouped by the writable variables that they reach.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let has_state = self.reaching(|fragment| {
            fragment.enqueues()
                || fragment.code.variables.iter().any(|&(_, space)| space == AddressSpace::Global)
        });
        let mut partition = Partition::new(self.nodes.len());
        for (node, Node { uses, .. }) in self.nodes.iter().enumerate() {
            for &used in uses.iter().filter(|&&used| has_state[used]) {
                partition.unite(used, node);
            }
        }
        partition.groups(self.roots.iter().copied())
    }
}

impl<'a> Walker<'a> {
    fn node(&mut self, name: &'a str) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            let nested = self.nested.get(name).copied();
            let fragment = nested.or_else(|| self.definitions.fragment(name));
            self.nested
                .extend(fragment.iter().flat_map(|owner| &owner.nested).map(|inner| (inner.name(), inner)));
            // An entry point cannot have a linkage.
            let has_linkage = self.graph.is_object
                && nested.is_none()
                && fragment.is_none_or(|fragment| fragment.kernel().is_none())
                && self.definitions.is_external(name);
            let node = Node {
                name,
                fragment,
                has_linkage,
                is_called: false,
                uses: Vec::new(),
                visit: Visit::NotBegun,
            };
            self.graph.nodes.push(node);
            self.graph.nodes.len() - 1
        })
    }

    fn walk_from(&mut self, root: usize, root_fragment: &'a Fragment) {
        if self.graph.nodes[root].visit != Visit::NotBegun {
            return;
        }
        self.graph.nodes[root].visit = Visit::Begun;
        let mut path = vec![(root, root_fragment)];
        while let Some(&(user, fragment)) = path.last() {
            let index = self.graph.nodes[user].uses.len();
            let Some(reference) = fragment.code.references.get(index) else {
                self.end(user, fragment);
                path.pop();
                continue;
            };
            let used = self.node(&reference.name);
            self.graph.nodes[user].uses.push(used);
            let node = &mut self.graph.nodes[used];
            if reference.usage == Usage::Enqueue {
                self.graph.enqueued.extend(node.fragment.map(|kernel| (used, kernel)));
                continue;
            }
            node.is_called |= reference.usage == Usage::Call;
            if let Some(problem) = node.objection_to(reference.usage, root_fragment.kernel().is_some()) {
                self.graph.errors.push(LinkError::new(
                    fragment,
                    fragment.reference_positions[index],
                    problem,
                ));
            }
            if node.visit == Visit::NotBegun {
                node.visit = if node.fragment.is_some() { Visit::Begun } else { Visit::Ended };
                path.extend(node.fragment.map(|fragment| (used, fragment)));
            }
        }
    }

    fn end(&mut self, node: usize, fragment: &'a Fragment) {
        self.graph.nodes[node].visit = Visit::Ended;
        self.graph.postorder.push((node, fragment));
        let errors = fragment
            .errors
            .iter()
            .map(|(at, message)| LinkError::new(fragment, *at, LinkProblem::Inexpressible(message.clone())));
        self.graph.errors.extend(errors);
        let objections = fragment.requirements().filter_map(|(requirement, at)| {
            let objection = self.definitions.objection_to(requirement)?;
            Some(LinkError::new(fragment, at, LinkProblem::UnmetRequirement(objection)))
        });
        self.graph.errors.extend(objections);
        if fragment.name().len() > limits::STRING_BYTES {
            self.graph.errors.push(LinkError::new(fragment, fragment.at, name_too_long()));
        }
    }
}

pub(super) fn name_too_long() -> LinkProblem {
    LinkProblem::Inexpressible(format!("a name can have at most {} bytes in SPIR-V", limits::STRING_BYTES))
}

impl Node<'_> {
    /// Why it cannot be used in this way, if it cannot.
    fn objection_to(&self, usage: Usage, is_under_kernel: bool) -> Option<LinkProblem> {
        let name = self.name;
        let Some(fragment) = self.fragment else {
            return match self.visit {
                Visit::NotBegun if !self.has_linkage => Some(LinkProblem::Undefined(name.into())),
                Visit::NotBegun if name.len() > limits::STRING_BYTES => Some(name_too_long()),
                _ => None,
            };
        };
        let is_cycle = self.visit == Visit::Begun;
        match (&fragment.code.kind, usage) {
            (Kind::Function(_), Usage::Call) => {
                (is_cycle && is_under_kernel).then(|| LinkProblem::Recursive(name.into()))
            }
            (&Kind::Variable { space, .. }, Usage::Access(used_as) | Usage::Address(used_as))
                if space == used_as.space =>
            {
                is_cycle.then(|| LinkProblem::CyclicInitializer(name.into()))
            }
            _ => Some(LinkProblem::ConflictingTypes(name.into())),
        }
    }
}
