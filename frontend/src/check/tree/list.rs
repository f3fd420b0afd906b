//! The braced lists of C++, which are read before it is known what they initialize.

use std::rc::Rc;

use super::TreeBuilder;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, ExprKind};
use crate::types::Type;

pub(crate) struct ListEntry {
    pub designators: Vec<Designator>,
    pub value: ExprId,
}

/// They are C's, and C++ for OpenCL has them as an extension.
#[derive(Clone, Copy)]
pub(crate) enum Designator {
    Member(Symbol, TokenIndex),
    Elements(ExprId, ExprId),
}

impl TreeBuilder {
    /// A list has no type until it meets what it initializes. Till then it is a node that stands for its entries.
    pub fn list(&mut self, entries: Vec<ListEntry>, at: TokenIndex) -> ExprId {
        if entries.iter().any(|entry| self.is_dependent(entry.value)) {
            return self.error_node(at);
        }
        let list = self.node(ExprKind::Error, Type::VOID, at);
        self.lists.insert(list, entries.into());
        self.list_trials.remove(&list);
        list
    }

    pub fn list_values(&self, list: ExprId) -> Option<Vec<ExprId>> {
        Some(self.lists.get(&list)?.iter().map(|entry| entry.value).collect())
    }

    pub fn list_trial(&self, to: Type, list: ExprId) -> Option<bool> {
        self.list_trials.get(&list)?.get(&to).copied()
    }

    pub fn keep_list_trial(&mut self, to: Type, list: ExprId, is_possible: bool) {
        self.list_trials.entry(list).or_default().insert(to, is_possible);
    }

    pub fn is_list(&self, id: ExprId) -> bool {
        self.lists.contains_key(&id)
    }

    pub fn list_entries(&self, list: ExprId) -> Option<Rc<[ListEntry]>> {
        self.lists.get(&list).cloned()
    }
}
