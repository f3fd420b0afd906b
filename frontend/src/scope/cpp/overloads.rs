//! The functions that a scope has under one name. Each declaration makes a new set.
//!
//! Few of them are a plain list. Many are a history of changes that all the sets share, so that neither a declaration
//! nor a call has to go through them all.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Function, Traits};
use crate::growing_list::{GrowingList, Index};
use crate::syntax::sym;
use crate::types::{Pattern, Type};

/// The most functions of a plain list.
pub(crate) const FEW: usize = 16;

/// In the order of their first declarations. As a slice it takes as long to make as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Overloads {
    Few(Arc<[Arc<Function>]>),
    Many(Arc<Many>),
    /// What one lookup finds in several scopes, of which some have many.
    United(Arc<United>),
}

#[derive(Debug)]
pub(crate) struct United {
    pub sets: [Overloads; 2],
    list: OnceLock<Overloads>,
}

impl United {
    fn flattened(&self) -> &Overloads {
        self.list.get_or_init(|| self.sets.iter().fold(Overloads::default(), |all, set| all.joined(set)))
    }
}

impl PartialEq for United {
    fn eq(&self, other: &Self) -> bool {
        self.sets == other.sets
    }
}

impl Eq for United {}

#[derive(Debug)]
pub(crate) struct Many {
    history: GrowingList<Change, Tables>,
    has_template: bool,
    may_take_list: bool,
    list: OnceLock<Box<[Arc<Function>]>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Change {
    /// The change that added the function which this one replaces.
    slot: usize,
    /// `None` removes it.
    function: Option<Arc<Function>>,
}

/// They hold slots.
#[derive(Debug, Default)]
struct Tables {
    /// The later changes of each.
    replacements: FxHashMap<usize, SmallVec<[usize; 2]>>,
    by_outline: FxHashMap<Outline, SmallVec<[usize; 2]>>,
    with_c_names: Vec<usize>,
    /// Those that more than the types of their parameters sets apart from the first.
    irregular: Vec<usize>,
}

/// Parameters without their references and qualifiers.
type Outline = SmallVec<[Type; 4]>;

fn outline(parameters: &[Type]) -> Outline {
    parameters.iter().map(|ty| ty.referent().bare()).collect()
}

fn is_regular(function: &Function, history: &[Change]) -> bool {
    let manner = |function: &Function| (function.receiver, function.home, function.is(Traits::EXPLICIT));
    let first = history.first().and_then(|first| first.function.as_deref()).unwrap_or(function);
    function.head.is_none()
        && !function.signature().variadic
        && function.defaults.iter().all(Option::is_none)
        && manner(function) == manner(first)
}

fn may_take_list(function: &Function) -> bool {
    let template = |ty: Type| match ty.as_pattern() {
        Some(Pattern::Instance(template, _)) => Some(template),
        _ => ty.as_class(),
    };
    let first = function.signature().parameters.first().copied();
    first.and_then(|first| template(first.referent())?.name()) == Some(sym::INITIALIZER_LIST)
}

impl Index<Change> for Tables {
    fn add(&mut self, earlier: &[Change], &Change { slot, ref function }: &Change) {
        if slot < earlier.len() {
            self.replacements.entry(slot).or_default().push(earlier.len());
        }
        let Some(function) = function else { return };
        self.by_outline.entry(outline(&function.signature().parameters)).or_default().push(slot);
        self.with_c_names.extend(function.is(Traits::C_NAME).then_some(slot));
        self.irregular.extend((!is_regular(function, earlier)).then_some(slot));
    }
}

impl Tables {
    /// What a slot holds after these changes.
    fn current<'h>(&self, history: &'h [Change], slot: usize) -> Option<&'h Arc<Function>> {
        let latest =
            self.replacements.get(&slot).and_then(|later| later.iter().rfind(|&&at| at < history.len()));
        history.get(*latest.unwrap_or(&slot))?.function.as_ref()
    }

    fn with_outline(&self, parameters: &[Type]) -> impl Iterator<Item = usize> {
        self.by_outline.get(&outline(parameters)).into_iter().flatten().copied()
    }
}

impl Many {
    /// The functions in some slots, in order and each once.
    pub fn select(&self, mut slots: Vec<usize>) -> Vec<Arc<Function>> {
        slots.sort_unstable();
        slots.dedup();
        self.history.read(|history, tables| {
            let is_slot = |&slot: &usize| history.get(slot).is_some_and(|change| change.slot == slot);
            slots
                .into_iter()
                .filter(is_slot)
                .filter_map(|slot| tables.current(history, slot).cloned())
                .collect()
        })
    }

    /// Sets with one id have one history, of which each has seen so many changes.
    pub fn id_and_age(&self) -> (u64, usize) {
        (self.history.id(), self.history.len())
    }

    /// What the changes after the first `age` have put in each slot.
    pub fn added_since(&self, age: usize) -> Vec<(usize, Arc<Function>)> {
        let added = |change: &Change| Some((change.slot, change.function.clone()?));
        self.history.read(|history, _| history.iter().skip(age).filter_map(added).collect())
    }

    /// If a function takes just these arithmetic types, the slots of all that it may not be better than.
    pub fn rivals_of_exact_match(&self, arguments: &[Type]) -> Option<Vec<usize>> {
        self.history.read(|history, tables| {
            let mut alike = tables.with_outline(arguments).filter_map(|slot| tables.current(history, slot));
            let is_exact = |function: &Arc<Function>| {
                *function.signature().parameters == *arguments && is_regular(function, history)
            };
            alike
                .any(is_exact)
                .then(|| tables.with_outline(arguments).chain(tables.irregular.iter().copied()).collect())
        })
    }

