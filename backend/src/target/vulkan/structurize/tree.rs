//! Decides where each node of a reducible graph goes.

use super::graph::{End, Graph};
use crate::analysis::Edges;
use crate::target::vulkan::shape::Convergence;

/// A loop is known by its header.
pub(super) struct Tree {
    /// The innermost loop of each node. A header's is its own.
    loops: Vec<Option<usize>>,
    /// For a header, the loop around its own.
    outer: Vec<Option<usize>>,
    /// For a header, how many loops it is in.
    depths: Vec<usize>,
    /// Whether a node may go where its only predecessor branches to it.
    pub is_arm: Vec<bool>,
    /// What comes after each node's own construct, in order.
    pub followers: Vec<Edges>,
    /// For a header, what comes after its loop.
    pub loop_followers: Vec<Edges>,
}

impl Tree {
    /// An error is the header of a loop that is too deep.
    pub fn new(graph: &Graph) -> Result<Self, usize> {
        let count = graph.nodes.len();
        let mut tree = Tree {
            loops: vec![None; count],
            outer: vec![None; count],
            depths: vec![0; count],
            is_arm: vec![false; count],
            followers: vec![Edges::new(); count],
            loop_followers: vec![Edges::new(); count],
        };
        let predecessors = graph.predecessors();
        tree.find_loops(&predecessors);
        if let Some(header) = tree.depths.iter().position(|&depth| depth > super::DEEPEST_LOOP) {
            return Err(header);
        }
        tree.keep_small_exits(graph, &predecessors);
        tree.place(graph, &predecessors);
        Ok(tree)
    }

    pub fn is_header(&self, node: usize) -> bool {
        self.loops[node] == Some(node)
    }

    /// From the innermost on.
    fn loops_of(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.loops[node], |&header| self.outer[header])
    }

    pub fn contains(&self, header: usize, node: usize) -> bool {
        self.loops_of(node).take_while(|&inner| inner >= header).any(|inner| inner == header)
    }

    /// Inner loops come first, so that an outer one's walk can leap to their headers.
    fn find_loops(&mut self, predecessors: &[Edges]) {
        for header in (0..predecessors.len()).rev() {
            let mut pending: Vec<usize> =
                predecessors[header].iter().copied().filter(|&from| from >= header).collect();
            if !pending.is_empty() {
                self.loops[header] = Some(header);
            }
            while let Some(node) = pending.pop() {
                let entry = match self.loops_of(node).last() {
                    Some(outermost) if outermost == header => continue,
                    Some(outermost) => {
                        self.outer[outermost] = Some(header);
                        outermost
                    }
                    None => {
                        self.loops[node] = Some(header);
                        node
                    }
                };
                pending.extend(predecessors[entry].iter().filter(|&&from| from < entry));
            }
        }
        for header in 0..predecessors.len() {
            if self.is_header(header) {
                self.depths[header] = 1 + self.outer[header].map_or(0, |outer| self.depths[outer]);
            }
        }
    }

    /// What comes before a `break` or a `return` is not part of its loop, and so would follow it, behind a test. A short
    /// block stays where it was written, if it makes no difference which work-items run it together.
    fn keep_small_exits(&mut self, graph: &Graph, predecessors: &[Edges]) {
        const MOST_INSTRUCTIONS: usize = 64;
        let mut last_exits = vec![0; graph.nodes.len()];
        let mut candidates = Vec::new();
        for (exit, sources) in predecessors.iter().enumerate() {
            let left = sources
                .iter()
                .filter_map(|&from| self.loops[from])
                .filter(|&header| !self.contains(header, exit));
            for header in left {
                last_exits[header] = exit;
                candidates.extend((sources.len() == 1).then_some((exit, header)));
            }
        }
        for (exit, header) in candidates {
            let node = &graph.nodes[exit];
            let is_small =
                matches!(node.end, End::Jump | End::Leave(_)) && node.code.len() <= MOST_INSTRUCTIONS;
            if is_small && node.convergence == Convergence::None && last_exits[header] != exit {
                self.loops[exit] = Some(header);
            }
        }
    }

    fn place(&mut self, graph: &Graph, predecessors: &[Edges]) {
        let dominators = graph.dominators(predecessors);
        for (node, sources) in predecessors.iter().enumerate().skip(1) {
            let dominator = dominators.immediate(node).expect("each node is reached");
            let left = self.loops_of(dominator).take_while(|&header| !self.contains(header, node)).last();
            match left {
                Some(header) => self.loop_followers[header].push(node),
                None if sources.partition_point(|&from| from < node) == 1 => self.is_arm[node] = true,
                None => self.followers[dominator].push(node),
            }
        }
    }
}
