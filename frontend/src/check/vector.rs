//! Vector literals, components and the widening of scalars (OpenCL C 6.3.6 to 6.4).

use smallvec::SmallVec;

use super::{Checker, Value};
use crate::diagnostic::{errors, warnings};
use crate::dialect::Version;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Scalar, Type, named_lanes};

impl Checker<'_> {
    /// A scalar converted to the element type, in every lane.
    pub(super) fn splat(&mut self, scalar: Value, vector: Type) -> ExprId {
        let (element, _) = vector.shape().expect("a vector type");
        let lane = self.convert(scalar, Type::scalar(element));
        self.tree.node(ExprKind::Splat(lane), vector, self.tree[lane].at)
    }

    /// The same for a cast or an assignment, where `true` becomes -1.
    pub(super) fn widen(&mut self, mut scalar: Value, vector: Type) -> ExprId {
        if scalar.ty == Type::BOOL {
            let id = self.convert(scalar, Type::INT);
            scalar =
                Value { id: self.tree.negate(Value { id, ty: Type::INT }, self.tree[id].at), ty: Type::INT };
        }
        self.splat(scalar, vector)
    }

    /// The only part of a vector literal. Unlike a cast, the literal converts a `bool` to the element type, so 1 stays 1.
    pub fn lone_lane(&mut self, part: ExprId, vector: Type) -> ExprId {
        let (element, _) = vector.shape().expect("a vector type");
        if self.tree[part].ty.unqualified() == Type::BOOL {
            self.coerce(part, Type::scalar(element))
        } else {
            part
        }
    }

    /// `(float4)(parts…)`.
    pub fn vector_literal(&mut self, ty: Type, parts: &[ExprId], at: TokenIndex) -> ExprId {
        match *parts {
            [only] => {
                let lane = self.lone_lane(only, ty);
                self.cast(ty, lane, at)
            }
            _ => self.vector_of(ty.unqualified(), parts, at),
        }
    }

    /// Scalars and shorter vectors side by side, which must fill the vector exactly.
    pub fn vector_of(&mut self, ty: Type, parts: &[ExprId], at: TokenIndex) -> ExprId {
        let (element, length) = ty.shape().expect("a vector type");
        let mut converted = SmallVec::<[ExprId; 16]>::new();
        let mut lanes = 0;
        for &part in parts {
            let part = self.value(part);
            let count = part.ty.shape().map_or(1, |(_, count)| count);
            let part = self.coerce_value(part, Type::vector(element, count));
            if self.tree[part].ty.is_error() {
                return part;
            }
            converted.push(part);
            lanes += usize::from(count);
        }
        if lanes != usize::from(length) {
            return self.invalid(at, errors::component_count(ty, length, lanes));
        }
        let parts = self.tree.nodes.add_exprs(&converted);
        self.tree.node(ExprKind::Vector(parts), ty, at)
    }

    /// `vector.name`.
    pub(super) fn swizzle(&mut self, vector: ExprId, name: Symbol, at: TokenIndex) -> ExprId {
        let ty = self.tree[vector].ty.unqualified();
        let (_, length) = ty.shape().expect("a vector type");
        match named_lanes(&name.text(), length) {
            None => self.invalid(at, errors::no_component(ty, name)),
            Some(lanes) if !Type::is_lane_count(lanes.len() as u64) => {
                self.invalid(at, errors::swizzle_length(name, lanes.len()))
            }
            Some(lanes) => {
                let is_colour = || name.text().starts_with(['r', 'g', 'b', 'a']);
                if self.dialect.version < Version::Cl30 && self.dialect.restricts_c() && is_colour() {
                    self.log.warn(at, warnings::rgba_component(name));
                }
                self.tree.pick(vector, &lanes, at)
            }
        }
    }

    /// `vector[index]`.
    pub(super) fn lane(&mut self, vector: ExprId, index: Value, at: TokenIndex) -> ExprId {
        let ty = self.tree[vector].ty;
        let (element, length) = ty.shape().expect("a vector type");
        match self.tree.integer(index.id) {
            Some(lane) if (0..length.into()).contains(&lane) => self.tree.pick(vector, &[lane as u8], at),
            _ => {
                let index = self.promote(index);
                self.tree.node(ExprKind::Lane(vector, index.id), Type::scalar(element).qualified_like(ty), at)
            }
        }
    }

    /// The type that two operands take when one is a vector. A scalar must not outrank the vector's elements.
    pub(super) fn common_vector(&mut self, left: Type, right: Type, at: TokenIndex) -> Option<Type> {
        let (vector, other) = if left.is_vector() { (left, right) } else { (right, left) };
        let (element, _) = vector.shape()?;
        match other.as_scalar() {
            _ if other == vector => return Some(vector),
            Some(scalar) if scalar <= element => return Some(vector),
            Some(scalar) => {
                let advice = match (scalar, element) {
                    (Scalar::Double, Scalar::Float) => {
                        "write a literal with the suffix `f`, or cast to `float`".into()
                    }
                    _ => format!(
                        "convert the vector with `convert_{}`; a cast of the scalar to `{}` may change its value",
                        Type::vector(scalar, vector.shape().map_or(1, |(_, lanes)| lanes)),
                        element.name()
                    ),
                };
                self.log.error(at, errors::scalar_rank(other, vector)).help(advice);
            }
            None => self.log.error_for(&[other], at, errors::vector_operand_mismatch(left, right)),
        }
        None
    }

    /// `__builtin_convertvector`.
    pub fn convert_vector(&mut self, operand: ExprId, to: Type, at: TokenIndex) -> ExprId {
        let (value, to) = (self.value(operand), to.unqualified());
        match (value.ty.shape(), to.shape()) {
            (Some((_, from @ 2..)), Some((_, lanes))) if from == lanes => {
                self.tree.node(ExprKind::Convert(value.id), to, at)
            }
            _ => self.invalid_for(&[value.ty, to], at, errors::lane_conversion(value.ty, to)),
        }
    }

    /// `__builtin_shufflevector`, whose indices count through both vectors. -1 stands for any lane.
    pub fn shuffle_vector(&mut self, arguments: &[ExprId], at: TokenIndex) -> ExprId {
        let [first, second, ref indices @ ..] = *arguments else {
            return self.invalid(at, errors::shuffle_operands());
        };
        let sources = [self.value(first), self.value(second)];
        let ty = sources[0].ty;
        let valid = sources[1].ty == ty && indices.len() > 1 && Type::is_lane_count(indices.len() as u64);
        let Some((element, length @ 2..)) = ty.shape().filter(|_| valid) else {
            return self.invalid_for(&[ty, sources[1].ty], at, errors::shuffle_operands());
        };
        let [(first, store_first), (second, store_second)] = sources.map(|source| self.evaluate_once(source));
        let mut lanes = SmallVec::<[ExprId; 16]>::new();
        for &index in indices {
            let in_range = |index: &i128| (-1..2 * i128::from(length)).contains(index);
            let Some(index) = self.tree.integer(index).filter(in_range) else {
                return self.invalid(at, errors::shuffle_operands());
            };
            let index = index.max(0) as u8;
            lanes.push(self.tree.pick(if index < length { first } else { second }, &[index % length], at));
        }
        let result = self.vector_of(Type::vector(element, lanes.len() as u8), &lanes, at);
        let rest = self.comma(store_second, result, at);
        self.comma(store_first, rest, at)
    }

    /// A hidden variable, and the assignment that puts a value in it.
    pub(super) fn evaluate_once(&mut self, value: Value) -> (ExprId, ExprId) {
        let at = self.tree[value.id].at;
        let local = self.add_local(None, value.ty, at);
        let place = self.tree.local_place(local, at);
        (place, self.tree.node(ExprKind::Assign(place, value.id), value.ty, at))
    }
}

/// The signed integer vector that a test of each lane gives.
pub(super) fn mask_type(vector: Type) -> Type {
    let (element, length) = vector.shape().expect("a vector type");
    Type::vector(element.to_signed(), length)
}
