//! The index of a whole unit of C++. What a name in a template means depends on the instances that the rest of
//! the unit makes, so no item can be indexed alone.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::IndexBuilder;
use super::{Index, NameKind, Referent, members};
use crate::scope::Place;
use crate::scope::cpp::{Program, Spot};
use crate::syntax::Symbol;
use crate::types::{Path, PathSegment, Record, RecordId, Type};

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
    /// One in which no name means anything.
    pub fn blank(items: usize) -> Self {
        Self { items: vec![Index::default(); items], ..Self::default() }
    }

    pub(crate) fn of_notes(builder: IndexBuilder, program: &Program) -> Self {
        let place = |spot: Spot| Some(Place { item: program.position(spot.item)?, token: spot.token });
        let mut index = Self::blank(program.items().len());
        for (&spot, note) in &builder.notes {
            let Some(place) = place(spot) else { continue };
            index.items[place.item as usize].mentions.extend(builder.mentions(place.token, note));
            index.descriptions.extend(note.description.clone().map(|description| (place, description)));
        }
        index.items.iter_mut().for_each(|item| item.mentions.sort_by_key(|mention| mention.at));
        index.place_declarations(&builder);
        let IndexBuilder { offers, records, inherited, surroundings, qualifiers, .. } = builder;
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

    fn place_declarations(&mut self, builder: &IndexBuilder) {
        let members = builder.members.iter().map(|(&(scope, name), &first)| {
            let kind = builder.notes.get(&first).map(|note| note.kind);
            let has_linkage = matches!(kind, Some(NameKind::Variable | NameKind::Namespace));
            (first, scope, has_linkage.then(|| scope.child(PathSegment::Named(name))))
        });
        let others = builder.paths.iter().map(|(&path, &first)| (first, path.owner(), Some(path)));
        for (first, scope, path) in members.chain(others) {
            let referent = Referent::Declared(builder.canonical(first));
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
