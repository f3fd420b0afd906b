//! All that a definition can learn of the rest of its unit. Its result holds wherever the answers are the same.

use std::sync::Arc;

use super::{
    CallOutline, Class, Entity, Frame, Function, Implementation, ItemKey, Many, Publication, Reach, Subject,
    Template,
};
use crate::diagnostic::Diagnostic;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::Checked;
use crate::types::{Arguments, Path, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// What a namespace has under a name, as an item sees it or else at the end of the unit.
    Name(Path, Symbol, Option<ItemKey>),
    /// The same for the namespaces that directives lead to. With the flag, only what can come before `::` counts.
    Nominated(Reach, Symbol, bool, Option<ItemKey>),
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
    #[default]
    No,
    Yes,
    Entity(Entity),
    /// Each with its namespace.
    Entities(Arc<[(Path, Entity)]>),
    Template(Arc<Template>),
    Class(Arc<Class>),
    Implementation(Arc<Implementation>),
    Body(Body),
    /// Substitution failed, which is an error only if the asker has no other candidate.
    Failure(Arc<Diagnostic>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    pub answer: Answer,
    /// Those of what had to be instantiated on the way. They are errors whatever the asker does.
    pub errors: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Eq)]
pub(crate) struct Body {
    pub checked: Arc<Checked>,
    /// A function's result or a variable's type, with `auto` deduced.
    pub ty: Type,
    /// Whether a variable's value is known.
    pub is_constant: bool,
    /// The other variables that its initializer changes, with their new values.
    pub changes: Vec<(Subject, crate::constant::Constant)>,
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        (self.ty, self.is_constant) == (other.ty, other.is_constant) && self.checked == other.checked
    }
}

/// A definition that is to be checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub(crate) subject: Subject,
    pub(crate) implementation: Arc<Implementation>,
}

impl Job {
    /// What messages call it, if a template or a class made it on demand.
    pub fn instance(&self) -> Option<Path> {
        let is_made = self.implementation.frame.is_templated || self.subject.path().arguments().is_some();
        (is_made && !self.subject.is_pattern()).then(|| self.subject.path())
    }

    /// That of its tokens, with a template's parameters bound to its arguments or else to patterns.
    pub(crate) fn frame(&self) -> Frame {
        let Implementation { head, frame, .. } = &*self.implementation;
        let Some(head) = head else { return frame.clone() };
        head.bind(frame, &self.subject.path().arguments().unwrap_or_else(|| head.patterns()))
    }

    /// Whether it is a template with no arguments, which is checked as far as it can be and gives no code.
    pub fn is_pattern(&self) -> bool {
        self.subject.is_pattern()
    }

    /// Whether the program has no tokens for it.
    pub fn is_implicit(&self) -> bool {
        matches!(self.subject, Subject::Function(_)) && self.implementation.body.is_none()
    }
}

/// A function or variable that a definition names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    pub linkage_name: Symbol,
    pub at: TokenIndex,
    /// Whether it needs a definition: it is not only measured, or computed while compiling.
    pub is_needed: bool,
    pub(crate) subject: Subject,
}

impl Use {
    /// What messages call it.
    pub fn path(&self) -> Path {
        self.subject.path()
    }
}

/// What one definition asked and declared, in order, since each question may rest on the answers before it.
#[derive(Debug)]
pub struct Transcript {
    pub(crate) job: Job,
    pub(crate) steps: Vec<Step>,
}

#[derive(Debug)]
pub(crate) enum Step {
    Asked(Question, Reply),
    /// A local class, which the instances that it is passed to will ask about.
    Published(Publication),
}
