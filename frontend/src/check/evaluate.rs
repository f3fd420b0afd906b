//! The values of constant expressions that are not folded as they are built: vectors, addresses, aggregates.

use smallvec::{SmallVec, smallvec};

use super::Checker;
use crate::constant::{Address, Constant, Object, fold};
use crate::stack::with_room;
use crate::tree::{BinaryOp, ExprId, ExprKind, Initializer, LogicalOp};
use crate::types::{AddressSpace, Qualifiers, Scalar, Type};

type LaneBits = SmallVec<[u64; 4]>;

/// An offset from an object, or from null as in the traditional `offsetof`.
#[derive(Clone, Copy, PartialEq)]
struct Pointer {
    object: Option<Object>,
    offset: i64,
}

/// Whether an object of this type keeps the value that it is initialized with.
pub(super) fn is_immutable(ty: Type) -> bool {
    !ty.is_volatile()
        && (ty.qualifiers().contains(Qualifiers::CONST) || ty.space() == Some(AddressSpace::Constant))
}

impl Checker<'_> {
    /// The value of an expression, if it may initialize an object with static storage (C99 6.6).
    pub(super) fn evaluate(&mut self, id: ExprId) -> Option<Constant> {
        let ty = self.tree[id].ty;
        if let Some(bits) = self.bits(id) {
            Some(Constant::from_bits(bits))
        } else if ty.is_vector() {
            let lanes = self.lanes(id, 0)?;
            Some(Constant::from_parts((0..).zip(lanes.into_iter().map(Constant::from_bits))))
        } else if ty.is_aggregate() {
            self.known_value(id, 0)
        } else if let Some(bits) = self.constant_scalar(id) {
            Some(Constant::from_bits(bits))
        } else {
            let Pointer { object, offset } = self.pointer(id, 0)?;
            Some(match object {
                Some(object) => Constant::Address(Box::new(Address { object, offset })),
                None => Constant::from_bits(fold::wrap(self.dialect.size_type().as_scalar()?, offset.into())),
            })
        }
    }

    pub(super) fn lanes(&mut self, id: ExprId, depth: u32) -> Option<LaneBits> {
        with_room(depth, || self.lanes_of_operation(id, depth + 1))
    }

    /// A scalar counts as one lane.
    fn lanes_of_operation(&mut self, id: ExprId, depth: u32) -> Option<LaneBits> {
        let expr = self.tree[id];
        let (element, count) = expr.ty.shape()?;
        let mask =
            |holds: bool| if count == 1 { holds.into() } else { fold::wrap(element, -i128::from(holds)) };
        let is_pointer = |id: ExprId| self.tree[id].ty.is_pointer();
        if matches!(expr.kind, ExprKind::Convert(first) | ExprKind::Compare(_, first, _) | ExprKind::Distance(first, _) if is_pointer(first))
        {
            return Some(smallvec![self.operation_on_pointers(expr.kind, element, depth)?]);
        }
        let mut operand = |id: ExprId| Some((self.tree[id].ty.shape()?.0, self.lanes(id, depth)?));
        Some(match expr.kind {
            ExprKind::Constant(bits) => smallvec![bits],
            ExprKind::Splat(scalar) => smallvec![operand(scalar)?.1[0]; count.into()],
            ExprKind::Swizzle(whole, picked) => {
                let (_, lanes) = operand(whole)?;
                picked.take(count).map(|lane| lanes.get(usize::from(lane)).copied().unwrap_or(0)).collect()
            }
            ExprKind::Convert(value) => {
                let (from, lanes) = operand(value)?;
                lanes.into_iter().map(|bits| fold::convert(from, element, bits)).collect()
            }
            ExprKind::Negate(value) => {
                operand(value)?.1.into_iter().map(|bits| fold::negate(element, bits)).collect()
            }
            ExprKind::Complement(value) => {
                operand(value)?.1.into_iter().map(|bits| fold::complement(element, bits)).collect()
            }
            ExprKind::Not(value) => {
                let (from, lanes) = operand(value)?;
                lanes.into_iter().map(|bits| mask(!fold::is_true(from, bits))).collect()
            }
            ExprKind::Binary(op, left, right) => {
                let pairs = operand(left)?.1.into_iter().zip(operand(right)?.1);
                pairs.map(|(left, right)| fold::binary(op, element, left, right)).collect::<Option<_>>()?
            }
            ExprKind::Compare(comparison, left, right) => {
                let (from, left) = operand(left)?;
                let pairs = left.into_iter().zip(operand(right)?.1);
                pairs.map(|(left, right)| mask(fold::compare(comparison, from, left, right))).collect()
            }
            ExprKind::Logical(op, left, right) => {
                let (from, left) = operand(left)?;
                let pairs = left.into_iter().zip(operand(right)?.1);
                let truths =
                    pairs.map(|(left, right)| (fold::is_true(from, left), fold::is_true(from, right)));
                truths.map(|(a, b)| mask(if op == LogicalOp::And { a && b } else { a || b })).collect()
            }
            ExprKind::Conditional(condition, then, otherwise) if self.tree[condition].ty.is_vector() => {
                let condition = self.lanes(condition, depth)?;
                let arms = self.lanes(then, depth)?.into_iter().zip(self.lanes(otherwise, depth)?);
                let top_bit = 1 << (element.bits() - 1);
                arms.zip(condition).map(|((a, b), lane)| if lane & top_bit != 0 { a } else { b }).collect()
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let holds = self.lanes(condition, depth)?[0] != 0;
                self.lanes(if holds { then } else { otherwise }, depth)?
            }
            ExprKind::Comma(first, second) => {
                self.lanes(first, depth).and_then(|_| self.lanes(second, depth))?
            }
            ExprKind::Temporary(_, initializer) if let Initializer::Value(value) = self.tree[initializer] => {
                self.lanes(value, depth)?
            }
            ExprKind::Vector(parts) => {
                let mut lanes = LaneBits::new();
                for position in 0..self.tree[parts].len() {
                    lanes.extend(self.lanes(self.tree[parts][position], depth)?);
                }
                lanes
            }
            _ => {
                let value = self.known_value(id, depth)?;
                let lane = |index: u8| if count == 1 { &value } else { value.part(index.into()) };
                (0..count).map(|index| lane(index).bits()).collect::<Option<_>>()?
            }
        })
    }

    /// A number that follows from addresses wherever their objects are placed.
    fn operation_on_pointers(&mut self, kind: ExprKind, result: Scalar, depth: u32) -> Option<u64> {
        match kind {
            ExprKind::Convert(pointer) if result == Scalar::Bool => {
                Some((self.pointer(pointer, depth)? != Pointer::NULL).into())
            }
            ExprKind::Compare(comparison, left, right) => {
                let (left, right) = (self.pointer(left, depth)?, self.pointer(right, depth)?);
                let [left, right] = match left.object == right.object {
                    true => [left, right].map(|pointer| pointer.offset as u64),
                    false if [left, right].contains(&Pointer::NULL) => {
                        [left, right].map(|pointer| (pointer != Pointer::NULL).into())
                    }
                    false => return None,
                };
                Some(fold::compare(comparison, Scalar::ULong, left, right).into())
            }
            ExprKind::Distance(end, start) => {
                let stride = self.stride(self.tree[end].ty);
                let (end, start) = (self.pointer(end, depth)?, self.pointer(start, depth)?);
                let count = end.offset.wrapping_sub(start.offset).checked_div(stride)?;
                (end.object == start.object).then(|| fold::wrap(result, count.into()))
            }
            _ => None,
        }
    }

    /// The bytes by which adding 1 moves a pointer, or an integer that holds one.
    fn stride(&mut self, ty: Type) -> i64 {
        ty.pointee().and_then(|pointee| self.layout(pointee)).map_or(1, |layout| layout.size as i64)
    }

    /// The bits of a scalar, even one that is computed from vectors or addresses.
    pub(super) fn constant_scalar(&mut self, id: ExprId) -> Option<u64> {
        Some(self.lanes(id, 0)?[0])
    }

    /// The integer that a pointer stands for, if it is an offset from null.
    pub(super) fn offset_from_null(&mut self, pointer: ExprId) -> Option<i64> {
        self.pointer(pointer, 0).filter(|pointer| pointer.object.is_none()).map(|pointer| pointer.offset)
    }

    /// The value of a pointer, or of an integer that is wide enough to hold one.
    fn pointer(&mut self, id: ExprId, depth: u32) -> Option<Pointer> {
        with_room(depth, || {
            let (expr, depth) = (self.tree[id], depth + 1);
            let pointer_bytes = self.dialect.target.pointer_bytes();
            let holds_address = expr.ty.is_pointer()
                || expr
                    .ty
                    .as_scalar()
                    .is_some_and(|scalar| scalar.is_integer() && scalar.bytes() == pointer_bytes);
            match expr.kind {
                ExprKind::Constant(_) => {
                    Some(Pointer { object: None, offset: self.integer(id).unwrap_or_default() as i64 })
                }
                _ if !holds_address => None,
                ExprKind::Convert(value) => self.pointer(value, depth),
                ExprKind::Temporary(_, initializer)
                    if let Initializer::Value(value) = self.tree[initializer] =>
                {
                    self.pointer(value, depth)
                }
                ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.location(place, depth),
                ExprKind::Offset(op, base, count)
                | ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), base, count) => {
                    let bytes = (self.integer(count)? as i64).wrapping_mul(self.stride(expr.ty));
                    let bytes = if op == BinaryOp::Add { bytes } else { bytes.wrapping_neg() };
                    self.pointer(base, depth).map(|base| base.moved(bytes))
                }
                _ => match self.known_value(id, depth)? {
                    Constant::Address(address) => {
                        Some(Pointer { object: Some(address.object), offset: address.offset })
                    }
                    value => Some(Pointer { object: None, offset: value.bits()? as i64 }),
                },
            }
        })
    }

    fn location(&mut self, place: ExprId, depth: u32) -> Option<Pointer> {
        let expr = self.tree[place];
        let start_of = |object: Object| Some(Pointer { object: Some(object), offset: 0 });
        match expr.kind {
            ExprKind::Global(name) => start_of(Object::Global(name, expr.ty)),
            // Each work-group has its own local memory.
            ExprKind::Static(id) if expr.ty.space() != Some(AddressSpace::Local) => {
                start_of(Object::Static(id))
            }
            ExprKind::Deref(pointer) => self.pointer(pointer, depth),
            ExprKind::Member(whole, field) => {
                let offset = self.record(self.tree[whole].ty.as_record()?)?.fields[field as usize].offset;
                self.location(whole, depth).map(|whole| whole.moved(offset as i64))
            }
            _ => None,
        }
    }
}

impl Pointer {
    const NULL: Self = Self { object: None, offset: 0 };

    fn moved(self, bytes: i64) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }
}
