//! Warnings on the declarations of C that the tree has no trace of, and the attributes that the lints need.

use super::Checker;
use super::scopes::Meaning;
use crate::diagnostic::{Note, warnings};
use crate::dialect::Language;
use crate::lex::CallCautions;
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::is_immutable;
use crate::types::{RecordKind, Type};

impl Checker<'_> {
    /// For a name at the file scope of C.
    #[inline]
    pub fn keep_cautions(&mut self, name: Symbol, cautions: CallCautions) {
        if !cautions.is_empty() && !self.scopes.is_cpp() && !self.scopes.is_in_block() {
            self.scopes.builder().add_cautions(name, cautions);
        }
    }

    /// OpenCL C is built on C99, and only C11 allows it.
    pub(super) fn warn_of_repeated_typedef(&mut self, name: Symbol, ty: Type, at: TokenIndex) {
        const FIRST: &str = "first declared here";
        if self.dialect.language != Language::OpenCl || ty.holds_error() {
            return;
        }
        let is_same = |earlier: &Entity| *earlier == Entity::Type(ty);
        let first = if self.scopes.is_in_block() {
            let earlier = self.scopes.names.in_current_block(name);
            let earlier = earlier
                .filter(|earlier| matches!(&earlier.meaning, Meaning::Entity(entity) if is_same(entity)));
            earlier.map(|earlier| Note::At(earlier.at, FIRST))
        } else {
            self.scopes
                .builder()
                .view()
                .name(name)
                .is_some_and(is_same)
                .then_some(Note::Declaration(name, FIRST))
        };
        if let Some(first) = first {
            self.log.warn(at, warnings::typedef_redefinition(name)).note(first);
        }
    }

    /// For a private variable with no initializer.
    pub(super) fn warn_of_unset_constant(&mut self, name: Symbol, ty: Type, at: TokenIndex) {
        if is_immutable(ty) && !ty.holds_error() {
            self.log.warn(at, warnings::unset_constant(name));
        } else if let Some(id) = ty.as_record().filter(|id| id.kind() != RecordKind::Union)
            && let Some(record) = self.record(id)
            && let Some(member) =
                record.fields.iter().filter(|field| is_immutable(field.ty)).find_map(|field| field.name)
        {
            self.log.warn(at, warnings::unset_constant_member(name, member));
        }
    }
}
