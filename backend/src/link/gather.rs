//! Gathers what each of many roots reaches in one graph, without walking all of it for each.

use std::collections::BTreeSet;

/// A node that reaches no more items than this keeps them all, and no walk goes past it.
const MOST_KEPT: usize = 64;

/// Nodes are numbers, and so are their items.
#[derive(Default)]
pub struct Gatherer {
    nodes: Vec<Option<Node>>,
    walks: usize,
}

struct Node {
    items: Vec<u32>,
    uses: Vec<usize>,
    last_walk: usize,
}

impl Gatherer {
    /// Any order is right, and it is fastest to add a node after those that it uses.
    pub fn add(&mut self, node: usize, mut items: Vec<u32>, mut uses: Vec<usize>) {
        uses.retain(|&used| match self.nodes.get(used) {
            Some(Some(used)) if used.uses.is_empty() && items.len().max(used.items.len()) <= MOST_KEPT => {
                items.extend(&used.items);
                items.sort_unstable();
                items.dedup();
                false
            }
            _ => true,
        });
        self.nodes.resize_with(self.nodes.len().max(node + 1), || None);
        self.nodes[node] = Some(Node { items, uses, last_walk: 0 });
    }

    /// The items of a node and of all that it reaches. A node that was never added has none.
    pub fn gather(&mut self, root: usize) -> BTreeSet<u32> {
        self.walks += 1;
        let (mut items, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(next) = pending.pop() {
            if let Some(Some(node)) = self.nodes.get_mut(next)
                && std::mem::replace(&mut node.last_walk, self.walks) != self.walks
            {
                items.extend(&node.items);
                pending.extend(&node.uses);
            }
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_chains_and_cycles_lose_nothing() {
        let mut gatherer = Gatherer::default();
        gatherer.add(0, vec![0], vec![]);
        (1..200).for_each(|node| gatherer.add(node, vec![node as u32], vec![node - 1, node / 2]));
        gatherer.add(200, vec![], vec![201, 1]);
        gatherer.add(201, vec![7], vec![200, 999]);
        (0..200).for_each(|node| assert!(gatherer.gather(node).into_iter().eq(0..=node as u32)));
        assert_eq!([gatherer.gather(200), gatherer.gather(201)], [[0, 1, 7]; 2].map(BTreeSet::from));
    }
}
