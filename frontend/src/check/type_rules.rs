//! Which types a program may write (C99 6.7.3, 6.7.5; C++17 11.3), as far as that takes no layout and no expression.

use super::cpp::vector_pattern;
use super::derived_type::MAX_TYPE_DEPTH;
use super::diagnostics::Diagnostics;
use super::{Checker, FunctionSuffix, TypeQualifiers, VectorAttribute};
use crate::diagnostic::{errors, warnings};
use crate::dialect::{Dialect, Feature, Language, Target, Version};
use crate::syntax::{Item, TokenIndex};
use crate::types::{
    Access, AddressSpace, ImageShape, Opaque, Pattern, Qualifiers, ReferenceKind, Scalar, Signature,
    TemplateArgument, Type, TypeKind,
};

/// Each rule gives the type, or reports why there is none and gives the error type.
pub(crate) struct TypeRules<'c> {
    dialect: &'c Dialect,
    item: &'c Item,
    /// Whether a template's argument may have brought an address space with it.
    is_templated: bool,
    log: &'c mut Diagnostics,
}

/// What a device must have for a type to exist, if anything.
pub(super) fn feature_of(ty: Type) -> Option<Feature> {
    Some(match ty.kind() {
        TypeKind::Scalar(Scalar::Double)
        | TypeKind::Vector(Scalar::Double, _)
        | TypeKind::Atomic(Scalar::Double) => Feature::Fp64,
        TypeKind::Scalar(Scalar::Half) if ty.is_twin() => Feature::Fp16,
        TypeKind::Vector(Scalar::Half, _) => Feature::Fp16,
        TypeKind::Atomic(Scalar::Long | Scalar::ULong) | TypeKind::AtomicPointer(_, Scalar::ULong) => {
            Feature::Int64BaseAtomics
        }
        TypeKind::Opaque(Opaque::Image(..) | Opaque::Sampler) => Feature::Images,
        _ => return None,
    })
}

