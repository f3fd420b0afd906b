//! A function's blocks as a graph. The IR keeps only its branches, since most functions are never asked for more.

use spirv::Op;

use super::dominators::{Budget, Dominators, Edges};
use crate::ir::{Block, Function, Instructions, Value};

/// The control-flow graph. Blocks are numbered in reverse postorder, and one more node, the last, is the exit.
pub(crate) struct Cfg<'a> {
    pub blocks: Vec<&'a [Value]>,
    pub successors: Vec<Edges>,
    /// In ascending order, with a block once for each of its edges.
    pub predecessors: Vec<Edges>,
}

impl<'a> Cfg<'a> {
    pub fn new(function: &'a Function, instructions: &Instructions) -> Self {
        let blocks: Vec<&[Value]> = function.blocks().collect();
        let exit = blocks.len();
        let no_edges = vec![Edges::new(); exit + 1];
        let mut cfg = Self { blocks, successors: no_edges.clone(), predecessors: no_edges };
        for block in 0..exit {
            let terminator = cfg.terminator(block);
            let returns = matches!(instructions[terminator].op, Op::Return | Op::ReturnValue);
            for next in instructions.targets(terminator).map(Block::index).chain(returns.then_some(exit)) {
                cfg.successors[block].push(next);
                cfg.predecessors[next].push(block);
            }
        }
        cfg
    }

    pub fn terminator(&self, block: usize) -> Value {
        *self.blocks[block].last().expect("a block has a terminator")
    }

    pub fn dominators(&self) -> Dominators {
        Dominators::new(0, &self.successors, &self.predecessors)
    }
}

/// The graph with its dominators in both directions, for an analysis that may give up.
pub(crate) struct ControlFlow<'a> {
    pub cfg: Cfg<'a>,
    pub dominators: Dominators,
    /// A block that cannot reach the exit has none.
    pub post_dominators: Dominators,
    /// For the analyses that build on it.
    pub budget: Budget,
}

impl<'a> ControlFlow<'a> {
    pub fn new(function: &'a Function, instructions: &Instructions) -> Self {
        const STEPS_PER_INSTRUCTION: usize = 100;
        let cfg = Cfg::new(function, instructions);
        let budget = Budget::new(instructions.len() * STEPS_PER_INSTRUCTION);
        let dominators = cfg.dominators();
        let post_dominators = Dominators::new(cfg.blocks.len(), &cfg.predecessors, &cfg.successors);
        Self { cfg, dominators, post_dominators, budget }
    }

    /// A block that jumps back to one that does not dominate it, and so closes a loop that has two entries.
    pub fn irreducible_jump(&self) -> Option<usize> {
        (0..self.cfg.blocks.len()).find(|&from| {
            self.cfg.successors[from].iter().any(|&to| to <= from && !self.dominators.dominates(to, from))
        })
    }
}
