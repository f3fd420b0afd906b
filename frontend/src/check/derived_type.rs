//! Qualified types, pointers, arrays and function types (C99 6.7.3, 6.7.5), and the operators on types.

use super::{Checker, FunctionSuffix};
use crate::check::scopes::Meaning;
use crate::diagnostic::errors;
use crate::dialect::{Feature, Target, Version};
use crate::scope::Entity;
use crate::syntax::TokenIndex;
use crate::tree::{ExprId, ExprKind};
use crate::types::{
    Access, AddressSpace, ImageShape, Opaque, Pattern, Qualifiers, ReferenceKind, Signature, Type, TypeKind,
};

/// The most pointers, arrays and records that a type may have within each other.
pub(super) const MAX_TYPE_DEPTH: usize = 256;

/// The qualifiers that are written in one place.
#[derive(Clone, Copy, Default)]
pub(crate) struct TypeQualifiers {
    pub qualifiers: Qualifiers,
    pub space: Option<AddressSpace>,
    pub access: Option<Access>,
}

/// One step from a declarator's base type towards the type of its name.
pub(crate) enum Derivation {
    Pointer(TypeQualifiers),
    Block(TypeQualifiers),
    /// The qualifiers are those of the pointer that a parameter becomes.
    Array(Option<ExprId>, TypeQualifiers),
    Function(Box<FunctionSuffix>),

    // Only C++ has the rest.
    Reference(ReferenceKind),
    /// With its class.
    MemberPointer(Type, TypeQualifiers),
    /// With the pattern of a length that waits for a template's arguments.
    DependentArray(Type),
}

