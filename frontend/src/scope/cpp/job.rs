//! A definition of C++ before and after it is checked, and its uses of others, through which instances are found.

use std::sync::Arc;

use super::{Frame, Implementation, Subject, Traits};
use crate::scope::{Checked, Header, Role};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::Constant;
use crate::types::{Path, Type};

#[derive(Clone, Debug, Eq)]
pub(crate) struct Body {
    pub checked: Arc<Checked>,
    /// A function's result or a variable's type, with `auto` deduced.
    pub ty: Type,
    /// Whether a variable's value is known.
    pub is_constant: bool,
    /// Whether it is all that checking the definition for its own sake would give.
    pub is_final: bool,
    /// The other variables that its initializer changes, with their new values.
    pub changes: Vec<(Subject, Constant)>,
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

    /// The header as far as it is known before the definition is checked.
    pub(crate) fn outline(&self) -> Header {
        let implementation = &self.implementation;
        let (ty, role) = match &self.subject {
            Subject::Function(function) => {
                let kernel = implementation.traits.contains(Traits::KERNEL).then_some(implementation.kernel);
                (
                    function.ty,
                    Role::Function { parameters: Box::default(), kernel, inlining: implementation.inlining },
                )
            }
            Subject::Variable(_) => (implementation.ty, Role::Variable { alignment: 1 }),
        };
        let path = self.subject.path();
        let name = match path.name() {
            Some(sym::CONSTRUCTOR | sym::DESTRUCTOR | sym::CONVERSION) | None => {
                Symbol::intern(&path.shown_alone())
            }
            Some(name) => name,
        };
        Header {
            name,
            linkage_name: self.subject.linkage_name(),
            ty,
            at: implementation.at,
            body: implementation.body,
            role,
        }
    }

    /// That of its tokens, with a template's parameters bound to its arguments or else to patterns.
    pub(crate) fn frame(&self) -> Frame {
        let Implementation { head, frame, .. } = &*self.implementation;
        let Some(head) = head else { return frame.clone() };
        head.bind(frame, &self.subject.path().arguments().unwrap_or_else(|| head.patterns()).list())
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
