//! Expressions that are no aggregates.

use smallvec::smallvec;

use super::arithmetic::{self, Lanes, Value, shape, truths};
use super::folding::unfoldable;
use super::pointer::Pointer;
use super::{Eval, Frame, Stop, fault};
use crate::diagnostic::reasons;
use crate::tree::{BinaryOp, Comparison, Expr, ExprId, ExprKind, LogicalOp, fold};
use crate::types::{Scalar, Type};

impl Frame<'_, '_> {
    /// Evaluates an expression for its effects. A place is not read.
    pub(super) fn discard(&mut self, id: ExprId) -> Eval {
        self.place(id).map(drop)
    }

    /// An aggregate is evaluated and gives no value.
    pub(super) fn value(&mut self, id: ExprId) -> Eval<Value> {
        let expr = self.tree[id];
        self.nested(expr.at, |this| match expr.kind {
            ExprKind::Constant(bits) => Ok(Value::from_bits(bits)),
            _ if this.machine.is_folding() => this.fold(id, expr),
            _ if expr.ty.is_aggregate() => this.discard(id).map(|()| Value::void()),
            _ => this.compute(id, expr),
        })
    }

    fn lanes(&mut self, id: ExprId) -> Eval<Lanes> {
        self.value(id)?.lanes()
    }

    pub(super) fn bits(&mut self, id: ExprId) -> Eval<u64> {
        Ok(self.lanes(id)?[0])
    }

    pub(super) fn integer(&mut self, id: ExprId) -> Eval<i128> {
        Ok(shape(self.tree[id].ty).0.value_of(self.bits(id)?))
    }

    pub(super) fn holds(&mut self, condition: ExprId) -> Eval<bool> {
        Ok(self.lane_truths(condition)?.next() == Some(true))
    }

    fn lane_truths(&mut self, id: ExprId) -> Eval<impl Iterator<Item = bool> + use<>> {
        let (scalar, lanes) = match self.value(id)? {
            Value::Lanes(lanes) => (shape(self.tree[id].ty).0, lanes),
            Value::Address(_) => (Scalar::Bool, smallvec![1]),
        };
        Ok(lanes.into_iter().map(move |bits| fold::is_true(scalar, bits)))
    }

