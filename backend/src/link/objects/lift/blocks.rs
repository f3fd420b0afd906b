//! A function's control flow. Blocks are lifted in reverse postorder, and each phi becomes a variable of the builder,
//! which its predecessors write.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{LoopControl, Op};

use super::Lifted;
use super::function::{Lifter, ill_typed};
use crate::analysis::{Dominators, Edges, postorder};
use crate::ir::{Block, Type, Value};
use crate::spirv::{Id, Instruction, Kind};

struct Graph<'a> {
    /// Each from its label to its terminator.
    code: Vec<&'a [Instruction]>,
    numbers: FxHashMap<Id, usize>,
    successors: Vec<Edges>,
    /// Only those that are reachable.
    predecessors: Vec<Edges>,
    order: Vec<usize>,
}

fn is_terminator(op: Op) -> bool {
    matches!(
        op,
        Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue | Op::Unreachable
    )
}

impl<'a> Graph<'a> {
    fn new(function: &'a [Instruction]) -> Lifted<Self> {
        let mut code = Vec::new();
        for piece in function.chunk_by(|_, next| next.op != Op::Label).skip(1) {
            let end =
                piece.iter().position(|next| is_terminator(next.op)).ok_or("a block has no terminator")?;
            code.push(&piece[..=end]);
        }
        let numbers: FxHashMap<Id, usize> = code.iter().map(|block| block[0].result).zip(0..).collect();
        let mut successors = Vec::new();
        for terminator in code.iter().filter_map(|block| block.last()) {
            let labels = terminator.uses().skip(usize::from(terminator.op != Op::Branch));
            let targets = labels.map(|label| numbers.get(&label).copied().filter(|&target| target != 0));
            let mut targets: Edges =
                targets.collect::<Option<_>>().ok_or("a branch leads to no block, or to the first")?;
            targets.sort_unstable();
            targets.dedup();
            successors.push(targets);
        }
        let mut order = postorder([0], code.len(), |block| successors[block].iter().rev().copied());
        order.reverse();
        let mut predecessors = vec![Edges::new(); code.len()];
        for &block in &order {
            successors[block].iter().for_each(|&target| predecessors[target].push(block));
        }
        Ok(Self { code, numbers, successors, predecessors, order })
    }

    /// For each block, the phis that it leads to, with their values.
    fn phi_inputs(&self) -> Vec<Vec<(&'a Instruction, Id)>> {
        let mut inputs = vec![Vec::new(); self.code.len()];
        for phi in self.order.iter().flat_map(|&block| self.code[block]).filter(|next| next.op == Op::Phi) {
            for [value, label] in phi.operands.as_chunks().0 {
                self.numbers
                    .get(&label.value)
                    .into_iter()
                    .for_each(|&from| inputs[from].push((phi, value.value)));
            }
        }
        inputs
    }
}

impl<'a> Lifter<'a> {
    pub(super) fn blocks(&mut self, function: &'a [Instruction]) -> Lifted<()> {
        let graph = Graph::new(function)?;
        self.dominators = Some(Dominators::new(0, &graph.successors, &graph.predecessors));
        self.promote(function)?;
        let rooms = self.phi_rooms(function)?;

        let later_blocks = graph.code.iter().skip(1).map(|_| self.builder.block());
        let blocks: Vec<Block> = [Block(0)].into_iter().chain(later_blocks).collect();
        let mut awaited: Vec<usize> = graph.predecessors.iter().map(Edges::len).collect();
        let phi_inputs = graph.phi_inputs();
        for &block in &graph.order {
            self.block = block;
            self.module_values.clear();
            if block > 0 {
                self.builder.enter(blocks[block]);
            }
            let code = graph.code[block];
            self.read_phis(code, &rooms)?;
            self.loop_hint(&graph, &blocks);
            for instruction in &code[1..code.len() - 1] {
                self.instruction(instruction)?;
            }
            for &(phi, input) in &phi_inputs[block] {
                let value = self.typed(input, phi.ty)?;
                match rooms.get(&phi.result) {
                    Some(&room) => self.copy(room, value, phi.ty, self.natural_access(phi.ty)?)?,
                    None => self.builder.write(self.promoted[&phi.result], value),
                }
            }
            self.terminator(&code[code.len() - 1], |label| blocks[graph.numbers[&label]])?;
            for &target in &graph.successors[block] {
                awaited[target] -= 1;
                if awaited[target] == 0 {
                    self.builder.seal(blocks[target]);
                }
            }
        }
        Ok(())
    }

