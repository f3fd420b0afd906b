//! Expressions. A scalar, a vector or a pointer gives a value, and an aggregate gives the memory that holds it.

use smallvec::SmallVec;
use spvc_backend::Value;

use super::Lowerer;
use super::contraction::Term;
use super::memory::Memory;
use super::types::shape;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, ExprList};
use crate::types::Type;

impl Lowerer<'_> {
    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, id: ExprId) {
        if self.tree[id].ty.is_aggregate() {
            self.aggregate(id);
        } else {
            self.value(id);
        }
    }

    /// Evaluates an expression that is not an aggregate. A `void` one gives a value that is never used.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let expr = self.tree[id];
        match expr.kind {
            ExprKind::Constant(bits) => self.constant_value(expr.ty, bits),
            ExprKind::Local(local) => {
                let storage = self.local(local);
                self.read(storage.into())
            }
            _ => self.nested_at(expr.at, |this| this.compute(id, expr)),
        }
    }

    /// Stands for the value of an expression that has none.
    pub(super) fn nothing(&mut self) -> Value {
        let void = self.value_type(Type::VOID);
        self.builder.undefined(void)
    }

    fn compute(&mut self, id: ExprId, Expr { kind, ty, .. }: Expr) -> Value {
        match kind {
            ExprKind::Error => unreachable!("a definition with errors is not lowered"),
            ExprKind::Convert(operand) | ExprKind::Deref(operand) if ty.is_void() => {
                self.discard(operand);
                self.nothing()
            }
            ExprKind::Constant(_) | ExprKind::Local(_) => self.value(id),
            ExprKind::Global(_) if ty.as_block().is_some() => self.nothing(),
            ExprKind::Static(_)
            | ExprKind::Global(_)
            | ExprKind::Deref(_)
            | ExprKind::Temporary(..)
            | ExprKind::Member(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Lane(..) => {
                let place = self.place(id);
                self.read(place)
            }
            ExprKind::AddressOf(_) | ExprKind::Decay(_) | ExprKind::Offset(..) => self.pointee(id).pointer,

            ExprKind::Convert(operand) if ty == Type::BOOL => self.truth(operand),
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.convert(value, self.tree[operand].ty, ty)
            }
            ExprKind::Splat(operand) => {
                let scalar = self.value(operand);
                self.builder.splat(scalar, shape(ty).1.into())
            }
            ExprKind::Reinterpret(operand) => {
                let value = self.value(operand);
                self.reinterpret(value, self.tree[operand].ty, ty)
            }
            ExprKind::Vector(parts) => self.vector(parts),

            ExprKind::Negate(operand) => {
                let value = self.value(operand);
                self.negate(value, ty)
            }
            ExprKind::Complement(operand) => {
                let value = self.value(operand);
                self.complement(value)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.term(op, left), self.term(op, right));
                self.combine(op, ty, left, right)
            }
            ExprKind::Distance(end, start) => self.distance(end, start),
            ExprKind::Not(_) | ExprKind::Compare(..) | ExprKind::Logical(..) => {
                let truth = self.truth(id);
                self.truth_as_integer(truth, ty)
            }
            ExprKind::Conditional(condition, yes, no) => self.conditional(ty, condition, yes, no),
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.value(second)
            }

            ExprKind::Assign(place, value) => {
                let (value, place) = (self.value(value), self.place(place));
                self.assign(place, value)
            }
            ExprKind::Update { op, place, operand, yields_old } => {
                let (old, new) = self.update(op, place, operand);
                if yields_old { old } else { new }
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, ty, None),
            ExprKind::Builtin(overload, arguments) => self.call_builtin(&self.tree[overload], arguments),
            ExprKind::Statements(body, last) => {
                self.statement(body);
                if let Some(last) = last { self.value(last) } else { self.nothing() }
            }
            ExprKind::Block(_, capturing) => {
                capturing.into_iter().for_each(|capturing| self.statement(capturing));
                self.nothing()
            }
            ExprKind::Kernel(kernel) => {
                let (tree, kernel) = (self.tree, &self.tree[kernel]);
                let types: Vec<_> =
                    kernel.parameters.iter().map(|&local| self.value_type(tree[local].ty)).collect();
                self.builder.enqueued_kernel(kernel.name.as_str(), &types)
            }
            ExprKind::Object(_) | ExprKind::Construct(..) | ExprKind::Emplace(..) | ExprKind::Finally(..) => {
                unreachable!("nothing makes these yet")
            }
            ExprKind::Unreachable => {
                self.builder.unreachable();
                self.nothing()
            }
        }
    }

    /// Evaluates an array or a record. The memory may be the place itself, so it is to be read at once.
    pub(super) fn aggregate(&mut self, id: ExprId) -> Memory {
        let Expr { kind, ty, at } = self.tree[id];
        self.nested_at(at, |this| match kind {
            ExprKind::Convert(operand) => this.aggregate(operand),
            ExprKind::Comma(first, second) => {
                this.discard(first);
                this.aggregate(second)
            }
            ExprKind::Statements(body, Some(last)) => {
                this.statement(body);
                this.aggregate(last)
            }
            ExprKind::Conditional(condition, yes, no) => {
                let result = this.temporary(ty);
                this.either(condition, [yes, no], |this, arm| this.evaluate_into(result, arm));
                result
            }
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

    /// Stores the value of an expression of any type.
    pub(super) fn evaluate_into(&mut self, target: Memory, id: ExprId) {
        if target.ty.is_aggregate() {
            let source = self.aggregate(id);
            self.copy(target, source);
        } else {
            let value = self.value(id);
            self.store(target, value);
        }
    }

    fn vector(&mut self, parts: ExprList) -> Value {
        let mut lanes: SmallVec<[Value; 16]> = SmallVec::new();
        for &part in &self.tree[parts] {
            let value = self.value(part);
            match shape(self.tree[part].ty).1 {
                1 => lanes.push(value),
                count => lanes.extend((0..count).map(|lane| self.builder.extract(value, lane.into()))),
            }
        }
        self.builder.vector(&lanes)
    }

    /// The old value and the new one.
    fn update(&mut self, op: BinaryOp, target: ExprId, operand: ExprId) -> (Value, Value) {
        let (place_type, operand_type) = (self.tree[target].ty, self.tree[operand].ty);
        let operand =
            if place_type.is_pointer() { Term::Value(self.index(operand)) } else { self.term(op, operand) };
        let place = self.place(target);
        let old = self.read(place);
        let new = if let (Some(element), Term::Value(count)) = (place_type.pointee(), operand) {
            self.offset(op, old, element, count)
        } else {
            let widened = self.convert(old, place_type, operand_type);
            let result = self.combine(op, operand_type, Term::Value(widened), operand);
            self.convert(result, operand_type, place_type)
        };
        (old, self.assign(place, new))
    }
}
