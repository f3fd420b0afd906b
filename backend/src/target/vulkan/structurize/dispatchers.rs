//! Untangles the loops that `goto` makes. Such a loop gets a *dispatcher* for its header: a `switch` on a variable that
//! says where to go on.
//!
//! It needs one if it has two entries. It also needs one if it has a barrier, since work-items meet at the end of each
//! turn and nowhere else for certain, and those that reach one barrier may have passed a label different numbers of times.
//! With a dispatcher, each turn runs from one barrier to the next. Any function that a whole group must come to counts as
//! a barrier. One that only some work-items may come to does not, since it would put them a turn behind the others.

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use spirv::Op;

use super::graph::{End, Graph, Node};
use super::{DEEPEST_LOOP, Excess};
use crate::analysis::{Edges, postorder};
use crate::build::Builder;
use crate::ir::{Operand, Position, Type, Value};
use crate::spirv::limits::SWITCH_CASES;

/// Gives whether the graph may have changed.
pub(super) fn add(
    graph: &mut Graph,
    builder: &mut Builder,
    has_goto: bool,
) -> Result<bool, (Position, Excess)> {
    if !is_tangled(graph, has_goto) {
        return Ok(false);
    }
    let mut pending = vec![(Vec::from_iter(0..graph.nodes.len()), 0)];
    while let Some((members, depth)) = pending.pop() {
        for cycle in cycles(graph, &members) {
            let at = graph.position_near(cycle.nodes[0]);
            if depth == DEEPEST_LOOP {
                return Err((at, Excess::Depth));
            }
            let members = untangle(graph, builder, cycle);
            if graph.nodes[members[0]].targets.len() > SWITCH_CASES + 1 {
                return Err((at, Excess::Entries));
            }
            pending.push((members, depth + 1));
        }
    }
    graph.sort();
    Ok(true)
}

fn is_tangled(graph: &Graph, has_goto: bool) -> bool {
    let predecessors = graph.predecessors();
    let latches = |header: usize| predecessors[header].iter().copied().filter(move |&from| from >= header);
    let headers: Vec<usize> = (0..graph.nodes.len()).filter(|&node| latches(node).next().is_some()).collect();
    if headers.is_empty() {
        return false;
    }
    if has_goto && graph.nodes.iter().any(Node::has_barrier) {
        return true;
    }
    let dominators = graph.dominators(&predecessors);
    headers.iter().any(|&header| latches(header).any(|latch| !dominators.dominates(header, latch)))
}

struct Cycle {
    /// In reverse postorder.
    nodes: Vec<usize>,
    entering: Vec<(usize, usize)>,
}

/// The strongly connected components, by Kosaraju's algorithm, that some nodes have without the edges to the first of
/// them.
fn cycles(graph: &Graph, members: &[usize]) -> Vec<Cycle> {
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
        components[roots[member].expect("it has just been reached")].push(member);
    }
    let cycle = |component: Vec<usize>| {
        let edges = component.iter().flat_map(|&to| sources[to].iter().map(move |&from| (from, to)));
        let entering = edges.filter(|&(from, to)| roots[from] != roots[to]);
        Cycle {
            entering: entering.map(|(from, to)| (members[from], members[to])).collect(),
            nodes: component.iter().map(|&member| members[member]).collect(),
        }
    };
    components.into_iter().filter(|component| component.len() > 1).map(cycle).collect()
}

/// Gives the nodes of the loop, with its header first.
fn untangle(graph: &mut Graph, builder: &mut Builder, cycle: Cycle) -> Vec<usize> {
    let Cycle { nodes: mut cycle, mut entering } = cycle;
    let has_barrier = cycle.iter().any(|&node| graph.nodes[node].has_barrier());
    if !has_barrier && entering.iter().all(|&(_, to)| to == cycle[0]) {
        return cycle;
    }
    if entering.iter().any(|&(_, to)| to != entering[0].1) {
        // Work-items that enter at a barrier must wait a turn, in which those that enter elsewhere come to it.
        for (from, to) in &mut entering {
            if graph.nodes[*to].has_barrier() && graph.nodes[*from].targets.contains(to) {
                let idle = graph.add(Node::jump(Vec::new(), *to));
                graph.redirect(*from, *to, idle);
                cycle.push(idle);
                *to = idle;
            }
        }
    }
    let positions: FxHashMap<usize, usize> = cycle.iter().copied().zip(0..).collect();
    let edges_from = |&from: &usize| graph.nodes[from].targets.iter().map(move |&to| (from, to));
    // With no barrier, a turn ends at every edge that leads back, since loops within could nest deeper than drivers allow.
    let is_closing = |&(from, to): &(usize, usize)| match positions.get(&to) {
        Some(_) if has_barrier => graph.nodes[to].has_barrier(),
        Some(&position) => position <= positions[&from],
        None => false,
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
    variable: Value,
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
