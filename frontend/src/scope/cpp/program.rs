//! The declarations of one unit, and the instances that have been made from them so far.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::kinship::ParameterIndex;
use super::search::Namespaces;
use super::{
    BlockDirective, Class, Declarations, Implementation, ItemKey, Postponed, Search, Spot, Subject, Template,
};
use crate::builtins;
use crate::dialect::Dialect;
use crate::fingerprint::Fingerprint;
use crate::scope::{Answer, Entity, Question};
use crate::syntax::{Item, Symbol, TokenIndex, sym};
use crate::types::Path;

/// Once the heads are read it only gains instances, and those are the same whichever thread makes them.
#[derive(Debug)]
pub struct Program {
    pub(crate) dialect: Dialect,
    /// They are kept for their heads. Their bodies may be out of date, unless the heads read them.
    items: Vec<(ItemKey, Arc<Item>)>,
    positions: FxHashMap<ItemKey, u32>,
    tables: Mutex<Tables>,
    /// Those that the heads define, in order.
    pub(crate) variables: Vec<Subject>,
    pub(crate) start_up: Mutex<Option<Arc<StartUp>>>,
}

/// What the initializers that are not constant come to.
#[derive(Debug)]
pub(crate) struct StartUp {
    /// It holds while these items, by their positions, have these fingerprints.
    pub bodies: Vec<(u32, Fingerprint)>,
    /// The latest edition of the unit in which they had, which spares each variable from comparing them all.
    pub edition: AtomicU64,
    pub variables: FxHashMap<Path, Answer>,
}

/// The id of a set of overloads, a parameter's position, and whether the heads have all been read.
type ParameterKey = (u64, usize, bool);

#[derive(Debug, Default)]
struct Tables {
    namespaces: Namespaces,
    /// What the names that the program does not declare have turned out to mean.
    builtins: FxHashMap<Symbol, Option<Entity>>,
    parameters: FxHashMap<ParameterKey, ParameterIndex>,
    /// The variables that cannot change and that no one has yet computed ahead, with the positions of their items.
    constants: VecDeque<(u32, Subject)>,
    classes: FxHashMap<Path, Arc<Class>>,
    templates: FxHashMap<Path, Arc<Template>>,
    implementations: FxHashMap<Path, Arc<Implementation>>,
    /// The functions, variables and classes that explicit specializations declare without defining them.
    specialized: FxHashSet<Path>,
    /// By the outermost template and the member's name.
    out_of_line: FxHashMap<(Path, Symbol), Vec<Postponed>>,
    /// Each with how deep the questions behind it went.
    answers: FxHashMap<Question, (Answer, u32)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Publication {
    Name(Path, Symbol, ItemKey, Entity),
    /// A namespace, and one that it nominates.
    Directive(Path, Path, ItemKey),
    BlockDirective(BlockDirective),
    Class(Arc<Class>),
    Implementation(Path, Arc<Implementation>),
    /// What an explicit specialization declares, so that its template's definition is not its own.
    Specialization(Path),
    OutOfLine(OutOfLine),
}

/// The definition of a member of a class template, outside the class. Which member it is shows only when
/// it is read again for an instance.
#[derive(Clone, Debug)]
pub(crate) struct OutOfLine {
    pub template: Path,
    pub name: Symbol,
    pub source: Postponed,
}

impl Program {
    pub(crate) fn new(items: impl IntoIterator<Item = Arc<Item>>, dialect: Dialect) -> Self {
        let mut program = Self {
            dialect,
            items: Vec::new(),
            positions: FxHashMap::default(),
            tables: Mutex::default(),
            variables: Vec::new(),
            start_up: Mutex::default(),
        };
        let mut occurrences = FxHashMap::<Fingerprint, u32>::default();
        let mut members = Vec::new().into_iter();
        for item in items {
            let key = item.is_member.then(|| members.next()).flatten().unwrap_or_else(|| {
                let head = Fingerprint::of(&(item.head(), item.pragmas));
                let occurrence = occurrences.entry(head).and_modify(|count| *count += 1).or_default();
                let key = ItemKey(Fingerprint::of(&(head, *occurrence)));
                let markers = (0..).zip(item.head()).filter(|(_, token)| token.symbol() == sym::BODY);
                let keys =
                    markers.map(|(token, _)| Spot { item: key, token: TokenIndex(token) }.member_item());
                members = keys.collect::<Vec<_>>().into_iter();
                key
            });
            program.positions.insert(key, program.items.len() as u32);
            program.items.push((key, item));
        }
        program
    }

    /// Where the unit has an item.
    pub fn position(&self, item: ItemKey) -> Option<u32> {
        self.positions.get(&item).copied()
    }

