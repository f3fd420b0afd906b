//! What a definition of C++ learns of its unit by asking: its classes, enums, templates and other definitions.
//! Nothing here sees the tree, so no answer depends on the expression that wanted it.

mod access;
mod classes;
mod enums;

use std::sync::Arc;

pub(super) use self::enums::builtin_enum;
use super::cpp::{Environment, MAX_ERRORS};
use super::diagnostics::Diagnostics;
use super::scopes::Scopes;
use super::tree::TreeBuilder;
use crate::check::Checker;
use crate::diagnostic::{Anchor, Diagnostic, Note, errors};
use crate::scope::cpp::{Body, Class, Function, Subject, Template, Traits, Variable};
use crate::scope::{Answer, Entity, Question};
use crate::syntax::TokenIndex;
use crate::tree::{Content, is_immutable};
use crate::types::{Arguments, Path, PathSegment, TemplateArgument, Type};

/// How many steps of the way to an error in an instance are shown.
const MAX_CHAIN: usize = 4;

/// In each method, `at` is the token that gets the errors of any instance that is made on the way.
pub(crate) struct Unit<'c, 'a> {
    pub(super) scopes: &'c mut Scopes<'a>,
    pub(super) env: &'c mut Environment,
    pub(super) log: &'c mut Diagnostics,
    is_substituting: bool,
    /// What is being defined.
    owner: Path,
}

impl<'a> Checker<'a> {
    pub fn unit(&mut self) -> Unit<'_, 'a> {
        self.unit_and_tree().0
    }

    /// For the parts that ask about the types of expressions.
    pub(super) fn unit_and_tree(&mut self) -> (Unit<'_, 'a>, &TreeBuilder) {
        let Self { scopes, env, log, mode, declarations, tree, .. } = self;
        (Unit { scopes, env, log, is_substituting: mode.is_substituting, owner: declarations.owner }, tree)
    }
}

impl Unit<'_, '_> {
    pub(super) fn ask(&mut self, question: Question, at: TokenIndex) -> Answer {
        if let Some(answer) = self.scopes.recorder.known(&question) {
            return answer;
        }
        // Substitution stops at its first failure, so what comes after that is not instantiated (17.8.2/7).
        if self.is_substituting
            && matches!(question, Question::Class(_) | Question::Body(_))
            && self.log.has_errors()
        {
            return Answer::No;
        }
        let full = self.scopes.context.answer(&question);
        match full {
            Answer::WithErrors(_) => self.adopt_errors(full.errors(), &question, at),
            // The unit has these at hand. Most checkers that record nothing ask little else, and then keep no table.
            Answer::Entity(_) | Answer::Declarations(_) | Answer::Class(_) | Answer::Template(_)
                if !self.scopes.is_recording() && self.scopes.answerer().is_settled() =>
            {
                return full;
            }
            _ => {}
        }
        self.scopes.recorder.record(question, full)
    }

    #[cold]
    fn adopt_errors(&mut self, errors: &[Diagnostic], question: &Question, at: TokenIndex) {
        // All that follows a limit is an echo of it.
        if self.scopes.answerer().has_given_up() && !self.log.hard_errors.is_empty() {
            return;
        }
        let instance = match *question {
            Question::Class(path) => Some(path),
            Question::Apply(path, arguments) => Some(path.child(PathSegment::Instance(arguments))),
            Question::Specialize(ref function, _) | Question::Noexcept(ref function) => Some(function.path),
            Question::Body(ref subject) | Question::StartUp(ref subject) => Some(subject.path()),
            _ => None,
        };
        let here = self.env.spot(at);
        for error in errors.iter().take(if self.scopes.answerer().has_given_up() { 1 } else { MAX_ERRORS }) {
            let mut error = error.clone();
            if error.item.is_none() {
                error = Diagnostic { item: Some(here.item), ..Diagnostic::new(at, error.message) };
            } else if let Some(instance) = instance.filter(|path| path.is_in_instance() && !path.is_pattern())
            {
                let is_step = |note: &Note| matches!(note, Note::Instance(..));
                // The first steps and the last are the ones that tell.
                if error.notes.iter().filter(|note| is_step(note)).count() == MAX_CHAIN {
                    error.notes.pop_if(|note| is_step(note));
                }
                error.note(Note::Instance(here, instance));
            }
            self.log.hard_errors.push(error);
        }
    }

