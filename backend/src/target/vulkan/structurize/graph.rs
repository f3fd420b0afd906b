//! A control-flow graph that can be changed. Its nodes are in reverse postorder, so an edge that does not lead to a
//! higher number closes a loop.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use spirv::Op;

use crate::analysis::{Dominators, Edges, postorder};
use crate::ir::{Block, Function, Instructions, Operand, Position, Value, is_convergent, waits};
use crate::target::vulkan::shape::Convergence;

pub(super) struct Graph {
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Node {
    pub code: Vec<Value>,
    pub end: End,
    /// For a `switch`, the default comes first.
    pub targets: Edges,
    /// Of its end.
    pub at: Position,
    /// What the source asks of the loop that begins here.
    pub loop_control: SmallVec<[Operand; 2]>,
    /// The most of its instructions.
    pub convergence: Convergence,
}

#[derive(Default)]
pub(super) enum End {
    #[default]
    Jump,
    If(Value),
    /// With the words of each case, one or two.
    Switch(Value, Vec<SmallVec<[Operand; 2]>>),
    /// A return, or `OpUnreachable`.
    Leave(Value),
}

impl Node {
    pub fn jump(code: Vec<Value>, target: usize) -> Self {
        Self { code, targets: smallvec![target], ..Self::default() }
    }

    fn new(
        block: &[Value],
        instructions: &Instructions,
        convergences: &FxHashMap<Value, Convergence>,
    ) -> Self {
        let (&terminator, mut code) = block.split_last().expect("a block has a terminator");
        let mut loop_control = SmallVec::new();
        if let Some((&last, rest)) = code.split_last()
            && instructions[last].op == Op::LoopMerge
        {
            loop_control.extend_from_slice(&instructions.operands(last)[2..]);
            code = rest;
        }
        let end = match (instructions[terminator].op, instructions.operands(terminator)) {
            (Op::Branch, _) => End::Jump,
            (Op::BranchConditional, &[Operand::Value(condition), ..]) => End::If(condition),
            (Op::Switch, &[Operand::Value(selector), _, ref cases @ ..]) => {
                let cases = cases.split_inclusive(|operand| operand.block().is_some());
                End::Switch(selector, cases.map(|case| case[..case.len() - 1].into()).collect())
            }
            _ => End::Leave(terminator),
        };
        let convergence = |value: &Value| match instructions[*value].op {
            _ if let Some(&known) = convergences.get(value) => known,
            op if waits(op) => Convergence::Whole,
            op if is_convergent(op) => Convergence::Partial,
            _ => Convergence::None,
        };
        Self {
            code: code.to_vec(),
            end,
            targets: instructions.targets(terminator).map(Block::index).collect(),
            at: instructions[terminator].at,
            loop_control,
            convergence: code.iter().map(convergence).max().unwrap_or_default(),
        }
    }

    pub fn has_barrier(&self) -> bool {
        self.convergence == Convergence::Whole
    }
}

impl Graph {
    pub fn new(
        function: &Function,
        instructions: &Instructions,
        convergences: &FxHashMap<Value, Convergence>,
    ) -> Self {
        Self { nodes: function.blocks().map(|block| Node::new(block, instructions, convergences)).collect() }
    }

    /// A dispatcher has no place in the source, and so takes that of its first case.
    pub fn position_near(&self, node: usize) -> Position {
        let Node { at, targets, .. } = &self.nodes[node];
        targets.first().filter(|_| *at == Position::default()).map_or(*at, |&next| self.nodes[next].at)
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn redirect(&mut self, from: usize, old: usize, new: usize) {
        self.nodes[from].targets.iter_mut().filter(|target| **target == old).for_each(|target| *target = new);
    }

    /// In ascending order, and each once.
    pub fn predecessors(&self) -> Vec<Edges> {
        let mut predecessors = vec![Edges::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            for &to in &node.targets {
                if predecessors[to].last() != Some(&from) {
                    predecessors[to].push(from);
                }
            }
        }
        predecessors
    }

    pub fn dominators(&self, predecessors: &[Edges]) -> Dominators {
        let successors: Vec<Edges> = self.nodes.iter().map(|node| node.targets.clone()).collect();
        Dominators::new(0, &successors, predecessors)
    }

    /// Puts the nodes in order again, after some have been added.
    pub fn sort(&mut self) {
        let order = postorder([0], self.nodes.len(), |node| self.nodes[node].targets.iter().rev().copied());
        let mut numbers = vec![0; self.nodes.len()];
        order.iter().rev().enumerate().for_each(|(number, &node)| numbers[node] = number);
        let mut nodes: Vec<Node> =
            order.iter().rev().map(|&node| std::mem::take(&mut self.nodes[node])).collect();
        nodes.iter_mut().flat_map(|node| &mut node.targets).for_each(|target| *target = numbers[*target]);
        self.nodes = nodes;
    }
}
