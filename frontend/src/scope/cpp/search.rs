//! The search for a name in namespaces (C++17 6.4.1 to 6.4.3). It is one question, however many namespaces and
//! directives it goes through, so a definition records only what was found.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::directives::{Directives, Reach};
use super::{BlockDirective, FEW, ItemKey, Nominator, Overloads};
use crate::scope::Entity;
use crate::syntax::{Symbol, sym};
use crate::types::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Search {
    pub namespace: Path,
    pub name: Symbol,
    pub extent: Extent,
    /// Whether only what can come before `::` counts.
    pub wants_scope: bool,
    /// The item that looks. `None` sees the whole unit.
    pub from: Option<ItemKey>,
}

/// Where a search goes from its namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    /// Outwards, with the directives of the blocks that it starts in. A directive's names count as declared in the
    /// nearest namespace that holds both it and them (10.3.4).
    Unqualified(Option<Nominator>),
    /// To its inline namespaces, and only if they lack the name to those that it nominates (6.4.3.2).
    Qualified,
    /// To its inline namespaces alone (6.4.2).
    Associated,
}

/// Each with its namespace.
pub(crate) type Declarations = Arc<[(Path, Entity)]>;

/// Each meaning of a name, with the position of the item that gave it.
type Names = FxHashMap<(Path, Symbol), Vec<(u32, Entity)>>;

/// The name under which a scope keeps a class that a variable or function of its own hides.
pub(crate) fn hidden_tag(name: Symbol) -> Symbol {
    Symbol::intern(&format!("struct {name}"))
}

/// What a unit declares outside its classes. A `limit` is the position of the last item that is in view.
#[derive(Debug, Default)]
pub(super) struct Namespaces {
    names: Names,
    directives: Directives,
    /// The functions of many namespaces as one set, by the [`Directives::state`] that it holds in.
    joined: FxHashMap<(Reach, Symbol, (usize, usize)), Declarations>,
    /// Since the last declaration. All the instances of a template make the same searches.
    found: FxHashMap<Search, Declarations>,
}

fn meaning(names: &Names, scope: Path, name: Symbol, limit: u32) -> Option<&Entity> {
    let history = names.get(&(scope, name))?;
    history[..history.partition_point(|&(since, _)| since <= limit)].last().map(|(_, entity)| entity)
}

fn wanted_meaning<'n>(names: &'n Names, scope: Path, search: &Search, limit: u32) -> Option<&'n Entity> {
    match meaning(names, scope, search.name, limit)? {
        entity if search.wants_scope && !entity.is_scope() => {
            meaning(names, scope, hidden_tag(search.name), limit)
        }
        entity => Some(entity),
    }
}

impl Namespaces {
    pub fn declare(&mut self, scope: Path, name: Symbol, position: u32, entity: Entity) {
        let Self { names, directives, found, .. } = self;
        if scope.is_namespace() {
            *found = FxHashMap::default();
        }
        if scope != Path::ROOT && scope.is_namespace() && !matches!(name, sym::INLINE | sym::USING_DIRECTIVE)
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

    pub fn nominate(&mut self, scope: Path, namespace: Path, position: u32) {
        self.found = FxHashMap::default();
        let marker = Entity::Nominated(Nominator::Namespace(scope));
        self.names.entry((scope, sym::USING_DIRECTIVE)).or_insert_with(|| vec![(position, marker)]);
        self.directives.add(scope, namespace, position);
    }

    pub fn nominate_in_block(&mut self, directive: BlockDirective) {
        self.directives.add_in_block(directive);
    }

    /// What a scope itself declares.
    pub fn name(&self, scope: Path, name: Symbol, limit: u32) -> Option<&Entity> {
        meaning(&self.names, scope, name, limit)
    }

    /// A namespace's own declaration comes first, and then those of others in the order of their first declarations.
    pub fn search(&mut self, search: &Search, limit: impl FnOnce() -> u32) -> Declarations {
        if let Some(known) = self.found.get(search) {
            return known.clone();
        }
        let found = match search.extent {
            Extent::Unqualified(blocks) => self.outwards(search, blocks, limit()),
            Extent::Qualified | Extent::Associated => self.inwards(search, limit()),
        };
        self.found.insert(*search, found.clone());
        found
    }

    fn has_directives(&self, namespace: Path, limit: u32) -> bool {
        self.name(namespace, sym::USING_DIRECTIVE, limit).is_some()
    }

    fn outwards(&mut self, search: &Search, blocks: Option<Nominator>, limit: u32) -> Declarations {
        let mut nominators = Vec::from_iter(blocks);
        for namespace in search.namespace.ancestors() {
            if self.has_directives(namespace, limit) {
                nominators.push(Nominator::Namespace(namespace));
            }
            let reach = (!nominators.is_empty()).then(|| Reach::Nominated(namespace, nominators[..].into()));
            let found = self.in_namespace(namespace, reach, search, limit);
            if !found.is_empty() {
                return found;
            }
        }
        Declarations::default()
    }

    fn inwards(&mut self, search: &Search, limit: u32) -> Declarations {
        let (namespace, has_directives) = (search.namespace, self.has_directives(search.namespace, limit));
        let found =
            self.in_namespace(namespace, has_directives.then_some(Reach::Inline(namespace)), search, limit);
        if found.is_empty() && has_directives && search.extent == Extent::Qualified {
            return self.in_reach(Reach::Beyond(namespace), search, limit);
        }
        found
    }

    /// What a namespace declares, and what those in reach do.
    fn in_namespace(
        &mut self,
        namespace: Path,
        reach: Option<Reach>,
        search: &Search,
        limit: u32,
    ) -> Declarations {
        let others = reach.map(|reach| self.in_reach(reach, search, limit)).unwrap_or_default();
        match wanted_meaning(&self.names, namespace, search, limit) {
            Some(own) => std::iter::once((namespace, own.clone())).chain(others.iter().cloned()).collect(),
            None => others,
        }
    }

    fn in_reach(&mut self, reach: Reach, search: &Search, limit: u32) -> Declarations {
        let (Self { names, directives, joined, .. }, name) = (self, search.name);
        let state @ (_, declarations) = directives.state(name, limit);
        if declarations == 0 {
            return Declarations::default();
        }
        let key = (reach, name, state);
        if let Some(known) = joined.get(&key).filter(|_| !search.wants_scope) {
            return known.clone();
        }
        let entity_in = |namespace| wanted_meaning(names, namespace, search, limit);
        let mut declarers =
            directives.declarers(&key.0, name, limit, |namespace| entity_in(namespace).is_some());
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
}
