//! The functions and variables of C++, with the places of the tokens that may have to be read again.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bitflags::bitflags;

use super::{Frame, Head, ItemKey, Spot, Visibility};
use crate::lex::CallCautions;
use crate::mangle;
use crate::scope::{Inlining, KernelAttributes, Linkage, Parameter};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::Constant;
use crate::types::{Path, Receiver, Signature, Type};

bitflags! {
    /// What the declarations of a function or a variable say besides its type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        const CONSTEXPR = 1 << 0;
        const EXPLICIT = 1 << 1;
        const FRIEND = 1 << 2;
        const MUTABLE = 1 << 3;
        /// A constructor, a destructor, a conversion function or a deduction guide.
        const TYPELESS = 1 << 4;
        const INLINE = 1 << 5;
        const INTERNAL = 1 << 6;
        /// Under `extern "C"`, or a kernel: its name is not mangled.
        const C_NAME = 1 << 7;
        const KERNEL = 1 << 8;
        const DELETED = 1 << 9;
        /// On its first declaration, or by not being declared at all.
        const DEFAULTED = 1 << 10;
        const NOEXCEPT = 1 << 11;
        const LAMBDA = 1 << 12;
        /// The attribute, which unlike `noexcept` need not stand in every declaration.
        const NOTHROW = 1 << 13;
        /// The hidden variable of structured bindings.
        const BINDINGS = 1 << 14;
    }
}

/// A function, a function template, or an instance of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Function {
    pub path: Path,
    /// As it is declared: with references, and with `auto` if the result is deduced.
    pub ty: Type,
    /// That of `ty`, which every call reads several times.
    pub signature: Signature,
    pub receiver: Option<Receiver>,
    pub traits: Traits,
    /// The class or namespace that lookup finds it in, and its access there. A using-declaration changes both.
    pub home: Path,
    pub visibility: Visibility,
    /// The parameters of a template.
    pub head: Option<Arc<Head>>,
    /// The declaration, after any `template <…>`. An instance's type comes from reading it again.
    pub declaration: Postponed,
    /// Its name.
    pub at: TokenIndex,
    /// For each parameter, its default argument.
    pub defaults: Box<[Option<Postponed>]>,
    /// For the instance of a template, as its declaration was read to make it.
    pub parameters: Option<Box<ParameterList>>,
    /// Whether it is a template whose declaration names none of its parameters, so that its instances have its type.
    pub has_one_type: bool,
    /// The list of parameters before a condition of `noexcept` that is yet to be worked out.
    pub noexcept_condition: Option<Postponed>,
    /// For a template, the explicit specializations that are deleted where it is not, or the other way round.
    pub toggled_deletions: Vec<Path>,
    /// The attributes of all its declarations so far.
    pub kernel: KernelAttributes,
    pub inlining: Inlining,
    pub cautions: CallCautions,
    /// One that its class gives it, where that class is itself made on demand.
    pub implementation: Option<Arc<Implementation>>,
    pub linkage_name: LinkageName,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ParameterList {
    /// One for each element of a pack.
    pub parameters: Vec<Parameter>,
    /// The names of the packs, with their elements.
    pub packs: Vec<(Symbol, TokenIndex, Range<usize>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variable {
    pub path: Path,
    /// With its address space. It may hold `auto`, or lack an array's length.
    pub ty: Type,
    pub traits: Traits,
    /// What its first declaration asks for.
    pub alignment: Option<u64>,
    pub cautions: CallCautions,
    pub at: Spot,
    pub implementation: Option<Arc<Implementation>>,
    pub linkage_name: LinkageName,
}

/// Tokens that are read only when they are needed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Postponed {
    pub frame: Frame,
    pub start: Spot,
}

/// A function's body or a variable's initializer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Implementation {
    pub frame: Frame,
    /// The name in the declaration that has it. The body of a member is in another `item`, which repeats that.
    pub declared_at: Spot,
    pub item: ItemKey,
    /// The name.
    pub at: TokenIndex,
    pub parameters: Option<TokenIndex>,
    /// `None` for a defaulted function, and for a variable with no initializer.
    pub body: Option<TokenIndex>,
    /// The parameters of a function template, by the names that they have here.
    pub head: Option<Arc<Head>>,
    /// A variable's definition may complete its type.
    pub ty: Type,
    pub traits: Traits,
    pub kernel: KernelAttributes,
    pub inlining: Inlining,
    pub alignment: Option<u64>,
    /// For a function's static, which has this in place of an initializer.
    pub value: Option<Arc<KnownValue>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct KnownValue {
    pub value: Constant,
    /// The variables that it points to, with the types that it knows them by.
    pub targets: Vec<(Subject, Type)>,
}

impl Implementation {
    /// One with no tokens yet.
    pub fn new(frame: Frame, name: Spot, ty: Type, traits: Traits) -> Self {
        Self {
            frame,
            declared_at: name,
            item: name.item,
            at: name.token,
            parameters: None,
            body: None,
            head: None,
            ty,
            traits,
            kernel: KernelAttributes::default(),
            inlining: Inlining::Unspecified,
            alignment: None,
            value: None,
        }
    }
}

/// Unless `__asm` gives one, it is mangled when it is first wanted.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct LinkageName {
    pub label: Option<Symbol>,
    /// It follows from the rest of its owner, so it takes no part in equality.
    known: OnceLock<Symbol>,
}

