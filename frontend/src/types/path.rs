//! The identities of what C++ declares. A path is never a position, so it is the same in every unit.

use std::fmt;
use std::sync::Arc;

use super::{
    Arguments, Pattern, RecordId, RecordKind, RecordName, RecordOwner, ReferenceKind, TemplateArgument, Type,
    TypeTables,
};
use crate::syntax::{Symbol, sym};

/// A namespace, class, enum, function, variable or template, within all that encloses it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Path(u32);

// Above its number, a path has bits for what is asked most often, so that those questions need no table.
const INSTANCE: u32 = 1 << 31;
const IN_INSTANCE: u32 = 1 << 30;
const LOCAL: u32 = 1 << 29;
const PATTERN: u32 = 1 << 28;
const TYPE: u32 = 1 << 27;
const NO_NAMESPACE: u32 = 1 << 26;
const NUMBER_MASK: u32 = NO_NAMESPACE - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PathSegment {
    /// The global namespace.
    Root,
    Namespace(Option<Symbol>),
    /// A class or a class template. An enum of C++ counts as a struct.
    Type(RecordKind, RecordName),
    /// An enum of C, with or without a `: type`.
    Enum {
        name: RecordName,
        is_fixed: bool,
    },
    /// The class of a lambda, with a function type that has its parameters. Its parent is `Local`.
    Closure(Type),
    /// A function or a function template.
    Function(FunctionName),
    /// A variable, or a template of variables or aliases.
    Named(Symbol),
    /// What the parent, which is a template, makes of these arguments: one for each parameter.
    Instance(Arguments),
    /// The default of a function's parameter, counted from the last. It holds its lambdas, whoever calls.
    DefaultArgument(u32),
    /// Holds one type of the parent's body or initializer, after `ordinal` others of its name. `tokens` stands
    /// for that body, so that nothing known of the type outlives an edit. It holds only within this process.
    Local {
        tokens: u64,
        ordinal: u32,
    },
}

/// What tells a function from its overloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionName {
    /// An identifier, `operator+` or the like, or [`sym::CONSTRUCTOR`], [`sym::DESTRUCTOR`] or [`sym::CONVERSION`].
    pub name: Symbol,
    /// The function type as it is declared: with patterns in a template, and `auto` where that is written.
    pub ty: Type,
    /// For a member that is not static.
    pub receiver: Option<Receiver>,
    /// For a template, one type for each parameter: that of a value, or else `void`.
    pub template: Option<Arguments>,
}

impl FunctionName {
    /// None if it is no template.
    pub fn template_parameters(self) -> Arc<[TemplateArgument]> {
        self.template.map(Arguments::list).unwrap_or_default()
    }
}

/// The object that a member function is called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Receiver {
    /// What `this` points to: the class, with qualifiers and an address space.
    pub ty: Type,
    pub reference: Option<ReferenceKind>,
}

impl Path {
    pub const ROOT: Path = Path(0);

    pub fn child(self, segment: PathSegment) -> Path {
        let number = TypeTables::with(|tables| tables.paths.intern((self, segment))) + 1;
        assert!(number <= NUMBER_MASK, "too many distinct names");
        let own = match segment {
            PathSegment::Root | PathSegment::Namespace(_) => 0,
            PathSegment::Type(..) | PathSegment::Closure(_) => NO_NAMESPACE | TYPE,
            PathSegment::Instance(arguments) => {
                let pattern = if arguments.is_dependent() { PATTERN } else { 0 };
                NO_NAMESPACE | INSTANCE | IN_INSTANCE | pattern | self.0 & TYPE
            }
            PathSegment::Local { .. } => NO_NAMESPACE | LOCAL,
            _ => NO_NAMESPACE,
        };
        Path(number | own | self.0 & (IN_INSTANCE | LOCAL | PATTERN))
    }

    /// The parent and the last segment.
    #[inline]
    pub(crate) fn split(self) -> (Path, PathSegment) {
        match (self.0 & NUMBER_MASK).checked_sub(1) {
            Some(number) => TypeTables::with(|tables| tables.paths.get(number)),
            None => (Path::ROOT, PathSegment::Root),
        }
    }

    pub fn segment(self) -> PathSegment {
        self.split().1
    }

    /// The root is its own parent.
    pub fn parent(self) -> Path {
        self.split().0
    }

    /// The path itself, and then all that encloses it, the root last.
    pub fn ancestors(self) -> impl Iterator<Item = Path> {
        std::iter::successors(Some(self), |path| (*path != Path::ROOT).then(|| path.parent()))
    }

    #[inline]
    pub fn arguments(self) -> Option<Arguments> {
        if self.0 & INSTANCE == 0 {
            return None;
        }
        if let PathSegment::Instance(arguments) = self.segment() { Some(arguments) } else { None }
    }

    /// The template of an instance, and anything else itself.
    #[inline]
    pub fn primary(self) -> Path {
        if self.0 & INSTANCE != 0 { self.parent() } else { self }
    }

