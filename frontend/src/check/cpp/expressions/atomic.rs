//! Operators on atomic objects, which C++ for OpenCL has as `std::atomic` does. Each is a call of the builtin
//! with sequential consistency.

use crate::builtins::{self, Builtin};
use crate::check::scopes::Meaning;
use crate::check::{Checker, Infix, Value};
use crate::diagnostic::errors;
use crate::dialect::Feature;
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{BinaryOp, ExprId, is_immutable};
use crate::types::{Qualifiers, Type};

impl Checker<'_> {
    /// The value of an atomic object, and any other expression itself.
    pub fn loaded(&mut self, id: ExprId) -> ExprId {
        if self.tree.atomic_value(id).is_some() {
            self.atomically("atomic_load", id, None, self.tree[id].at)
        } else {
            id
        }
    }

    /// `object = operand` or `object op= operand`, if the object is atomic. Its value is no lvalue.
    pub(super) fn atomic_update(
        &mut self,
        op: Option<BinaryOp>,
        object: ExprId,
        operand: ExprId,
        yields_old: bool,
        at: TokenIndex,
    ) -> Option<ExprId> {
        let scalar = self.tree.atomic_value(object)?;
        let (ty, declared) = (Type::scalar(scalar), self.tree[object].ty);
        let function = match op {
            _ if is_immutable(declared) => {
                return Some(self.invalid(at, errors::assignment_to_const()));
            }
            None if self.tree[operand].ty.bare() == declared.bare() => {
                return Some(self.invalid(at, errors::atomic_assignment()));
            }
            None => "atomic_store",
            Some(BinaryOp::Add) => "atomic_fetch_add",
            Some(BinaryOp::Subtract) => "atomic_fetch_sub",
            Some(BinaryOp::And) if scalar.is_integer() => "atomic_fetch_and",
            Some(BinaryOp::Or) if scalar.is_integer() => "atomic_fetch_or",
            Some(BinaryOp::Xor) if scalar.is_integer() => "atomic_fetch_xor",
            Some(_) => {
                return Some(self.invalid(at, errors::atomic_operator(declared.bare())));
            }
        };
        let operand = self.copy_initialize(ty, operand);
        if yields_old {
            return Some(self.atomically(function, object, Some(operand), at));
        }
        let (saved, save) = self.evaluate_once(Value { id: operand, ty });
        let call = self.atomically(function, object, Some(saved), at);
        if self.tree.any_dependent(&[operand, call]) {
            return Some(self.tree.error_node(at));
        }
        let result = match op {
            None => self.tree.sequence(call, saved),
            Some(op) => {
                // Atomic arithmetic wraps around.
                let wide = if scalar.is_integer() { Type::scalar(scalar.to_unsigned()) } else { ty };
                let [old, operand] = [call, saved].map(|value| self.tree.retype(value, wide));
                let new = self.infix(Infix::Arithmetic(op), old, operand, at);
                self.tree.retype(new, ty)
            }
        };
        Some(self.tree.sequence(save, result))
    }

    fn atomically(
        &mut self,
        function: &str,
        object: ExprId,
        operand: Option<ExprId>,
        at: TokenIndex,
    ) -> ExprId {
        let name = Symbol::intern(function);
        let builtin =
            builtins::lookup(name, &self.dialect).filter(|_| self.dialect.has(Feature::SequentialOrder));
        let Some(Builtin::Function(builtin)) = builtin else {
            self.types().report_absent(Feature::SequentialOrder, "an operator on an atomic object needs", at);
            return self.tree.error_node(at);
        };
        let address = self.address(object);
        // Reading a `const` one is allowed, though the builtin does not say so.
        let Some(pointee) = self.tree[address].ty.pointee() else { return self.tree.error_node(at) };
        let address = self.tree.retype(address, Type::pointer(pointee.without(Qualifiers::CONST)));
        let arguments: Vec<ExprId> = [address].into_iter().chain(operand).collect();
        self.call(name, Meaning::Entity(Entity::Builtin(builtin)), &arguments, at)
    }
}
