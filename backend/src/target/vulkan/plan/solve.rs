//! Walks the call graph, and joins each function's classes once its callees' are joined.

use super::regions::BindingId;
use super::{Node, NodeId, Objection, ObjectionKind, Plan};
use crate::analysis::Partition;
use crate::ir::{Content, Definition, Usage};
use crate::target::vulkan::cells::Uses;
use crate::target::vulkan::flow::{Call, Class, Flow, Traits};
use crate::target::vulkan::legalize::NO_ENQUEUE;
use crate::target::vulkan::{FloatWidths, Prepared};

pub(super) enum State {
    /// It is on the path from the root, or cannot be solved for some objection.
    Begun,
    Solved(Solution),
}

pub(super) struct Solution {
    /// For each of the flow's classes, as are the uses. Those are the whole joined class's, in all callees too.
    pub roles: Vec<Role>,
    pub uses: Vec<Uses>,
    pub passed_count: usize,
    /// For each object, within its region or, if it has escaped, within the function's frame.
    pub offsets: Vec<u64>,
    /// For each of the flow's calls.
    pub callees: Vec<NodeId>,
    /// Of all that it reaches, as are the next.
    pub traits: Traits,
    pub fma_widths: FloatWidths,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Escaped,
    /// The caller binds it. Classes with one position have been joined.
    Passed(usize),
    Own(BindingId),
}

/// The callee's class and the caller's, for each parameter and the result.
pub(super) fn passed_classes<'a>(
    callee: &'a Flow,
    call: &'a Call,
) -> impl Iterator<Item = (Class, Class)> + 'a {
    let inner = callee.parameters.iter().chain([&callee.result]);
    inner.zip(call.arguments.iter().chain([&call.result])).filter_map(|(&inner, &outer)| inner.zip(outer))
}

fn can_be_used(definition: &Definition, usage: Usage) -> bool {
    match definition.content {
        Content::Variable(variable) => definition.instructions.space_of(variable) == usage.space(),
        _ => usage == Usage::Call,
    }
}

impl<'a> Plan<'a> {
    pub(super) fn solution(&self, node: NodeId) -> &Solution {
        match &self.node(node).state {
            State::Solved(solution) => solution,
            State::Begun => unreachable!("a plan with objections has no instances"),
        }
    }

    /// What is done with each of a kernel's arguments.
    pub fn argument_uses(&self, entry_point: NodeId) -> Vec<Uses> {
        let classes = &self.node(entry_point).flow.calls[0].arguments;
        let uses = |class: &Option<Class>| {
            class.map_or(Uses::NONE, |class| self.solution(entry_point).uses[class.index()])
        };
        classes.iter().map(uses).collect()
    }

