//! Gathers what the checkers note of each name, until it becomes an index. In C that is one item's notes. In C++ it is
//! a whole unit's, since a token of a template is read once for each instance, and may mean something else each time.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cpp::{Description, Offer};
use super::{Index, Mention, NameKind, Referent, Usage};
use crate::scope::cpp::{Class, Function, Implementation, ItemKey, Program, Spot};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::Constant;
use crate::types::{Path, Record, RecordId, Type};

#[derive(Debug, Default)]
pub(crate) struct IndexBuilder {
    pub notes: FxHashMap<Spot, Note>,
    pub records: FxHashMap<RecordId, Arc<Record>>,
    /// The values of the constants of C, by their tokens.
    pub values: FxHashMap<TokenIndex, Constant>,

    // Only C++ needs the rest.
    /// For a member's item: its class's marker for it, and the length of the head that the two have in common.
    markers: FxHashMap<ItemKey, (Spot, TokenIndex)>,
    /// The first declaration of each name of a class or namespace, functions aside.
    pub members: FxHashMap<(Path, Symbol), Spot>,
    /// The first declaration of each class, enum, template and function.
    pub paths: FxHashMap<Path, Spot>,
    pub latest: FxHashMap<Symbol, Spot>,
    pub template_parameters: FxHashMap<(ItemKey, Symbol), Vec<TokenIndex>>,
    /// What a name means around a lambda or a local class, by the tokens of that.
    pub enclosed: FxHashMap<(ItemKey, Symbol), Vec<Enclosure>>,
    /// The namespace in which the last lookup ended.
    pub last_namespace: Option<Path>,
    pub offers: FxHashMap<Path, Vec<Offer>>,
    /// The bases of a class, and what a namespace nominates.
    pub inherited: FxHashMap<Path, Vec<Path>>,
    /// The classes and namespaces whose names an item can use unqualified.
    pub surroundings: FxHashMap<ItemKey, Vec<Path>>,
    /// By the `.`, `->` or `::` after it.
    pub qualifiers: FxHashMap<Spot, Result<Path, Type>>,
    pub unread: Vec<Unread>,
    scheduled: FxHashSet<(Spot, u8)>,
}

#[derive(Debug)]
pub(crate) struct Note {
    pub name: Symbol,
    pub kind: NameKind,
    pub usage: Usage,
    pub ty: Option<Type>,
    pub referents: Vec<Referent>,
    /// The functions that lookup finds, which count unless a call chooses.
    pub candidates: Vec<Referent>,
    pub description: Option<Description>,
    /// See [`Mention::latest_local`].
    pub latest_local: Option<TokenIndex>,
}

/// The tokens of a lambda or a local class, and a declaration outside them.
type Enclosure = (Range<u32>, Spot);

/// Tokens that a compilation reads only if they are needed.
#[derive(Debug)]
pub(crate) enum Unread {
    Body(Arc<Function>, Arc<Implementation>),
    Defaults(Arc<Function>),
    Initializers(Arc<Class>),
}

impl IndexBuilder {
    pub fn new(program: &Program) -> Self {
        let mut markers = FxHashMap::default();
        for (key, item) in program.items().iter().filter(|(_, item)| !item.is_member) {
            for (token, _) in (0..).zip(item.head()).filter(|(_, token)| token.symbol() == sym::BODY) {
                let marker = Spot { item: *key, token: TokenIndex(token) };
                if let Some(position) = program.position(marker.member_item()) {
                    let head = program.items()[position as usize].1.body_start;
                    markers.insert(marker.member_item(), (marker, head));
                }
            }
        }
        Self { markers, ..Self::default() }
    }

    /// A token of a member's head is in two items, and counts as its class's.
    pub fn canonical(&self, spot: Spot) -> Spot {
        if self.markers.get(&spot.item).is_some_and(|&(_, head)| spot.token < head) {
            self.in_class(spot)
        } else {
            spot
        }
    }

    /// The same, with the marker for all of a member's body.
    pub fn in_class(&self, spot: Spot) -> Spot {
        let Some(&(marker, head)) = self.markers.get(&spot.item) else { return spot };
        marker.with(TokenIndex(marker.token.0.saturating_sub(head.0.saturating_sub(spot.token.0))))
    }

    pub fn note(&mut self, spot: Spot, name: Symbol, kind: NameKind) -> &mut Note {
        self.notes.entry(self.canonical(spot)).or_insert(Note::new(name, kind))
    }