    /// Each arm is one call, to keep the frame of this recursion small.
    pub(super) fn compute(&mut self, id: ExprId, Expr { kind, ty, at }: Expr) -> Eval<Value> {
        match kind {
            ExprKind::Error => Err(Stop::ErrorNode),
            ExprKind::Unreachable => fault(reasons::unreachable()),
            ExprKind::Block(..) | ExprKind::Kernel(_) => fault(reasons::block()),
            ExprKind::Constant(_) => self.value(id),
            ExprKind::Convert(operand) | ExprKind::Deref(operand) if ty.is_void() => {
                self.discard(operand).map(|()| Value::void())
            }
            ExprKind::Local(_)
            | ExprKind::Static(_)
            | ExprKind::Global(_)
            | ExprKind::Deref(_)
            | ExprKind::Temporary(..)
            | ExprKind::Member(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Lane(..)
            | ExprKind::Object(_)
            | ExprKind::Construct(..) => self.place(id).and_then(|place| self.read(&place, ty)),
            ExprKind::AddressOf(place) => self.address(place).map(Value::from),
            ExprKind::Decay(array) => self.decay(array),
            ExprKind::Convert(operand) => {
                self.value(operand).and_then(|value| self.convert(value, self.tree[operand].ty, ty))
            }
            ExprKind::Binary(op, left, right) => self.binary(op, ty, left, right),
            ExprKind::Splat(_)
            | ExprKind::Reinterpret(_)
            | ExprKind::Vector(_)
            | ExprKind::Negate(_)
            | ExprKind::Complement(_) => self.operation_on_lanes(kind, ty).map(Value::Lanes),
            ExprKind::Not(operand) => {
                self.lane_truths(operand).map(|lanes| truths(ty, lanes.map(|lane| !lane)))
            }
            ExprKind::Offset(op, base, count) => self.offset(op, ty, base, count),
            ExprKind::Distance(end, start) => self.distance(ty, end, start),
            ExprKind::Compare(comparison, left, right) => self.compare(comparison, ty, left, right),
            ExprKind::Logical(op, left, right) => self.logical(op, ty, left, right),
            ExprKind::Conditional(condition, yes, no) => self.conditional(condition, yes, no),
            ExprKind::Comma(first, second) => self.discard(first).and_then(|()| self.value(second)),
            ExprKind::Finally(first, second) => {
                self.value(first).and_then(|value| self.discard(second).map(|()| value))
            }
            ExprKind::FullExpression(operand) => self.with_cleanups(|this| this.value(operand)),
            ExprKind::Defer(first, cleanup) => self.value(first).inspect(|_| self.cleanups.push(cleanup)),
            ExprKind::Assign(place, value) => self.assign(place, value),
            ExprKind::Emplace(place, value) => self.emplace(place, value).map(|()| Value::void()),
            ExprKind::Update { op, place, operand, yields_old } => {
                self.update(op, place, operand, yields_old)
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, None),
            ExprKind::Builtin(overload, arguments) => self.builtin(&self.tree[overload], arguments),
            ExprKind::Statements(body, last) => {
                self.statements_then(body, at, |this| last.map_or(Ok(Value::void()), |last| this.value(last)))
            }
        }
    }

    fn decay(&mut self, array: ExprId) -> Eval<Value> {
        let start = self.address(array)?;
        if self.machine.is_folding() {
            return Ok(start.into());
        }
        Ok(start.part(0, self.view.size_of(self.tree[array].ty))?.into())
    }

    fn convert(&mut self, value: Value, from: Type, to: Type) -> Eval<Value> {
        if let Some(integer) = to.as_bit_int() {
            let stored = self.convert(value, from, to.underlying())?;
            return Ok(Value::from_bits(integer.wrap(stored.lanes()?[0])));
        }
        let pointer_bytes = self.view.root.target.pointer_bytes();
        let scalar = |ty: Type| match ty.underlying().shape() {
            None if pointer_bytes == 4 => Scalar::UInt,
            _ => shape(ty).0,
        };
        let target = |ty: Type| ty.pointee().map(Type::unqualified);
        Ok(match (value, scalar(to)) {
            (Value::Address(_), Scalar::Bool) => Value::from_bits(1),
            (Value::Address(pointer), scalar) if scalar.is_integer() && scalar.bytes() == pointer_bytes => {
                Value::Address(if target(from) == target(to) { pointer } else { self.machine.widen(pointer) })
            }
            (value, to) => {
                Value::Lanes(arithmetic::convert(self.view.root.rules, scalar(from), to, &value.lanes()?)?)
            }
        })
    }

    fn binary(&mut self, op: BinaryOp, ty: Type, left: ExprId, right: ExprId) -> Eval<Value> {
        match (self.value(left)?, op) {
            // An integer that holds an address can be moved by the linker.
            (Value::Address(base), BinaryOp::Add | BinaryOp::Subtract) if self.machine.is_folding() => {
                self.integer(right).and_then(|count| self.moved(op, ty, base, count))
            }
            (left, _) => {
                arithmetic::binary(self.view.root.rules, op, ty, &left.lanes()?, &self.lanes(right)?)
                    .map(Value::Lanes)
            }
        }
    }

    fn operation_on_lanes(&mut self, kind: ExprKind, ty: Type) -> Eval<Lanes> {
        let (scalar, count) = shape(ty);
        Ok(match kind {
            ExprKind::Splat(operand) => smallvec![self.bits(operand)?; count.into()],
            ExprKind::Reinterpret(operand) => {
                arithmetic::reinterpret(self.tree[operand].ty, ty, &self.lanes(operand)?)
            }
            ExprKind::Negate(operand) => arithmetic::negate(self.view.root.rules, ty, &self.lanes(operand)?)?,
            ExprKind::Complement(operand) => {
                self.lanes(operand)?.into_iter().map(|bits| fold::complement(scalar, bits)).collect()
            }
            ExprKind::Vector(parts) => {
                let mut lanes = Lanes::new();
                for &part in &self.tree[parts] {
                    lanes.extend(self.lanes(part)?);
                }
                lanes
            }
            _ => unreachable!("it is no operation on lanes"),
        })
    }

    fn stride(&self, pointer: Type) -> i128 {
        let pointee = pointer.pointee().filter(|pointee| !pointee.is_void());
        pointee.map_or(1, |pointee| self.view.size_of(pointee).into())
    }

    fn moved(&self, op: BinaryOp, ty: Type, pointer: Pointer, count: i128) -> Eval<Value> {
        let count = if op == BinaryOp::Subtract { -count } else { count };
        let bytes = count.saturating_mul(self.stride(ty));
        Ok(if self.machine.is_folding() { self.wrapped(pointer, bytes) } else { pointer.moved(bytes)? }
            .into())
    }

    /// A pointer to no object is a number, which has the width of the target's pointers.
    pub(super) fn wrapped(&self, pointer: Pointer, bytes: i128) -> Pointer {
        let moved = pointer.wrapped(bytes);
        let is_narrow = moved.object.is_none() && self.view.root.target.pointer_bytes() == 4;
        if is_narrow { Pointer::from_bits(Scalar::UInt.wrap(moved.offset.into())) } else { moved }
    }

    fn offset(&mut self, op: BinaryOp, ty: Type, base: ExprId, count: ExprId) -> Eval<Value> {
        let (base, count) = (self.value(base)?.pointer(), self.integer(count)?);
        self.moved(op, ty, base, count)
    }

    fn distance(&mut self, ty: Type, end: ExprId, start: ExprId) -> Eval<Value> {
        let bytes = self.value(end)?.pointer().bytes_after(self.value(start)?.pointer())?;
        let scalar = shape(ty).0;
        let stride = scalar.wrap(self.stride(self.tree[end].ty));
        let count = fold::binary(BinaryOp::Divide, scalar, scalar.wrap(bytes), stride);
        count.map_or_else(|| fault(reasons::division_by_zero()), |count| Ok(Value::from_bits(count)))
    }

    fn compare(&mut self, comparison: Comparison, ty: Type, left: ExprId, right: ExprId) -> Eval<Value> {
        let (scalar, is_of_pointers) = (shape(self.tree[left].ty).0, self.tree[left].ty.is_pointer());
        Ok(match (self.value(left)?, self.value(right)?) {
            (Value::Lanes(left), Value::Lanes(right)) => {
                truths(ty, left.into_iter().zip(right).map(|(a, b)| fold::compare(comparison, scalar, a, b)))
            }
            _ if self.machine.is_folding() && !is_of_pointers => return Err(unfoldable()),
            // One may have left its own object for the other's.
            (Value::Address(left), Value::Address(right))
                if self.machine.is_folding() && left.object != right.object =>
            {
                return Err(unfoldable());
            }
            (left, right) => truths(ty, [left.pointer().compare(comparison, right.pointer())?]),
        })
    }

    fn logical(&mut self, op: LogicalOp, ty: Type, left: ExprId, right: ExprId) -> Eval<Value> {
        let decisive = op == LogicalOp::Or;
        if ty.is_vector() {
            let pairs = self.lane_truths(left)?.zip(self.lane_truths(right)?);
            return Ok(truths(ty, pairs.map(|(left, right)| if left == decisive { left } else { right })));
        }
        Ok(truths(ty, [if self.holds(left)? == decisive { decisive } else { self.holds(right)? }]))
    }

    fn conditional(&mut self, condition: ExprId, yes: ExprId, no: ExprId) -> Eval<Value> {
        let (scalar, 2..) = shape(self.tree[condition].ty) else {
            return if self.holds(condition)? { self.value(yes) } else { self.value(no) };
        };
        let lanes = self.lanes(condition)?.into_iter().zip(self.lanes(yes)?.into_iter().zip(self.lanes(no)?));
        let pick = |(lane, (yes, no))| if lane >> (scalar.bits() - 1) != 0u64 { yes } else { no };
        Ok(Value::Lanes(lanes.map(pick).collect()))
    }

    fn assign(&mut self, target: ExprId, value: ExprId) -> Eval<Value> {
        let value = self.value(value)?;
        self.claim_if_unnamed(target);
        let place = self.place(target)?;
        self.write(&place, self.tree[target].ty, value)
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, operand: ExprId, yields_old: bool) -> Eval<Value> {
        let (ty, operand_type) = (self.tree[target].ty, self.tree[operand].ty);
        let (operand, place) = (self.lanes(operand)?, self.place(target)?);
        let old = self.read(&place, ty)?;
        let new = if ty.is_pointer() {
            self.moved(op, ty, old.pointer(), shape(operand_type).0.value_of(operand[0]))?
        } else {
            let widened = self.convert(old.clone(), ty, operand_type)?.lanes()?;
            let result = arithmetic::binary(self.view.root.rules, op, operand_type, &widened, &operand)?;
            self.convert(Value::Lanes(result), operand_type, ty)?
        };
        let new = self.write(&place, ty, new)?;
        Ok(if yields_old { old } else { new })
    }
}
