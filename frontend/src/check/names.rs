//! Declaring the identifiers of C, and using them as expressions.

use super::Checker;
use super::closure::OuterVariable;
use crate::builtins::{self, Builtin};
use crate::check::scopes::{Context, Meaning};
use crate::diagnostic::{Diagnostic, NameKind, Note, errors};
use crate::index::Usage;
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, ExprKind};

impl Checker<'_> {
    /// Declares a name in the current block, which must not have it yet. Typedefs and `extern` declarations
    /// may be repeated.
    pub fn bind(&mut self, name: Symbol, meaning: Meaning, at: TokenIndex) {
        if let Some(earlier) = self.scopes.names.in_current_block(name) {
            let problem = match (&earlier.meaning, &meaning) {
                (Meaning::Entity(earlier), Meaning::Entity(new)) => {
                    earlier.redeclared_as(new, name, self.dialect.language).err()
                }
                _ => Some(errors::redeclaration(name)),
            };
            if let Some(problem) = problem {
                let note = Note::At(earlier.at, "first declared here");
                self.log.error(at, problem).note(note);
            }
        }
        self.scopes.names.bind(name, meaning, at);
        self.noting(|notes| notes.name(name, at, Usage::Definition));
    }

    /// Declares a typedef or a named constant in the current scope, be it a block or the file.
    pub(super) fn declare_name(&mut self, name: Symbol, entity: Entity, at: TokenIndex) {
        match &mut self.scopes.context {
            Context::Cpp(..) => self.declare(name, entity, at),
            Context::Head(builder) if self.scopes.names.depth() == 0 => {
                self.log.report_failure(builder.declare_name(name, entity, at));
                self.noting(|notes| notes.name(name, at, Usage::Definition));
            }
            _ => self.bind(name, Meaning::Entity(entity), at),
        }
    }

    /// An identifier that stands as an expression.
    #[inline]
    pub fn name_expression(&mut self, name: Symbol, meaning: Meaning, at: TokenIndex) -> ExprId {
        match meaning {
            Meaning::Local(local) if !self.closures.is_empty() => {
                self.capture(OuterVariable::Local(local), at)
            }
            Meaning::Static(id) if !self.closures.is_empty() => self.capture(OuterVariable::Static(id), at),
            Meaning::Block { block, is_static } => self.named_block(name, block, is_static, at),
            Meaning::Local(local) => self.tree.local_place(local, at),
            Meaning::Static(id) => self.tree.node(ExprKind::Static(id), self.tree[id].ty, at),
            Meaning::Entity(Entity::Constant(ty, bits)) => self.tree.constant(ty, bits, at),
            Meaning::Entity(Entity::ExternSampler(_)) => {
                self.invalid(at, errors::sampler_before_definition(name))
            }
            Meaning::Entity(Entity::CVariable(variable)) => {
                self.layout(variable.ty);
                self.tree.node(ExprKind::Global(name), variable.ty, at)
            }
            Meaning::Entity(Entity::Type(_)) => self.invalid(at, errors::type_as_value(name)),
            Meaning::Entity(entity) if entity.is_function() => {
                self.log.error(at, errors::function_as_value(name));
                self.log.help(self.dialect.lacks("function pointers"));
                self.tree.error_node(at)
            }
            _ => {
                self.report_undeclared(name, at, NameKind::Value);
                self.tree.error_node(at)
            }
        }
    }

    /// Reports a name once in each item.
    #[cold]
    pub fn report_undeclared(
        &mut self,
        name: Symbol,
        at: TokenIndex,
        kind: NameKind,
    ) -> Option<&mut Diagnostic> {
        if !self.log.reported_names.insert(name) {
            return None;
        }
        let note = match builtins::lookup(name, &self.dialect) {
            Some(Builtin::Unavailable(reason)) => Note::Help(reason),
            _ => {
                let fitting = self.scopes.names.bindings().filter(|binding| binding.meaning.may_be(kind));
                self.log.misspelt(name, kind, fitting.map(|binding| binding.name))
            }
        };
        let problem = match kind {
            NameKind::Function => errors::undeclared_function(name),
            NameKind::Type => errors::unknown_type(name),
            NameKind::Value | NameKind::Member => errors::undeclared_identifier(name),
        };
        let error = self.log.error(at, problem);
        error.notes = vec![Note::Undeclared(name), Note::Label("not found in this scope"), note];
        Some(error)
    }
}
