//! Blocks and the branches between them.
//!
//! A block is entered once and filled to its end. It is sealed once all branches to it are built, and the
//! sooner that is, the fewer phis are made.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{LoopControl, Op};

use super::Builder;
use super::ssa::{Ancestry, Variable};
use crate::ir::{Block, Home, Operand, Type, Value};
use crate::spirv::limits;

/// A phi has two words for each.
const MAX_PREDECESSORS: usize = limits::CONSTITUENTS / 2;

#[derive(Default)]
pub(super) struct BlockData {
    pub predecessors: SmallVec<[Block; 2]>,
    pub is_sealed: bool,
    /// How many blocks were entered before it, plus one.
    pub order: u32,
    pub ancestry: Ancestry,
    /// If it was sealed after it was entered, an earlier block that dominates it.
    pub way_in: Cell<Option<Block>>,
    pub phis: Vec<(Variable, Value)>,
    /// The instructions made while it was open, of which those with [`Home::Code`] are its own.
    pub span: Range<u32>,
    pub terminator: Option<Value>,
}

impl Builder {
    pub fn block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    #[inline]
    pub fn is_reachable(&self) -> bool {
        self.current.is_some()
    }

    /// Goes on in `block`, which the open block, if there is one, falls into.
    pub fn enter(&mut self, block: Block) {
        self.branch(block);
        let data = &self.blocks[block.index()];
        if data.is_sealed && data.predecessors.is_empty() {
            return;
        }
        self.entered_count += 1;
        let ancestry = self.ancestry_of(block);
        let data = &mut self.blocks[block.index()];
        debug_assert!(data.order == 0, "a block is entered once");
        (data.order, data.ancestry) = (self.entered_count, ancestry);
        data.span.start = self.instructions.len() as u32;
        self.current = Some(block);
    }

    /// As [`Self::enter`], for a block that no later branch leads to.
    pub fn seal_and_enter(&mut self, block: Block) {
        self.branch(block);
        self.seal(block);
        self.enter(block);
    }

    /// Promises that no more branches lead to `block`.
    pub fn seal(&mut self, block: Block) {
        if self.blocks[block.index()].is_sealed {
            return;
        }
        if self.blocks[block.index()].predecessors.len() > MAX_PREDECESSORS {
            self.funnel(block);
        }
        self.blocks[block.index()].is_sealed = true;
        if self.blocks[block.index()].order != 0 {
            self.close_loop(block);
            self.complete_phis(block);
        }
    }

    /// Leads the branches to `block` through a few new blocks, so that every phi fits an instruction.
    fn funnel(&mut self, block: Block) {
        let predecessors = std::mem::take(&mut self.blocks[block.index()].predecessors);
        for group in predecessors.chunks(MAX_PREDECESSORS) {
            let funnel = self.block();
            for predecessor in group {
                let terminator =
                    self.blocks[predecessor.index()].terminator.expect("a predecessor has ended");
                let operands = self.instructions.operands_mut(terminator).iter_mut();
                operands.filter(|operand| **operand == Operand::Block(block)).for_each(|operand| {
                    *operand = Operand::Block(funnel);
                });
            }
            self.entered_count += 1;
            self.blocks[funnel.index()] = BlockData {
                predecessors: group.into(),
                is_sealed: true,
                order: self.entered_count,
                ancestry: Ancestry::root(funnel),
                terminator: Some(self.add(Op::Branch, None, Home::Terminator, &[Operand::Block(block)])),
                ..BlockData::default()
            };
            self.blocks[block.index()].predecessors.push(funnel);
        }
    }

    fn terminate(&mut self, op: Op, operands: &[Operand]) {
        let Some(block) = self.current.take() else { return };
        let terminator = self.add(op, None, Home::Terminator, operands);
        let data = &mut self.blocks[block.index()];
        (data.span.end, data.terminator) = (terminator.0, Some(terminator));
        for target in operands.iter().filter_map(|operand| operand.block()) {
            let target = &mut self.blocks[target.index()];
            debug_assert!(!target.is_sealed, "a branch leads to a sealed block");
            if target.predecessors.last() != Some(&block) {
                target.predecessors.push(block);
            }
        }
    }

    pub fn branch(&mut self, target: Block) {
        self.terminate(Op::Branch, &[Operand::Block(target)]);
    }

    pub fn branch_if(&mut self, condition: Value, yes: Block, no: Block) {
        match self.bits(condition) {
            Some(0) => self.branch(no),
            None if yes != no => {
                self.terminate(
                    Op::BranchConditional,
                    &[condition.into(), Operand::Block(yes), Operand::Block(no)],
                );
            }
            _ => self.branch(yes),
        }
    }

    /// The cases have distinct, zero-extended bits. There may be any number of them.
    pub fn switch(&mut self, value: Value, cases: &[(u64, Block)], default: Block) {
        let known = self.bits(value);
        if known.is_some() || cases.is_empty() {
            let taken = cases.iter().find(|&&(bits, _)| Some(bits) == known);
            return self.branch(taken.map_or(default, |&(_, target)| target));
        }
        let mut groups = cases.chunks(limits::SWITCH_CASES).peekable();
        while let Some(group) = groups.next() {
            let rest = groups.peek().map(|_| self.block());
            self.switch_once(value, group, rest.unwrap_or(default));
            rest.into_iter().for_each(|rest| self.seal_and_enter(rest));
        }
    }

    /// Several edges to one block go through a block of their own, which has no phis: SPIR-V's phi has
    /// one entry for them all, and drivers that translate it to LLVM's need one for each.
    fn switch_once(&mut self, value: Value, cases: &[(u64, Block)], default: Block) {
        let mut stand_ins: FxHashMap<Block, Block> = FxHashMap::default();
        let mut detours = Vec::new();
        for target in cases.iter().map(|&(_, target)| target).chain([default]) {
            if stand_ins.get(&target) == Some(&target) {
                let detour = self.block();
                stand_ins.insert(target, detour);
                detours.push((detour, target));
            }
            stand_ins.entry(target).or_insert(target);
        }

        let is_wide = self.describe(self.type_of(value)) == Type::Int(64);
        let mut operands = vec![value.into(), Operand::Block(stand_ins[&default])];
        for &(bits, target) in cases {
            operands.push(Operand::Literal(bits as u32));
            operands.extend(is_wide.then_some(Operand::Literal((bits >> 32) as u32)));
            operands.push(Operand::Block(stand_ins[&target]));
        }
        self.terminate(Op::Switch, &operands);
        for (detour, target) in detours {
            self.seal_and_enter(detour);
            self.branch(target);
        }
    }

    /// Gives a control to the loop whose header was just entered, and goes on in a new block.
    pub fn control_loop(&mut self, control: LoopControl, count: Option<u32>, exit: Block, latch: Block) {
        let mut operands =
            vec![Operand::Block(exit), Operand::Block(latch), Operand::Literal(control.bits())];
        operands.extend(count.map(Operand::Literal));
        self.effect(Op::LoopMerge, &operands);
        let rest = self.block();
        self.seal_and_enter(rest);
    }

    pub fn return_from_function(&mut self, value: Option<Value>) {
        match value {
            Some(value) => self.terminate(Op::ReturnValue, &[value.into()]),
            None => self.terminate(Op::Return, &[]),
        }
    }

    pub fn unreachable(&mut self) {
        self.terminate(Op::Unreachable, &[]);
    }
}
