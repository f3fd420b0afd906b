//! Conversions: of an operand to its value, as if by assignment, and by a cast.

use super::{Checker, Draft, Value};
use crate::diagnostic::{Message, errors, warnings};
use crate::syntax::{TokenIndex, TokenKind};
use crate::tree::{ExprId, ExprKind, fold, is_immutable};
use crate::types::{AddressSpace, Field, Opaque, Qualifiers, RecordKind, Scalar, Type, TypeKind};

impl Checker<'_> {
    /// An expression as an operand (C99 6.3.2.1).
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let ty = self.tree[id].ty;
        let is_plain_number = ty.shape().is_some() && !is_immutable(ty) && ty.unqualified() != Type::HALF;
        if is_plain_number || ty.is_pointer() {
            return Value { id, ty: ty.unqualified() };
        }
        let id = self.read(id);
        Value { id, ty: self.tree[id].ty.unqualified() }
    }

    /// The operands that need more than their qualifiers taken off.
    fn read(&mut self, id: ExprId) -> ExprId {
        let expr = self.tree[id];
        match expr.ty.kind() {
            TypeKind::Enum(..) if expr.ty.is_c_enum() => {
                self.forget_enum(id);
                self.read(id)
            }
            TypeKind::Array(..) => {
                let first = self.decay(id);
                self.as_address(first)
            }
            TypeKind::Record(_) if self.require_layout(expr.ty, expr.at, "this value").is_none() => {
                self.tree.error_node(expr.at)
            }
            TypeKind::Function(_) => self.address_of(id, expr.at),
            TypeKind::AtomicPointer(..) => {
                self.log.error(expr.at, errors::atomic_read()).help("use `__c11_atomic_load`");
                self.tree.error_node(expr.at)
            }
            TypeKind::Atomic(_) => {
                self.log.error(expr.at, errors::atomic_read()).help("use `atomic_load`");
                self.tree.error_node(expr.at)
            }
            TypeKind::Scalar(_) => {
                let known = match expr.kind {
                    ExprKind::Deref(_) | ExprKind::Member(..) => {
                        self.types().require_half_arithmetic(expr.ty, expr.at, "reading a `half`");
                        None
                    }
                    ExprKind::Swizzle(whole, _) if self.tree.is_variable(whole) => self.constant_scalar(id),
                    _ if self.tree.is_variable(id) => self.known_value(id),
                    _ => None,
                };
                known.map_or(id, |bits| self.tree.constant(expr.ty.bare(), bits, expr.at))
            }
            _ => id,
        }
    }

    /// An expression whose value is not used, unless it ends a statement expression.
    pub fn discarded(&mut self, id: ExprId) -> ExprId {
        let ty = self.tree[id].ty;
        if ty.is_c_enum() { id } else { self.value(id).id }
    }

    /// `__builtin_constant_p`.
    pub fn is_constant(&mut self, id: ExprId) -> bool {
        let value = self.value(id);
        self.tree.bits(value.id).is_some()
    }

    /// An expression that is tested against zero, as a `bool`.
    pub fn condition(&mut self, id: ExprId) -> ExprId {
        let value = self.value(id);
        if value.ty.as_scalar().is_some() || value.ty.is_pointer() {
            return self.convert(value, Type::BOOL);
        }
        if value.ty.as_bit_int().is_some() {
            let number = self.without_bit_int(value);
            return self.convert(number, Type::BOOL);
        }
        let message = errors::condition_type(value.ty);
        let error = self.invalid_for(&[value.ty], self.tree[id].at, message);
        if value.ty.is_vector() {
            self.log.help("`any` and `all` read only the top bit of each lane, so compare first: `any(v != 0)` or `all(v != 0)`");
        }
        error
    }

    /// A conversion that is known to be allowed. Constants are folded.
    #[inline]
    pub fn convert(&mut self, value: Value, to: Type) -> ExprId {
        if value.ty == to { value.id } else { self.convert_to_other_type(value, to) }
    }

    fn convert_to_other_type(&mut self, value: Value, to: Type) -> ExprId {
        let at = self.tree[value.id].at;
        let folded = match (value.ty.as_scalar(), to.as_scalar()) {
            (Some(from), Some(target)) => self.tree.bits(value.id).map(|bits| {
                let converted = fold::convert(from, target, bits);
                // Most are small numbers, which every type but `bool` holds.
                let is_small = bits < 0x80 && target != Scalar::Bool;
                if !is_small && !fold::are_equal((from, bits), (target, converted)) {
                    self.tree.node(ExprKind::Convert(value.id), to, at);
                }
                converted
            }),
            (None, Some(to)) if value.ty.is_pointer() => {
                self.constant_scalar(value.id).map(|offset| fold::convert(Scalar::ULong, to, offset))
            }
            _ => self
                .tree
                .bits(value.id)
                .filter(|&bits| bits == 0 && (to.is_pointer() || to.as_opaque().is_some())),
        };
        self.tree.node(folded.map_or(ExprKind::Convert(value.id), ExprKind::Constant), to, at)
    }

    /// A null pointer constant (C99 6.3.2.3).
    pub(super) fn is_null(&self, value: Value) -> bool {
        self.tree.bits(value.id) == Some(0)
            && (value.ty.is_integer()
                || value.ty.pointee() == Some(Type::VOID.in_space(self.dialect.default_pointee_space())))
    }

    /// Converts as assignment does (C99 6.5.16.1), which is also how arguments, results and initializers go.
    #[inline]
    pub fn coerce(&mut self, id: ExprId, to: Type) -> ExprId {
        let value = self.value(id);
        self.coerce_value(value, to.unqualified())
    }

    pub(super) fn coerce_value(&mut self, value: Value, to: Type) -> ExprId {
        if value.ty == to && !to.is_void() {
            return value.id;
        }
        let at = self.tree[value.id].at;
        match (value.ty.kind(), to.kind()) {
            (_, TypeKind::Enum(..)) if to.is_c_enum() => {
                self.tree.nodes.written.enum_targets.push((value.id, to));
                self.coerce_value(value, to.underlying())
            }
            (TypeKind::Scalar(_), TypeKind::Scalar(_))
            | (TypeKind::Pointer(_), TypeKind::Scalar(Scalar::Bool)) => self.convert(value, to),
            (TypeKind::Scalar(_), TypeKind::Vector(..)) => self.widen(value, to),
            (TypeKind::Scalar(_) | TypeKind::BitInt(_), TypeKind::BitInt(_)) => {
                self.convert_bit_int(value, to).id
            }
            (TypeKind::BitInt(_), TypeKind::Scalar(_) | TypeKind::Vector(..)) => {
                let number = self.without_bit_int(value);
                self.coerce_value(number, to)
            }
            (_, TypeKind::Pointer(_)) if self.is_null(value) => {
                let token = self.item.tokens.get(at.0 as usize);
                if value.ty.is_integer() && token.is_some_and(|token| token.kind() != TokenKind::Number) {
                    self.log.warn(at, warnings::non_literal_null(to));
                }
                self.tree.constant(to, 0, at)
            }
            (TypeKind::Pointer(source), TypeKind::Pointer(target)) => {
                self.check_pointer_assignment(source, target, at);
                self.convert(value, to)
            }
            (TypeKind::Pointer(_), TypeKind::Scalar(scalar))
            | (TypeKind::Scalar(scalar), TypeKind::Pointer(_))
                if scalar.is_integer() =>
            {
                self.log.warn(at, warnings::int_conversion(value.ty, to));
                self.convert(value, to)
            }
            (TypeKind::Scalar(_), TypeKind::Opaque(Opaque::Sampler)) if value.ty.is_integer() => {
                match self.tree.bits(value.id) {
                    Some(bits) => self.sampler_constant(bits, to, at),
                    None => self.invalid(at, errors::sampler_from_variable()),
                }
            }
            (_, TypeKind::Opaque(opaque)) if opaque.has_null() && self.is_null(value) => {
                self.tree.constant(to, 0, at)
            }
            _ => self.no_conversion(value.ty, to, at, errors::type_mismatch(to, value.ty)),
        }
    }

    #[cold]
    pub(super) fn no_conversion(&mut self, from: Type, to: Type, at: TokenIndex, message: Message) -> ExprId {
        let error = self.invalid_for(&[from, to], at, message);
        if from.is_vector() && from.shape().map(|(_, lanes)| lanes) == to.shape().map(|(_, lanes)| lanes) {
            self.log.help(format!("use `convert_{to}` to convert the lanes"));
        }
        error
    }

    /// A wrong address space is an error. The rest are warnings, as drivers have them.
    fn check_pointer_assignment(&mut self, source: Type, target: Type, at: TokenIndex) {
        if source.holds_error() || target.holds_error() {
            return;
        }
        let (to, from) = (|| Type::pointer(target), || Type::pointer(source));
        if !pointee_space(target).encloses(pointee_space(source)) || inner_spaces_differ(source, target) {
            self.log.error(at, errors::address_space_mismatch(to(), from()));
        } else if !(source.is_void() || target.is_void() || source.is_compatible(target)) {
            let unsigned = |ty: Type| ty.as_scalar().filter(|_| ty.is_integer()).map(Scalar::to_unsigned);
            let differ_in_sign = unsigned(source).is_some() && unsigned(source) == unsigned(target);
            let message =
                if differ_in_sign { warnings::pointer_sign } else { warnings::incompatible_pointers };
            self.log.warn(at, message(to(), from()));
        } else if !(target.qualifiers() | Qualifiers::RESTRICT).contains(source.qualifiers()) {
            self.log.warn(at, warnings::discarded_qualifiers(to(), from()));
        }
    }

    /// `(type)operand` (C99 6.5.4).
    pub fn cast(&mut self, to: Type, operand: ExprId, at: TokenIndex) -> ExprId {
        let first = self.tree.nodes.exprs.len();
        let result = self.as_if_cast(to, operand, at);
        self.tree.nodes.written.add_cast(first, result);
        result
    }

    /// The same where the program has no cast.
    pub(super) fn as_if_cast(&mut self, to: Type, operand: ExprId, at: TokenIndex) -> ExprId {
        let value = self.value(operand);
        self.types().require_half_arithmetic(to, at, "a cast to `half`");
        let converted = self.cast_value(value, to.without_c_enum().unqualified(), at);
        self.tree.named_as(converted, to.bare())
    }

    fn cast_value(&mut self, value: Value, to: Type, at: TokenIndex) -> ExprId {
        match (value.ty.kind(), to.kind()) {
            (TypeKind::Error, _) | (_, TypeKind::Error) => self.tree.error_node(at),
            _ if value.ty == to => self.tree.without_place(value),
            (_, TypeKind::Void) | (TypeKind::Scalar(_), TypeKind::Scalar(_)) => self.convert(value, to),
            (TypeKind::Pointer(_), TypeKind::Scalar(scalar))
            | (TypeKind::Scalar(scalar), TypeKind::Pointer(_))
                if scalar.is_integer() =>
            {
                self.convert(value, to)
            }
            (TypeKind::Pointer(source), TypeKind::Pointer(target)) => {
                if common_space(source, target).is_none() && !self.is_null(value) {
                    let message = errors::address_space_cast(value.ty, to);
                    return self.invalid(at, message);
                }
                self.convert(value, to)
            }
            (TypeKind::Scalar(_), TypeKind::Vector(..) | TypeKind::Opaque(_)) => self.coerce_value(value, to),
            (TypeKind::BitInt(_), TypeKind::Pointer(_)) | (TypeKind::Pointer(_), TypeKind::BitInt(_)) => {
                self.convert(value, to)
            }
            (TypeKind::BitInt(_), TypeKind::Scalar(_) | TypeKind::Vector(..)) | (_, TypeKind::BitInt(_)) => {
                self.coerce_value(value, to)
            }
            (_, TypeKind::Record(_)) if let Some(union) = self.cast_to_union(value, to, at) => union,
            _ => self.no_conversion(value.ty, to, at, errors::invalid_cast(value.ty, to)),
        }
    }

    /// GNU C's cast to a union, which initializes the first member that has the operand's type.
    fn cast_to_union(&mut self, value: Value, to: Type, at: TokenIndex) -> Option<ExprId> {
        let union = self.record(to.as_record().filter(|id| id.kind() == RecordKind::Union)?)?;
        let fits = |field: &Field| field.ty.without_c_enum().unqualified().is_compatible(value.ty);
        let member = union.fields.iter().position(fits)? as u64;
        let literal = self.compound_literal(to, Draft::Parts(vec![(member, Draft::Value(value.id))]), at);
        Some(self.tree.without_place(Value { id: literal, ty: to }))
    }

    /// `__builtin_astype`.
    pub fn reinterpret(&mut self, operand: ExprId, to: Type, at: TokenIndex) -> ExprId {
        let (value, to) = (self.value(operand), to.without_c_enum().unqualified());
        let has_plain_bits = |ty: Type| ty.is_pointer() || (ty.shape().is_some() && ty != Type::BOOL);
        let same_size = self.layout(value.ty).map(|from| from.size) == self.layout(to).map(|to| to.size);
        let other_spaces = value.ty.pointee().zip(to.pointee()).is_some_and(|(a, b)| a.space() != b.space());
        if !has_plain_bits(value.ty) || !has_plain_bits(to) || !same_size {
            return self.invalid_for(&[value.ty, to], at, errors::reinterpret_size(value.ty, to));
        }
        // SPIR-V casts bits only within one address space.
        if other_spaces {
            let address = self.cast(self.dialect.size_type(), value.id, at);
            return self.cast(to, address, at);
        }
        match self.tree.bits(value.id) {
            Some(bits) if to.as_scalar().is_some() => self.tree.constant(to, bits, at),
            _ => self.tree.node(ExprKind::Reinterpret(value.id), to, at),
        }
    }
}

fn pointee_space(pointee: Type) -> AddressSpace {
    pointee.space().expect("a pointee has an address space")
}

/// The address space that encloses those of both pointees.
pub fn common_space(a: Type, b: Type) -> Option<AddressSpace> {
    let (a, b) = (pointee_space(a), pointee_space(b));
    [(a, b), (b, a)].into_iter().find(|(outer, inner)| outer.encloses(*inner)).map(|(outer, _)| outer)
}

/// Whether two pointees are themselves pointers, at some depth, into different address spaces.
fn inner_spaces_differ(a: Type, b: Type) -> bool {
    a.pointee().zip(b.pointee()).is_some_and(|(a, b)| a.space() != b.space() || inner_spaces_differ(a, b))
}
