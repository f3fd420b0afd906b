//! The arena of a definition's instructions. They are never moved or freed, so a [`Value`] is an index, and dropping
//! code is only leaving it out of the lists that say what is live.

use std::ops::{Index, Range};

use spirv::{MemoryAccess, Op};

use super::effects::is_common;
use super::layout::StructEntry;
use super::{Block, Operand, Position, Target, TypeId, Value};

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub ty: Option<TypeId>,
    pub home: Home,
    pub operands: Range<u32>,
    pub at: Position,
}

/// Where in a module an instruction stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// A type or a constant, which equal ones merge with.
    Shared,
    /// At module scope, and known by its entry in [`super::Definition::identities`].
    Identified(u32),
    /// A variable at module scope that belongs to this definition.
    Static,
    Parameter,
    /// A variable in private memory, which stands at the top of the first block.
    Local,
    Phi,
    Code,
    Terminator,
}

impl Home {
    #[inline]
    pub fn is_module(self) -> bool {
        matches!(self, Home::Shared | Home::Identified(_) | Home::Static)
    }
}

/// Every instruction that was built, live or not, with the operands of all in one pool.
#[derive(Clone, Debug)]
pub(crate) struct Instructions {
    list: Vec<Instruction>,
    pool: Vec<Operand>,
    /// The code that was built, live or not, whose opcodes are not [common](is_common).
    pub uncommon: Vec<Value>,
    /// All that were built at module scope, live or not.
    pub declarations: Vec<Value>,
    /// Likewise, the variables in private memory.
    pub locals: Vec<Value>,
    /// Decides the size of a pointer.
    pub target: Target,
    /// Of every struct, in the order of their ids.
    pub(super) structs: Vec<StructEntry>,
}

impl Instructions {
    pub fn new(target: Target) -> Self {
        let (list, pool, uncommon, declarations, locals, structs) = Default::default();
        Self { list, pool, uncommon, declarations, locals, target, structs }
    }

    pub fn reserve(&mut self, instructions: usize, operands: usize) {
        self.list.reserve(instructions);
        self.pool.reserve(operands);
        self.declarations.reserve(instructions.min(256));
    }

    /// In the order in which they were built.
    pub fn all(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.list.len() as u32).map(Value)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        op: Op,
        ty: Option<TypeId>,
        home: Home,
        operands: &[Operand],
        at: Position,
    ) -> Value {
        let operands = self.pooled(operands);
        let value = Value(self.list.len() as u32);
        self.list.push(Instruction { op, ty, home, operands, at });
        match home {
            Home::Code if !is_common(op) => self.uncommon.push(value),
            Home::Local => self.locals.push(value),
            _ if home.is_module() => self.declarations.push(value),
            _ => {}
        }
        value
    }

    #[inline(always)]
    fn pooled(&mut self, operands: &[Operand]) -> Range<u32> {
        let start = self.pool.len() as u32;
        self.pool.extend_from_slice(operands);
        start..self.pool.len() as u32
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Operand] {
        let range = &self[value].operands;
        &self.pool[range.start as usize..range.end as usize]
    }

    /// The operand at an index, if it is a value.
    #[inline]
    pub fn operand(&self, value: Value, index: usize) -> Option<Value> {
        self.operands(value).get(index)?.value()
    }

    /// The operands that are values.
    #[inline]
    pub fn inputs(&self, value: Value) -> impl Iterator<Item = Value> {
        self.operands(value).iter().filter_map(|operand| operand.value())
    }

    #[inline]
    pub fn operands_mut(&mut self, value: Value) -> &mut [Operand] {
        let range = self[value].operands.clone();
        &mut self.pool[range.start as usize..range.end as usize]
    }

    pub fn set_operands(&mut self, value: Value, operands: &[Operand]) {
        self.list[value.index()].operands = self.pooled(operands);
    }

    /// Makes it another instruction with the same type, so that its uses need no change. The new opcode is a common one.
    pub fn redefine(&mut self, value: Value, op: Op, operands: &[Operand]) {
        debug_assert!(is_common(op));
        self.list[value.index()].op = op;
        self.set_operands(value, operands);
    }

    /// Whether a load, a store or a copy is volatile. Its first literal is the mask.
    #[inline]
    pub fn is_volatile(&self, access: Value) -> bool {
        let mask = self.operands(access).iter().find(|operand| operand.value().is_none());
        matches!(mask, Some(Operand::Literal(mask)) if mask & MemoryAccess::VOLATILE.bits() != 0)
    }

    pub fn targets(&self, value: Value) -> impl DoubleEndedIterator<Item = Block> {
        self.operands(value).iter().filter_map(|operand| operand.block())
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self[value].ty.expect("the instruction has a result")
    }

    /// The zero-extended bits of a scalar constant.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::ConstantFalse => Some(0),
            Op::ConstantTrue => Some(1),
            Op::Constant => match *self.operands(value) {
                [Operand::Literal(low)] => Some(low.into()),
                [Operand::Literal(low), Operand::Literal(high)] => {
                    Some(u64::from(high) << 32 | u64::from(low))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

impl Index<Value> for Instructions {
    type Output = Instruction;

    #[inline]
    fn index(&self, value: Value) -> &Instruction {
        &self.list[value.index()]
    }
}
