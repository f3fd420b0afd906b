//! Expressions that give a value: a scalar, a vector or a pointer. Those that give an aggregate are in `object`.

use smallvec::SmallVec;
use spvc_backend::Value;

use super::Lowerer;
use super::contraction::Term;
use super::place::Storage;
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
            ExprKind::Local(local) => match self.local(local) {
                Storage::Variable(variable) => self.builder.read(variable),
                storage => self.read(storage.into()),
            },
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
            ExprKind::AddressOf(_) | ExprKind::Decay(_) | ExprKind::Offset(..) => self.address_as(id, ty),

            ExprKind::Convert(operand) if ty == Type::BOOL => self.truth(operand),
            ExprKind::Convert(operand)
                if self.result.is_some() && ty.is_pointer() && self.tree[operand].ty.is_pointer() =>
            {
                self.address_as(operand, ty)
            }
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
            ExprKind::Statements(body, last) => self.statements_then(body, |this| {
                if let Some(last) = last { this.value(last) } else { this.nothing() }
            }),
            ExprKind::Block(_, capturing) => {
                capturing.into_iter().for_each(|capturing| self.statement(capturing));
                self.nothing()
            }
            ExprKind::Kernel(kernel) => {
                let (tree, kernel) = (self.tree, &self.tree[kernel]);
                let types: Vec<_> =
                    kernel.parameters.iter().map(|&local| self.value_type(tree[local].ty)).collect();
                self.builder.enqueued_kernel(&kernel.name.text(), &types)
            }
            ExprKind::Object(_) | ExprKind::Construct(..) => {
                let object = self.materialize(id);
                self.load(object)
            }
            ExprKind::Emplace(place, value) => {
                self.emplace(place, value);
                self.nothing()
            }
            ExprKind::Finally(first, second) => {
                let value = self.value(first);
                self.discard(second);
                value
            }
            ExprKind::FullExpression(operand) => self.with_deferred(|this| this.value(operand)),
            ExprKind::Defer(first, cleanup) => {
                let value = self.value(first);
                self.jumps.defer(cleanup);
                value
            }
            ExprKind::Unreachable => {
                self.builder.unreachable();
                self.nothing()
            }
        }
    }

    /// A pointer as the type `ty`. A named result is private by its type, but may really lie anywhere, so its
    /// address goes straight to the space that is wanted.
    fn address_as(&mut self, pointer: ExprId, ty: Type) -> Value {
        let pointer = self.pointee(pointer).pointer;
        match ty.pointee() {
            Some(pointee) if self.result.is_some() => self.convert_pointer(pointer, pointee),
            _ => pointer,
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
