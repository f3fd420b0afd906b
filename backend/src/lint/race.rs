//! Finds a read of local memory that races with a write, by working out the addresses that the first work-items of
//! a group use. A report comes with two work-items that do race, so what is not known is passed over.

use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spirv::{BuiltIn, Op};

use super::Hazard;
use crate::analysis::uniformity::{Dependence, Guard, PARAMETERS, Uniformity};
use crate::analysis::{Budget, ControlFlow};
use crate::ir::{
    AddressSpace, Atomic, Definition, Effect, Function, Home, Identity, Instructions, Operand, Position,
    Type, Value,
};

/// The width of a group where the kernel does not require one.
const ASSUMED_WIDTH: u32 = 8;
const MOST_WORK_ITEMS: u32 = 256;
/// Through how many calls local memory is followed.
const MAX_DEPTH: u32 = 8;

/// For each work-item: an integer, sign-extended; a `bool`; or a hash of the way to an address.
type Values = Rc<[i64]>;

/// For each address that has been written since the last barrier, by whom and where. `None` if by several, which is
/// harmless where they all write the same.
type Writes = FxHashMap<i64, Option<(usize, Position)>>;

type Race = (Position, Hazard);

/// Gives the IR of a function that [takes part](takes_part) in a simulation.
type Callees<'a> = &'a dyn Fn(&str) -> Option<&'a Definition>;

/// What the functions of one simulation have in common.
#[derive(Clone, Copy)]
struct Launch<'a> {
    width: u32,
    callees: Callees<'a>,
    budget: &'a Budget,
}

/// One call of one function.
struct Simulation<'a, 'launch> {
    definition: &'a Definition,
    flow: &'a ControlFlow<'a>,
    launch: Launch<'launch>,
    /// The kernel's call that leads here, where all that happens here is reported. `None` in the kernel.
    site: Option<Position>,
    depth: u32,
    known: FxHashMap<Value, Values>,
}

/// Whether local memory passes between a function and others, so that a kernel's races cannot be found in it alone.
pub(super) fn takes_part(definition: &Definition) -> bool {
    let (Some(function), instructions) = (definition.function(), &definition.instructions) else {
        return false;
    };
    let is_local = |value: Value| is_local_pointer(instructions, value);
    let passes_one = |&value: &Value| {
        instructions[value].op == Op::FunctionCall && instructions.inputs(value).any(is_local)
    };
    match function.kernel {
        Some(_) => function.code.iter().any(passes_one),
        None => function.parameters.iter().copied().any(is_local),
    }
}

/// The first race in a kernel, or in what all its work-items call. Any other function may be called by one alone.
pub(super) fn find<'a>(
    definition: &'a Definition,
    callees: &dyn Fn(&str) -> Option<&'a Definition>,
) -> Option<Race> {
    let (function, instructions) = (definition.function()?, &definition.instructions);
    let width = function.kernel.as_ref()?.work_group_size.map_or(ASSUMED_WIDTH, |size| size[0]);
    let touches_local_memory =
        |&value: &Value| instructions.inputs(value).any(|used| is_local_pointer(instructions, used));
    if !function.code.iter().any(touches_local_memory) {
        return None;
    }
    let flow = &ControlFlow::new(function, instructions)?;
    let launch = Launch { width, callees: &|name| callees(name), budget: &flow.budget };
    let kernel = Simulation { definition, flow, launch, site: None, depth: 0, known: FxHashMap::default() };
    kernel.run_function(function, Writes::default()).err()
}

fn is_local_pointer(instructions: &Instructions, value: Value) -> bool {
    instructions.space_of(value) == Some(AddressSpace::Local)
}

impl Simulation<'_, '_> {
    /// Takes the writes before the call, and gives those after it.
    fn run_function(mut self, function: &Function, before: Writes) -> Result<Writes, Race> {
        let Some(uniformity) = Uniformity::new(self.definition, function, self.flow) else {
            return Ok(Writes::default());
        };
        for &value in &function.code {
            let values = self.evaluate(value);
            self.known.extend(values.map(|values| (value, values)));
        }
        // The last is the exit's.
        let mut carried = vec![Writes::default(); self.flow.cfg.blocks.len() + 1];
        carried[0] = before;
        for (block, Guard { dependence, .. }) in uniformity.guards.iter().enumerate() {
            // Only a kernel's parameters are the same for all work-items.
            let uniform =
                if self.site.is_none() { dependence.only(PARAMETERS) } else { Dependence::default() };
            if uniform != *dependence {
                continue;
            }
            let mut writes = std::mem::take(&mut carried[block]);
            self.run_with_arms(block, &mut writes)?;
            if !writes.is_empty()
                && let Some(next) = self.quiet_way_on(block)
            {
                carried[next] = writes;
            }
        }
        Ok(carried.pop().unwrap_or_default())
    }

