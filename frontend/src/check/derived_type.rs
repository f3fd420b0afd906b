//! Qualified types, pointers, arrays and function types (C99 6.7.3, 6.7.5), and the operators on types.

use super::{Checker, FunctionSuffix};
use crate::check::scopes::Meaning;
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::syntax::TokenIndex;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Access, AddressSpace, Pattern, Qualifiers, ReferenceKind, Type};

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
    pub fn derive(&mut self, base: Type, derivation: &Derivation, at: TokenIndex) -> Type {
        if !self.types().may_derive(base, at) {
            return Type::ERROR;
        }
        match *derivation {
            Derivation::Pointer(qualifiers) => {
                let pointer = if self.scopes.is_cpp() {
                    self.types().cpp_pointer_to(base, at)
                } else {
                    self.types().pointer_to(base, at)
                };
                self.types().qualify(pointer, qualifiers, at)
            }
            Derivation::Block(qualifiers) => {
                let block = self.types().block_of(base, at);
                self.types().qualify(block, qualifiers, at)
            }
            Derivation::MemberPointer(class, qualifiers) => {
                let pointer = self.types().member_pointer_to(class, base, at);
                self.types().qualify(pointer, qualifiers, at)
            }
            Derivation::Reference(_) if self.refuses_function_reference(base) => {
                self.log.invalid_type(at, errors::function_pointer_or_reference())
            }
            Derivation::Reference(kind) => self.types().reference_to(base, kind, at),
            Derivation::Function(ref suffix) => self.types().function_type(base, suffix, at),
            _ if base.as_reference().is_some() => self.log.invalid_type(at, errors::array_of_references()),
            Derivation::DependentArray(length) => {
                Type::pattern(Pattern::Array { element: base.bare(), length }).qualified_like(base)
            }
            Derivation::Array(None, _) => self.array_of(base, None, at),
            Derivation::Array(Some(length), _)
                if self.scopes.is_cpp() && self.mode.is_substituting && self.tree.bits(length) == Some(0) =>
            {
                self.log.invalid_type(at, errors::zero_length_array())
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

    pub fn array_with_length(&mut self, element: Type, length: ExprId, at: TokenIndex) -> Type {
        match self.array_length(length) {
            Some(length) => self.array_of(element, Some(length), at),
            None => Type::ERROR.qualified_like(element),
        }
    }

    fn array_length(&mut self, length: ExprId) -> Option<u64> {
        let (value, at) = (self.value(length), self.tree[length].at);
        if value.ty.is_integer() && self.tree.bits(value.id).is_none() {
            self.log.error(at, errors::variable_length_array());
            self.log.help(self.dialect.lacks("variable-length arrays"));
            return None;
        }
        let length = u64::try_from(self.require_integer(value.id, "an array's length")?).ok();
        if length.is_none() {
            self.log.error(at, errors::negative_array_length());
        }
        length
    }

    pub fn array_of(&mut self, element: Type, length: Option<u64>, at: TokenIndex) -> Type {
        if element.as_opaque().is_some_and(|opaque| !opaque.is_first_class()) {
            return self.log.invalid_type(at, errors::array_element_type(element.unqualified()));
        }
        let Some(layout) = self.require_layout(element, at, "the array's element") else {
            return Type::ERROR;
        };
        if !layout.size.is_multiple_of(layout.alignment) {
            return self.log.invalid_type(at, errors::array_element_alignment());
        }
        if !self.types().check_size(layout.size.max(1).saturating_mul(length.unwrap_or(0)), at) {
            return Type::ERROR;
        }
        Type::array(element, length)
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
            self.log.invalid_type(expr.at, errors::size_of_bit_field())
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