    /// The namespace, class or function that it is declared in.
    pub fn owner(self) -> Path {
        self.primary().parent()
    }

    #[inline]
    pub fn is_namespace(self) -> bool {
        self.0 & NO_NAMESPACE == 0
    }

    #[inline]
    pub fn is_type(self) -> bool {
        self.0 & TYPE != 0
    }

    pub fn is_closure(self) -> bool {
        self.is_local() && matches!(self.segment(), PathSegment::Closure(_))
    }

    pub fn is_union(self) -> bool {
        matches!(self.primary().segment(), PathSegment::Type(RecordKind::Union, _))
    }

    /// Whether it is a class or an enum with a name of its own.
    pub fn is_tagged(self) -> bool {
        matches!(self.primary().segment(), PathSegment::Type(_, RecordName::Tag(_)))
    }

    /// Whether it is an instance of a template, or is declared in one.
    #[inline]
    pub fn is_in_instance(self) -> bool {
        self.0 & IN_INSTANCE != 0
    }

    /// Whether it is, or is in, a template with its own parameters for arguments.
    #[inline]
    pub fn is_pattern(self) -> bool {
        self.0 & PATTERN != 0
    }

    #[inline]
    pub fn is_local(self) -> bool {
        self.0 & LOCAL != 0
    }

    /// Whether it is in a namespace with no name.
    pub fn is_internal(self) -> bool {
        self.ancestors().any(|path| path.segment() == PathSegment::Namespace(None))
    }

    /// The path itself if it is a class, and then the classes right around it.
    pub fn classes(self) -> impl Iterator<Item = Path> {
        std::iter::successors(Some(self), |path| Some(path.owner())).take_while(|path| path.is_type())
    }

    pub fn is_function_template(self) -> bool {
        matches!(self.segment(), PathSegment::Function(FunctionName { template: Some(_), .. }))
    }

    pub fn function_name(self) -> FunctionName {
        let PathSegment::Function(name) = self.primary().segment() else {
            unreachable!("`{self}` is a function")
        };
        name
    }

    /// What a class's name means inside it. With patterns for arguments, that is a pattern too.
    pub fn injected_type(self) -> Type {
        match self.arguments().filter(|arguments| arguments.is_dependent()) {
            Some(arguments) => Type::pattern(Pattern::Instance(self.parent(), arguments)),
            None => self.ty(),
        }
    }

    /// Its name as messages give it, without what encloses it.
    pub fn shown_alone(self) -> String {
        fmt::from_fn(|f| self.primary().show_last_segment(f)).to_string()
    }

    fn show_last_segment(self, f: &mut fmt::Formatter) -> fmt::Result {
        let class = || self.parent().name().unwrap_or(sym::EMPTY);
        match (self.segment(), self.name()) {
            (PathSegment::Root, _) => f.write_str("::"),
            (_, Some(sym::CONSTRUCTOR)) => write!(f, "{}", class()),
            (_, Some(sym::DESTRUCTOR)) => write!(f, "~{}", class()),
            (PathSegment::Function(FunctionName { ty, .. }), Some(sym::CONVERSION)) => {
                write!(f, "operator {}", ty.as_function().map_or(ty, |signature| signature.result))
            }
            (PathSegment::Enum { name: RecordName::Tag(tag), .. }, _) => write!(f, "enum {tag}"),
            (_, Some(name)) => write!(f, "{name}"),
            (PathSegment::Closure(_), None) => f.write_str("{lambda}"),
            (_, None) => f.write_str("{unnamed}"),
        }
    }

    /// The innermost namespace that is or holds it.
    pub fn namespace(self) -> Path {
        self.ancestors().find(|path| path.is_namespace()).unwrap_or(Path::ROOT)
    }

    /// The last name in it, without template arguments.
    pub fn name(self) -> Option<Symbol> {
        match self.primary().segment() {
            PathSegment::Namespace(name) => name,
            PathSegment::Type(_, RecordName::Tag(name) | RecordName::Declarator(name))
            | PathSegment::Enum { name: RecordName::Tag(name) | RecordName::Declarator(name), .. }
            | PathSegment::Function(FunctionName { name, .. })
            | PathSegment::Named(name) => Some(name),
            _ => None,
        }
    }

    /// The class that it names.
    pub fn ty(self) -> Type {
        let (kind, name) = match self.primary().segment() {
            PathSegment::Type(kind, name) => (kind, name),
            _ => (RecordKind::Struct, RecordName::Ordinal(0)),
        };
        Type::record(RecordId::new(kind, RecordOwner::Path(self), name))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parent = self.parent();
        match self.segment() {
            PathSegment::Instance(arguments) => return write!(f, "{parent}<{arguments}>"),
            _ if parent == Path::ROOT || matches!(parent.segment(), PathSegment::Local { .. }) => {}
            _ => write!(f, "{parent}::")?,
        }
        self.show_last_segment(f)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{self}`")
    }
}
