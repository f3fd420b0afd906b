//! The index of a whole unit of C++. What a name in a template means depends on the instances that the rest of
//! the unit makes, so no item can be indexed alone.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Notebook, Unread};
use super::{Index, Mention, NameKind, Referent, constant_text, members};
use crate::check::Checker;
use crate::check::cpp::{Evaluation, Inquiry, Surroundings};
use crate::dialect::Dialect;
use crate::parse;
use crate::scope::cpp::{Frame, Job, Program, Spot, Subject};
use crate::scope::{FileScope, Place};
use crate::syntax::{Item, Symbol};
use crate::tree::Content;
use crate::types::{Path, Record, RecordId, Segment, Type};

/// The most instances of one function that are read. It also ends a recursion that has no end.
const MOST_INSTANCES: u32 = 64;

/// A declaration, as an editor shows it.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// All of it, or for a function what comes before the parenthesis.
    pub head: String,
    pub parameters: Option<Vec<String>>,
    /// The qualifiers after the parameters, or the value.
    pub tail: String,
    /// Whether it is in a block, a parameter list or a template's head.
    pub is_local: bool,
}

/// A member of a class or a namespace.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub name: Symbol,
    pub kind: NameKind,
    pub ty: Option<Type>,
    pub(crate) is_public: bool,
}

#[derive(Debug, Default)]
pub struct UnitIndex {
    /// A token has a mention for each thing that it can stand for.
    pub items: Vec<Index>,
    pub descriptions: FxHashMap<Place, Description>,
    /// The class, enum or namespace that declares each thing. What a block declares has none.
    pub scopes: FxHashMap<Referent, Path>,
    /// The paths of what can be external, or a part of an external name. They are the same in every unit.
    pub paths: FxHashMap<Referent, Vec<Path>>,
    pub records: FxHashMap<RecordId, Arc<Record>>,
    offers: FxHashMap<Path, Vec<Offer>>,
    inherited: FxHashMap<Path, Vec<Path>>,
    surroundings: FxHashMap<u32, Vec<Path>>,
    qualifiers: FxHashMap<Place, Result<Path, Type>>,
}

impl UnitIndex {
    pub fn new(items: impl IntoIterator<Item = Arc<Item>>, dialect: Dialect) -> Self {
        let scope = parse::cpp::declare_program(Program::new(items, dialect).with_notebook());
        let program = scope.program.as_ref().expect("the dialect is C++");
        let mut reader = Reader { scope: &scope, program, jobs: Vec::new(), seen: FxHashSet::default() };
        reader.read_all();
        let notebook = std::mem::take(&mut *program.notebook().expect("it has been given one"));
        Self::of_notes(notebook, program)
    }

    /// One in which no name means anything.
    pub fn blank(items: usize) -> Self {
        Self { items: vec![Index::default(); items], ..Self::default() }
    }

    fn of_notes(notebook: Notebook, program: &Program) -> Self {
        let place = |spot: Spot| Some(Place { item: program.position(spot.item)?, token: spot.token });
        let mut index = Self::blank(program.items().len());
        let kind_of = |referent: &Referent| match referent {
            Referent::Declared(spot) => notebook.notes.get(spot).map(|note| note.kind),
            _ => None,
        };
        for (&spot, note) in &notebook.notes {
            let Some(place) = place(spot) else { continue };
            let referents = if note.referents.is_empty() { &note.candidates } else { &note.referents };
            index.items[place.item as usize].mentions.extend(referents.iter().map(|referent| Mention {
                at: place.token,
                name: note.name,
                referent: *referent,
                kind: kind_of(referent).filter(|_| note.description.is_none()).unwrap_or(note.kind),
                usage: note.usage,
                ty: note.ty,
                latest_local: None,
            }));
            index.descriptions.extend(note.description.clone().map(|description| (place, description)));
        }
        index.items.iter_mut().for_each(|item| item.mentions.sort_by_key(|mention| mention.at));
        index.place_declarations(&notebook);
        let Notebook { offers, records, inherited, surroundings, qualifiers, .. } = notebook;
        let surroundings =
            surroundings.into_iter().filter_map(|(item, scopes)| Some((program.position(item)?, scopes)));
        let qualifiers = qualifiers.into_iter().filter_map(|(spot, scope)| Some((place(spot)?, scope)));
        Self {
            offers,
            records,
            inherited,
            surroundings: surroundings.collect(),
            qualifiers: qualifiers.collect(),
            ..index
        }
    }

    fn place_declarations(&mut self, notebook: &Notebook) {
        let members = notebook.members.iter().map(|(&(scope, name), &first)| {
            let kind = notebook.notes.get(&first).map(|note| note.kind);
            let has_linkage = matches!(kind, Some(NameKind::Variable | NameKind::Namespace));
            (first, scope, has_linkage.then(|| scope.child(Segment::Named(name))))
        });
        let others = notebook.paths.iter().map(|(&path, &first)| (first, path.owner(), Some(path)));
        for (first, scope, path) in members.chain(others) {
            let referent = Referent::Declared(notebook.canonical(first));
            if scope.is_namespace() || scope.is_type() {
                self.scopes.insert(referent, scope);
            }
            if let Some(path) = path.filter(|path| !path.is_local()) {
                self.paths.entry(referent).or_default().push(path);
            }
        }
    }

