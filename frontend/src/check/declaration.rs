//! What a declaration says of one name, and the declarations that need no storage: typedefs.

use std::ops::Range;

use super::type_rules::feature_of;
use super::{Checker, TypeQualifiers};
use crate::builtins;
use crate::check::cpp::Name;
use crate::diagnostic::errors;
use crate::dialect::Version;
use crate::lex::CallCautions;
use crate::scope::cpp::{ParameterList, Traits};
use crate::scope::{Entity, Inlining, KernelAttributes, Parameter};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, Unroll};
use crate::types::{AddressSpace, Path, Qualifiers, ReferenceKind, Type};

/// One declarator, with what its specifiers add.
pub(crate) struct Declaration {
    pub name: Option<Symbol>,
    /// The name, or where it would be.
    pub at: TokenIndex,
    /// The first specifier, and the token after the declarator.
    pub start: TokenIndex,
    pub end: TokenIndex,
    pub ty: Type,
    pub storage: Option<Storage>,
    pub is_inline: bool,
    pub is_kernel: bool,
    pub attributes: Attributes,
    /// A function that gets its type from a typedef has none.
    pub function: Option<Box<FunctionSuffix>>,
    /// The qualifiers in the brackets of `int parameter[restrict]`.
    pub brackets: TypeQualifiers,

    // Only C++ has the rest.
    pub traits: Traits,
    /// The name with its qualifier and its template arguments.
    pub full_name: Option<Box<Name>>,
    /// Whether there is a `...` before the name.
    pub is_pack: bool,
    /// The names of a structured binding.
    pub bindings: Vec<(Symbol, TokenIndex)>,
}

/// A function's parameter list, and what follows it.
#[derive(Default)]
pub(crate) struct FunctionSuffix {
    pub start: TokenIndex,
    /// One for each element of a pack.
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,

    // Only C++ has the rest.
    pub defaults: Vec<Option<TokenIndex>>,
    /// The names of the packs, with their elements.
    pub packs: Vec<(Symbol, TokenIndex, Range<usize>)>,
    pub qualifiers: TypeQualifiers,
    pub reference: Option<ReferenceKind>,
    pub traits: Traits,
    /// Whether it has a condition of `noexcept` that is left until it is needed.
    pub has_condition: bool,
    pub result: Option<Type>,
}

impl FunctionSuffix {
    pub fn into_list(self) -> ParameterList {
        ParameterList { parameters: self.parameters, packs: self.packs }
    }
}

impl Declaration {
    /// A type alone.
    pub fn of(ty: Type, at: TokenIndex) -> Self {
        Self {
            name: None,
            at,
            start: at,
            end: at,
            ty,
            storage: None,
            is_inline: false,
            is_kernel: false,
            attributes: Attributes::default(),
            function: None,
            brackets: TypeQualifiers::default(),
            traits: Traits::empty(),
            full_name: None,
            is_pack: false,
            bindings: Vec::new(),
        }
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.function.as_ref().map_or(&[], |suffix| &suffix.parameters)
    }

    /// A variable's type, which `constexpr` makes `const`.
    pub fn object_type(&self) -> Type {
        let is_const = self.traits.contains(Traits::CONSTEXPR) && self.ty.as_reference().is_none();
        if is_const { self.ty.qualified(Qualifiers::CONST) } else { self.ty }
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
    pub cautions: CallCautions,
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
    /// A typedef, or an alias of C++.
    pub fn declare_typedef(&mut self, name: Symbol, declaration: &Declaration) {
        let Declaration { ty, at, attributes, .. } = *declaration;
        self.forbid_function_specifiers(declaration);
        let ty = attributes.alignment.map_or(ty, |alignment| ty.aligned(alignment));
        let ty = if self.scopes.is_cpp() { self.types().forbid_deduced(ty, at, "an alias") } else { ty };
        self.warn_of_repeated_typedef(name, ty, at);
        let is_outermost = || {
            if self.scopes.is_cpp() {
                self.scopes.declaring(&self.env) == Some(Path::ROOT)
            } else {
                !self.scopes.is_in_block()
            }
        };
        let is_other = |builtin: Type| builtin.unqualified() != ty.unqualified() && !ty.holds_error();
        // Portable sources define for themselves what a device lacks.
        let exists = |&builtin: &Type| {
            feature_of(builtin).is_none_or(|feature| self.dialect.lack_of(feature).is_none())
        };
        if is_outermost() && builtins::type_named(name, &self.dialect).filter(exists).is_some_and(is_other) {
            self.log.error(at, errors::builtin_type_redefinition(name, ty));
        }
        self.keep_cautions(name, attributes.cautions);
        self.declare_name(name, Entity::Type(ty), at);
    }

    pub(super) fn forbid_function_specifiers(&mut self, declaration: &Declaration) {
        if declaration.is_inline || declaration.is_kernel {
            let keyword = if declaration.is_kernel { "kernel" } else { "inline" };
            self.log.error(declaration.at, errors::function_specifier(keyword));
        }
    }

    pub(super) fn check_storage_version(&mut self, declaration: &Declaration) {
        if declaration.storage.is_some()
            && self.dialect.version < Version::Cl12
            && !self.item.pragmas_at(declaration.at).storage_classes_enabled
        {
            self.log.error(declaration.at, errors::storage_class_needs_version());
        }
    }

    /// An attribute's operand that counts something.
    pub fn positive_count(&mut self, operand: ExprId) -> Option<u32> {
        let count = self.require_integer(operand, "this operand")?;
        let count = u32::try_from(count).ok().filter(|&count| count > 0);
        if count.is_none() {
            self.log.error(self.tree[operand].at, errors::attribute_operand_range());
        }
        count
    }

    /// The operand of `aligned` or `_Alignas`.
    pub fn alignment(&mut self, operand: ExprId) -> Option<u64> {
        let alignment = u64::from(self.positive_count(operand)?);
        if !alignment.is_power_of_two() || alignment > Type::MAX_ALIGNMENT {
            let message = errors::invalid_alignment(Type::MAX_ALIGNMENT);
            self.log.error(self.tree[operand].at, message);
            return None;
        }
        Some(alignment)
    }

    /// `_Static_assert`.
    pub fn static_assertion(&mut self, condition: ExprId, message: Option<Vec<u8>>, at: TokenIndex) {
        if self.require_integer(condition, "a static assertion") == Some(0) {
            let message = message.map(|bytes| format!(": {}", String::from_utf8_lossy(&bytes)));
            self.log.error(at, errors::static_assertion(&message.unwrap_or_default()));
        }
    }
}
