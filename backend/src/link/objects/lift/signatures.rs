//! The types that the instructions on scalars and vectors take and give. The reader has checked how many operands each has.

use spirv::{GroupOperation, Op, OpenclStd100Op, Scope};

use crate::build::Builder;
use crate::ir::{Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Bool,
    Int,
    Float,
    /// A pointer or a handle.
    Other,
}
use Class::{Bool, Float, Int};

/// A type, as far as these rules care.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Number {
    pub class: Class,
    pub bits: u32,
    pub lanes: u32,
}

impl Number {
    pub const BOOL: Self = Self { class: Bool, bits: 1, lanes: 1 };
    pub const WORD: Self = Self { class: Int, bits: 32, lanes: 1 };
    const BALLOT: Self = Self { lanes: 4, ..Self::WORD };

    pub fn of(builder: &Builder, ty: TypeId) -> Self {
        let (element, lanes) = builder.shape(ty);
        let (class, bits) = match builder.describe(element) {
            Type::Bool => (Bool, 1),
            Type::Int(bits) => (Int, bits),
            Type::Float(bits) => (Float, bits),
            _ => (Class::Other, 0),
        };
        Self { class, bits, lanes }
    }

    /// Whether it is a scalar integer.
    pub fn is_integer(self) -> bool {
        self.is(Int, 1)
    }

    pub fn is_float(self) -> bool {
        self.is(Float, 1)
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self.class, Int | Float)
    }

    fn is(self, class: Class, lanes: u32) -> bool {
        (self.class, self.lanes) == (class, lanes)
    }

    fn element(self) -> Self {
        Self { lanes: 1, ..self }
    }

    /// As many 32-bit integers.
    fn words(self) -> Self {
        Self { lanes: self.lanes, ..Self::WORD }
    }
}

/// Whether the types fit. `None` for an opcode that it does not know.
#[rustfmt::skip]
pub(super) fn core(op: Op, result: Number, operands: &[Number]) -> Option<bool> {
    use Op::*;
    let &first = operands.first()?;
    let are_all = |ty: Number| operands.iter().all(|&operand| operand == ty);
    let keeps = |class| result.class == class && are_all(result);
    let tests = |class| first.class == class && are_all(first) && result.is(Bool, first.lanes);
    let converts = |from, to| first.is(from, result.lanes) && result.class == to;
    Some(match (op, operands) {
        (SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not
        | BitReverse, _) => keeps(Int),
        (FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod, _) => keeps(Float),
        (LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot, _) => keeps(Bool),
        (IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
        | SLessThan | ULessThanEqual | SLessThanEqual, _) => tests(Int),
        (FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan | FUnordLessThan | FOrdGreaterThan
        | FUnordGreaterThan | FOrdLessThanEqual | FUnordLessThanEqual | FOrdGreaterThanEqual | FUnordGreaterThanEqual
        | IsNan | IsInf | IsFinite | IsNormal | SignBitSet | LessOrGreater | Ordered | Unordered, _) => tests(Float),
        (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, &[_, count]) => {
            result.class == Int && first == result && count.is(Int, result.lanes)
        }
        (UConvert | SConvert | SatConvertSToU | SatConvertUToS | BitCount, _) => converts(Int, Int),
        (ConvertFToS | ConvertFToU, _) => converts(Float, Int),
        (ConvertSToF | ConvertUToF, _) => converts(Int, Float),
        (FConvert, _) => converts(Float, Float),
        (ConvertFToBF16INTEL, _) => converts(Float, Int) && (first.bits, result.bits) == (32, 16),
        (ConvertBF16ToFINTEL, _) => converts(Int, Float) && (first.bits, result.bits) == (16, 32),
        (Bitcast, _) => {
            first.is_arithmetic() && result.is_arithmetic() && first.bits * first.lanes == result.bits * result.lanes
        }
        (Any | All, _) => first.class == Bool && result == Number::BOOL,
        (Dot, _) => result.is_float() && are_all(first) && first.element() == result && first.lanes <= 4,
        (VectorTimesScalar, &[_, factor]) => first == result && factor.is_float() && factor == result.element(),
        (VectorExtractDynamic, &[_, index]) => first.lanes > 1 && first.element() == result && index.is_integer(),
        (VectorInsertDynamic, &[_, lane, index]) => {
            first.lanes > 1 && first == result && lane == result.element() && index.is_integer()
        }
        (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, &[ref values @ .., offset, count]) => {
            result.class == Int && values.iter().all(|&value| value == result) && offset.is_integer() && count.is_integer()
        }
        (SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat, &[_, second, ref addend @ ..]) => {
            let has_bytes = first == Number::WORD || first == Number { class: Int, bits: 8, lanes: 4 };
            has_bytes && first == second && result == Number::WORD && addend.iter().all(|&addend| addend == result)
        }
        (ReadClockKHR, _) => result.class == Int && result.bits >= 32 && result.bits * result.lanes == 64,
        (SubgroupShuffleINTEL | SubgroupShuffleXorINTEL | SubgroupShuffleDownINTEL | SubgroupShuffleUpINTEL,
            &[ref values @ .., index]) => {
            result.is_arithmetic() && values.iter().all(|&value| value == result) && index == Number::WORD
        }
        _ => return None,
    })
}