impl TypeRules<'_> {
    /// The type that some specifiers name, or an error if the device lacks it.
    #[inline]
    pub fn available_type(&mut self, ty: Type, at: TokenIndex) -> Type {
        if self.dialect.switched_off.is_empty() {
            return ty;
        }
        let Some(lack) = feature_of(ty).and_then(|feature| self.dialect.lack_of(feature)) else { return ty };
        self.log.invalid_type(at, errors::type_needs_feature(ty.bare(), &lack))
    }

    /// Reports the use of a feature that is switched off, or else came with OpenCL C 2.0.
    pub(super) fn report_absent(&mut self, feature: Feature, subject_and_verb: &str, at: TokenIndex) -> Type {
        let lack = self.dialect.lack_of(feature).unwrap_or_else(|| "OpenCL C 2.0".into());
        self.log.invalid_type(at, errors::construct_needs_feature(subject_and_verb, &lack))
    }

    /// `half` is only a storage format until its extension is enabled. Its twin, `_Float16`, needs no pragma.
    pub(super) fn require_half_arithmetic(&mut self, ty: Type, at: TokenIndex, what: &str) {
        if ty.bare() == Type::HALF && !self.item.pragmas_at(at).half_enabled {
            if let Some(lack) = self.dialect.lack_of(Feature::Fp16) {
                self.log.error(at, errors::half_needs_feature(what, &lack));
                return;
            }
            self.log.error(at, errors::half_not_enabled(what)).help(
                "add `#pragma OPENCL EXTENSION cl_khr_fp16 : enable`, or use `vload_half` and `vstore_half`",
            );
        }
    }

    pub fn qualify(&mut self, mut ty: Type, written: TypeQualifiers, at: TokenIndex) -> Type {
        if written.qualifiers.contains(Qualifiers::RESTRICT) && !ty.innermost().is_pointer() {
            self.log.error_for(&[ty], at, errors::restrict_non_pointer(ty));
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
                return self.log.invalid_type(at, errors::read_write_pipe());
            }
            (Some(access), Some(Opaque::Pipe(packet, _))) => {
                ty = Type::opaque(Opaque::Pipe(packet, access)).qualified_like(ty)
            }
            (Some(access), Some(Opaque::Image(shape, _))) => {
                ty = Type::opaque(Opaque::Image(shape, access)).qualified_like(ty);
            }
            (Some(access), _) => {
                self.log.error_for(&[ty], at, errors::misplaced_access_qualifier(access.name()))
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
        // A function has no qualifiers, and C++ ignores those that a typedef or a template would give it.
        if written.qualifiers.is_empty() || ty.as_function().is_some() {
            ty
        } else {
            ty.qualified(written.qualifiers)
        }
    }

    pub fn report_two_spaces(&mut self, first: AddressSpace, second: AddressSpace, at: TokenIndex) {
        self.log.error(at, errors::two_address_spaces(first.name(), second.name()));
    }

    pub(super) fn may_derive(&mut self, base: Type, at: TokenIndex) -> bool {
        let is_too_deep = base.derivations().nth(MAX_TYPE_DEPTH).is_some();
        if is_too_deep {
            self.log.error(at, errors::type_too_deep(MAX_TYPE_DEPTH));
        }
        !is_too_deep
    }

    /// Whether an object of this many bytes can be addressed.
    pub(super) fn check_size(&mut self, bytes: u64, at: TokenIndex) -> bool {
        let limit: u64 = if self.dialect.target == Target::Spirv32 { 1 << 31 } else { 1 << 48 };
        if bytes >= limit {
            self.log.error(at, errors::type_too_large(limit));
        }
        bytes < limit
    }

    /// Whether their types may be written. No function has an address, so each such pointer is null or comes of a cast.
    pub fn allows_function_pointers(&self, at: TokenIndex) -> bool {
        self.item.pragmas_at(at).function_pointers_enabled
    }

    pub(super) fn pointer_to(&mut self, pointee: Type, at: TokenIndex) -> Type {
        match pointee.kind() {
            TypeKind::Function(_) if self.allows_function_pointers(at) => {
                Type::pointer(pointee.bare().in_space(self.dialect.default_pointee_space()))
            }
            TypeKind::Function(_) if self.dialect.language == Language::Cpp => {
                self.log.error(at, errors::function_pointer_or_reference()).is_certain = true;
                Type::ERROR
            }
            TypeKind::Function(_) => {
                self.log.invalid_type(at, errors::function_pointer(self.dialect.restrictor()))
            }
            TypeKind::Opaque(opaque) if !opaque.is_first_class() => {
                self.log.invalid_type(at, errors::pointer_to_opaque(pointee.unqualified()))
            }
            _ => Type::pointer(pointee.or_in_space(self.dialect.default_pointee_space())),
        }
    }

    /// What a typedef adds to the pointee is dropped, so that types which are the same are equal.
    pub(super) fn cpp_pointer_to(&mut self, pointee: Type, at: TokenIndex) -> Type {
        if pointee.as_reference().is_some() {
            self.log.invalid_type(at, errors::pointer_to_reference())
        } else if pointee.holds_error() {
            Type::pointer(pointee.canonical())
        } else {
            self.pointer_to(pointee.canonical(), at)
        }
    }

    /// A reference to a type. One that is dependent gets its address space when it is known.
    pub(super) fn reference_to(&mut self, referent: Type, kind: ReferenceKind, at: TokenIndex) -> Type {
        if referent.is_void() {
            return self.log.invalid_type(at, errors::reference_to_void());
        }
        // An image cannot change and has no address, so a reference to one is the image itself.
        if referent.as_opaque().is_some_and(|opaque| !opaque.is_first_class()) {
            return referent.bare();
        }
        if referent.holds_error() || referent.as_reference().is_some() {
            return Type::reference(referent, kind);
        }
        let pointer = self.cpp_pointer_to(referent, at);
        pointer.pointee().map_or(pointer, |referent| Type::reference(referent, kind))
    }

    /// `member class::*`
    pub(super) fn member_pointer_to(&mut self, class: Type, member: Type, at: TokenIndex) -> Type {
        let (class, member) = (class.bare(), member.canonical().without_space());
        if member.as_function().is_some() && !self.allows_function_pointers(at) {
            self.log.excluded(at, "pointers to functions, and so none to member functions");
            Type::ERROR
        } else if member.as_reference().is_some()
            || member.is_void()
            || (member.is_deduced()
                && member.derivations().last().and_then(Type::as_pattern) != Some(Pattern::Auto))
        {
            self.log.invalid_type(at, errors::member_pointer_type(member))
        } else if class.is_error() || member.is_error() {
            Type::ERROR
        } else if class.is_dependent() || member.is_dependent() {
            Type::pattern(Pattern::MemberPointer { class, member })
        } else if class.as_class().is_none() {
            self.log.invalid_type(at, errors::not_a_class(class))
        } else {
            let storage = self.dialect.size_type().as_scalar().expect("`size_t` is an integer");
            Type::member_pointer(class, member, storage)
        }
    }

    /// `^` in a declarator.
    pub(super) fn block_of(&mut self, function: Type, at: TokenIndex) -> Type {
        match function.as_function() {
            _ if !self.dialect.has(Feature::DeviceEnqueue) => {
                self.report_absent(Feature::DeviceEnqueue, "a block needs", at)
            }
            Some(signature) => {
                self.forbid_variadic_block(signature.variadic, at);
                Type::opaque(Opaque::Block(function.unqualified()))
            }
            None if function.holds_error() => Type::ERROR,
            None => self.log.invalid_type(at, errors::block_of_non_function(function)),
        }
    }

    pub fn forbid_variadic_block(&mut self, is_variadic: bool, at: TokenIndex) {
        if is_variadic {
            self.log.error(at, errors::variadic_block());
        }
    }

    pub fn pipe_of(&mut self, packet: Type, at: TokenIndex) -> Type {
        match packet.kind() {
            TypeKind::Error => packet,
            _ if !self.dialect.has(Feature::Pipes) => self.report_absent(Feature::Pipes, "a pipe needs", at),
            TypeKind::Enum(..) if packet.is_c_enum() => self.pipe_of(packet.underlying(), at),
            TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Record(_) | TypeKind::Array(..) => {
                Type::opaque(Opaque::Pipe(packet.unqualified(), Access::ReadOnly))
            }
            _ => self.log.invalid_type(at, errors::pipe_packet_type(packet)),
        }
    }

    /// `_Atomic`.
    pub fn atomic_of(&mut self, value: Type, at: TokenIndex) -> Type {
        match value.without_c_enum().as_scalar() {
            _ if !self.dialect.has_opencl_library() => self.log.invalid_type(at, errors::atomic_in_plain_c()),
            _ if self.dialect.version < Version::Cl20 => {
                self.log.invalid_type(at, errors::atomic_needs_version())
            }
            Some(scalar) if scalar.bytes() >= 4 => Type::atomic(scalar).qualified_like(value),
            None if value.is_pointer() && !value.is_dependent() => {
                let storage = self.dialect.size_type().as_scalar().expect("sizes are scalars");
                Type::atomic_pointer(value.bare(), storage).qualified_like(value)
            }
            _ => self.log.invalid_type(at, errors::no_atomic_type(value)),
        }
    }

    /// The vector that an attribute makes of a scalar.
    pub fn vector_type(&mut self, element: Type, attribute: VectorAttribute, at: TokenIndex) -> Type {
        let lanes = match attribute {
            VectorAttribute::Pattern(lanes) => Some(TemplateArgument::Type(lanes)),
            VectorAttribute::Lanes(lanes) if element.as_pattern().is_some() => {
                Some(TemplateArgument::Value(Type::INT, lanes.into()))
            }
            _ => None,
        };
        if let Some(lanes) = lanes {
            return vector_pattern(element, lanes);
        }
        let scalar = element.without_c_enum().as_scalar().filter(|&scalar| scalar != Scalar::Bool);
        let lanes = scalar.and_then(|scalar| match attribute {
            VectorAttribute::Lanes(lanes) => Some(u64::from(lanes)),
            VectorAttribute::Pattern(_) => None,
            VectorAttribute::Bytes(bytes) => {
                u64::from(bytes).is_multiple_of(scalar.bytes()).then(|| u64::from(bytes) / scalar.bytes())
            }
        });
        match scalar.zip(lanes.filter(|&lanes| Type::is_lane_count(lanes))) {
            Some((scalar, lanes)) => Type::vector(scalar, lanes as u8).qualified_like(element),
            None => {
                self.log.error_for(&[element], at, errors::invalid_vector_type());
                Type::ERROR
            }
        }
    }

    /// The operand of `vec_type_hint`.
    pub fn vector_type_hint(&mut self, ty: Type, at: TokenIndex) -> Option<Type> {
        let is_valid = ty.shape().is_some() && ty != Type::BOOL;
        if !is_valid {
            self.log.error_for(&[ty], at, errors::invalid_vector_hint(ty));
        }
        is_valid.then_some(ty)
    }

    pub fn function_type(&mut self, base: Type, suffix: &FunctionSuffix, at: TokenIndex) -> Type {
        // A template's argument may have brought the qualifier.
        if !base.qualifiers().is_empty()
            && (base.shape().is_some() || base.is_pointer())
            && !self.is_templated
        {
            self.log.warn(at, warnings::qualified_result());
        }
        let written = if self.dialect.language == Language::Cpp {
            self.cpp_result_type(base, suffix, at)
        } else {
            base
        };
        let result = match self.result_type(written, at) {
            // Only a class keeps its qualifiers as a value.
            class if class.as_class().is_some() => written.canonical(),
            other => other,
        };
        let parameters = suffix.parameters.iter().map(|parameter| parameter.ty.bare()).collect();
        Type::function(Signature {
            result,
            parameters,
            variadic: suffix.is_variadic,
            is_noexcept: false,
            object: Default::default(),
        })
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
        self.log.invalid_type(at, errors::result_type(problem))
    }

    /// A function's result before the checks of C, given the type before its name.
    fn cpp_result_type(&mut self, base: Type, suffix: &FunctionSuffix, at: TokenIndex) -> Type {
        if suffix.result.is_some() && base.as_pattern() != Some(Pattern::Auto) && !base.is_void() {
            self.log.error(at, errors::trailing_result_without_auto());
        }
        let written = self.forbid_bare_template(suffix.result.unwrap_or(base), at, "a result");
        // A value is in no address space, whichever one its type was taken from.
        let is_taken = self.is_templated || suffix.result.is_some();
        if is_taken { written.without_space() } else { written.without_incidental_space() }
    }

    /// A parameter's type before the adjustments of C, which know nothing of templates.
    pub(super) fn cpp_parameter_type(&mut self, ty: Type, at: TokenIndex) -> Type {
        let ty = self.forbid_deduced(ty, at, "a parameter");
        let element = match ty.as_pattern() {
            Some(Pattern::Array { element, .. }) => Some(element.qualified_like(ty)),
            _ => ty.as_array().map(|(element, _)| element).filter(|element| element.is_dependent()),
        };
        match element {
            Some(element) => Type::pointer(element),
            None if self.is_templated && !ty.is_array() => ty.without_space(),
            None => ty,
        }
    }

    pub fn forbid_deduced(&mut self, ty: Type, at: TokenIndex, what: &str) -> Type {
        match self.forbid_bare_template(ty, at, what) {
            ty if ty.is_deduced() => self.log.invalid_type(at, errors::misplaced_auto(what)),
            ty => ty,
        }
    }

    /// For where `auto` can stand, but a class template's arguments are not deduced.
    pub fn forbid_bare_template(&mut self, ty: Type, at: TokenIndex, what: &str) -> Type {
        match ty.core_kind() {
            TypeKind::Pattern(Pattern::Deduced(template)) => {
                self.log.invalid_type(at, errors::template_needs_arguments_in(template, what))
            }
            _ => ty,
        }
    }

    pub(super) fn with_auto_as(&mut self, ty: Type, deduced: Type, at: TokenIndex) -> Type {
        match ty.kind() {
            TypeKind::Reference(referent, kind) => {
                let referent = self.with_auto_as(referent, deduced, at);
                self.reference_to(referent, kind, at)
            }
            TypeKind::Pointer(pointee) => {
                let pointee = self.with_auto_as(pointee, deduced, at);
                self.cpp_pointer_to(pointee, at).qualified_like(ty)
            }
            TypeKind::Pattern(Pattern::MemberPointer { class, member }) => {
                let member = self.with_auto_as(member, deduced, at);
                self.member_pointer_to(class, member, at).qualified_like(ty)
            }
            _ if deduced.as_reference().is_some() => deduced,
            _ => ty.space().map_or(deduced, |space| deduced.in_space(space)).qualified(ty.qualifiers()),
        }
    }
}

impl Checker<'_> {
    #[inline]
    pub fn types(&mut self) -> TypeRules<'_> {
        let is_templated = self.env.frame().is_templated;
        TypeRules { dialect: &self.dialect, item: self.item, is_templated, log: &mut self.log }
    }
}
