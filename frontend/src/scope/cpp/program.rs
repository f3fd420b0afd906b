//! The declarations of one unit, and the instances that have been made from them so far.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Class, Entity, Implementation, ItemKey, Postponed, Question, Reply, Spot, Template};
use crate::dialect::Dialect;
use crate::fingerprint::Fingerprint;
use crate::index::notebook::Notebook;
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
    /// The notes for an editor, if any are wanted.
    notebook: Option<Box<Mutex<Notebook>>>,
    /// Those that the heads define, in order.
    pub(crate) variables: Vec<super::Subject>,
    pub(crate) start_up: Mutex<Option<Arc<StartUp>>>,
}

/// What the initializers that are not constant come to.
#[derive(Debug)]
pub(crate) struct StartUp {
    /// It holds while these items, by their positions, have these fingerprints.
    pub bodies: Vec<(u32, Fingerprint)>,
    pub variables: FxHashMap<Path, Reply>,
}

#[derive(Debug, Default)]
struct Tables {
    /// Each meaning of a name, with the position of the item that gave it.
    names: FxHashMap<(Path, Symbol), Vec<(u32, Entity)>>,
    classes: FxHashMap<Path, Arc<Class>>,
    templates: FxHashMap<Path, Arc<Template>>,
    implementations: FxHashMap<Path, Arc<Implementation>>,
    /// By the outermost template and the member's name.
    out_of_line: FxHashMap<(Path, Symbol), Vec<Postponed>>,
    /// Each with how deep the questions behind it went.
    replies: FxHashMap<Question, (Reply, u32)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Publication {
    Name(Path, Symbol, ItemKey, Entity),
    Class(Arc<Class>),
    Implementation(Path, Arc<Implementation>),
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
            notebook: None,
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

    pub(crate) fn with_notebook(self) -> Self {
        Self { notebook: Some(Box::new(Mutex::new(Notebook::new(&self)))), ..self }
    }

    #[inline]
    pub(crate) fn has_notebook(&self) -> bool {
        self.notebook.is_some()
    }

    pub(crate) fn notebook(&self) -> Option<MutexGuard<'_, Notebook>> {
        Some(self.notebook.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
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
                let (position, history) =
                    (self.positions[&item], tables.names.entry((scope, name)).or_default());
                history.pop_if(|(latest, _)| *latest == position);
                history.push((position, entity));
            }
            Publication::Class(class) => _ = tables.classes.insert(class.path, class),
            Publication::Implementation(path, implementation) => {
                tables.implementations.insert(path, implementation);
            }
            Publication::OutOfLine(OutOfLine { template, name, source }) => {
                tables.out_of_line.entry((template, name)).or_default().push(source);
            }
        }
    }

    /// Changes a template under the lock, since two threads may be instantiating the class that has it.
    pub(crate) fn amend_template(&self, fresh: Template, amend: impl FnOnce(&mut Template)) {
        amend(Arc::make_mut(self.tables().templates.entry(fresh.path).or_insert_with(|| Arc::new(fresh))));
    }

    pub(crate) fn name(&self, scope: Path, name: Symbol, seen_from: Option<ItemKey>) -> Option<Entity> {
        let tables = self.tables();
        let history = tables.names.get(&(scope, name))?;
        let limit = seen_from.and_then(|item| self.position(item)).unwrap_or(u32::MAX);
        history[..history.partition_point(|&(since, _)| since <= limit)]
            .last()
            .map(|(_, entity)| entity.clone())
    }

    pub(crate) fn class(&self, path: Path) -> Option<Arc<Class>> {
        self.tables().classes.get(&path).cloned()
    }

    pub(crate) fn template(&self, path: Path) -> Option<Arc<Template>> {
        self.tables().templates.get(&path).cloned()
    }

    pub(crate) fn implementation(&self, path: Path) -> Option<Arc<Implementation>> {
        self.tables().implementations.get(&path).cloned()
    }

    pub(crate) fn out_of_line(&self, template: Path, name: Symbol) -> Vec<Postponed> {
        self.tables().out_of_line.get(&(template, name)).cloned().unwrap_or_default()
    }

    pub(crate) fn recall(&self, question: &Question) -> Option<(Reply, u32)> {
        self.tables().replies.get(question).cloned()
    }

    pub(crate) fn remember(&self, question: Question, reply: Reply, height: u32) {
        self.tables().replies.entry(question).or_insert((reply, height));
    }
}