    /// One for each thing that a token can stand for.
    pub(super) fn mentions<'n>(
        &'n self,
        at: TokenIndex,
        note: &'n Note,
    ) -> impl Iterator<Item = Mention> + 'n {
        let Note { name, usage, ty, latest_local, .. } = *note;
        let referents = if note.referents.is_empty() { &note.candidates } else { &note.referents };
        referents.iter().map(move |&referent| {
            let declaration = match referent {
                Referent::Declared(spot) if note.description.is_none() => self.notes.get(&spot),
                _ => None,
            };
            Mention { at, name, referent, kind: declaration.unwrap_or(note).kind, usage, ty, latest_local }
        })
    }

    /// The index of notes that are all on one item.
    pub fn into_index(self) -> Index {
        let mut mentions: Vec<_> =
            self.notes.iter().flat_map(|(spot, note)| self.mentions(spot.token, note)).collect();
        mentions.sort_by_key(|mention| mention.at);
        Index { mentions, values: self.values, records: self.records }
    }

    /// `first` is the first declaration of the same thing.
    pub fn declare(
        &mut self,
        spot: Spot,
        name: Symbol,
        kind: NameKind,
        usage: Usage,
        first: Spot,
    ) -> &mut Note {
        let first = Referent::Declared(self.canonical(first));
        let note = self.note(spot, name, kind);
        // Looking ahead, the parser may have taken it for a use of something else.
        if note.usage == Usage::Use {
            (note.kind, note.ty) = (kind, None);
            note.referents.clear();
        }
        note.usage = note.usage.max(usage);
        note.refer(first);
        note
    }

    /// What the name that is declared at a token stands for. A using-declaration passes it on.
    pub fn referent(&self, declaration: Spot) -> Option<Referent> {
        self.notes.get(&self.canonical(declaration))?.referents.first().copied()
    }

    pub fn member(&self, class: Path, name: Symbol) -> Option<Referent> {
        self.referent(*self.members.get(&(class, name))?)
    }

    pub fn function(&self, function: &Function) -> Referent {
        let first = self.paths.get(&function.path.primary()).copied();
        Referent::Declared(self.canonical(first.unwrap_or(function.spot())))
    }

    pub fn enclosing(&self, spot: Spot, name: Symbol) -> Option<Spot> {
        let around = self.enclosed.get(&(spot.item, name))?.iter();
        let holding = around.filter(|(tokens, _)| tokens.contains(&spot.token.0));
        holding.min_by_key(|(tokens, _)| tokens.len()).map(|&(_, declaration)| declaration)
    }

    /// Nothing may hide a template's parameter, so it is the nearest one before.
    pub fn template_parameter(&self, spot: Spot, name: Symbol) -> Option<Spot> {
        let spot = self.in_class(spot);
        let declared = self.template_parameters.get(&(spot.item, name))?.iter();
        declared.filter(|&&token| token <= spot.token).max().map(|&token| spot.with(token))
    }

    pub fn offer(&mut self, scope: Path, offer: Offer) {
        // A dependent type shows the members of its template.
        for scope in [scope, scope.primary()] {
            let offers = self.offers.entry(scope).or_default();
            if offers.last().is_none_or(|last| last.name != offer.name) {
                offers.push(offer);
            }
        }
    }

    pub fn surround(&mut self, item: ItemKey, scope: Path) {
        add_new(self.surroundings.entry(item).or_default(), scope);
    }

    pub fn schedule(&mut self, spot: Spot, unread: Unread) {
        let sort = match unread {
            Unread::Body(..) => 1,
            Unread::Defaults(_) => 2,
            Unread::Initializers(_) => 3,
        };
        if self.scheduled.insert((spot, sort)) {
            self.unread.push(unread);
        }
    }
}

impl Note {
    pub fn new(name: Symbol, kind: NameKind) -> Self {
        Self {
            name,
            kind,
            usage: Usage::Use,
            ty: None,
            referents: Vec::new(),
            candidates: Vec::new(),
            description: None,
            latest_local: None,
        }
    }

    pub fn refer(&mut self, referent: Referent) {
        add_new(&mut self.referents, referent);
    }

    /// The first description stands, unless a later one knows the type better.
    pub fn describe(&mut self, ty: Option<Type>, description: impl FnOnce() -> Description) {
        if self.description.is_none() || self.ty.is_some_and(|ty| ty.derivations().any(Type::is_error)) {
            (self.ty, self.description) = (ty, Some(description()));
        }
    }
}

pub(crate) fn add_new<T: PartialEq>(list: &mut Vec<T>, element: T) {
    if !list.contains(&element) {
        list.push(element);
    }
}
