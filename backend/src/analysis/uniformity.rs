//! Uniformity: what makes a value, or the way to a block, differ between work-items. It is stated in terms of the
//! function's parameters and calls, so that each function is analysed once, whoever calls it.
//!
//! What goes through memory is not followed, so an empty dependence proves nothing.

use std::ops::{BitOrAssign, Range};

use spirv::{BuiltIn, Op, Scope};

use super::control_flow::ControlFlow;
use crate::ir::{Atomic, Definition, Effect, Function, Instructions, Operand, Position, Type, Value};

/// The work-items that must all reach a barrier or a collective function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Work,
    Sub,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// In any group of a usual size.
    Certain,
    /// For some launches or some data.
    Possible,
}

/// The bits that stand for a function's first parameters, and for the results of its first calls. Those below
/// stand for a work-item's place in each kind of [`Group`].
pub(crate) const PARAMETERS: Range<u32> = 2..32;
pub(crate) const RESULTS: Range<u32> = 32..64;

/// A test of a local index against a larger constant may well hold for all of a group.
const LARGEST_TELLING_CONSTANT: u64 = 32;

/// The sources that a value differs with, as two sets of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dependence {
    any: u64,
    /// Those that reach it only by steps that keep neighbouring work-items apart.
    direct: u64,
}

impl BitOrAssign for Dependence {
    fn bitor_assign(&mut self, other: Self) {
        *self = Self { any: self.any | other.any, direct: self.direct | other.direct };
    }
}

impl Dependence {
    fn on(source: u32) -> Self {
        Self { any: 1 << source, direct: 1 << source }
    }

    fn blurred(self) -> Self {
        Self { direct: 0, ..self }
    }

    fn mask(sources: Range<u32>) -> u64 {
        u64::MAX >> (64 - sources.len()) << sources.start
    }

    pub fn varies_in(self, group: Group) -> Option<Certainty> {
        let has = |sources: u64| sources >> group as u32 & 1 != 0;
        has(self.any).then(|| if has(self.direct) { Certainty::Certain } else { Certainty::Possible })
    }

    pub fn only(self, sources: Range<u32>) -> Self {
        let mask = Self::mask(sources);
        Self { any: self.any & mask, direct: self.direct & mask }
    }

    /// Replaces each of some sources, counted from the first, with what it depends on.
    pub fn substitute(self, sources: Range<u32>, mut meaning: impl FnMut(usize) -> Self) -> Self {
        let kept = !Self::mask(sources.clone());
        let mut result = Self { any: self.any & kept, direct: self.direct & kept };
        for (index, source) in sources.enumerate().filter(|(_, source)| self.any >> source & 1 != 0) {
            result |= if self.direct >> source & 1 != 0 { meaning(index) } else { meaning(index).blurred() };
        }
        result
    }

    /// Orders conditions by how well they explain a divergence.
    fn weight(self) -> [bool; 4] {
        let indices = self.only(0..PARAMETERS.start);
        [indices.direct, indices.any, self.direct, self.any].map(|sources| sources != 0)
    }
}

/// The conditions that decide whether a block runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Guard {
    pub dependence: Dependence,
    /// The branch that is most to blame.
    pub branch: Option<Position>,
}

impl Guard {
    /// Returns whether it added anything.
    fn add(&mut self, other: Guard) -> bool {
        let before = self.dependence;
        if other.dependence.weight() > before.weight() {
            self.branch = other.branch;
        }
        self.dependence |= other.dependence;
        self.dependence != before
    }
}

pub(crate) struct Uniformity<'a> {
    definition: &'a Definition,
    values: Vec<Dependence>,
    /// One for each block.
    pub guards: Vec<Guard>,
    /// The calls that have a bit among [`RESULTS`], in order.
    pub followed_calls: Vec<Value>,
}

