//! What the work-items of a group have for a value, and the arithmetic on that.

use std::rc::Rc;

use spirv::{Op, OpenclStd100Op as Std};

use crate::ir::{Instructions, Operand, Type, Value};

/// A number is an integer, sign-extended; a `bool`; or an [address](address_of) in local memory.
#[derive(Clone, Default)]
pub(super) enum Known {
    /// No work-item has computed it yet.
    #[default]
    Nothing,
    Varying,
    /// All have the same, whatever that is.
    Uniform,
    Same(i64),
    Each(Rc<[i64]>),
}

impl Known {
    #[inline]
    pub fn of(&self, item: usize) -> Option<i64> {
        match self {
            Known::Same(number) => Some(*number),
            Known::Each(numbers) => Some(numbers[item]),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Known::Same(_) | Known::Each(_))
    }

    pub fn is_uniform(&self) -> bool {
        matches!(self, Known::Uniform | Known::Same(_))
    }

    /// The value after only some work-items have been given a new one.
    pub fn replaced_for(&self, items: &[usize], new: Known, count: usize) -> Known {
        match (self, &new) {
            (Known::Nothing, _) => new,
            (Known::Same(old), Known::Same(number)) if old == number => new,
            _ if self.is_number() && new.is_number() => {
                let mut numbers: Vec<i64> =
                    (0..count).map(|item| self.of(item).unwrap_or_default()).collect();
                items.iter().for_each(|&item| numbers[item] = new.of(item).unwrap_or_default());
                Known::Each(numbers.into())
            }
            _ => Known::Varying,
        }
    }
}

const OFFSET_BITS: u32 = 36;

/// The start of one of a kernel's variables or parameters. Each has room on both sides.
pub(super) fn address_of(object: Value) -> i64 {
    (i64::from(object.0) << OFFSET_BITS) + (1 << (OFFSET_BITS - 1))
}

/// The object that an address was made from, and the distance from its start.
pub(super) fn locate(address: i64) -> (Value, i64) {
    let object = Value((address >> OFFSET_BITS) as u32);
    (object, address.wrapping_sub(address_of(object)))
}

/// Bits as a number of the type of `value`, if that is a type whose numbers are followed.
pub(super) fn number(instructions: &Instructions, value: Value, bits: i64) -> Option<i64> {
    Some(wrap(bits, width(instructions, value)?))
}

fn wrap(bits: i64, width: u32) -> i64 {
    bits << (64 - width) >> (64 - width)
}

fn width(instructions: &Instructions, value: Value) -> Option<u32> {
    match instructions.describe(instructions[value].ty?) {
        Type::Int(width) => Some(width),
        Type::Bool | Type::Pointer(..) => Some(64),
        _ => None,
    }
}

/// One instruction, with all that is the same for each work-item worked out.
pub(super) struct Operation {
    kind: Kind,
    width: u32,
    first_width: u32,
}

enum Kind {
    Core(Op),
    Library(Std),
    /// An address, moved by an index times this.
    Step(i64),
    /// An address, moved by this.
    Member(i64),
}

impl Operation {
    /// `inputs` are its operands that are values.
    pub fn new(instructions: &Instructions, value: Value, inputs: &[Value]) -> Option<Self> {
        let size = |ty| instructions.layout(ty).size as i64;
        let kind = match (instructions[value].op, inputs) {
            (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, &[base, _]) => {
                Kind::Step(size(instructions.pointee(base).1))
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[_, _]) => match instructions.member_access(value) {
                Some((whole, member)) => {
                    Kind::Member(instructions.struct_layout(whole).offsets[member as usize] as i64)
                }
                None => Kind::Step(size(instructions.pointee(value).1)),
            },
            (Op::ExtInst, _) => {
                Kind::Library(instructions.operands(value).iter().find_map(|operand| match *operand {
                    Operand::Literal(code) => Std::from_u32(code),
                    _ => None,
                })?)
            }
            (op, _) => Kind::Core(op),
        };
        Some(Self {
            kind,
            width: width(instructions, value)?,
            first_width: width(instructions, *inputs.first()?)?,
        })
    }

