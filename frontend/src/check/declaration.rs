//! What a declaration says of one name, and the declarations that need no storage: typedefs.

use super::Checker;
use crate::diagnostic::errors;
use crate::dialect::Version;
use crate::scope::{Entity, Inlining, KernelAttributes, Parameter};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, Unroll};
use crate::types::{AddressSpace, Scalar, TemplateArgument, Type};

/// One declarator, with what its specifiers add.
pub(crate) struct Declared {
    pub name: Option<Symbol>,
    /// The name, or where it would be.
    pub at: TokenIndex,
    pub ty: Type,
    pub storage: Option<Storage>,
    pub is_inline: bool,
    pub is_kernel: bool,
    pub attributes: Attributes,
    /// Those of a function declarator. A function that gets its type from a typedef has none.
    pub parameters: Option<Box<[Parameter]>>,
}

impl Declared {
    /// A type alone.
    pub fn of(ty: Type, at: TokenIndex) -> Self {
        let attributes = Attributes::default();
        Self {
            name: None,
            at,
            ty,
            storage: None,
            is_inline: false,
            is_kernel: false,
            attributes,
            parameters: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Typedef,
    Extern,
    Static,
    /// `auto` or `register`.
    Automatic,
}

/// The attributes that change what a program means.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes {
    pub alignment: Option<u64>,
    /// Whether the alignment comes from `aligned`, and not only from `alignas`.
    pub has_aligned: bool,
    pub packed: bool,
    pub no_unique_address: bool,
    /// From `opencl_local` or its kin, until the parser has put it on a type.
    pub space: Option<AddressSpace>,
    pub overloadable: bool,
    pub gnu_inline: bool,
    pub nothrow: bool,
    pub inlining: Inlining,
    pub kernel: KernelAttributes,
    pub vector: Option<VectorAttribute>,
    pub unroll: Unroll,
    /// `__asm("name")`.
    pub linkage_name: Option<Symbol>,
}

impl Attributes {
    /// Adds the `packed` and `aligned` of an earlier declaration.
    pub fn with_layout_of(self, earlier: Self) -> Self {
        Self {
            packed: self.packed || earlier.packed,
            alignment: self.alignment.max(earlier.alignment),
            ..self
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum VectorAttribute {
    /// `ext_vector_type`.
    Lanes(u32),
    /// `vector_size`.
    Bytes(u32),
    /// A number of lanes that depends on a template's parameter.
    Pattern(Type),
}

impl Checker<'_> {
    pub fn declare_typedef(&mut self, name: Symbol, declared: &Declared) {
        self.forbid_function_specifiers(declared);
        let ty =
            declared.attributes.alignment.map_or(declared.ty, |alignment| declared.ty.aligned(alignment));
        self.declare_name(name, Entity::Typedef(ty), declared.at);
    }

    pub(super) fn forbid_function_specifiers(&mut self, declared: &Declared) {
        if declared.is_inline || declared.is_kernel {
            let keyword = if declared.is_kernel { "kernel" } else { "inline" };
            self.error(declared.at, errors::function_specifier(keyword));
        }
    }

    pub(super) fn check_storage_version(&mut self, declared: &Declared) {
        if declared.storage.is_some() && self.dialect.version < Version::Cl12 {
            self.error(declared.at, errors::storage_class_needs_version());
        }
    }

    /// An attribute's operand that counts something.
    pub fn positive_count(&mut self, operand: ExprId) -> Option<u32> {
        let count = self.require_integer(operand, "this operand")?;
        let count = u32::try_from(count).ok().filter(|&count| count > 0);
        if count.is_none() {
            self.error(self.tree[operand].at, errors::attribute_operand_range());
        }
        count
    }

    /// The operand of `aligned` or `_Alignas`.
    pub fn alignment(&mut self, operand: ExprId) -> Option<u64> {
        let alignment = u64::from(self.positive_count(operand)?);
        if !alignment.is_power_of_two() || alignment > Type::MAX_ALIGNMENT {
            let message = errors::invalid_alignment(Type::MAX_ALIGNMENT);
            self.error(self.tree[operand].at, message);
            return None;
        }
        Some(alignment)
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
            return super::cpp::vector_pattern(element, lanes);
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
                self.invalid_for(&[element], at, errors::invalid_vector_type());
                Type::ERROR
            }
        }
    }

    /// The operand of `vec_type_hint`.
    pub fn vector_type_hint(&mut self, ty: Type, at: TokenIndex) -> Option<Type> {
        let is_valid = ty.shape().is_some() && ty != Type::BOOL;
        if !is_valid {
            self.invalid_for(&[ty], at, errors::invalid_vector_hint(ty));
        }
        is_valid.then_some(ty)
    }

    /// `_Static_assert`.
    pub fn static_assertion(&mut self, condition: ExprId, message: Option<Vec<u8>>, at: TokenIndex) {
        if self.require_integer(condition, "a static assertion") == Some(0) {
            let message = message.map(|bytes| format!(": {}", String::from_utf8_lossy(&bytes)));
            self.error(at, errors::static_assertion(&message.unwrap_or_default()));
        }
    }
}