impl<'a> Uniformity<'a> {
    pub fn new(definition: &'a Definition, function: &Function, flow: &ControlFlow) -> Option<Self> {
        let instructions = &definition.instructions;
        let has_result = |&value: &Value| {
            instructions[value].op == Op::FunctionCall
                && instructions.describe(instructions.type_of(value)) != Type::Void
        };
        let followed_calls: Vec<Value> =
            function.code.iter().copied().filter(has_result).take(RESULTS.len()).collect();
        let mut values = vec![Dependence::default(); instructions.len()];
        for (value, source) in
            function.parameters.iter().zip(PARAMETERS).chain(followed_calls.iter().zip(RESULTS))
        {
            values[value.index()] = Dependence::on(source);
        }
        let mut this = Self {
            definition,
            values,
            guards: vec![Guard::default(); flow.cfg.blocks.len()],
            followed_calls,
        };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            flow.budget.spend(function.code.len())?;
            for &value in &function.code {
                let (before, derived) = (this.of(value), this.derive(value));
                this.values[value.index()] |= derived;
                has_changed |= this.of(value) != before;
            }
        }
        while this.spread_guards(flow)? {}
        Some(this)
    }

    pub fn of(&self, value: Value) -> Dependence {
        self.values[value.index()]
    }

    fn derive(&self, value: Value) -> Dependence {
        let instructions = &self.definition.instructions;
        let op = instructions[value].op;
        if op == Op::FunctionCall || collective_group(instructions, value).is_some() {
            return Dependence::default();
        }
        if Effect::of(op) == Effect::Atomic(Atomic::Update) {
            return Dependence::on(Group::Work as u32).blurred();
        }
        let mut all = Dependence::default();
        instructions.inputs(value).for_each(|used| all |= self.of(used));
        match self.definition.loaded_builtin(value) {
            Some(BuiltIn::LocalInvocationId | BuiltIn::LocalInvocationIndex) => {
                Dependence::on(Group::Work as u32)
            }
            Some(BuiltIn::GlobalInvocationId | BuiltIn::GlobalLinearId | BuiltIn::SubgroupId) => {
                Dependence::on(Group::Work as u32).blurred()
            }
            Some(BuiltIn::SubgroupLocalInvocationId) => {
                all |= Dependence::on(Group::Work as u32);
                all |= Dependence::on(Group::Sub as u32);
                all
            }
            _ if all.direct != 0 && self.keeps_apart(value) => all,
            _ => all.blurred(),
        }
    }

    /// Whether an instruction on a local index still gives different results within a group.
    fn keeps_apart(&self, value: Value) -> bool {
        let instructions = &self.definition.instructions;
        let operands = instructions.operands(value);
        let constant = |index: usize| instructions.bits(operands.get(index)?.value()?);
        let is_small = |index, least| {
            constant(index).is_some_and(|bits| (least..=LARGEST_TELLING_CONSTANT).contains(&bits))
        };
        match instructions[value].op {
            // A group often has only one work-item in the other dimensions.
            Op::CompositeExtract => operands[1] == Operand::Literal(0),
            Op::UConvert | Op::SConvert | Op::LogicalNot => true,
            Op::Select => constant(1).zip(constant(2)).is_some_and(|(yes, no)| yes != no),
            Op::IEqual | Op::INotEqual => is_small(0, 0) || is_small(1, 0),
            Op::UGreaterThan | Op::SGreaterThan | Op::ULessThanEqual | Op::SLessThanEqual => {
                is_small(0, 1) || is_small(1, 0)
            }
            Op::ULessThan | Op::SLessThan | Op::UGreaterThanEqual | Op::SGreaterThanEqual => {
                is_small(0, 0) || is_small(1, 1)
            }
            Op::BitwiseAnd => is_small(0, 1) || is_small(1, 1),
            Op::UMod | Op::SRem => is_small(1, 2),
            _ => false,
        }
    }

    /// A branch guards the blocks that one of its arms must pass before the arms meet again. Returns whether any
    /// guard changed.
    fn spread_guards(&mut self, flow: &ControlFlow) -> Option<bool> {
        let instructions = &self.definition.instructions;
        let mut has_changed = false;
        for block in 0..flow.cfg.blocks.len() {
            let (terminator, mut guard) = (flow.cfg.terminator(block), self.guards[block]);
            let Some(meeting) = flow.post_dominators.immediate(block) else { continue };
            guard.add(Guard {
                dependence: self.of_condition(terminator),
                branch: Some(instructions[terminator].at),
            });
            for &arm in &flow.cfg.successors[block] {
                let mut guarded = arm;
                flow.budget.spend(1)?;
                while let Some(next) = flow.post_dominators.immediate(guarded).filter(|_| guarded != meeting)
                {
                    flow.budget.spend(1)?;
                    has_changed |= self.guards[guarded].add(guard);
                    guarded = next;
                }
            }
        }
        Some(has_changed)
    }

    fn of_condition(&self, terminator: Value) -> Dependence {
        let instructions = &self.definition.instructions;
        let condition = instructions.operands(terminator).first().and_then(|operand| operand.value());
        condition.map_or_else(Dependence::default, |condition| self.of(condition))
    }
}

/// The group that must carry out an instruction together, if one must.
pub(crate) fn collective_group(instructions: &Instructions, value: Value) -> Option<Group> {
    if Effect::of(instructions[value].op) != Effect::Collective {
        return None;
    }
    let scope = instructions.bits(instructions.operand(value, 0)?)?;
    Some(if scope == Scope::Workgroup as u64 { Group::Work } else { Group::Sub })
}