    /// The result for the first work-item. All the inputs are numbers.
    pub fn apply_to_first(&self, inputs: &[Known]) -> Option<i64> {
        self.apply(columns(inputs).map(|column| column[0]))
    }

    /// The results for so many work-items, if each has one.
    pub fn apply_to_each(&self, inputs: &[Known], items: usize) -> Option<Rc<[i64]>> {
        let columns = columns(inputs);
        let mut has_failed = false;
        let result = |item: usize| {
            let result = self.apply(columns.map(|column| column[item.min(column.len() - 1)]));
            has_failed |= result.is_none();
            result.unwrap_or_default()
        };
        // A range has a known length, so this allocates once.
        let results = (0..items).map(result).collect();
        (!has_failed).then_some(results)
    }

    #[inline(always)]
    fn apply(&self, [a, b, c]: [i64; 3]) -> Option<i64> {
        let unsigned = |number: i64| number as u64 & (u64::MAX >> (64 - self.first_width));
        let result = match self.kind {
            Kind::Step(stride) => a.wrapping_add(b.wrapping_mul(stride)),
            Kind::Member(offset) => a.wrapping_add(offset),
            Kind::Library(Std::s_mul24 | Std::u_mul24) => a.wrapping_mul(b),
            Kind::Library(Std::s_mad24 | Std::u_mad24) => a.wrapping_mul(b).wrapping_add(c),
            Kind::Library(Std::s_min) => a.min(b),
            Kind::Library(Std::s_max) => a.max(b),
            Kind::Library(Std::u_min) => unsigned(a).min(unsigned(b)) as i64,
            Kind::Library(Std::u_max) => unsigned(a).max(unsigned(b)) as i64,
            Kind::Library(_) => return None,
            Kind::Core(op) => core(op, [a, b, c], [unsigned(a), unsigned(b)])?,
        };
        Some(wrap(result, self.width))
    }
}

/// For each of three inputs, the numbers of all the work-items, or one that they all have.
fn columns(inputs: &[Known]) -> [&[i64]; 3] {
    std::array::from_fn(|index| match inputs.get(index) {
        Some(Known::Each(numbers)) => numbers,
        Some(Known::Same(number)) => std::slice::from_ref(number),
        _ => &[0],
    })
}

#[inline(always)]
fn core(op: Op, [a, b, c]: [i64; 3], [unsigned_a, unsigned_b]: [u64; 2]) -> Option<i64> {
    let count = || u32::try_from(b).ok();
    Some(match op {
        Op::SConvert | Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr => a,
        Op::UConvert => unsigned_a as i64,
        Op::Select => {
            if a != 0 {
                b
            } else {
                c
            }
        }
        Op::LogicalNot => (a == 0).into(),
        Op::Not => !a,
        Op::SNegate => a.wrapping_neg(),
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::SDiv => a.checked_div(b)?,
        Op::SRem => a.checked_rem(b)?,
        Op::UDiv => unsigned_a.checked_div(unsigned_b)? as i64,
        Op::UMod => unsigned_a.checked_rem(unsigned_b)? as i64,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::ShiftLeftLogical => a.checked_shl(count()?)?,
        Op::ShiftRightArithmetic => a.checked_shr(count()?)?,
        Op::ShiftRightLogical => unsigned_a.checked_shr(count()?)? as i64,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::SLessThan => (a < b).into(),
        Op::SLessThanEqual => (a <= b).into(),
        Op::SGreaterThan => (a > b).into(),
        Op::SGreaterThanEqual => (a >= b).into(),
        Op::ULessThan => (unsigned_a < unsigned_b).into(),
        Op::ULessThanEqual => (unsigned_a <= unsigned_b).into(),
        Op::UGreaterThan => (unsigned_a > unsigned_b).into(),
        Op::UGreaterThanEqual => (unsigned_a >= unsigned_b).into(),
        _ => return None,
    })
}
