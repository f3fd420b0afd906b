//! A checked function of C without its code. Once that is lowered it is seldom read again, and it is the greater part of
//! a large project's memory. The answers that the function keeps are all that it takes to check it again.

use smallvec::smallvec;

use super::file_scope::History;
use super::questions::Entry;
use super::{Answer, Answers, Checked, FileScope, Place, Question};
use crate::syntax::TokenIndex;
use crate::tree::{Content, Tree, Written};

impl Checked {
    /// A copy whose tree has only the statics and the uses of enums. `None` if [`crate::parse::check_again`] could not
    /// restore the rest, or if the rest is too small to be worth that.
    pub fn outline(&self) -> Option<Self> {
        const FEWEST_EXPRESSIONS: usize = 256;
        let Content::Function { body, named_result, contraction_off } = self.content else { return None };
        if self.tree.exprs.len() < FEWEST_EXPRESSIONS
            || self.answers.job.is_some()
            || self.answers.reads_bodies()
        {
            return None;
        }
        let mut tree = Tree::default();
        tree.statics.clone_from(&self.tree.statics);
        let Written { enums, enum_targets, .. } = &self.tree.written;
        (tree.written.enums, tree.written.enum_targets) = (enums.clone(), enum_targets.clone());
        Some(Self {
            dialect: self.dialect,
            header: self.header.clone(),
            content: Content::Function { body, named_result, contraction_off },
            tree,
            records: self.records.clone(),
            answers: Answers { job: None, entries: self.answers.entries.clone() },
            diagnostics: self.diagnostics.clone(),
            uses: self.uses.clone(),
        })
    }

    /// A file scope that declares just what a function of C has asked about.
    pub(crate) fn scope_of_answers(&self) -> FileScope {
        let mut scope = FileScope { dialect: self.dialect, ..FileScope::default() };
        let first_declared = Place { item: 0, token: TokenIndex(0) };
        for entry in &self.answers.entries {
            match entry.clone() {
                Entry::Asked(Question::Identifier(name), Answer::Entity(entity)) => {
                    scope.names.insert(name, History { first_declared, meanings: smallvec![(0, entity)] });
                }
                Entry::Asked(Question::Tag(name), Answer::Tag(tag)) => scope.tags.insert(name, (0, tag)),
                Entry::Asked(Question::Record(id), Answer::Record(record)) => {
                    scope.records.insert(id, (0, record))
                }
                _ => {}
            }
        }
        scope
    }
}
