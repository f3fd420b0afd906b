//! What the lints need to know of the source, and no node says. Lowering reads none of it.
//!
//! Folding leaves a trace too, but in the arena: the operation comes just before its value, with the same token. A
//! conversion that keeps its operand's value leaves none.

use std::ops::Range;

use super::ExprId;
use crate::syntax::TokenIndex;
use crate::types::Type;

#[derive(Debug, Default, PartialEq)]
pub struct Written {
    /// The nodes that casts made, in ascending order.
    casts: Vec<Range<u32>>,
    /// The expressions that had the type of an enum of C, before they were given its integer's.
    pub enums: Vec<(ExprId, Type)>,
    /// The values that are converted to such an enum with no cast.
    pub enum_targets: Vec<(ExprId, Type)>,
    /// Each declaration in a block that hides another, and that other.
    pub shadows: Vec<[TokenIndex; 2]>,
    /// The calls of `noreturn` functions, in ascending order. Their code does not rely on that promise.
    pub(crate) final_calls: Vec<ExprId>,
}

impl Written {
    /// `first` is the first node that the cast could have made. One that changes nothing marks its operand.
    pub(crate) fn add_cast(&mut self, first: usize, result: ExprId) {
        let start = (first as u32).min(result.0);
        while self.casts.pop_if(|inner| inner.start >= start).is_some() {}
        self.casts.push(start..result.0 + 1);
    }

    pub(crate) fn is_final_call(&self, id: ExprId) -> bool {
        self.final_calls.binary_search_by_key(&id.0, |call| call.0).is_ok()
    }

    pub(crate) fn is_cast(&self, id: ExprId) -> bool {
        let later = self.casts.partition_point(|cast| cast.start <= id.0);
        self.casts[..later].last().is_some_and(|cast| cast.contains(&id.0))
    }
}
