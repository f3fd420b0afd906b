//! Pointers, and the arithmetic and comparisons that are defined on them.

use std::ops::Range;

use super::memory::ObjectId;
use super::{Eval, fault};
use crate::diagnostic::reasons;
use crate::tree::{Comparison, fold};
use crate::types::Scalar;

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    /// `None` for null, and for what is made from an integer.
    pub object: Option<ObjectId>,
    pub offset: u64,
    /// The bytes of the array or the member that it points into. The offset is within them, or at their end,
    /// unless it has been [`Pointer::wrapped`].
    start: u64,
    end: u64,
}

impl Pointer {
    pub fn from_bits(offset: u64) -> Self {
        Self { object: None, offset, start: offset, end: offset }
    }

    pub fn to(object: ObjectId, size: u64) -> Self {
        Self { object: Some(object), offset: 0, start: 0, end: size }
    }

    /// The same address, free to move in all of an object of this size.
    pub fn widened(self, size: u64) -> Self {
        Self { start: 0, end: size, ..self }
    }

    /// The next `size` bytes.
    pub fn range(self, size: u64) -> Eval<Range<u64>> {
        match self.object {
            None if self.offset == 0 => fault(reasons::null_pointer()),
            None => fault(reasons::wild_pointer()),
            Some(_) if size > self.end.saturating_sub(self.offset) => fault(reasons::past_the_end()),
            Some(_) => Ok(self.offset..self.offset + size),
        }
    }

    /// A part of what it points to. One of no size may be a flexible array, and takes all that is left.
    pub fn part(self, offset: u64, size: u64) -> Eval<Self> {
        if self.object.is_none() {
            return Ok(Self::from_bits(self.offset.wrapping_add(offset)));
        }
        let end = self.range(offset.saturating_add(size))?.end;
        let start = self.offset + offset;
        Ok(Self { offset: start, start, end: if size == 0 { self.end } else { end }, ..self })
    }

    pub fn moved(self, bytes: i128) -> Eval<Self> {
        let offset = u64::try_from(bytes.saturating_add(self.offset.into())).ok();
        match offset.filter(|offset| (self.start..=self.end).contains(offset)) {
            Some(offset) => Ok(Self { offset, ..self }),
            None if self.object.is_none() => fault(reasons::wild_arithmetic()),
            None => fault(reasons::out_of_array()),
        }
    }

    /// Moves it with no regard to its bounds.
    pub fn wrapped(self, bytes: i128) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as u64), ..self }
    }

    pub fn bytes_after(self, other: Self) -> Eval<i128> {
        if self.object != other.object {
            return fault(reasons::unrelated_difference());
        }
        Ok(i128::from(self.offset) - i128::from(other.offset))
    }

    pub fn compare(self, comparison: Comparison, other: Self) -> Eval<bool> {
        match comparison {
            _ if self.object == other.object => {
                Ok(fold::compare(comparison, Scalar::ULong, self.offset, other.offset))
            }
            _ if [self, other].iter().any(|pointer| pointer.object.is_none() && pointer.offset != 0) => {
                fault(reasons::address_and_number())
            }
            Comparison::Equal => Ok(false),
            Comparison::NotEqual => Ok(true),
            _ => fault(reasons::unrelated_order()),
        }
    }
}