    fn changed(&self, change: Change) -> Overloads {
        let has_template =
            self.has_template || change.function.as_ref().is_some_and(|new| new.head.is_some());
        let may_take_list = self.may_take_list || change.function.as_deref().is_some_and(may_take_list);
        Overloads::Many(Arc::new(Many {
            history: self.history.with(change),
            has_template,
            may_take_list,
            list: OnceLock::new(),
        }))
    }
}

impl Overloads {
    pub fn has_template(&self) -> bool {
        match self {
            Overloads::Few(all) => all.iter().any(|function| function.head.is_some()),
            Overloads::Many(many) => many.has_template,
            Overloads::United(united) => united.sets.iter().any(Overloads::has_template),
        }
    }

    /// Whether the first parameter of one is of a template that is called `initializer_list`.
    pub fn may_take_list(&self) -> bool {
        match self {
            Overloads::Few(all) => all.iter().any(|function| may_take_list(function)),
            Overloads::Many(many) => many.may_take_list,
            Overloads::United(united) => united.sets.iter().any(Overloads::may_take_list),
        }
    }

    /// Some that include all that have the parameters of this function, or may have its linkage name.
    pub fn like(&self, function: &Function) -> SmallVec<[Arc<Function>; 4]> {
        let Overloads::Many(many) = self else { return self.iter().cloned().collect() };
        let slots = many.history.read(|_, tables| {
            let with_c_names = tables.with_c_names.iter().copied();
            tables.with_outline(&function.signature().parameters).chain(with_c_names).collect()
        });
        many.select(slots).into()
    }

    pub fn latest(&self) -> Option<Arc<Function>> {
        match self {
            Overloads::Few(all) => all.last().cloned(),
            Overloads::Many(many) => many.history.read(|history, _| history.last()?.function.clone()),
            Overloads::United(united) => united.sets[1].latest(),
        }
    }

    pub fn with(&self, function: Arc<Function>) -> Self {
        match self {
            Overloads::Few(all) => all.iter().cloned().chain([function]).collect(),
            Overloads::Many(many) => {
                many.changed(Change { slot: many.history.len(), function: Some(function) })
            }
            Overloads::United(united) => united.flattened().with(function),
        }
    }

    /// With another function in the place of one that it has, or with none.
    pub fn replacing(&self, old: &Arc<Function>, function: Option<Arc<Function>>) -> Self {
        let Overloads::Many(many) = self else {
            let replaced = |own: &Arc<Function>| {
                if Arc::ptr_eq(own, old) { function.clone() } else { Some(own.clone()) }
            };
            return self.iter().filter_map(replaced).collect();
        };
        let slot = many.history.read(|history, tables| {
            let holds_it =
                |&slot: &usize| tables.current(history, slot).is_some_and(|own| Arc::ptr_eq(own, old));
            tables.with_outline(&old.signature().parameters).find(holds_it)
        });
        many.changed(Change { slot: slot.expect("the set has the function"), function })
    }

    /// Both sets, neither of which is copied if it has many.
    pub fn united(self, other: Self) -> Self {
        match (&self, &other) {
            (Overloads::Few(few), Overloads::Few(more)) => {
                let new = more.iter().filter(|function| !few.iter().any(|own| own.is_same_as(function)));
                Overloads::Few(few.iter().chain(new).cloned().collect())
            }
            _ => Overloads::United(Arc::new(United { sets: [self, other], list: OnceLock::new() })),
        }
    }

    /// With those of the functions that it lacks.
    pub fn joined(&self, more: &[Arc<Function>]) -> Self {
        let is_new =
            |function: &&Arc<Function>| !self.like(function).iter().any(|own| own.is_same_as(function));
        more.iter().filter(is_new).fold(self.clone(), |all, function| all.with(function.clone()))
    }
}

impl FromIterator<Arc<Function>> for Overloads {
    fn from_iter<I: IntoIterator<Item = Arc<Function>>>(functions: I) -> Self {
        let all: Arc<[_]> = functions.into_iter().collect();
        if all.len() <= FEW {
            return Overloads::Few(all);
        }
        let none = Many {
            history: GrowingList::default(),
            has_template: false,
            may_take_list: false,
            list: OnceLock::new(),
        };
        all.iter().fold(Overloads::Many(Arc::new(none)), |many, function| many.with(function.clone()))
    }
}

impl<const N: usize> From<[Arc<Function>; N]> for Overloads {
    fn from(functions: [Arc<Function>; N]) -> Self {
        functions.into_iter().collect()
    }
}

impl Default for Overloads {
    fn default() -> Self {
        Overloads::Few(Arc::default())
    }
}

impl Deref for Overloads {
    type Target = [Arc<Function>];

    fn deref(&self) -> &[Arc<Function>] {
        match self {
            Overloads::Few(all) => all,
            Overloads::Many(many) => {
                many.list.get_or_init(|| many.select((0..many.history.len()).collect()).into())
            }
            Overloads::United(united) => united.flattened(),
        }
    }
}

impl PartialEq for Many {
    fn eq(&self, other: &Self) -> bool {
        self.history == other.history
    }
}

impl Eq for Many {}

impl Hash for Many {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.history.read(|history, _| history.last().map(|change| &change.function).hash(hasher));
    }
}
