//! The arguments of templates, and the types that are not known until there are arguments.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Path, Type, TypeTables};
use crate::syntax::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    /// A type. A value or a template that depends on a parameter is a [`Pattern`] too, and so is here.
    Type(Type),
    /// The bits of an integer, an enum, a pointer to a member or a null pointer.
    Value(Type, u64),
    /// A pointer or a reference to a variable, or a pointer to a member that its class declares.
    Address(Type, Path),
    Template(Path),
    Pack(Arguments),
}

/// An interned list of [`TemplateArgument`]s.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Arguments(u32);

/// The bit above a list's number, which says that one of its arguments is dependent.
const DEPENDENT: u32 = 1 << 31;

/// What deduction matches a type against. It never reaches lowering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// A template's parameter of any sort. `level` counts the templates around it that have no arguments yet.
    Parameter {
        level: u8,
        index: u16,
    },
    /// A class template, with arguments of which some are patterns.
    Instance(Path, Arguments),
    /// The same, where the template is itself a parameter.
    Applied(Type, Arguments),
    /// An array whose length is a pattern.
    Array {
        element: Type,
        length: Type,
    },
    /// `member class::*`, where either is a pattern.
    MemberPointer {
        class: Type,
        member: Type,
    },
    /// `pattern...`
    Expansion(Type),
    /// `typename pattern::name`
    Member(Type, Symbol),
    /// Anything else, such as an expression. The number stands for its spelling, in every process.
    Unknown(u64),
    Auto,
    DecltypeAuto,
    /// A class template whose arguments an initializer gives.
    Deduced(Path),
}

impl FromIterator<TemplateArgument> for Arguments {
    fn from_iter<I: IntoIterator<Item = TemplateArgument>>(arguments: I) -> Self {
        Self::of(&SmallVec::<[_; 8]>::from_iter(arguments))
    }
}

impl Arguments {
    pub fn of(list: &[TemplateArgument]) -> Self {
        let number = TypeTables::with(|tables| tables.arguments.intern_borrowed(list, |list| list.into()));
        let is_dependent = list.iter().any(|argument| argument.is_dependent());
        Self(if is_dependent { number | DEPENDENT } else { number })
    }

    pub fn list(self) -> Arc<[TemplateArgument]> {
        TypeTables::with(|tables| tables.arguments.get(self.0 & !DEPENDENT))
    }

    /// Unlike [`Self::list`], it touches no count of references, which threads would contend for.
    fn read<R>(self, read: impl FnOnce(&[TemplateArgument]) -> R) -> R {
        TypeTables::with(|tables| tables.arguments.read(self.0 & !DEPENDENT, |list| read(list)))
    }

    pub fn len(self) -> usize {
        self.read(<[_]>::len)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn get(self, index: usize) -> Option<TemplateArgument> {
        self.read(|list| list.get(index).copied())
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = TemplateArgument> + ExactSizeIterator + Clone {
        let list = self.list();
        (0..list.len()).map(move |index| list[index])
    }

    /// With the elements of each pack in its place.
    pub fn flat_list(self) -> SmallVec<[TemplateArgument; 8]> {
        let mut flat = SmallVec::new();
        self.read(|list| {
            for &argument in list {
                match argument {
                    TemplateArgument::Pack(pack) => pack.read(|elements| flat.extend_from_slice(elements)),
                    single => flat.push(single),
                }
            }
        });
        flat
    }

    pub fn flattened(self) -> impl Iterator<Item = TemplateArgument> {
        self.flat_list().into_iter()
    }

    #[inline]
    pub fn is_dependent(self) -> bool {
        self.0 & DEPENDENT != 0
    }
}

impl TemplateArgument {
    /// `argument...`, for one that is dependent.
    pub fn expansion(self) -> Self {
        let pattern = if let TemplateArgument::Type(pattern) = self { pattern } else { Type::ERROR };
        TemplateArgument::Type(Type::pattern(Pattern::Expansion(pattern)))
    }

    /// The pattern of `pattern...`.
    pub fn expanded(self) -> Option<Type> {
        if let TemplateArgument::Type(ty) = self { ty.expanded() } else { None }
    }

    pub fn without_incidental_space(self) -> Self {
        match self {
            TemplateArgument::Type(ty) => TemplateArgument::Type(ty.without_incidental_space()),
            TemplateArgument::Pack(pack) => TemplateArgument::Pack(
                pack.iter().map(|element| element.without_incidental_space()).collect(),
            ),
            other => other,
        }
    }

    #[inline]
    pub fn is_dependent(self) -> bool {
        match self {
            TemplateArgument::Type(ty) => ty.is_dependent(),
            TemplateArgument::Pack(pack) => pack.is_dependent(),
            TemplateArgument::Value(..) | TemplateArgument::Address(..) | TemplateArgument::Template(_) => {
                false
            }
        }
    }
}

impl fmt::Display for TemplateArgument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            TemplateArgument::Type(ty) => ty.fmt(f),
            TemplateArgument::Value(Type::BOOL, bits) => (bits != 0).fmt(f),
            TemplateArgument::Value(ty, bits) if let Some((class, _)) = ty.as_member_pointer() => {
                match ty.underlying().as_scalar().is_some_and(|storage| bits == storage.wrap(-1)) {
                    true => f.write_str("nullptr"),
                    false => write!(f, "&{class}::{{at byte {bits}}}"),
                }
            }
            TemplateArgument::Value(ty, bits) => match ty.underlying().as_scalar() {
                Some(scalar) => scalar.value_of(bits).fmt(f),
                None => f.write_str("nullptr"),
            },
            TemplateArgument::Address(ty, variable) if ty.as_reference().is_none() => {
                write!(f, "&{variable}")
            }
            TemplateArgument::Address(_, path) | TemplateArgument::Template(path) => path.fmt(f),
            TemplateArgument::Pack(pack) => pack.fmt(f),
        }
    }
}

impl fmt::Display for Arguments {
    /// Types share their parts, so a spelling can be exponentially longer than the program.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const DEEPEST: u32 = 4;
        const MOST: usize = 8;
        thread_local!(static DEPTH: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
        let depth = DEPTH.replace(DEPTH.get() + 1);
        let shown = if depth < DEEPEST { MOST } else { 0 };
        let mut words: Vec<String> = self.flattened().take(shown).map(|part| part.to_string()).collect();
        words.extend(self.flattened().nth(shown).map(|_| "…".into()));
        DEPTH.set(depth);
        f.write_str(&words.join(", "))
    }
}

impl fmt::Debug for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{self}>")
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Pattern::Parameter { index, .. } => write!(f, "T{}", index + 1),
            Pattern::Instance(template, arguments) => write!(f, "{template}<{arguments}>"),
            Pattern::Applied(template, arguments) => write!(f, "{template}<{arguments}>"),
            Pattern::Array { element, length } => write!(f, "{element}[{length}]"),
            Pattern::MemberPointer { class, member } => write!(f, "{member} {class}::*"),
            Pattern::Expansion(pattern) => write!(f, "{pattern}..."),
            Pattern::Member(whole, name) => write!(f, "{whole}::{name}"),
            Pattern::Unknown(_) => f.write_str("…"),
            Pattern::Auto => f.write_str("auto"),
            Pattern::DecltypeAuto => f.write_str("decltype(auto)"),
            Pattern::Deduced(template) => template.fmt(f),
        }
    }
}
