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
    postorder: Vec<usize>,
    /// Each node's subtree, as a range of the tree's preorder. Few users ask for it.
    subtrees: OnceCell<Vec<Range<usize>>>,
}

impl Dominators {
    /// By the iteration of Cooper, Harvey and Kennedy. `None` if the budget runs out.
    pub fn new(root: usize, forward: &[Edges], backward: &[Edges], budget: &Budget) -> Option<Self> {
        let postorder = postorder([root], forward.len(), |node| forward[node].iter().copied());
        let mut ranks = vec![0; forward.len()];
        postorder.iter().zip(0..).for_each(|(&node, rank)| ranks[node] = rank);

        let mut parents = vec![None; forward.len()];
        parents[root] = Some(root);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &node in postorder.iter().rev().skip(1) {
                budget.spend(backward[node].len())?;
                // The last first: where each of a chain of blocks leads here, that climbs the chain only once.
                let mut known = backward[node].iter().rev().copied().filter(|&from| parents[from].is_some());
                let mut common = known.next()?;
                for mut other in known {
                    while other != common {
                        budget.spend(1)?;
                        let lower = if ranks[other] < ranks[common] { &mut other } else { &mut common };
                        *lower = parents[*lower]?;
                    }
                }
                has_changed |= parents[node].replace(common) != Some(common);
            }
        }
        Some(Self { parents, postorder, subtrees: OnceCell::new() })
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
        let edges = self.postorder.iter().filter_map(with_parent).filter(|(node, parent)| node != parent);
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
