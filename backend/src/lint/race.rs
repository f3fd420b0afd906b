//! Finds a read of local memory that races with a write, by working out the addresses that the first work-items of
//! a group use. A report comes with two work-items that do race, so what is not known is passed over.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spirv::{BuiltIn, ExecutionMode, MemoryAccess, Op, StorageClass};

use super::Hazard;
use super::dependence::{Guard, PARAMETERS, loaded_builtin};
use super::graph::Graph;
use crate::ir::{Definition, Function, Home, Operand, Position, Type, Value};

/// The width of a group where the kernel does not require one.
const ASSUMED_WIDTH: u32 = 8;
const MOST_WORK_ITEMS: u32 = 256;

/// For each work-item: an integer, sign-extended; a `bool`; or a hash of the way to an address.
type Values = Rc<[i64]>;

/// For each address that has been written since the last barrier, by whom and where. `None` if by several, which is
/// harmless where they all write the same.
type Writes = FxHashMap<i64, Option<(usize, Position)>>;

struct Simulation<'a> {
    definition: &'a Definition,
    graph: &'a Graph<'a>,
    width: u32,
    known: FxHashMap<Value, Values>,
}

/// The first race in a kernel. Any other function may be called by one work-item alone.
pub(super) fn find(
    definition: &Definition,
    function: &Function,
    graph: &Graph,
    guards: &[Guard],
) -> Option<(Position, Hazard)> {
    let required = function.kernel.as_ref()?.modes.iter().find(|(mode, _)| *mode == ExecutionMode::LocalSize);
    let width = required.map_or(ASSUMED_WIDTH, |(_, size)| size[0]);
    let mut simulation = Simulation { definition, graph, width, known: FxHashMap::default() };
    function.code.iter().find(|&&value| simulation.local_access(value).is_some())?;
    for &value in &function.code {
        let values = simulation.evaluate(value);
        simulation.known.extend(values.map(|values| (value, values)));
    }

    let mut carried = vec![Writes::default(); graph.blocks.len()];
    for (block, Guard { dependence, .. }) in guards.iter().enumerate() {
        if dependence.only(PARAMETERS) != *dependence {
            continue;
        }
        let mut writes = std::mem::take(&mut carried[block]);
        if let Err(race) = simulation.run_with_arms(block, &mut writes) {
            return Some(race);
        }
        if let Some(next) =
            Some(block).filter(|_| !writes.is_empty()).and_then(|block| simulation.quiet_way_on(block))
        {
            carried[next] = writes;
        }
    }
    None
}