    /// Finds what the builder's variables can stand for.
    fn promote(&mut self, function: &'a [Instruction]) -> Lifted<()> {
        let mut in_memory = FxHashSet::default();
        for instruction in function {
            let accessed = match instruction.op {
                Op::LifetimeStart | Op::LifetimeStop => continue,
                Op::ExtInst if !self.is_of_opencl(instruction) => continue,
                Op::Load => Some(instruction.ty),
                Op::Store => Some(self.definition(instruction.word(1))?.ty),
                _ => None,
            };
            let pointee =
                self.code.get(&instruction.word(0)).and_then(|pointer| self.pointee(pointer.ty).ok());
            let is_whole =
                accessed.is_some() && accessed == pointee && !super::memory::is_volatile(instruction);
            let operands = instruction.operands.iter().skip(usize::from(is_whole));
            in_memory.extend(operands.filter(|word| word.kind == Kind::Id).map(|word| word.value));
        }
        for instruction in function {
            let ty = match instruction.op {
                Op::Phi => instruction.ty,
                Op::Variable if !in_memory.contains(&instruction.result) => self.pointee(instruction.ty)?,
                _ => continue,
            };
            if !self.is_aggregate(ty) {
                let ty = self.ty(ty)?;
                if self.builder.describe(ty) == Type::Void {
                    return Err(ill_typed(instruction));
                }
                self.promoted.insert(instruction.result, self.builder.variable(ty));
            }
        }
        Ok(())
    }

    /// Where the predecessors leave the value for each phi of an aggregate.
    fn phi_rooms(&mut self, function: &[Instruction]) -> Lifted<FxHashMap<Id, Value>> {
        let phis: Vec<_> =
            function.iter().filter(|next| next.op == Op::Phi && self.is_aggregate(next.ty)).collect();
        phis.into_iter().map(|phi| Ok((phi.result, self.temporary(phi.ty)?))).collect()
    }

    fn read_phis(&mut self, code: &[Instruction], rooms: &FxHashMap<Id, Value>) -> Lifted<()> {
        for phi in code.iter().filter(|next| next.op == Op::Phi) {
            let value = match rooms.get(&phi.result) {
                Some(&room) => self.load(room, phi.ty, self.natural_access(phi.ty)?)?,
                None => self.builder.read(self.promoted[&phi.result]),
            };
            self.values.insert(phi.result, (value, self.block));
        }
        Ok(())
    }

    fn loop_hint(&mut self, graph: &Graph, blocks: &[Block]) {
        let Some(hint) = graph.code[self.block].iter().rfind(|next| next.op == Op::LoopMerge) else { return };
        let (control, count) = match LoopControl::from_bits_retain(hint.word(2)) {
            control @ (LoopControl::UNROLL | LoopControl::DONT_UNROLL) => (control, None),
            LoopControl::PARTIAL_COUNT => (LoopControl::PARTIAL_COUNT, Some(hint.word(3))),
            _ => return,
        };
        let is_latch =
            |&&from: &&usize| self.dominators.as_ref().is_some_and(|tree| tree.dominates(self.block, from));
        if let Some(&latch) = graph.predecessors[self.block].iter().find(is_latch) {
            // The structurizer finds the exit for itself.
            self.builder.control_loop(control, count, blocks[latch], blocks[latch]);
        }
    }

    fn terminator(&mut self, terminator: &Instruction, block: impl Fn(Id) -> Block) -> Lifted<()> {
        let target = |index| block(terminator.word(index));
        match (terminator.op, self.result) {
            (Op::Branch, _) => self.builder.branch(target(0)),
            (Op::Unreachable, _) => self.builder.unreachable(),
            (Op::Return, (ty, _)) if self.declaration(ty)?.op == Op::TypeVoid => {
                self.builder.return_from_function(None);
            }
            (Op::Return, _) => return Err("a function returns without its result".into()),
            (Op::ReturnValue, (ty, Some(room))) => {
                let value = self.typed(terminator.word(0), ty)?;
                self.copy(room, value, ty, self.natural_access(ty)?)?;
                self.builder.return_from_function(None);
            }
            (Op::ReturnValue, (ty, None)) => {
                let value = self.typed(terminator.word(0), ty)?;
                self.builder.return_from_function(Some(value));
            }
            (op, _) => {
                let selector = self.value(terminator.word(0))?;
                match (op, self.builder.describe(self.builder.type_of(selector))) {
                    (Op::BranchConditional, Type::Bool) => {
                        self.builder.branch_if(selector, target(1), target(2))
                    }
                    (Op::Switch, Type::Int(width)) => {
                        self.builder.switch(selector, &cases(terminator, width, &block)?, target(1));
                    }
                    _ => return Err(ill_typed(terminator)),
                }
            }
        }
        Ok(())
    }
}

fn cases(switch: &Instruction, width: u32, block: &impl Fn(Id) -> Block) -> Lifted<Vec<(u64, Block)>> {
    let (mut cases, mut seen) = (Vec::new(), FxHashSet::default());
    for case in switch.operands[2..].split_inclusive(|word| word.kind == Kind::Id) {
        let (label, words) = case.split_last().ok_or_else(|| ill_typed(switch))?;
        let bits = words.iter().rev().fold(0, |bits, word| bits << 32 | u64::from(word.value));
        let bits = bits & u64::MAX >> (64 - width);
        if !seen.insert(bits) {
            return Err("an OpSwitch has a case twice".into());
        }
        cases.push((bits, block(label.value)));
    }
    Ok(cases)
}