    pub(crate) fn items(&self) -> &[(ItemKey, Arc<Item>)] {
        &self.items
    }

    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn publish(&self, publication: Publication) {
        let mut tables = self.tables();
        match publication {
            Publication::Name(scope, name, item, entity) => {
                tables.namespaces.declare(scope, name, self.positions[&item], entity)
            }
            Publication::Directive(scope, namespace, item) => {
                tables.namespaces.nominate(scope, namespace, self.positions[&item])
            }
            Publication::BlockDirective(directive) => tables.namespaces.nominate_in_block(directive),
            Publication::Class(class) => _ = tables.classes.insert(class.path, class),
            Publication::Implementation(path, implementation) => {
                tables.implementations.insert(path, implementation);
            }
            Publication::Specialization(path) => _ = tables.specialized.insert(path),
            Publication::OutOfLine(OutOfLine { template, name, source }) => {
                tables.out_of_line.entry((template, name)).or_default().push(source);
            }
        }
    }

    /// Changes a template under the lock, since two threads may be instantiating the class that has it.
    pub(crate) fn amend_template(&self, fresh: Template, amend: impl FnOnce(&mut Template)) {
        amend(Arc::make_mut(self.tables().templates.entry(fresh.path).or_insert_with(|| Arc::new(fresh))));
    }

    fn limit(&self, seen_from: Option<ItemKey>) -> u32 {
        seen_from.and_then(|item| self.position(item)).unwrap_or(u32::MAX)
    }

    pub(crate) fn name(&self, scope: Path, name: Symbol, seen_from: Option<ItemKey>) -> Option<Entity> {
        self.tables().namespaces.name(scope, name, self.limit(seen_from)).cloned()
    }

    pub(crate) fn search(&self, search: &Search) -> Declarations {
        self.tables().namespaces.search(search, || self.limit(search.from))
    }

    /// It depends on the dialect alone, and so takes no question.
    pub(crate) fn builtin(&self, name: Symbol) -> Option<Entity> {
        let look_up = || Entity::of_builtin(builtins::lookup(name, &self.dialect)?);
        self.tables().builtins.entry(name).or_insert_with(look_up).clone()
    }

    pub(crate) fn with_parameters<R>(
        &self,
        key: ParameterKey,
        work: impl FnOnce(&mut ParameterIndex) -> R,
    ) -> R {
        work(self.tables().parameters.entry(key).or_default())
    }

    pub(crate) fn add_constant(&self, variable: Subject, item: ItemKey) {
        self.tables().constants.push_back((self.positions[&item], variable));
    }

    /// Gives each constant before an item once, in order.
    pub(crate) fn take_constant_before(&self, item: ItemKey) -> Option<Subject> {
        let limit = self.position(item)?;
        Some(self.tables().constants.pop_front_if(|(position, _)| *position <= limit)?.1)
    }

    pub(crate) fn class(&self, path: Path) -> Option<Arc<Class>> {
        self.tables().classes.get(&path).cloned()
    }

    /// In no particular order.
    pub(crate) fn classes(&self) -> Vec<Arc<Class>> {
        self.tables().classes.values().cloned().collect()
    }

    pub(crate) fn template(&self, path: Path) -> Option<Arc<Template>> {
        self.tables().templates.get(&path).cloned()
    }

    pub(crate) fn implementation(&self, path: Path) -> Option<Arc<Implementation>> {
        self.tables().implementations.get(&path).cloned()
    }

    /// The definition of a function or a variable, as far as that is known without reading any.
    pub(crate) fn known_implementation(&self, subject: &Subject) -> Option<Arc<Implementation>> {
        let (Tables { implementations, specialized, .. }, path) = (&*self.tables(), subject.path());
        let mut found = implementations.get(&path);
        if !specialized.contains(&path) {
            found = found.or_else(|| implementations.get(&path.primary()));
            // A member template can be specialized for one instance of its class, and stay a template.
            if !specialized.contains(&path.primary()) {
                found = found.or(subject.own_implementation());
            }
        }
        found.cloned()
    }

    pub(crate) fn is_specialized(&self, path: Path) -> bool {
        self.tables().specialized.contains(&path)
    }

    pub(crate) fn out_of_line(&self, template: Path, name: Symbol) -> Vec<Postponed> {
        self.tables().out_of_line.get(&(template, name)).cloned().unwrap_or_default()
    }

    pub(crate) fn recall(&self, question: &Question) -> Option<(Answer, u32)> {
        self.tables().answers.get(question).cloned()
    }

    /// For an answer that a later head has changed.
    pub(crate) fn forget(&self, question: &Question) {
        self.tables().answers.remove(question);
    }

    pub(crate) fn remember(&self, question: Question, answer: Answer, height: u32) {
        self.tables().answers.entry(question).or_insert((answer, height));
    }
}