    /// A class or an enum that is defined, or is being defined.
    pub fn class(&mut self, path: Path, at: TokenIndex) -> Option<Arc<Class>> {
        if let Some(class) = self.scopes.answerer().open_members(path) {
            return Some(class);
        }
        let class = self.scopes.recorder.known_class(path).or_else(|| {
            if let Answer::Class(class) = self.ask(Question::Class(path), at) { Some(class) } else { None }
        })?;
        let is_visible = match self.env.late_viewpoint() {
            Some(here) if self.scopes.is_recording() && !path.is_in_instance() => {
                self.ask(Question::Precedes(class.at.item, here), at) == Answer::Yes
            }
            _ => true,
        };
        is_visible.then_some(class)
    }

    /// The definition of a class type, if it is complete.
    pub(super) fn complete_class(&mut self, path: Path, at: TokenIndex) -> Option<Arc<Class>> {
        self.scopes.answerer().note_miss(path);
        self.class(path, at).filter(|class| class.record.is_some())
    }

    pub(super) fn template(&mut self, path: Path, at: TokenIndex) -> Option<Arc<Template>> {
        if let Answer::Template(template) = self.ask(Question::Template(path), at) {
            Some(template)
        } else {
            None
        }
    }

    pub(super) fn body(&mut self, subject: Subject, at: TokenIndex) -> Option<Body> {
        if let Answer::Body(body) = self.ask(Question::Body(subject), at) { Some(body) } else { None }
    }

    pub(super) fn is_defined(&mut self, subject: Subject, at: TokenIndex) -> bool {
        self.ask(Question::Implementation(subject), at) != Answer::No
    }

    /// A defaulted function is deleted if it could not be written.
    pub(super) fn is_deleted(&mut self, function: &Arc<Function>, at: TokenIndex) -> bool {
        function.is(Traits::DELETED)
            || function.is(Traits::DEFAULTED)
                && function.path != self.owner
                && self
                    .body(Subject::Function(function.clone()), at)
                    .is_some_and(|body| body.checked.has_errors())
    }

    /// With its `auto` deduced and its array's length known.
    pub(super) fn variable_type(&mut self, variable: &Arc<Variable>, at: TokenIndex) -> Type {
        if !variable.ty.is_deduced() && !matches!(variable.ty.as_array(), Some((_, None))) {
            return variable.ty;
        }
        match self.body(Subject::Variable(variable.clone()), at) {
            Some(body) => body.ty,
            None if variable.ty.is_deduced() => {
                self.log.invalid_type(at, errors::type_not_deduced(variable.path))
            }
            None => variable.ty,
        }
    }

    /// The value of a scalar variable that cannot change, if it is known.
    pub(super) fn known_bits(&mut self, variable: &Arc<Variable>, ty: Type, at: TokenIndex) -> Option<u64> {
        if !is_immutable(ty) || ty.underlying().as_scalar().is_none() || variable.path == self.owner {
            return None;
        }
        let body = self.body(Subject::Variable(variable.clone()), at).filter(|body| body.is_constant)?;
        if let Content::Variable(value) = &body.checked.content { value.bits() } else { None }
    }

    /// `template<arguments>`.
    pub fn applied(&mut self, template: Path, arguments: Arguments, at: TokenIndex) -> Entity {
        if !arguments
            .flattened()
            .any(|argument| matches!(argument, TemplateArgument::Type(ty) if ty.is_error()))
        {
            match self.ask(Question::Apply(template, arguments), at) {
                Answer::Entity(entity) => return entity,
                Answer::Failure(failure) if failure.item.is_none() => {
                    _ = self.log.report(Diagnostic { anchor: Anchor::At(at), ..Diagnostic::clone(&failure) })
                }
                Answer::Failure(failure) => {
                    let note =
                        Note::Instance(self.env.spot(at), template.child(PathSegment::Instance(arguments)));
                    self.log.report(Diagnostic::clone(&failure)).note(note);
                }
                _ => self.log.error_for(&[], at, errors::recursive_template(template, arguments)),
            }
        }
        Entity::Type(Type::ERROR)
    }

    /// The class of the member that is being defined.
    pub fn own_class(&mut self, at: TokenIndex) -> Option<Arc<Class>> {
        self.class(self.owner.owner(), at)
    }
}
