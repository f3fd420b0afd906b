//! Arrays and records as values. One is built in the object that it initializes, where C++ asks for that.

use spvc_backend::{AddressSpace as IrSpace, Value};

use super::Lowerer;
use super::memory::Memory;
use super::types::ir_space;
use crate::dialect::Language;
use crate::tree::{Expr, ExprId, ExprKind, LocalId};
use crate::types::{AddressSpace, Type};

impl Lowerer<'_> {
    /// Evaluates an array or a record. The memory may be the place itself, so it is to be read at once.
    pub(super) fn aggregate(&mut self, id: ExprId) -> Memory {
        let Expr { kind, ty, at } = self.tree[id];
        self.nested_at(at, |this| match kind {
            ExprKind::Convert(operand) => this.aggregate(operand),
            ExprKind::Comma(first, second) => {
                this.discard(first);
                this.aggregate(second)
            }
            // In C nothing is deferred that could change the place.
            ExprKind::Statements(body, Some(last)) if this.dialect.language != Language::Cpp => {
                this.statements_then(body, |this| this.aggregate(last))
            }
            ExprKind::Statements(_, Some(_))
            | ExprKind::Conditional(..)
            | ExprKind::Object(_)
            | ExprKind::Construct(..)
            | ExprKind::Finally(..)
            | ExprKind::FullExpression(_)
            | ExprKind::Defer(..) => this.materialize(id),
            ExprKind::Assign(place, value) => {
                let (source, target) = (this.aggregate(value), this.memory(place));
                this.copy(target, source);
                target
            }
            ExprKind::Call(name, arguments) => {
                // The callee writes its result as it goes, so it gets memory that it cannot otherwise see.
                let result = this.temporary(ty);
                this.call(name, arguments, Type::VOID, Some(result));
                result
            }
            _ => this.memory(id),
        })
    }

    /// Evaluates an expression into new memory.
    pub(super) fn materialize(&mut self, id: ExprId) -> Memory {
        let result = self.temporary(self.tree[id].ty);
        self.evaluate_into(result, id);
        result
    }

    /// Initializes an object with the value of an expression of any type.
    pub(super) fn evaluate_into(&mut self, target: Memory, id: ExprId) {
        let Expr { kind, ty, at } = self.tree[id];
        if !target.ty.is_aggregate() && !matches!(kind, ExprKind::Object(_) | ExprKind::Construct(..)) {
            let value = self.value(id);
            return self.store(target, value);
        }
        self.nested_at(at, |this| match kind {
            ExprKind::Object(initializer) => this.initialize_object(target, initializer),
            ExprKind::Construct(address, operand) => this.construct(target, address, operand),
            ExprKind::Convert(operand) => this.evaluate_into(target, operand),
            ExprKind::Comma(first, second) => {
                this.discard(first);
                this.evaluate_into(target, second);
            }
            ExprKind::Finally(first, second) => {
                this.evaluate_into(target, first);
                this.discard(second);
            }
            ExprKind::FullExpression(operand) => {
                this.with_deferred(|this| this.evaluate_into(target, operand))
            }
            ExprKind::Defer(first, cleanup) => {
                this.evaluate_into(target, first);
                this.jumps.defer(cleanup);
            }
            ExprKind::Statements(body, Some(last)) => {
                this.statements_then(body, |this| this.evaluate_into(target, last))
            }
            ExprKind::Conditional(condition, yes, no) => {
                this.either(condition, [yes, no], |this, arm| this.evaluate_into(target, arm))
            }
            ExprKind::Call(name, arguments) if this.is_pinned(ty) => {
                _ = this.call(name, arguments, Type::VOID, Some(target))
            }
            _ => {
                let source = this.aggregate(id);
                this.copy(target, source);
            }
        })
    }

    pub(super) fn emplace(&mut self, place: ExprId, value: ExprId) {
        if self.tree[place].ty.is_aggregate() {
            let target = self.memory(place);
            self.evaluate_into(target, value);
        } else {
            let (place, value) = (self.place(place), self.value(value));
            self.write(place, value);
        }
    }

    fn construct(&mut self, target: Memory, address: LocalId, operand: ExprId) {
        let pointee = self.tree[address].ty.pointee().expect("it is a pointer");
        // Without the generic space a constructor may work only in private memory.
        let is_staged = pointee.space() == Some(AddressSpace::Private)
            && !self.is_pinned(target.ty)
            && self.builder.pointee(target.pointer).0 != IrSpace::Private;
        let object = if is_staged { self.temporary(target.ty) } else { target };
        let (holder, pointer) = (self.local(address), self.address_of_object(object, pointee));
        self.write(holder.into(), pointer);
        if self.tree[operand].ty.is_void() {
            self.discard(operand)
        } else {
            self.evaluate_into(object, operand)
        }
        if is_staged {
            self.copy(target, object);
        }
    }

    /// A pointer to `pointee` for the code that builds an object.
    pub(super) fn address_of_object(&mut self, object: Memory, pointee: Type) -> Value {
        let spaces = [self.builder.pointee(object.pointer).0, ir_space(pointee)];
        if spaces[0] != spaces[1]
            && (!spaces.contains(&IrSpace::Generic) || spaces.contains(&IrSpace::Constant))
        {
            self.builder
                .error(format!("this `{}` cannot be built in its address space", object.ty.unqualified()));
        }
        self.convert_pointer(object.pointer, pointee)
    }

    pub(super) fn is_pinned(&self, ty: Type) -> bool {
        let element = ty.innermost();
        element.as_record().is_some() && self.record(element).is_pinned
    }

    /// What a function's hidden first parameter points to. A pinned result is built where it stays, which may be
    /// in any memory.
    pub(super) fn result_object(&self, ty: Type) -> Type {
        let space =
            if self.is_pinned(ty) { self.dialect.default_pointee_space() } else { AddressSpace::Private };
        ty.unqualified().in_space(space)
    }
}
