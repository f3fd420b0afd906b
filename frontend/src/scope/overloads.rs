//! The functions that share a name. Each declaration makes a new set, and all of them share one growing list.

use std::sync::{Arc, RwLock, RwLockReadGuard};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Function;
use crate::types::Type;

/// In the order of their declarations.
#[derive(Clone, Debug, Default)]
pub struct Overloads {
    list: Arc<RwLock<List>>,
    /// How many of the list's functions belong to this set.
    count: usize,
}

#[derive(Debug, Default)]
struct List {
    functions: Vec<Function>,
    by_outline: FxHashMap<Outline, SmallVec<[usize; 2]>>,
}

/// What lists of parameters have in common if they are compatible: their types, without pointers and arrays.
type Outline = SmallVec<[Type; 4]>;

fn outline(parameters: &[Type]) -> Outline {
    parameters.iter().filter_map(|ty| ty.derivations().last()).map(Type::unqualified).collect()
}

impl Overloads {
    fn list(&self) -> RwLockReadGuard<'_, List> {
        self.list.read().expect("adding a function does not panic")
    }

    /// Only the latest set of a list can grow.
    pub(super) fn with(self, function: Function) -> Self {
        let key = outline(&function.signature().parameters);
        let mut list = self.list.write().expect("adding a function does not panic");
        debug_assert_eq!(list.functions.len(), self.count);
        list.by_outline.entry(key).or_default().push(self.count);
        list.functions.push(function);
        drop(list);
        Self { count: self.count + 1, ..self }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub fn to_vec(&self) -> Vec<Function> {
        self.list().functions[..self.count].to_vec()
    }

    pub fn last(&self) -> Option<Function> {
        self.list().functions[..self.count].last().copied()
    }

    /// The first that is `wanted`, among a few that include all whose parameters are compatible with these.
    pub fn find_like(&self, parameters: &[Type], wanted: impl Fn(&Function) -> bool) -> Option<Function> {
        let list = self.list();
        let indices = list.by_outline.get(&outline(parameters))?.iter();
        indices.take_while(|&&index| index < self.count).map(|&index| list.functions[index]).find(wanted)
    }
}

impl PartialEq for Overloads {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && (Arc::ptr_eq(&self.list, &other.list) || self.to_vec() == other.to_vec())
    }
}

impl Eq for Overloads {}
