//! Gives each loop one entry. A `goto` into a loop makes a second, and so the loop gets a *dispatcher* for its header: a
//! `switch` on a variable that says which entry was meant.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;
use spirv::Op;

use super::graph::{End, Graph, Node};
use crate::analysis::{Edges, postorder};
use crate::build::Builder;
use crate::ir::{Operand, Type};

pub(super) fn add_dispatchers(graph: &mut Graph, builder: &mut Builder) {
    if is_reducible(graph) {
        return;
    }
    let mut pending = vec![(0..graph.nodes.len()).collect::<Vec<_>>()];
    while let Some(members) = pending.pop() {
        for cycle in cycles(graph, &members) {
            pending.push(with_one_entry(graph, builder, &members, cycle));
        }
    }
    graph.sort();
}

fn is_reducible(graph: &Graph) -> bool {
    let edges = graph
        .nodes
        .iter()
        .enumerate()
        .flat_map(|(from, node)| node.targets.iter().map(move |&to| (from, to)));
    let mut backward = edges.filter(|(from, to)| to <= from).peekable();
    backward.peek().is_none() || {
        let dominators = graph.dominators(&graph.predecessors());
        backward.all(|(from, to)| dominators.dominates(to, from))
    }
}

/// The strongly connected components, by Kosaraju's algorithm, that some nodes have without the edges to the first of
/// them. Each is in reverse postorder.
fn cycles(graph: &Graph, members: &[usize]) -> Vec<Vec<usize>> {
    let positions: FxHashMap<usize, usize> = members.iter().copied().zip(0..).skip(1).collect();
    let inner = |member: usize| {
        graph.nodes[members[member]].targets.iter().filter_map(|to| positions.get(to).copied())
    };
    let mut sources = vec![Edges::new(); members.len()];
    (0..members.len()).for_each(|from| inner(from).for_each(|to| sources[to].push(from)));

    let order = postorder([0], members.len(), inner);
    let mut roots = vec![None; members.len()];
    let mut components = vec![Vec::new(); members.len()];
    for &member in order.iter().rev() {
        let mut pending = vec![member];
        while let Some(next) = pending.pop() {
            if roots[next].is_none() {
                roots[next] = Some(member);
                pending.extend(&sources[next]);
            }
        }
        components[roots[member].expect("it has just been reached")].push(members[member]);
    }
    components.retain(|component| component.len() > 1);
    components
}

/// Gives the nodes of a cycle within `around`, with its header first.
fn with_one_entry(
    graph: &mut Graph,
    builder: &mut Builder,
    around: &[usize],
    cycle: Vec<usize>,
) -> Vec<usize> {
    let positions: FxHashMap<usize, usize> = cycle.iter().copied().zip(0..).collect();
    let edges_from = |&from: &usize| graph.nodes[from].targets.iter().map(move |&to| (from, to));
    let outside = around.iter().filter(|node| !positions.contains_key(node));
    let entering: Vec<_> =
        outside.flat_map(edges_from).filter(|(_, to)| positions.contains_key(to)).collect();
    let entries: FxHashSet<usize> = entering.iter().map(|&(_, to)| to).collect();
    if entries.len() == 1 {
        return cycle;
    }
    // The loops within stay loops only if a barrier may need that, since they can nest deeper than drivers allow.
    let keeps_loops = cycle.iter().any(|&node| graph.nodes[node].is_convergent);
    let is_closing = |(from, to): &(usize, usize)| {
        positions.get(to).is_some_and(|position| *position <= positions[from])
            && (!keeps_loops || entries.contains(to))
    };
    let closing: Vec<_> = cycle.iter().flat_map(edges_from).filter(is_closing).collect();

    let mut dispatcher = Dispatcher::new(graph, builder);
    let mut members = vec![dispatcher.node];
    entering.into_iter().for_each(|edge| _ = dispatcher.take_over(graph, builder, edge));
    members.extend(closing.into_iter().filter_map(|edge| dispatcher.take_over(graph, builder, edge)));
    members.extend(cycle);
    members
}

struct Dispatcher {
    node: usize,
    variable: crate::ir::Value,
    cases: FxHashMap<usize, u32>,
}

impl Dispatcher {
    fn new(graph: &mut Graph, builder: &mut Builder) -> Self {
        let word = builder.ty(Type::Int(32));
        let variable = builder.local(word, 4);
        let selector = builder.instruction(Op::Load, word, &[variable.into()]);
        let node = graph.add(Node {
            code: vec![selector],
            end: End::Switch(selector, Vec::new()),
            ..Node::default()
        });
        Self { node, variable, cases: FxHashMap::default() }
    }

    /// Leads an edge through the dispatcher. Gives the node that sets the variable, unless the edge has been taken over.
    fn take_over(
        &mut self,
        graph: &mut Graph,
        builder: &mut Builder,
        (from, to): (usize, usize),
    ) -> Option<usize> {
        if !graph.nodes[from].targets.contains(&to) {
            return None;
        }
        let Node { end: End::Switch(_, words), targets, .. } = &mut graph.nodes[self.node] else {
            unreachable!("a dispatcher is a switch")
        };
        let case = *self.cases.entry(to).or_insert_with(|| {
            let case = targets.len() as u32;
            // The first is the default.
            words.extend((case > 0).then(|| smallvec![Operand::Literal(case)]));
            targets.push(to);
            case
        });
        let case = builder.int(32, case.into());
        let store = super::write::store(builder, self.variable, case);
        let setter = graph.add(Node::jump(vec![store], self.node));
        graph.redirect(from, to, setter);
        Some(setter)
    }
}