    fn begin(&mut self, name: &str) -> Option<NodeId> {
        let found = self.nested.get(name).copied();
        let (prepared, owner): (&'a Prepared, _) =
            found.or_else(|| (self.lookup)(name).map(|found| (found, found.name())))?;
        let node = NodeId(self.nodes.len());
        self.nested.extend(prepared.nested.iter().map(|inner| (inner.name(), (inner, owner))));
        self.named.insert(prepared.name(), node);
        self.nodes.push(Node {
            prepared,
            flow: &prepared.flow,
            owner,
            uses: Vec::new(),
            state: State::Begun,
        });
        self.has_relocations |= prepared.data.iter().any(|datum| !datum.relocations.is_empty());
        prepared.errors.iter().for_each(|(at, message)| self.object(node, *at, message));
        Some(node)
    }

    /// Solves a definition and all that it uses. The path is kept on the heap, since it can be as long as the program.
    pub(super) fn reach(&mut self, name: &str) -> Option<NodeId> {
        if let Some(known) = self.named(name) {
            return Some(known);
        }
        let root = self.begin(name)?;
        let mut path = vec![(root, self.node(root).prepared.symbols())];
        let mut open_functions = rustc_hash::FxHashSet::from_iter([root]);
        while let Some((user, symbols)) = path.last_mut() {
            let user = *user;
            let Some((name, usage, at)) = symbols.next() else {
                path.pop();
                open_functions.remove(&user);
                if self.objections.is_empty() {
                    self.solve(user);
                }
                continue;
            };
            let known = self.named(name);
            let kind = match known.or_else(|| self.begin(name)) {
                _ if usage == Usage::Enqueue => ObjectionKind::Inexpressible(NO_ENQUEUE.into()),
                None => ObjectionKind::Undefined(name.into()),
                Some(used) if !can_be_used(&self.node(used).prepared.ir, usage) => {
                    ObjectionKind::ConflictingTypes(name.into())
                }
                Some(used) if usage == Usage::Call && open_functions.contains(&used) => {
                    ObjectionKind::Recursive(name.into())
                }
                Some(used) => {
                    self.nodes[user.0].uses.push(used);
                    if known.is_none() {
                        open_functions.insert(used);
                        path.push((used, self.node(used).prepared.symbols()));
                    }
                    continue;
                }
            };
            self.objections.push(Objection { node: user, at, kind });
        }
        Some(root)
    }

    pub(super) fn solve(&mut self, node: NodeId) {
        let Node { flow, prepared, .. } = *self.node(node);
        let mut partition = Partition::new(flow.uses.len());
        let mut solution = Solution {
            roles: Vec::new(),
            uses: flow.uses.clone(),
            passed_count: 0,
            offsets: Vec::new(),
            callees: Vec::with_capacity(flow.calls.len()),
            traits: flow.traits,
            fma_widths: flow.fma_widths,
        };
        for call in &flow.calls {
            let (name, at) = call.callee_in(&prepared.ir);
            let callee = self.named(name).expect("each symbol has been reached");
            let parameters = &self.node(callee).flow.parameters;
            let has_class = |class: &Option<Class>| class.is_some();
            if !parameters.iter().map(has_class).eq(call.arguments.iter().map(has_class))
                || self.node(callee).flow.result.is_some() != call.result.is_some()
            {
                return self.objections.push(Objection {
                    node,
                    at,
                    kind: ObjectionKind::ConflictingTypes(name.into()),
                });
            }
            self.apply_call(callee, call, &mut partition, &mut solution);
        }
        let passed = || flow.parameters.iter().chain([&flow.result]).flatten().map(|class| class.index());
        if self.general.contains(&node) {
            escape_parameters(prepared, &mut partition);
        }
        escape_shared_objects(flow, passed(), &mut partition);

        let leaders: Vec<usize> = (0..flow.uses.len()).map(|class| partition.leader_of(class)).collect();
        for (class, &leader) in leaders.iter().enumerate() {
            let uses = solution.uses[class];
            solution.uses[leader].join(uses);
        }
        solution.uses = leaders.iter().map(|&leader| solution.uses[leader]).collect();
        if leaders[1..].contains(&leaders[Class::ESCAPED.index()]) {
            solution.traits |= Traits::HAS_ESCAPED;
        }
        let mut roles = vec![None; leaders.len()];
        roles[leaders[Class::ESCAPED.index()]] = Some(Role::Escaped);
        for class in passed() {
            roles[leaders[class]].get_or_insert_with(|| {
                solution.passed_count += 1;
                Role::Passed(solution.passed_count - 1)
            });
        }
        self.bind_own_classes(node, &leaders, roles, &mut solution);
        self.nodes[node.0].state = State::Solved(solution);
    }

    fn apply_call(&self, callee: NodeId, call: &Call, partition: &mut Partition, solution: &mut Solution) {
        let inner_solution = self.solution(callee);
        let mut firsts = vec![None; inner_solution.passed_count];
        for (inner, outer) in
            passed_classes(self.node(callee).flow, call).chain([(Class::ESCAPED, Class::ESCAPED)])
        {
            solution.uses[outer.index()].join(inner_solution.uses[inner.index()]);
            let joined_with = match inner_solution.roles[inner.index()] {
                Role::Passed(position) => *firsts[position].get_or_insert(outer),
                _ => Class::ESCAPED,
            };
            partition.unite(outer.index(), joined_with.index());
        }
        solution.callees.push(callee);
        solution.traits |= inner_solution.traits;
        solution.fma_widths |= inner_solution.fma_widths;
    }
}

/// A pointer that may lead to the function's own object or to a caller's needs a region that both know.
fn escape_shared_objects(flow: &Flow, passed: impl Iterator<Item = usize>, partition: &mut Partition) {
    let mut has_object = vec![false; flow.uses.len()];
    flow.objects.iter().for_each(|object| has_object[partition.leader_of(object.class.index())] = true);
    let shared: Vec<usize> = passed.filter(|&class| has_object[partition.leader_of(class)]).collect();
    shared.into_iter().for_each(|class| partition.unite(class, Class::ESCAPED.index()));
}

/// Images and samplers stay as they are.
fn escape_parameters(prepared: &Prepared, partition: &mut Partition) {
    let parameters = prepared.ir.function().into_iter().flat_map(|function| &function.parameters);
    let pointers = parameters.copied().filter(|&value| prepared.ir.instructions.space_of(value).is_some());
    for class in pointers.filter_map(|pointer| prepared.flow.class_of(pointer)) {
        partition.unite(class.index(), Class::ESCAPED.index());
    }
}
