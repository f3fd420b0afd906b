//! A function's blocks as a graph, with dominators in both directions.

use std::cell::Cell;

use smallvec::SmallVec;
use spirv::Op;

use crate::ir::{Block, Function, Instructions, Value};

type Edges = SmallVec<[usize; 2]>;

/// Blocks are numbered in reverse postorder. One more node, the last, is the exit.
pub(super) struct Graph<'a> {
    pub blocks: Vec<&'a [Value]>,
    pub successors: Vec<Edges>,
    pub predecessors: Vec<Edges>,
    pub dominators: Vec<Option<usize>>,
    /// `None` where the exit cannot be reached.
    pub post_dominators: Vec<Option<usize>>,
    pub budget: Budget,
}

/// The steps that are left. The analyses take a few for each instruction of real code, but can be made to take
/// quadratic time.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    const STEPS_PER_INSTRUCTION: usize = 100;

    pub fn spend(&self, steps: usize) -> Option<()> {
        self.0.get().checked_sub(steps).map(|left| self.0.set(left))
    }
}

impl<'a> Graph<'a> {
    pub fn new(function: &'a Function, instructions: &Instructions) -> Option<Self> {
        let blocks: Vec<&[Value]> = function.blocks().collect();
        let exit = blocks.len();
        let mut successors = vec![Edges::new(); exit + 1];
        let mut predecessors = successors.clone();
        for (block, code) in blocks.iter().enumerate() {
            let terminator = *code.last()?;
            let returns = matches!(instructions[terminator].op, Op::Return | Op::ReturnValue);
            successors[block]
                .extend(instructions.targets(terminator).map(Block::index).chain(returns.then_some(exit)));
            successors[block].iter().for_each(|&next| predecessors[next].push(block));
        }
        let budget = Budget(Cell::new(instructions.len() * Budget::STEPS_PER_INSTRUCTION));
        let dominators = immediate_dominators(0, &successors, &predecessors, &budget)?;
        let post_dominators = immediate_dominators(exit, &predecessors, &successors, &budget)?;
        Some(Self { blocks, successors, predecessors, dominators, post_dominators, budget })
    }

    pub fn terminator(&self, block: usize) -> Value {
        *self.blocks[block].last().expect("a block has a terminator")
    }

    /// A block that jumps back to one that does not dominate it.
    pub fn irreducible_jump(&self) -> Option<usize> {
        let is_second_entry = |from: usize, to: usize| {
            let mut above = from;
            while above > to {
                self.budget.spend(1)?;
                above = self.dominators[above]?;
            }
            Some(to <= from && above != to)
        };
        (0..self.blocks.len())
            .find(|&from| self.successors[from].iter().any(|&to| is_second_entry(from, to) == Some(true)))
    }
}

/// By the method of Cooper, Harvey and Kennedy. The root is its own dominator.
fn immediate_dominators(
    root: usize,
    forward: &[Edges],
    backward: &[Edges],
    budget: &Budget,
) -> Option<Vec<Option<usize>>> {
    let (mut postorder, mut ranks) = (Vec::new(), vec![None; forward.len()]);
    let mut path = vec![(root, forward[root].iter())];
    ranks[root] = Some(0);
    while let Some((node, edges)) = path.last_mut() {
        if let Some(&next) = edges.find(|&&next| ranks[next].is_none()) {
            ranks[next] = Some(0);
            path.push((next, forward[next].iter()));
        } else {
            ranks[*node] = Some(postorder.len());
            postorder.push(*node);
            path.pop();
        }
    }

    let mut dominators = vec![None; forward.len()];
    dominators[root] = Some(root);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &node in postorder.iter().rev().skip(1) {
            let mut known = backward[node].iter().copied().filter(|&earlier| dominators[earlier].is_some());
            let mut common = known.next()?;
            budget.spend(backward[node].len())?;
            for mut other in known {
                while other != common {
                    budget.spend(1)?;
                    let lower = if ranks[other] < ranks[common] { &mut other } else { &mut common };
                    *lower = dominators[*lower]?;
                }
            }
            has_changed |= dominators[node].replace(common) != Some(common);
        }
    }
    Some(dominators)
}
