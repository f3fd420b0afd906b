//! Which kernels need `ContractionOff`.
//!
//! C allows a product and a sum to be fused only within one expression (C99 6.5p8), and those are already written as
//! `mad`. Without the mode a driver may fuse any others that it finds after inlining calls and forwarding stores. So a
//! kernel needs it if it reaches both a product that could get to a sum and a sum, in any two functions.

use spirv::{Op, OpenclStd100Op};

use super::view::View;
use crate::ir::is_comparison;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Contraction {
    /// The source asks for none at all.
    pub is_forbidden: bool,
    /// A product that must be rounded has a use that adds it, or that could hand it on.
    has_product: bool,
    has_sum: bool,
}

impl Contraction {
    pub const FORBIDDEN: Self = Self { is_forbidden: true, has_product: false, has_sum: false };

    /// `may_fuse` picks the products that need not be rounded.
    pub fn of<V: View>(code: impl Iterator<Item = V> + Clone, may_fuse: impl Fn(V) -> bool) -> Self {
        let must_be_rounded = |instruction: V| is_product(instruction) && !may_fuse(instruction);
        let (mut multiplies, mut has_sum) = (false, false);
        for instruction in code.clone() {
            multiplies = multiplies || must_be_rounded(instruction);
            has_sum = has_sum || is_sum(instruction);
        }
        let hands_on_product = |user: V| {
            let mut operands =
                (first_addable_operand(user)..user.operand_count()).filter_map(|at| user.operand(at));
            operands.any(must_be_rounded)
        };
        let has_product = multiplies && code.into_iter().any(hands_on_product);
        Self { is_forbidden: false, has_product, has_sum }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            is_forbidden: self.is_forbidden || other.is_forbidden,
            has_product: self.has_product || other.has_product,
            has_sum: self.has_sum || other.has_sum,
        }
    }

    pub fn must_be_off(self) -> bool {
        self.is_forbidden || (self.has_product && self.has_sum)
    }
}

/// A device may divide by multiplying with a reciprocal.
fn is_product(instruction: impl View) -> bool {
    matches!(instruction.op(), Op::FMul | Op::FDiv | Op::VectorTimesScalar)
}

/// Drivers inline their libraries, so any function on floats may add its arguments.
fn is_sum(instruction: impl View) -> bool {
    match instruction.op() {
        Op::FAdd | Op::FSub => true,
        Op::ExtInst => instruction.ty().is_some_and(|ty| {
            let element = if ty.op() == Op::TypeVector { ty.operand(0) } else { Some(ty) };
            element.is_some_and(|element| element.op() == Op::TypeFloat)
        }),
        _ => false,
    }
}

/// The operands before it are only multiplied, compared or made integers.
fn first_addable_operand(user: impl View) -> usize {
    /// After the set, the function and the two factors.
    const ADDEND: usize = 4;
    const MULTIPLY_AND_ADD: [u32; 2] = [OpenclStd100Op::mad as u32, OpenclStd100Op::fma as u32];
    match user.op() {
        Op::ExtInst if user.literal(1).is_some_and(|function| MULTIPLY_AND_ADD.contains(&function)) => ADDEND,
        Op::ConvertFToS | Op::ConvertFToU => user.operand_count(),
        op if is_product(user) || is_comparison(op) => user.operand_count(),
        _ => 0,
    }
}
