//! The atomic builtins of gcc and clang on pointers and structs. Each is the same call on an integer of that size.

use smallvec::SmallVec;

use super::scopes::Meaning;
use super::{Checker, Value};
use crate::builtins::BuiltinFunction;
use crate::builtins::lowering::{Atomic, Lowering, Yield};
use crate::scope::Entity;
use crate::syntax::TokenIndex;
use crate::tree::ExprId;
use crate::types::Type;

impl Checker<'_> {
    /// `None` unless the function is one of those, and its object is one that an instruction can reach whole.
    pub(super) fn call_on_bits(
        &mut self,
        function: BuiltinFunction,
        values: &[Value],
        at: TokenIndex,
    ) -> Option<ExprId> {
        let Lowering::GnuAtomic(operation, result) = function.lowering(&self.dialect) else { return None };
        let object = values.first()?.ty.pointee()?;
        let (is_in_memory, is_arithmetic) =
            (result == Yield::InMemory, matches!(operation, Atomic::Add | Atomic::Subtract));
        let (pointers, operands) = match operation {
            Atomic::Load | Atomic::Store if is_in_memory => (2, 0),
            _ if is_in_memory => (3, 0),
            Atomic::Load => (1, 0),
            Atomic::CompareExchange => (2, 1),
            Atomic::ExchangeIfEqual => (1, 2),
            Atomic::Store | Atomic::Exchange | Atomic::Add | Atomic::Subtract => (1, 1),
            _ => return None,
        };
        let is_meant = object.is_pointer() || (is_in_memory && object.as_record().is_some());
        let layout =
            is_meant.then(|| self.layout(object))?.filter(|layout| layout.alignment >= layout.size)?;
        let integer = match layout.size {
            4 => Type::UINT,
            8 => Type::ULONG,
            _ => return None,
        };
        let mut arguments = SmallVec::<[ExprId; 8]>::new();
        for (position, &value) in values.iter().enumerate() {
            arguments.push(if position < pointers {
                let pointee = value.ty.pointee().filter(|pointee| pointee.is_compatible(object))?;
                self.convert(value, Type::pointer(integer.qualified_like(pointee)))
            } else if position < pointers + operands && !(is_arithmetic && value.ty.is_integer()) {
                let pointer = self.coerce_value(value, object.unqualified());
                self.cast(integer, pointer, at)
            } else {
                value.id
            });
        }
        let call = self.call(function.name(), Meaning::Entity(Entity::Builtin(function)), &arguments, at);
        Some(if self.tree[call].ty == integer { self.cast(object.bare(), call, at) } else { call })
    }
}
