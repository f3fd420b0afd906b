//! An index of many overloads, by what one of their parameters can take.

use rustc_hash::FxHashMap;

use crate::types::{Path, TemplateArgument};

/// What a parameter and an argument may have in common, whatever pointers, references and arrays they have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kinship {
    /// A class or an enum.
    Named(Path),
    /// The instances of a class template.
    Template(Path),
    /// Those among them that have this argument.
    Instance(Path, TemplateArgument),
    /// Pointers to the members of a class.
    MemberOf(Path),
    /// Those of any template, in a call that gives its function's template arguments.
    AnyTemplate,
    /// Arrays of this length.
    Length(u64),
    /// All other types.
    Builtin,
    /// A null pointer constant, and the pointers that take it.
    Null,
    /// No argument at all.
    Absent,
    /// Every argument has it.
    Any,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct CallOutline {
    /// `None` for one that may convert to anything.
    pub arguments: Vec<Option<Vec<Kinship>>>,
}

/// The slots of a set of overloads, by the kinships of the parameter at one position.
#[derive(Debug, Default)]
pub(crate) struct ParameterIndex {
    /// How many changes of the set it has seen.
    pub age: usize,
    slots: FxHashMap<Kinship, Vec<usize>>,
}

impl ParameterIndex {
    /// Two threads may add the same slots, which does no harm.
    pub fn extend(&mut self, added: Vec<(usize, Vec<Kinship>)>, age: usize) {
        for (slot, kinships) in added {
            kinships.into_iter().for_each(|kinship| self.slots.entry(kinship).or_default().push(slot));
        }
        self.age = self.age.max(age);
    }

    pub fn count(&self, kinships: &[Kinship]) -> usize {
        kinships.iter().filter_map(|kinship| self.slots.get(kinship)).map(Vec::len).sum()
    }

    pub fn slots(&self, kinships: &[Kinship]) -> Vec<usize> {
        kinships.iter().filter_map(|kinship| self.slots.get(kinship)).flatten().copied().collect()
    }
}
