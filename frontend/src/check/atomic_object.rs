//! The atomic builtins of gcc and clang on pointers and structs. Each is the same call on an integer of that size.

use smallvec::SmallVec;

use super::scopes::Meaning;
use super::{Checker, Infix, Value};
use crate::builtins::BuiltinFunction;
use crate::builtins::lowering::{Atomic, Lowering, Yield};
use crate::scope::Entity;
use crate::syntax::TokenIndex;
use crate::tree::{BinaryOp, ExprId};
use crate::types::{Type, TypeKind};

impl Checker<'_> {
    /// `None` unless the function is one of those, and its object is one that an instruction can reach whole.
    pub(super) fn call_on_bits(
        &mut self,
        function: BuiltinFunction,
        values: &[Value],
        at: TokenIndex,
    ) -> Option<ExprId> {
        let cell = values.first()?.ty.pointee()?;
        let object = match cell.kind() {
            TypeKind::AtomicPointer(pointer, _) => pointer,
            TypeKind::Pointer(_) | TypeKind::Record(_) => cell,
            _ => return None,
        };
        let (operation, result) = match function.lowering(&self.dialect) {
            Lowering::GnuAtomic(operation, result) if !cell.is_atomic() => (operation, result),
            Lowering::Atomic(operation) if cell.is_atomic() => (operation, Yield::Usual),
            _ => return None,
        };
        let (is_in_memory, is_arithmetic) =
            (result == Yield::InMemory, matches!(operation, Atomic::Add | Atomic::Subtract));
        let (pointers, operands) = match operation {
            Atomic::Load | Atomic::Store if is_in_memory => (2, 0),
            _ if is_in_memory => (3, 0),
            Atomic::Load => (1, 0),
            Atomic::CompareExchange => (2, 1),
            Atomic::ExchangeIfEqual => (1, 2),
            Atomic::Initialize | Atomic::Store | Atomic::Exchange | Atomic::Add | Atomic::Subtract => (1, 1),
            _ => return None,
        };
        let is_meant = object.is_pointer() || is_in_memory;
        let layout =
            is_meant.then(|| self.layout(object))?.filter(|layout| layout.alignment >= layout.size)?;
        let integer = match layout.size {
            4 => Type::UINT,
            8 => Type::ULONG,
            _ => return None,
        };
        let mut arguments = SmallVec::<[ExprId; 8]>::new();
        for (position, &value) in values.iter().enumerate() {
            arguments.push(if position == 0 && cell.is_atomic() {
                let atomic = Type::atomic(integer.as_scalar()?).qualified_like(cell);
                self.convert(value, Type::pointer(atomic))
            } else if position < pointers {
                let pointee = value.ty.pointee().filter(|pointee| pointee.is_compatible(object))?;
                self.convert(value, Type::pointer(integer.qualified_like(pointee)))
            } else if position >= pointers + operands {
                value.id
            } else if is_arithmetic && cell.is_atomic() {
                // C11 counts elements, where gcc counts bytes.
                let (count, size) = (self.coerce_value(value, integer), self.size_of(object.pointee()?, at));
                self.infix(Infix::Arithmetic(BinaryOp::Multiply), count, size, at)
            } else if is_arithmetic && value.ty.is_integer() {
                value.id
            } else {
                // For a builtin, `nullptr` has become a zero, which C's rule takes as null.
                let pointer = match self.scopes.is_cpp() && !self.is_null(value) {
                    true => self.copy_initialize(object.unqualified(), value.id),
                    false => self.coerce_value(value, object.unqualified()),
                };
                self.cast(integer, pointer, at)
            });
        }
        let call = self.call(function.name(), Meaning::Entity(Entity::Builtin(function)), &arguments, at);
        Some(if self.tree[call].ty == integer { self.cast(object.bare(), call, at) } else { call })
    }
}
