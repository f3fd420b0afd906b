//! All that a definition can learn of the rest of its unit. Its result keeps the questions that it asked, and holds in
//! any unit that gives the same answers. That is what lets units share a result, and lets it outlive an edit.

use std::sync::Arc;

use super::cpp::{
    Body, CallOutline, Class, Declarations, Function, Implementation, ItemKey, Job, Many, Publication,
    Search, Subject, Template,
};
use super::{Entity, Tag, View};
use crate::builtins::{Argument, BuiltinFunction, Resolution};
use crate::diagnostic::Diagnostic;
use crate::syntax::{Item, Symbol};
use crate::tree::Constant;
use crate::types::{Arguments, Path, Record, RecordId};

/// What checking a definition needs from outside.
pub trait Host {
    /// The file scope as the definition sees it: what is declared later is not there.
    fn view(&self) -> View<'_>;

    /// [`crate::builtins::resolve`] in the unit's dialect. It depends on no declaration.
    fn builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution;

    /// An item with its current body, by its position in the unit.
    fn item(&self, position: u32) -> Arc<Item>;

    /// A number that changes whenever an item's body may have.
    fn edition(&self) -> u64;

    /// The host that this one only gives another view, so that a chain of tables makes no chain of hosts.
    fn unit(&self) -> Option<&dyn Host> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// What an ordinary identifier of C is at file scope.
    Identifier(Symbol),
    /// What follows `struct`, `union` or `enum` there.
    Tag(Symbol),
    /// The definition of a struct or union of C.
    Record(RecordId),
    /// The value of a constant array of C.
    Table(Symbol),

    // The rest are asked in C++.
    /// What a namespace has under a name, as an item sees it or else at the end of the unit.
    Name(Path, Symbol, Option<ItemKey>),
    /// The same for all the namespaces that a lookup goes through.
    Search(Search),
    /// Those of many overloads that a call could mean.
    Shortlist(Arc<Many>, Arc<CallOutline>),
    /// Whether the first item does not come after the second.
    Precedes(ItemKey, ItemKey),
    Template(Path),
    /// A class's definition, which may have to be instantiated.
    Class(Path),
    /// The type or variable that a template gives for these arguments, as they are written.
    Apply(Path, Arguments),
    /// The instance of a function template. Arguments that were not deduced are `Type::ERROR`.
    Specialize(Arc<Function>, Arguments),
    /// The special member functions that a class has without declaring them.
    Implicit(Path),
    /// Whether a function with a condition, a defaulted one or a destructor is `noexcept`, as a constant.
    Noexcept(Arc<Function>),
    Implementation(Subject),
    /// The checked definition, for its value or its deduced type.
    Body(Subject),
    /// The same for what runs as the program starts: any function, or a variable that is initialized or changed
    /// then. The file scope does not follow edits of such bodies, so the answer is not kept with the others.
    StartUp(Subject),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Answer {
    /// "Not declared" is an answer too.
    #[default]
    No,
    Yes,
    Entity(Entity),
    Tag(Tag),
    Record(Arc<Record>),
    Value(Arc<Constant>),
    Declarations(Declarations),
    Template(Arc<Template>),
    Class(Arc<Class>),
    Implementation(Arc<Implementation>),
    Body(Body),
    /// Substitution failed, which is an error only if the asker has no other candidate.
    Failure(Arc<Diagnostic>),
    /// Another answer, with the errors of what was instantiated on the way. They are errors whatever the asker does.
    WithErrors(Arc<(Answer, Vec<Diagnostic>)>),
}

impl Answer {
    pub fn with_errors(self, errors: Vec<Diagnostic>) -> Self {
        if errors.is_empty() { self } else { Answer::WithErrors(Arc::new((self, errors))) }
    }

    pub fn without_errors(&self) -> &Self {
        if let Answer::WithErrors(both) = self { &both.0 } else { self }
    }

    pub fn errors(&self) -> &[Diagnostic] {
        if let Answer::WithErrors(both) = self { &both.1 } else { &[] }
    }
}

/// What one definition asked and declared, in order, since each question may rest on the answers before it.
#[derive(Debug, Default)]
pub struct Answers {
    /// In C++, what was checked.
    pub(crate) job: Option<Job>,
    pub(crate) entries: Box<[Entry]>,
}

#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Asked(Question, Answer),
    /// A local class, which the instances that it is passed to will ask about.
    Published(Box<Publication>),
}

impl Answers {
    /// Whether the result rests on what no head covers: the initializer of a constant array, or the code that runs as a
    /// program of C++ starts.
    pub fn reads_bodies(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| matches!(entry, Entry::Asked(Question::Table(_) | Question::StartUp(_), _)))
    }

    /// The identifiers that a body of C looked for at file scope.
    pub(crate) fn identifiers(&self) -> impl Iterator<Item = Symbol> {
        self.entries.iter().filter_map(|entry| match *entry {
            Entry::Asked(Question::Identifier(name), _) => Some(name),
            _ => None,
        })
    }
}
