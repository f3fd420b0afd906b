//! One way to look at an instruction of the IR or of a finished module. The rules for capabilities, features and
//! contraction read a [`View`], so each is written once, and holds whichever compiler made the code.

use spirv::Op;

use super::storage_class;
use crate::ir::{Instructions, Operand, Value};
use crate::spirv::{Id, Instruction, Kind};

/// An instruction, from which those that it uses can be reached. Operands count from after the result.
pub(crate) trait View: Copy {
    fn op(self) -> Op;

    fn ty(self) -> Option<Self>;

    fn operand_count(self) -> usize;

    /// The instruction that defines an operand.
    fn operand(self, index: usize) -> Option<Self>;

    fn literal(self, index: usize) -> Option<u32>;

    /// The type that a pointer points to.
    fn pointee(self) -> Option<Self> {
        self.ty()?.operand(1)
    }

    /// The low word of a scalar constant.
    fn constant(self) -> Option<u32> {
        match self.op() {
            Op::Constant => self.literal(0),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct InDefinition<'a>(pub &'a Instructions, pub Value);

impl View for InDefinition<'_> {
    #[inline]
    fn op(self) -> Op {
        self.0[self.1].op
    }

    fn ty(self) -> Option<Self> {
        Some(Self(self.0, self.0[self.1].ty?.0))
    }

    fn operand_count(self) -> usize {
        self.0.operands(self.1).len()
    }

    fn operand(self, index: usize) -> Option<Self> {
        Some(Self(self.0, self.0.operand(self.1, index)?))
    }

    fn literal(self, index: usize) -> Option<u32> {
        match *self.0.operands(self.1).get(index)? {
            Operand::Literal(word) => Some(word),
            Operand::Space(space) => Some(storage_class(space) as u32),
            Operand::Value(_) | Operand::Block(_) => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct InModule<'a> {
    pub instruction: &'a Instruction,
    pub definition: &'a dyn Fn(Id) -> Option<&'a Instruction>,
}

impl InModule<'_> {
    fn follow(self, id: Id) -> Option<Self> {
        Some(Self { instruction: (self.definition)(id)?, ..self })
    }
}

impl View for InModule<'_> {
    fn op(self) -> Op {
        self.instruction.op
    }

    fn ty(self) -> Option<Self> {
        self.follow(self.instruction.ty)
    }

    fn operand_count(self) -> usize {
        self.instruction.operands.len()
    }

    fn operand(self, index: usize) -> Option<Self> {
        self.follow(self.instruction.operands.get(index).filter(|word| word.kind == Kind::Id)?.value)
    }

    fn literal(self, index: usize) -> Option<u32> {
        Some(self.instruction.operands.get(index)?.value)
    }
}