impl Checker<'_> {
    pub fn qualify(&mut self, mut ty: Type, written: TypeQualifiers, at: TokenIndex) -> Type {
        if written.qualifiers.contains(Qualifiers::RESTRICT) && !ty.innermost().is_pointer() {
            self.invalid_for(&[ty], at, errors::restrict_non_pointer(ty));
        }
        match (written.access, ty.as_opaque()) {
            (None, _) => {}
            (Some(Access::ReadWrite), Some(Opaque::Image(..)))
                if !self.dialect.has(Feature::ReadWriteImages) =>
            {
                return self.report_absent(Feature::ReadWriteImages, "`read_write` images need", at);
            }
            (Some(Access::WriteOnly | Access::ReadWrite), Some(Opaque::Image(ImageShape::D3, _)))
                if !self.dialect.has(Feature::Image3dWrites) =>
            {
                return self.report_absent(Feature::Image3dWrites, "writing to a 3D image needs", at);
            }
            (Some(Access::ReadWrite), Some(Opaque::Pipe(..))) => {
                return self.invalid_type(at, errors::read_write_pipe());
            }
            (Some(access), Some(Opaque::Pipe(packet, _))) => {
                ty = Type::opaque(Opaque::Pipe(packet, access)).qualified_like(ty)
            }
            (Some(access), Some(Opaque::Image(shape, _))) => {
                ty = Type::opaque(Opaque::Image(shape, access)).qualified_like(ty);
            }
            (Some(access), _) => {
                _ = self.invalid_for(&[ty], at, errors::misplaced_access_qualifier(access.name()))
            }
        }
        match (written.space, ty.space()) {
            (None, _) => {}
            (Some(AddressSpace::Generic), _) if !self.dialect.has(Feature::GenericAddressSpace) => {
                return self.report_absent(
                    Feature::GenericAddressSpace,
                    "the generic address space needs",
                    at,
                );
            }
            (Some(new), Some(old)) if new != old => self.report_two_spaces(old, new, at),
            (Some(space), _) => ty = ty.in_space(space),
        }
        ty.qualified(written.qualifiers)
    }

    pub fn report_two_spaces(&mut self, first: AddressSpace, second: AddressSpace, at: TokenIndex) {
        self.error(at, errors::two_address_spaces(first.name(), second.name()));
    }

    pub(super) fn may_derive(&mut self, base: Type, at: TokenIndex) -> bool {
        let is_too_deep = base.derivations().nth(MAX_TYPE_DEPTH).is_some();
        if is_too_deep {
            self.error(at, errors::type_too_deep(MAX_TYPE_DEPTH));
        }
        !is_too_deep
    }

    pub fn derive(&mut self, base: Type, derivation: &Derivation, at: TokenIndex) -> Type {
        if !self.may_derive(base, at) {
            return Type::ERROR;
        }
        match *derivation {
            Derivation::Pointer(qualifiers) => {
                let pointer = if self.scopes.is_cpp() {
                    self.cpp_pointer_to(base, at)
                } else {
                    self.pointer_to(base, at)
                };
                self.qualify(pointer, qualifiers, at)
            }
            Derivation::Block(qualifiers) => {
                let block = self.block_of(base, at);
                self.qualify(block, qualifiers, at)
            }
            Derivation::MemberPointer(class, qualifiers) => {
                let pointer = self.member_pointer_to(class, base, at);
                self.qualify(pointer, qualifiers, at)
            }
            Derivation::Reference(kind) => self.reference_to(base, kind, at),
            Derivation::Function(ref suffix) => self.function_type(base, suffix, at),
            _ if base.as_reference().is_some() => self.invalid_type(at, errors::array_of_references()),
            Derivation::DependentArray(length) => {
                Type::pattern(Pattern::Array { element: base.bare(), length }).qualified_like(base)
            }
            Derivation::Array(None, _) => self.array_of(base, None, at),
            Derivation::Array(Some(length), _)
                if self.scopes.is_cpp() && self.mode.is_substituting && self.tree.bits(length) == Some(0) =>
            {
                self.invalid_type(at, errors::zero_length_array())
            }
            // A class can have a static array of itself. Any other use of it is refused for its size.
            Derivation::Array(Some(length), _)
                if base.innermost().as_class().is_some_and(|class| self.scopes.answerer().is_open(class)) =>
            {
                Type::array(base, self.tree.bits(length))
            }
            Derivation::Array(Some(length), _) => self.array_with_length(base, length, at),
        }
    }

    pub fn function_type(&mut self, base: Type, suffix: &FunctionSuffix, at: TokenIndex) -> Type {
        let written = if self.scopes.is_cpp() { self.cpp_result_type(base, suffix, at) } else { base };
        let result = match self.result_type(written, at) {
            // Only a class keeps its qualifiers as a value.
            class if class.as_class().is_some() => written.canonical(),
            other => other,
        };
        let parameters = suffix.parameters.iter().map(|parameter| parameter.ty.bare()).collect();
        Type::function(Signature { result, parameters, variadic: suffix.is_variadic, is_noexcept: false })
    }

    pub fn array_with_length(&mut self, element: Type, length: ExprId, at: TokenIndex) -> Type {
        match self.array_length(length) {
            Some(length) => self.array_of(element, Some(length), at),
            None => Type::ERROR.qualified_like(element),
        }
    }

    pub(super) fn pointer_to(&mut self, pointee: Type, at: TokenIndex) -> Type {
        match pointee.kind() {
            TypeKind::Function(_) if self.scopes.is_cpp() => {
                self.error(at, errors::function_pointer_or_reference()).is_certain = true;
                Type::ERROR
            }
            TypeKind::Function(_) => {
                self.invalid_type(at, errors::function_pointer(self.dialect.restrictor()))
            }
            TypeKind::Opaque(opaque) if !opaque.is_first_class() => {
                self.invalid_type(at, errors::pointer_to_opaque(pointee.unqualified()))
            }
            _ => Type::pointer(pointee.or_in_space(self.dialect.default_pointee_space())),
        }
    }

    fn array_length(&mut self, length: ExprId) -> Option<u64> {
        let (value, at) = (self.value(length), self.tree[length].at);
        if value.ty.is_integer() && self.tree.bits(value.id).is_none() {
            self.error(at, errors::variable_length_array());
            self.diagnostics.help(self.dialect.lacks("variable-length arrays"));
            return None;
        }
        let length = u64::try_from(self.require_integer(value.id, "an array's length")?).ok();
        if length.is_none() {
            self.error(at, errors::negative_array_length());
        }
        length
    }

    pub(super) fn array_of(&mut self, element: Type, length: Option<u64>, at: TokenIndex) -> Type {
        if element.as_opaque().is_some_and(|opaque| !opaque.is_first_class()) {
            return self.invalid_type(at, errors::array_element_type(element.unqualified()));
        }
        let Some(layout) = self.require_layout(element, at, "the array's element") else {
            return Type::ERROR;
        };
        if !layout.size.is_multiple_of(layout.alignment) {
            return self.invalid_type(at, errors::array_element_alignment());
        }
        if !self.check_size(layout.size.max(1).saturating_mul(length.unwrap_or(0)), at) {
            return Type::ERROR;
        }
        Type::array(element, length)
    }

    /// Whether an object of this many bytes can be addressed.
    pub(super) fn check_size(&mut self, bytes: u64, at: TokenIndex) -> bool {
        let limit: u64 = if self.dialect.target == Target::Spirv32 { 1 << 31 } else { 1 << 48 };
        if bytes >= limit {
            self.error(at, errors::type_too_large(limit));
        }
        bytes < limit
    }

    pub fn result_type(&mut self, ty: Type, at: TokenIndex) -> Type {
        let problem = match ty.kind() {
            TypeKind::Array(..) => "an array",
            TypeKind::Function(_) => "a function",
            TypeKind::Opaque(opaque) if !opaque.is_first_class() => opaque.noun(),
            _ if ty.space().is_some() => "a value in an address space",
            _ => {
                self.require_half_arithmetic(ty, at, "a `half` result");
                return ty.bare();
            }
        };
        self.invalid_type(at, errors::result_type(problem))
    }

    pub fn pipe_of(&mut self, packet: Type, at: TokenIndex) -> Type {
        match packet.kind() {
            TypeKind::Error => packet,
            _ if !self.dialect.has(Feature::Pipes) => self.report_absent(Feature::Pipes, "a pipe needs", at),
            TypeKind::Enum(..) if packet.is_c_enum() => self.pipe_of(packet.underlying(), at),
            TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Record(_) | TypeKind::Array(..) => {
                Type::opaque(Opaque::Pipe(packet.unqualified(), Access::ReadOnly))
            }
            _ => self.invalid_type(at, errors::pipe_packet_type(packet)),
        }
    }

    /// `_Atomic`.
    pub fn atomic_of(&mut self, value: Type, at: TokenIndex) -> Type {
        match value.without_c_enum().as_scalar() {
            _ if !self.dialect.has_opencl_library() => self.invalid_type(at, errors::atomic_in_plain_c()),
            _ if self.dialect.version < Version::Cl20 => {
                self.invalid_type(at, errors::atomic_needs_version())
            }
            Some(scalar) if scalar.bytes() >= 4 => Type::atomic(scalar).qualified_like(value),
            _ => self.invalid_type(at, errors::no_atomic_type(value)),
        }
    }

    /// `typeof(expression)`. Private memory is where a variable is anyway, so it does not count.
    pub fn type_of(&self, expression: ExprId) -> Type {
        let ty = self.tree[expression].ty;
        let is_implied = ty.space() == Some(AddressSpace::Private) || !self.dialect.names_address_spaces();
        if is_implied { ty.without_space() } else { ty }
    }

    /// The type of the operand of `sizeof` or its kin.
    pub fn measured_type(&mut self, operand: ExprId) -> Type {
        let expr = self.tree[operand];
        if self.is_bit_field(operand) {
            self.invalid_type(expr.at, errors::size_of_bit_field())
        } else {
            expr.ty
        }
    }

    pub fn size_of(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        let size = self.require_layout(ty, at, "the operand").map(|layout| layout.size);
        self.type_property(ty, size, self.dialect.size_type(), at)
    }

    /// `_Alignof`. An operand that names a variable or a member has the alignment that it was declared with.
    pub fn alignment_of(&mut self, ty: Type, operand: Option<ExprId>, at: TokenIndex) -> ExprId {
        let declared = operand.and_then(|operand| self.declared_alignment(operand));
        let alignment =
            self.require_layout(ty, at, "the operand").map(|layout| declared.unwrap_or(layout.alignment));
        self.type_property(ty, alignment, self.dialect.size_type(), at)
    }

    fn declared_alignment(&mut self, place: ExprId) -> Option<u64> {
        match self.tree[place].kind {
            ExprKind::Local(local) => Some(self.tree[local].alignment),
            ExprKind::Static(id) => Some(self.tree[id].alignment),
            ExprKind::Global(name) => match self.scopes.meaning(name) {
                Meaning::Entity(Entity::CVariable(variable)) => Some(variable.alignment),
                _ => None,
            },
            ExprKind::Member(whole, field) => {
                Some(self.record(self.tree[whole].ty.as_record()?)?.fields[field as usize].alignment)
            }
            _ => None,
        }
    }

    /// `vec_step`, for which a 3-vector has four lanes.
    pub fn lanes_of(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        match ty.without_c_enum().shape() {
            Some((_, lanes)) => self.type_property(ty, Some(lanes.next_power_of_two().into()), Type::INT, at),
            None => self.invalid_for(&[ty], at, errors::vec_step_operand(ty)),
        }
    }

    fn type_property(&mut self, of: Type, value: Option<u64>, ty: Type, at: TokenIndex) -> ExprId {
        match value.filter(|_| !of.innermost().is_error()) {
            Some(value) => self.tree.constant(ty, value, at),
            None => self.tree.error_node(at),
        }
    }
}
