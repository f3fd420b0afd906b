//! The types that C computes with alike but tells apart by name: `signed char` from `char`, `long long` from `long`,
//! `long double` from `double`, and an enum from its integer. An operand's [`Value`] has only the plain scalar, which is
//! all that arithmetic needs. Its node keeps the name, for overloads, `_Generic` and `typeof`.

use super::{Checker, Value};
use crate::tree::ExprId;
use crate::types::Type;

impl Checker<'_> {
    /// An expression as an operand, and its unqualified type as the program names it.
    pub(super) fn named_value(&mut self, id: ExprId) -> (Value, Type) {
        let written = self.bit_range(id).map_or(self.tree[id].ty, |bits| bits.declared);
        let value = self.value(id);
        let is_renamed = written.as_scalar().is_some() || written.is_c_enum();
        (value, if is_renamed { self.scopes.completed_enum(written.bare()) } else { value.ty })
    }

    /// The type that `_Generic` sees.
    pub fn value_type(&mut self, id: ExprId) -> Type {
        self.named_value(id).1
    }

    /// Gives an expression of an enum of C the type of its integer, which is stored alike.
    pub(super) fn forget_enum(&mut self, id: ExprId) {
        let ty = self.tree[id].ty;
        let integer = self.scopes.completed_enum(ty).underlying();
        self.tree.nodes.written.enums.push((id, ty.bare()));
        self.tree[id].ty = integer.qualified_like(ty);
    }
}
