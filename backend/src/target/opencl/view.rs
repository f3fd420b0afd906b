//! What code asks of a driver. Each rule reads a [`View`], so it holds alike for the IR and for finished modules,
//! whichever compiler made those.

mod contraction;
mod features;

pub(crate) use contraction::Contraction;
pub use features::{DeviceFeature, FloatAtomic};
use spirv::Op;

use crate::binary::{Id, Instruction, Kind};
use crate::ir::{Instructions, Operand, Value};

/// An instruction, from which those that it uses can be reached. Operands count from after the result.
pub(crate) trait View: Copy {
    fn op(self) -> Op;

    fn ty(self) -> Option<Self>;

    fn operand_count(self) -> usize;

    /// The instruction that defines an operand.
    fn operand(self, index: usize) -> Option<Self>;

    fn literal(self, index: usize) -> Option<u32>;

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
        Some(Self(self.0, self.0.operands(self.1).get(index)?.value()?))
    }

    fn literal(self, index: usize) -> Option<u32> {
        if let Operand::Literal(word) = *self.0.operands(self.1).get(index)? { Some(word) } else { None }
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
