//! Finds what the kernels and the exports reach, and an order in which it can be written.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{LinkageType, Op};

use super::pool::{Node, Pool, Symbol};
use super::types::is_type;
use super::{Mention, ObjectError};
use crate::link::ModuleKind;
use crate::spirv::{Id, Instruction};

#[derive(Default)]
pub(super) struct Reached {
    /// Each node comes after those that it needs before it.
    pub order: Vec<Id>,
    /// The nodes that each must come after, which for a function are all that it uses.
    pub dependencies: FxHashMap<Id, Vec<Id>>,
}

impl Reached {
    /// The nodes that have a property or need one that does.
    pub fn reaching(&self, has_property: impl Fn(Id) -> bool) -> FxHashSet<Id> {
        let mut found = FxHashSet::default();
        for &id in &self.order {
            if has_property(id) || self.dependencies[&id].iter().any(|needed| found.contains(needed)) {
                found.insert(id);
            }
        }
        found
    }

    /// Those of some nodes that `start` leads to by way of such nodes alone.
    pub fn through(&self, start: Id, nodes: &FxHashSet<Id>) -> BTreeSet<Id> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(id) = pending.pop() {
            pending
                .extend(self.dependencies[&id].iter().filter(|&id| nodes.contains(id) && seen.insert(*id)));
        }
        seen
    }
}

impl Pool {
    /// A node's instructions, each followed by the names and decorations of its result.
    pub fn whole<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Instruction> {
        let code = self.lines.get(&node.head().result).into_iter().chain(&node.code);
        code.flat_map(|instruction| [instruction].into_iter().chain(self.attached_to(instruction.result)))
    }
}

pub(super) fn walk(pool: &Pool, kind: ModuleKind, errors: &mut Vec<ObjectError>) -> Reached {
    let mut walker = Walker {
        pool,
        kind,
        symbols: pool.symbols.iter().map(|symbol| (symbol.id, symbol)).collect(),
        reached: Reached::default(),
        postponed: Vec::new(),
        has_cycle: false,
        errors,
    };
    for entry in &pool.entry_points {
        walker.walk_from(entry.function, Root::Kernel);
    }
    let modes = pool.entry_points.iter().flat_map(|entry| &entry.modes);
    let mentioned = modes.chain(pool.sources.iter().flatten()).flat_map(Instruction::uses);
    let exports = pool
        .symbols
        .iter()
        .filter(|symbol| kind == ModuleKind::Object && symbol.linkage != LinkageType::Import);
    for root in exports.map(|symbol| symbol.id).chain(mentioned).chain(pool.descriptions.iter().copied()) {
        walker.walk_from(root, Root::Other);
    }
    // Debug information stays for the functions and variables that do.
    for &id in &pool.debug_information {
        let is_subject =
            |id: &Id| pool.nodes.get(id).is_some_and(|node| node.is_function() || node.is_variable());
        let subjects: Vec<Id> = pool.nodes[&id].head().uses().filter(is_subject).collect();
        if !subjects.is_empty()
            && subjects.iter().all(|subject| walker.reached.dependencies.contains_key(subject))
        {
            walker.walk_from(id, Root::Other);
        }
    }
    while let Some(id) = walker.postponed.pop() {
        walker.walk_from(id, Root::Other);
    }
    walker.reached
}

/// Recursion is an error only where a kernel reaches it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Kernel,
    Other,
}

struct Walker<'a> {
    pool: &'a Pool,
    kind: ModuleKind,
    symbols: FxHashMap<Id, &'a Symbol>,
    reached: Reached,
    /// What is used ahead of its definition, as SPIR-V allows in some places.
    postponed: Vec<Id>,
    has_cycle: bool,
    errors: &'a mut Vec<ObjectError>,
}

impl Walker<'_> {
    fn walk_from(&mut self, start: Id, root: Root) {
        if !self.begin(start, None) {
            return;
        }
        // Each node with how many of its dependencies have been met.
        let mut path = vec![(start, 0)];
        let mut on_path = FxHashSet::from_iter([start]);
        while let Some((user, met)) = path.last_mut() {
            let user = *user;
            let Some(&needed) = self.reached.dependencies[&user].get(*met) else {
                self.reached.order.push(user);
                on_path.remove(&user);
                path.pop();
                continue;
            };
            *met += 1;
            if self.begin(needed, Some(user)) {
                path.push((needed, 0));
                on_path.insert(needed);
            } else if on_path.contains(&needed)
                && (root == Root::Kernel || !self.pool.nodes[&needed].is_function())
            {
                self.report_cycle(needed, user);
            }
        }
    }

    /// Whether it is a node that had not been reached.
    fn begin(&mut self, id: Id, user: Option<Id>) -> bool {
        let pool = self.pool;
        let Some(node) = pool.nodes.get(&id).filter(|_| !self.reached.dependencies.contains_key(&id)) else {
            return false;
        };
        if let Some(symbol) = self.symbols.get(&id)
            && symbol.linkage == LinkageType::Import
            && self.kind == ModuleKind::Program
        {
            let user = user.map_or(node.object, |user| pool.nodes[&user].object);
            let message = format!("`{}` is used but never defined", symbol.name);
            self.errors.push(ObjectError::about(
                &symbol.name,
                message,
                [(user, Mention::Use), (user, Mention::Declaration)],
            ));
        }

        let head = node.head();
        let may_refer_forward =
            is_type(head) || matches!(head.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        let (mut dependencies, mut seen) = (Vec::new(), FxHashSet::default());
        for instruction in pool.whole(node) {
            let is_call = instruction.op == Op::FunctionCall;
            // Its own decorations and debug instructions name it too.
            for used in
                instruction.uses().filter(|&used| (used != id || is_call) && seen.insert((used, is_call)))
            {
                let Some(used_node) = pool.nodes.get(&used) else { continue };
                // A function that is only named, as one that is enqueued is, makes no recursion.
                let can_wait = if used_node.is_function() {
                    !is_call
                } else {
                    may_refer_forward && used > id && is_type(used_node.head()) == is_type(head)
                };
                if can_wait { &mut self.postponed } else { &mut dependencies }.push(used);
            }
        }
        self.reached.dependencies.insert(id, dependencies);
        true
    }

    /// Only the first, since the rest are likely to be the same one.
    fn report_cycle(&mut self, id: Id, user: Id) {
        if std::mem::replace(&mut self.has_cycle, true) {
            return;
        }
        let node = &self.pool.nodes[&id];
        let name = self.symbols.get(&id).map(|symbol| symbol.name.clone()).or_else(|| self.pool.name_of(id));
        let name = name.unwrap_or_else(|| "(unnamed)".into());
        let message = if node.is_function() {
            format!("this call to `{name}` is recursive, which OpenCL does not allow")
        } else {
            format!("the initializer of `{name}` leads back to its own address, which SPIR-V cannot express")
        };
        let places = [(self.pool.nodes[&user].object, Mention::Use), (node.object, Mention::Definition)];
        self.errors.push(ObjectError::about(&name, message, places));
    }
}