    /// Runs a call that all work-items make. One that cannot be followed may synchronize.
    fn run_call(&self, call: Value, before: Writes) -> Result<Writes, Race> {
        let instructions = &self.definition.instructions;
        let mut operands = instructions.inputs(call);
        let callee = match operands.next().and_then(|callee| self.definition.identity(callee)) {
            Some(Identity::Symbol(name, _)) if self.depth < MAX_DEPTH => (self.launch.callees)(name),
            _ => None,
        };
        let run = |definition: &Definition| {
            let function = definition.function()?;
            self.launch.budget.spend(function.code.len())?;
            let flow = &ControlFlow::new(function, &definition.instructions)?;
            let arguments = function.parameters.iter().zip(operands);
            let known = arguments
                .filter_map(|(&parameter, argument)| Some((parameter, self.values(argument)?)))
                .collect();
            let (site, depth) = (self.site.or(Some(instructions[call].at)), self.depth + 1);
            Some(
                Simulation { definition, flow, launch: self.launch, site, depth, known }
                    .run_function(function, before),
            )
        };
        callee.and_then(run).unwrap_or_else(|| Ok(Writes::default()))
    }

    /// Runs a block that all work-items run, and then the first block of each arm for those that take it.
    fn run_with_arms(&self, block: usize, writes: &mut Writes) -> Result<(), Race> {
        self.run(block, |_| true, writes)?;
        let (instructions, terminator) = (&self.definition.instructions, self.flow.cfg.terminator(block));
        if instructions[terminator].op == Op::BranchConditional
            && let Some(condition) = self.operand(terminator, 0)
        {
            for (&arm, wanted) in self.flow.cfg.successors[block].iter().zip([true, false]) {
                if self.flow.cfg.predecessors[arm].len() == 1 {
                    self.run(arm, |item| (condition[item] != 0) == wanted, writes)?;
                }
            }
        }
        Ok(())
    }

    fn run(&self, block: usize, is_active: impl Fn(usize) -> bool, writes: &mut Writes) -> Result<(), Race> {
        for &value in self.flow.cfg.blocks[block] {
            let (op, at) = (self.definition.instructions[value].op, self.definition.instructions[value].at);
            let at = self.site.unwrap_or(at);
            if op == Op::FunctionCall && self.items().all(&is_active) {
                *writes = self.run_call(value, std::mem::take(writes))?;
            } else if self.may_synchronize(value) {
                *writes = Writes::default();
            }
            let Some(addresses) = self.local_access(value).and_then(|pointer| self.values(pointer)) else {
                continue;
            };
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
        let flow = self.flow;
        let next = flow
            .post_dominators
            .immediate(block)
            .filter(|&next| flow.dominators.immediate(next) == Some(block))?;
        let (mut pending, mut seen) = (flow.cfg.successors[block].to_vec(), FxHashSet::from_iter([next]));
        while let Some(between) = pending.pop() {
            if seen.insert(between) {
                let code = flow.cfg.blocks.get(between)?;
                flow.budget.spend(code.len())?;
                if code.iter().any(|&value| self.may_synchronize(value)) {
                    return None;
                }
                pending.extend(&flow.cfg.successors[between]);
            }
        }
        Some(next)
    }

    /// Fences and atomics are ways to synchronize by hand.
    fn may_synchronize(&self, value: Value) -> bool {
        matches!(
            Effect::of(self.definition.instructions[value].op),
            Effect::Call
                | Effect::Fence
                | Effect::Collective
                | Effect::Atomic(Atomic::LoadOrStore | Atomic::Update)
        )
    }

    /// The pointer of a load or store of local memory. `volatile` marks code that relies on work-items running in step.
    fn local_access(&self, value: Value) -> Option<Value> {
        let instructions = &self.definition.instructions;
        if !matches!(instructions[value].op, Op::Load | Op::Store) || instructions.is_volatile(value) {
            return None;
        }
        instructions.operand(value, 0).filter(|&pointer| is_local_pointer(instructions, pointer))
    }

    fn items(&self) -> Range<usize> {
        0..self.launch.width.min(MOST_WORK_ITEMS) as usize
    }

    fn each(&self, value: impl FnMut(usize) -> Option<i64>) -> Option<Values> {
        self.items().map(value).collect()
    }

    fn operand(&self, value: Value, index: usize) -> Option<Values> {
        self.values(self.definition.instructions.operand(value, index)?)
    }

    fn values(&self, value: Value) -> Option<Values> {
        let instructions = &self.definition.instructions;
        let same = match (instructions[value].home, instructions.bits(value)) {
            (_, Some(bits)) => self.wrap(value, bits as i64)?,
            (Home::Static | Home::Parameter, _)
                if self.site.is_none() && is_local_pointer(instructions, value) =>
            {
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
            return match (self.definition.loaded_builtin(vector)?, dimension) {
                (BuiltIn::LocalInvocationId, 0) => self.each(|item| Some(item as i64)),
                (BuiltIn::LocalInvocationId, _) => self.each(|_| Some(0)),
                (BuiltIn::WorkgroupSize, 0) => self.each(|_| Some(self.launch.width.into())),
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