impl Simulation<'_> {
    /// Runs a block that all work-items run, and then the first block of each arm for those that take it.
    fn run_with_arms(&self, block: usize, writes: &mut Writes) -> Result<(), (Position, Hazard)> {
        self.run(block, |_| true, writes)?;
        let (instructions, terminator) = (&self.definition.instructions, self.graph.terminator(block));
        if instructions[terminator].op == Op::BranchConditional
            && let Some(condition) = self.operand(terminator, 0)
        {
            for (&arm, wanted) in self.graph.successors[block].iter().zip([true, false]) {
                if self.graph.predecessors[arm].len() == 1 {
                    self.run(arm, |item| (condition[item] != 0) == wanted, writes)?;
                }
            }
        }
        Ok(())
    }

    fn run(
        &self,
        block: usize,
        is_active: impl Fn(usize) -> bool,
        writes: &mut Writes,
    ) -> Result<(), (Position, Hazard)> {
        for &value in self.graph.blocks[block] {
            if self.may_synchronize(value) {
                *writes = Writes::default();
            }
            let Some(addresses) = self.local_access(value).and_then(|pointer| self.values(pointer)) else {
                continue;
            };
            let (op, at) = (self.definition.instructions[value].op, self.definition.instructions[value].at);
            for (item, &address) in addresses.iter().enumerate().filter(|&(item, _)| is_active(item)) {
                if op == Op::Store {
                    let earlier = writes.entry(address).or_insert(Some((item, at)));
                    earlier.take_if(|(writer, _)| *writer != item);
                } else if let Some(&Some((writer, write))) = writes.get(&address)
                    && writer != item
                {
                    return Err((at, Hazard::Race { write, writer, reader: item }));
                }
            }
        }
        Ok(())
    }

    /// The next block that runs exactly when this one does, if nothing on the way there can synchronize.
    fn quiet_way_on(&self, block: usize) -> Option<usize> {
        let graph = self.graph;
        let next = graph.post_dominators[block]
            .filter(|&next| next < graph.blocks.len() && graph.dominators[next] == Some(block))?;
        let (mut pending, mut seen) = (graph.successors[block].to_vec(), FxHashSet::from_iter([next]));
        while let Some(between) = pending.pop() {
            if seen.insert(between) {
                let code = graph.blocks.get(between)?;
                graph.budget.spend(code.len())?;
                if code.iter().any(|&value| self.may_synchronize(value)) {
                    return None;
                }
                pending.extend(&graph.successors[between]);
            }
        }
        Some(next)
    }

    /// Fences and atomics are ways to synchronize by hand.
    fn may_synchronize(&self, value: Value) -> bool {
        let op = self.definition.instructions[value].op;
        matches!(op, Op::FunctionCall | Op::MemoryBarrier)
            || (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
            || super::collective_group(&self.definition.instructions, value).is_some()
    }

    /// The pointer of a load or store of local memory. `volatile` marks code that relies on work-items running in step.
    fn local_access(&self, value: Value) -> Option<Value> {
        let instructions = &self.definition.instructions;
        let operands = Some(instructions.operands(value))
            .filter(|_| matches!(instructions[value].op, Op::Load | Op::Store))?;
        let flags = operands.iter().find(|operand| operand.value().is_none());
        let is_volatile =
            matches!(flags, Some(Operand::Literal(flags)) if flags & MemoryAccess::VOLATILE.bits() != 0);
        operands[0].value().filter(|&pointer| !is_volatile && self.is_local_pointer(pointer))
    }

    fn is_local_pointer(&self, value: Value) -> bool {
        let instructions = &self.definition.instructions;
        instructions[value]
            .ty
            .is_some_and(|ty| matches!(instructions.describe(ty), Type::Pointer(StorageClass::Workgroup, _)))
    }

    fn each(&self, value: impl FnMut(usize) -> Option<i64>) -> Option<Values> {
        (0..self.width.min(MOST_WORK_ITEMS) as usize).map(value).collect()
    }

    fn operand(&self, value: Value, index: usize) -> Option<Values> {
        self.values(self.definition.instructions.operands(value).get(index)?.value()?)
    }

    fn values(&self, value: Value) -> Option<Values> {
        let instructions = &self.definition.instructions;
        let same = match (instructions[value].home, instructions.bits(value)) {
            (_, Some(bits)) => self.wrap(value, bits as i64)?,
            (Home::Static | Home::Parameter, _) if self.is_local_pointer(value) => {
                FxBuildHasher.hash_one(value) as i64
            }
            _ => return self.known.get(&value).cloned(),
        };
        self.each(|_| Some(same))
    }

    /// A number in the type of `value`.
    fn wrap(&self, value: Value, number: i64) -> Option<i64> {
        let instructions = &self.definition.instructions;
        match instructions.describe(instructions[value].ty?) {
            Type::Int(width) => Some(number << (64 - width) >> (64 - width)),
            Type::Bool | Type::Pointer(..) => Some(number),
            _ => None,
        }
    }

    fn evaluate(&self, value: Value) -> Option<Values> {
        let instructions = &self.definition.instructions;
        let op = instructions[value].op;
        if let (Op::CompositeExtract, &[Operand::Value(vector), Operand::Literal(dimension)]) =
            (op, instructions.operands(value))
        {
            return match (loaded_builtin(self.definition, vector)?, dimension) {
                (BuiltIn::LocalInvocationId, 0) => self.each(|item| Some(item as i64)),
                (BuiltIn::LocalInvocationId, _) => self.each(|_| Some(0)),
                (BuiltIn::WorkgroupSize, 0) => self.each(|_| Some(self.width.into())),
                _ => None,
            };
        }
        let left = self.operand(value, 0)?;
        let right = match instructions.operands(value).len() {
            1 => left.clone(),
            2 => self.operand(value, 1)?,
            _ => return None,
        };
        self.each(|item| self.wrap(value, compute(op, left[item], right[item])?))
    }
}

fn compute(op: Op, left: i64, right: i64) -> Option<i64> {
    let (unsigned_left, unsigned_right) = (left as u64, right as u64);
    Some(match op {
        Op::InBoundsAccessChain | Op::InBoundsPtrAccessChain | Op::PtrAccessChain => {
            FxBuildHasher.hash_one((left, op == Op::InBoundsAccessChain, right)) as i64
        }
        Op::UConvert | Op::SConvert => left,
        Op::LogicalNot => (left == 0).into(),
        Op::IAdd => left.wrapping_add(right),
        Op::ISub => left.wrapping_sub(right),
        Op::IMul => left.wrapping_mul(right),
        Op::BitwiseAnd => left & right,
        Op::BitwiseOr => left | right,
        Op::BitwiseXor => left ^ right,
        Op::IEqual => (left == right).into(),
        Op::INotEqual => (left != right).into(),
        Op::SLessThan => (left < right).into(),
        Op::SLessThanEqual => (left <= right).into(),
        Op::SGreaterThan => (left > right).into(),
        Op::SGreaterThanEqual => (left >= right).into(),
        Op::ULessThan => (unsigned_left < unsigned_right).into(),
        Op::ULessThanEqual => (unsigned_left <= unsigned_right).into(),
        Op::UGreaterThan => (unsigned_left > unsigned_right).into(),
        Op::UGreaterThanEqual => (unsigned_left >= unsigned_right).into(),
        _ if left < 0 || right < 0 => return None,
        Op::UDiv | Op::SDiv => left.checked_div(right)?,
        Op::UMod | Op::SRem => left.checked_rem(right)?,
        Op::ShiftLeftLogical => left.checked_shl(right.try_into().ok()?)?,
        Op::ShiftRightLogical | Op::ShiftRightArithmetic => left.checked_shr(right.try_into().ok()?)?,
        _ => return None,
    })
}