impl PartialEq for LinkageName {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label
    }
}

impl LinkageName {
    pub fn new(label: Option<Symbol>) -> Self {
        Self { label, known: OnceLock::new() }
    }

    fn get(&self, path: Path, traits: Traits) -> Symbol {
        *self.known.get_or_init(|| match path.name() {
            _ if let Some(label) = self.label => label,
            Some(name) if traits.contains(Traits::C_NAME) => name,
            // No module has it, so any name that is its own will do.
            _ if path.is_pattern() || path.is_function_template() => Symbol::intern(&format!(
                "template {:x}",
                crate::fingerprint::Fingerprint::of(&path).to_bits()
            )),
            _ => mangle::linkage_name(path),
        })
    }
}

impl Function {
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    pub fn name(&self) -> Symbol {
        self.path.name().unwrap_or(sym::EMPTY)
    }

    pub fn is(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    pub fn spot(&self) -> Spot {
        self.declaration.start.with(self.at)
    }

    /// The parameters of a definition, with the tokens of its item, if they have been read already.
    pub fn parameters_of(&self, implementation: &Implementation) -> Option<ParameterList> {
        let mut list =
            self.parameters.as_deref().filter(|_| implementation.declared_at == self.spot())?.clone();
        let shift = self.at.0 - implementation.at.0;
        list.parameters.iter_mut().for_each(|parameter| parameter.at.0 -= shift);
        list.packs.iter_mut().for_each(|(_, at, _)| at.0 -= shift);
        Some(list)
    }

    /// How many arguments a call must give.
    pub fn required(&self) -> usize {
        let optional = self.defaults.iter().rev().take_while(|default| default.is_some()).count();
        self.signature().parameters.len().saturating_sub(optional)
    }

    /// Whether the two are one function, which has been found in two ways.
    pub fn is_same_as(&self, other: &Function) -> bool {
        self.identity() == other.identity()
    }

    /// One with the linkage of C is the same in every namespace.
    pub fn identity(&self) -> (Option<Path>, Type) {
        ((!self.is(Traits::C_NAME)).then_some(self.path), self.ty)
    }

    /// Whether the two cannot be overloads of each other.
    pub fn clashes_with(&self, other: &Function) -> bool {
        let (a, b) = (self.path.function_name(), other.path.function_name());
        let receiver = |receiver: Receiver| (Type::VOID.qualified_like(receiver.ty), receiver.reference);
        let has_one_result = self.head.is_none() && self.name() != sym::CONVERSION;
        a.template == b.template
            && self.signature().parameters == other.signature().parameters
            && (has_one_result || self.signature().result == other.signature().result)
            && self.receiver.zip(other.receiver).is_none_or(|(a, b)| receiver(a) == receiver(b))
    }
}

impl Hash for Function {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.path.hash(hasher);
    }
}

impl Hash for Variable {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.path.hash(hasher);
    }
}

/// What can have a definition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Function(Arc<Function>),
    Variable(Arc<Variable>),
}

impl Subject {
    pub fn path(&self) -> Path {
        match self {
            Subject::Function(function) => function.path,
            Subject::Variable(variable) => variable.path,
        }
    }

    pub fn traits(&self) -> Traits {
        match self {
            Subject::Function(function) => function.traits,
            Subject::Variable(variable) => variable.traits,
        }
    }

    pub fn cautions(&self) -> CallCautions {
        match self {
            Subject::Function(function) => function.cautions,
            Subject::Variable(variable) => variable.cautions,
        }
    }

    /// Whether it is a template with no arguments, or a member of one.
    pub fn is_pattern(&self) -> bool {
        self.path().is_function_template() || self.path().is_pattern()
    }

    pub fn linkage_name(&self) -> Symbol {
        match self {
            Subject::Function(function) => function.linkage_name.get(function.path, function.traits),
            Subject::Variable(variable) => variable.linkage_name.get(variable.path, variable.traits),
        }
    }

    pub fn own_implementation(&self) -> Option<&Arc<Implementation>> {
        match self {
            Subject::Function(function) => function.implementation.as_ref(),
            Subject::Variable(variable) => variable.implementation.as_ref(),
        }
    }
}

impl Traits {
    pub fn linkage(self) -> Linkage {
        match self {
            _ if self.contains(Traits::KERNEL) => Linkage::External,
            _ if self.contains(Traits::INTERNAL) => Linkage::Internal,
            _ if self.contains(Traits::INLINE) => Linkage::Inline,
            _ => Linkage::External,
        }
    }
}
