//! Orders and dominators of any graph whose nodes are numbers. Post-dominators are the dominators of the reversed graph,
//! so nothing here knows of blocks.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use smallvec::SmallVec;

pub(crate) type Edges = SmallVec<[usize; 2]>;

/// The steps that are left. The analyses take a few for each instruction of real code, but can be made to take
/// quadratic time, and a lint would rather give up.
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub fn spend(&self, steps: usize) -> Option<()> {
        self.0.get().checked_sub(steps).map(|left| self.0.set(left))
    }
}

/// The nodes that the roots reach, each after those that it leads to, cycles aside. The path is kept on the heap, since
/// it can be as long as the function.
pub(crate) fn postorder<Next: Iterator<Item = usize>>(
    roots: impl IntoIterator<Item = usize>,
    node_count: usize,
    successors: impl Fn(usize) -> Next,
) -> Vec<usize> {
    let mut is_seen = vec![false; node_count];
    let mut order = Vec::with_capacity(node_count);
    let mut path = Vec::new();
    for root in roots {
        if !std::mem::replace(&mut is_seen[root], true) {
            match successors(root).all(|next| is_seen[next]) {
                true => order.push(root),
                false => path.push((root, successors(root))),
            }
        }
        while let Some((node, edges)) = path.last_mut() {
            if let Some(next) = edges.find(|&next| !is_seen[next]) {
                is_seen[next] = true;
                path.push((next, successors(next)));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}

pub(crate) struct Dominators {
    /// The root is its own parent, and a node that it does not reach has none.
    parents: Vec<Option<usize>>,
    /// Each node is after its dominators.
    preorder: Vec<usize>,
    /// Each node's subtree, as a range of the tree's preorder. Few users ask for it.
    subtrees: OnceCell<Vec<Range<usize>>>,
}

impl Dominators {
    /// By Lengauer and Tarjan's algorithm, which is nearly linear on any graph. Within it, a node goes by its place in
    /// the preorder.
    pub fn new(root: usize, forward: &[Edges], backward: &[Edges]) -> Self {
        let Search { preorder, places, parents } = Search::new(root, forward);
        let mut forest = Forest::new(preorder.len());
        let mut dominators = vec![0; preorder.len()];
        // For each node, those that it is the semidominator of, until its subtree is linked.
        let mut waiting = vec![Edges::new(); preorder.len()];
        for node in (1..preorder.len()).rev() {
            for from in backward[preorder[node]].iter().filter_map(|&from| places[from]) {
                let least = forest.least_above(from);
                forest.semidominators[node] = forest.semidominators[node].min(forest.semidominators[least]);
            }
            waiting[forest.semidominators[node]].push(node);
            let parent = parents[node];
            forest.ancestors[node] = Some(parent);
            for below in std::mem::take(&mut waiting[parent]) {
                let least = forest.least_above(below);
                dominators[below] = if forest.semidominators[least] < parent { least } else { parent };
            }
        }
        let mut parents = vec![None; forward.len()];
        for node in 0..preorder.len() {
            if dominators[node] != forest.semidominators[node] {
                dominators[node] = dominators[dominators[node]];
            }
            parents[preorder[node]] = Some(preorder[dominators[node]]);
        }
        Self { parents, preorder, subtrees: OnceCell::new() }
    }

    pub fn immediate(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    /// A node dominates itself.
    pub fn dominates(&self, above: usize, below: usize) -> bool {
        let subtrees = self.subtrees.get_or_init(|| self.number_subtrees());
        subtrees[above].contains(&subtrees[below].start)
    }

    fn number_subtrees(&self) -> Vec<Range<usize>> {
        let with_parent = |&node: &usize| Some((node, self.parents[node]?));
        let edges =
            self.preorder.iter().rev().filter_map(with_parent).filter(|(node, parent)| node != parent);
        let mut sizes = vec![1; self.parents.len()];
        edges.clone().for_each(|(node, parent)| sizes[parent] += sizes[node]);
        // Each range starts with the node alone, and grows as its children are placed.
        let mut subtrees = vec![0..1; self.parents.len()];
        for (node, parent) in edges.rev() {
            let start = subtrees[parent].end;
            subtrees[node] = start..start + 1;
            subtrees[parent].end += sizes[node];
        }
        subtrees
    }
}

/// A depth-first search.
struct Search {
    preorder: Vec<usize>,
    /// Where each node is in that, if it is reached.
    places: Vec<Option<usize>>,
    /// For each place, the place that it was reached from.
    parents: Vec<usize>,
}

impl Search {
    fn new(root: usize, forward: &[Edges]) -> Self {
        let mut search =
            Self { preorder: Vec::new(), places: vec![None; forward.len()], parents: Vec::new() };
        let mut pending = vec![(root, 0)];
        while let Some((node, parent)) = pending.pop() {
            if search.places[node].is_none() {
                let place = search.preorder.len();
                search.places[node] = Some(place);
                search.preorder.push(node);
                search.parents.push(parent);
                pending.extend(forward[node].iter().map(|&next| (next, place)));
            }
        }
        search
    }
}

/// The part of the search's tree that has been dealt with. Its paths are shortened as they are read.
struct Forest {
    ancestors: Vec<Option<usize>>,
    semidominators: Vec<usize>,
    /// For each node, the one with the least semidominator from it up to before its ancestor.
    least: Vec<usize>,
}

impl Forest {
    fn new(count: usize) -> Self {
        Self {
            ancestors: vec![None; count],
            semidominators: (0..count).collect(),
            least: (0..count).collect(),
        }
    }

    /// The node with the least semidominator, from one up to before the root of its tree.
    fn least_above(&mut self, node: usize) -> usize {
        let linked = std::iter::successors(Some(node), |&below| self.ancestors[below]);
        let path: SmallVec<[usize; 8]> =
            linked.filter(|&on_path| self.ancestors[on_path].is_some()).collect();
        for &[below, above] in path.array_windows().rev() {
            if self.semidominators[self.least[above]] < self.semidominators[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.least[node]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dominator_is_on_every_path_in_each_graph_of_four_nodes() {
        const NODES: usize = 4;
        for edges in 0..1u32 << (NODES * NODES) {
            let has = |from: usize, to: usize| edges >> (from * NODES + to) & 1 != 0;
            let forward: Vec<Edges> =
                (0..NODES).map(|from| (0..NODES).filter(|&to| has(from, to)).collect()).collect();
            let backward: Vec<Edges> =
                (0..NODES).map(|to| (0..NODES).filter(|&from| has(from, to)).collect()).collect();
            let dominators = Dominators::new(0, &forward, &backward);
            let reached_without = |left_out: usize| {
                let next = |node: usize| forward[node].iter().copied().filter(move |&to| to != left_out);
                postorder((left_out != 0).then_some(0), NODES, next)
            };
            let reached = reached_without(NODES);
            for &above in &reached {
                let rest = reached_without(above);
                for &below in &reached {
                    assert_eq!(dominators.dominates(above, below), !rest.contains(&below), "{forward:?}");
                }
            }
        }
    }
}