/// The same for the functions of groups. `operands` are those after the scope.
#[rustfmt::skip]
pub(super) fn group(
    op: Op,
    scope: Option<Scope>,
    operation: Option<GroupOperation>,
    result: Number,
    operands: &[Number],
) -> Option<bool> {
    use GroupOperation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
    use Op::*;
    let is_sub_group = scope == Some(Scope::Subgroup);
    let is_any_group = is_sub_group || (scope == Some(Scope::Workgroup) && result.lanes == 1);
    let is_scan = matches!(operation, Some(Reduce | InclusiveScan | ExclusiveScan));
    let scans = |class| is_any_group && is_scan && result.class == class && operands == [result];
    let clusters = |class| {
        let is_clustered = operation == Some(ClusteredReduce) && operands == [result, Number::WORD];
        is_sub_group && (scans(class) || (is_clustered && result.class == class))
    };
    let is_value = result.class != Class::Other;
    Some(match (op, operands) {
        (GroupAll | GroupAny, _) => is_any_group && result == Number::BOOL && operands == [result],
        (GroupBroadcast, &[value, index]) => {
            let most_lanes = if is_sub_group { 1 } else { 3 };
            is_any_group && is_value && value == result && index.class == Int && index.lanes <= most_lanes
        }
        (GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax | GroupIMulKHR | GroupBitwiseAndKHR
        | GroupBitwiseOrKHR | GroupBitwiseXorKHR, _) => scans(Int),
        (GroupFAdd | GroupFMin | GroupFMax | GroupFMulKHR, _) => scans(Float),
        (GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR, _) => scans(Bool),
        (GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformSMax
        | GroupNonUniformUMax | GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor, _) => {
            clusters(Int)
        }
        (GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax, _) => clusters(Float),
        (GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor, _) => clusters(Bool),
        _ => sub_group(op, result, operands)? && is_sub_group && (op != GroupNonUniformBallotBitCount || is_scan),
    })
}

#[rustfmt::skip]
fn sub_group(op: Op, result: Number, operands: &[Number]) -> Option<bool> {
    use Op::*;
    let is_test = result == Number::BOOL;
    Some(match (op, operands) {
        (GroupNonUniformElect, _) => is_test,
        (GroupNonUniformAll | GroupNonUniformAny, _) => is_test && operands == [result],
        (GroupNonUniformAllEqual, &[value]) => is_test && value.class != Class::Other && value.lanes <= 4,
        (GroupNonUniformBallot, _) => result == Number::BALLOT && operands == [Number::BOOL],
        (GroupNonUniformInverseBallot, _) => is_test && operands == [Number::BALLOT],
        (GroupNonUniformBallotBitExtract, _) => is_test && operands == [Number::BALLOT, Number::WORD],
        (GroupNonUniformBallotBitCount | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB, _) => {
            result == Number::WORD && operands == [Number::BALLOT]
        }
        (GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupNonUniformShuffle | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown | GroupNonUniformRotateKHR, &[value, ref indices @ ..]) => {
            value == result && value.class != Class::Other && indices.iter().all(|&index| index == Number::WORD)
        }
        _ => return None,
    })
}

/// Whether the types fit a function of `OpenCL.std`, less the pointer that it stores a second result through.
#[rustfmt::skip]
pub(super) fn library(op: OpenclStd100Op, result: Number, operands: &[Number]) -> bool {
    use OpenclStd100Op::*;
    let Some(&first) = operands.first() else { return false };
    let are_all = |ty: Number| operands.iter().all(|&operand| operand == ty);
    let keeps = |class| result.class == class && are_all(result);
    let is_like = |mask: Number| mask.is(Int, result.lanes) && mask.bits == result.bits;
    match (op, operands) {
        (ldexp | pown | rootn, &[_, exponent]) => result.class == Float && first == result && exponent == result.words(),
        (ilogb, _) => first.class == Float && result == first.words(),
        (nan, _) => result.class == Float && first.is(Int, result.lanes),
        (length | distance | fast_length | fast_distance, _) => {
            result.is_float() && are_all(first) && first.element() == result && first.lanes <= 4
        }
        (normalize | fast_normalize, _) => keeps(Float) && result.lanes <= 4,
        (cross, _) => keeps(Float) && matches!(result.lanes, 3 | 4),
        (select, &[_, second, mask]) => result.is_arithmetic() && first == result && second == result && is_like(mask),
        (bitselect, _) => result.is_arithmetic() && are_all(result),
        (shuffle | shuffle2, &[ref vectors @ .., mask]) => {
            let has_lanes = |vector: Number| vector.lanes > 1 && vector.lanes.is_power_of_two();
            result.is_arithmetic() && vectors.iter().all(|&vector| vector == first) && is_like(mask)
                && first.element() == result.element() && has_lanes(first) && has_lanes(result)
        }
        (s_upsample | u_upsample, _) => {
            result.class == Int && are_all(Number { bits: result.bits / 2, ..result })
        }
        (s_abs | s_abs_diff | s_add_sat | u_add_sat | s_hadd | u_hadd | s_rhadd | u_rhadd | s_clamp | u_clamp | clz | ctz
        | s_mad_hi | u_mad_sat | s_mad_sat | s_max | u_max | s_min | u_min | s_mul_hi | rotate | s_sub_sat | u_sub_sat
        | popcount | s_mad24 | u_mad24 | s_mul24 | u_mul24 | u_abs | u_abs_diff | u_mul_hi | u_mad_hi, _) => keeps(Int),
        _ => keeps(Float),
    }
}