    /// What may follow the `.`, `->` or `::` at a place.
    pub fn offers_after(&self, operator: Place) -> Vec<Offer> {
        match self.qualifiers.get(&operator) {
            Some(&Ok(scope)) => self.offers_of(vec![scope], operator.item),
            Some(&Err(ty)) => {
                let swizzles = members(ty, &self.records).into_iter();
                let offer = |name, ty| Offer { name, kind: NameKind::Member, ty: Some(ty), is_public: true };
                swizzles.filter_map(|field| Some(offer(field.name?, field.ty))).collect()
            }
            None => Vec::new(),
        }
    }

    /// What the classes and namespaces around an item have, from the innermost out.
    pub fn offers_in(&self, item: u32) -> Vec<Offer> {
        self.offers_of(self.around(item).chain([Path::ROOT]).collect(), item)
    }

    fn around(&self, item: u32) -> impl Iterator<Item = Path> {
        self.surroundings.get(&item).into_iter().flatten().flat_map(|scope| scope.ancestors())
    }

    fn offers_of(&self, mut scopes: Vec<Path>, item: u32) -> Vec<Offer> {
        let (mut offers, mut seen) = (Vec::new(), FxHashSet::default());
        let is_inside = scopes.iter().any(|scope| self.around(item).any(|own| own == scope.primary()));
        scopes.reverse();
        while let Some(scope) = scopes.pop() {
            if seen.insert(scope) {
                let own = self.offers.get(&scope).into_iter().flatten();
                offers.extend(own.filter(|offer| offer.is_public || is_inside));
                scopes.extend(self.inherited.get(&scope).into_iter().flatten());
            }
        }
        offers
    }
}

/// Checks all that a unit has tokens for, so that the checkers take their notes.
struct Reader<'a> {
    scope: &'a FileScope,
    program: &'a Program,
    jobs: Vec<Job>,
    seen: FxHashSet<Path>,
}

impl Reader<'_> {
    fn read_all(&mut self) {
        let written = self.scope.definitions.iter().rev().filter_map(|definition| definition.job.clone());
        self.jobs = written.collect();
        // Templates come before their instances, so that declarations are described as they are written.
        self.jobs.sort_by_key(Job::is_pattern);
        self.seen = self.jobs.iter().map(|job| job.subject.path()).collect();
        let mut readings = FxHashMap::<Spot, u32>::default();
        loop {
            let unread = self.program.notebook().and_then(|mut notebook| notebook.unread.pop());
            if let Some(unread) = unread {
                self.read_unread(unread);
                continue;
            }
            let Some(job) = self.jobs.pop() else { return };
            let name = Spot { item: job.implementation.item, token: job.implementation.at };
            if *readings.entry(name).and_modify(|count| *count += 1).or_default() < MOST_INSTANCES {
                self.read(&job);
            }
        }
    }

    fn read_unread(&mut self, unread: Unread) {
        if let Unread::Body(function, implementation) = unread {
            return self.read(&Job { subject: Subject::Function(function), implementation });
        }
        let view = self.scope.view(0);
        let (inquiry, (key, item)) = (Inquiry::new(self.program, Some(&view)), &self.program.items()[0]);
        let surroundings = Surroundings::new(*key, Frame::of(Path::ROOT));
        Checker::for_cpp(&inquiry, item, surroundings, Path::ROOT, None).read_unread(&unread);
    }

    fn read(&mut self, job: &Job) {
        let (view, key) = (self.scope.view(0), job.implementation.item);
        let Some(position) = self.program.position(key) else { return };
        let (inquiry, item) =
            (Inquiry::new(self.program, Some(&view)), &self.program.items()[position as usize].1);
        let body = parse::cpp::definition(&inquiry, item, job, Evaluation::Constant);
        if let Some(mut notebook) = self.program.notebook() {
            notebook.surround(key, job.subject.path().owner());
            if let (Content::Variable(value), None) = (&body.checked.content, job.instance())
                && !job.is_pattern()
                && let Some(note) = notebook.notes.get_mut(&Spot { item: key, token: job.implementation.at })
                && let Some(description) = &mut note.description
            {
                if job.implementation.ty.is_deduced() {
                    description.head = super::declaration_text(body.ty, &job.subject.path().to_string());
                }
                let is_fixed =
                    body.is_constant && body.ty.qualifiers().contains(crate::types::Qualifiers::CONST);
                let value = constant_text(body.ty.underlying(), value).filter(|_| is_fixed);
                description.tail = value.map(|value| format!(" = {value}")).unwrap_or_default();
                note.ty = Some(body.ty);
            }
        }
        for used in &body.checked.uses {
            let path = used.subject.path();
            if (used.is_needed || path.is_local())
                && self.seen.insert(path)
                && let Some(job) = inquiry.job(&used.subject).filter(|job| !job.is_implicit())
            {
                self.jobs.push(job);
            }
        }
    }
}
