//! The declarations of one unit, and the instances that have been made from them so far.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::directives::Directives;
use super::kinship::ParameterIndex;
use super::{
    BlockDirective, Class, FEW, Implementation, ItemKey, Nominator, Overloads, Postponed, Reach, Spot,
    Subject, Template,
};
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

/// Each meaning of a name, with the position of the item that gave it.
type Names = FxHashMap<(Path, Symbol), Vec<(u32, Entity)>>;

type Declarations = Arc<[(Path, Entity)]>;

/// The id of a set of overloads, a parameter's position, and whether the heads have all been read.
type ParameterKey = (u64, usize, bool);

/// The name under which a scope keeps a class that a variable or function of its own hides.
pub(crate) fn hidden_tag(name: Symbol) -> Symbol {
    Symbol::intern(&format!("struct {name}"))
}

fn meaning(names: &Names, scope: Path, name: Symbol, limit: u32) -> Option<&Entity> {
    let history = names.get(&(scope, name))?;
    history[..history.partition_point(|&(since, _)| since <= limit)].last().map(|(_, entity)| entity)
}

#[derive(Debug, Default)]
struct Tables {
    names: Names,
    directives: Directives,
    /// The functions of many namespaces as one set, by the [`Directives::state`] that it holds in.
    joined: FxHashMap<(Reach, Symbol, (usize, usize)), Declarations>,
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
                let (position, Tables { names, directives, .. }) = (self.positions[&item], &mut *tables);
                if scope != Path::ROOT
                    && scope.is_namespace()
                    && !matches!(name, sym::INLINE | sym::USING_DIRECTIVE)
                {
                    directives.add_redeclaration(name, position);
                    if !names.contains_key(&(scope, name)) {
                        let is_inline = |namespace| names.contains_key(&(namespace, sym::INLINE));
                        directives.add_declaration(scope, name, position, is_inline);
                    }
                }
                let history = names.entry((scope, name)).or_default();
                history.pop_if(|(latest, _)| *latest == position);
                history.push((position, entity));
            }
            Publication::Directive(scope, namespace, item) => {
                let (position, marker) =
                    (self.positions[&item], Entity::Nominated(Nominator::Namespace(scope)));
                tables.names.entry((scope, sym::USING_DIRECTIVE)).or_insert_with(|| vec![(position, marker)]);
                tables.directives.add(scope, namespace, position);
            }
            Publication::BlockDirective(directive) => tables.directives.add_in_block(directive),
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
        meaning(&self.tables().names, scope, name, self.limit(seen_from)).cloned()
    }

    /// The answer to [`Question::Nominated`], in the order of the first declarations.
    pub(crate) fn nominated(
        &self,
        reach: &Reach,
        name: Symbol,
        wants_scope: bool,
        seen_from: Option<ItemKey>,
    ) -> Declarations {
        let (limit, Tables { names, directives, joined, .. }) = (self.limit(seen_from), &mut *self.tables());
        let key = (reach.clone(), name, directives.state(name, limit));
        if let Some(known) = joined.get(&key).filter(|_| !wants_scope) {
            return known.clone();
        }
        let entity_in = |namespace| match meaning(names, namespace, name, limit)? {
            entity if wants_scope && !entity.is_scope() => meaning(names, namespace, hidden_tag(name), limit),
            entity => Some(entity),
        };
        let mut declarers =
            directives.declarers(reach, name, limit, |namespace| entity_in(namespace).is_some());
        declarers.sort_by_key(|&namespace| names[&(namespace, name)][0].0);
        let found: Declarations = declarers
            .into_iter()
            .filter_map(|namespace| Some((namespace, entity_in(namespace)?.clone())))
            .collect();
        if found.len() <= FEW || found.iter().any(|(_, entity)| entity.overloads().is_none()) {
            return found;
        }
        let all = found.iter().fold(Overloads::default(), |all, (_, entity)| all.joined(entity.functions()));
        joined.entry(key).or_insert([(found[0].0, Entity::Functions(all))].into()).clone()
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
