//! Name lookup (C++17 6.4): through blocks, classes with their bases, and namespaces with their directives.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::builtins;
use crate::check::Checker;
use crate::check::cpp::{Name, PackCursor, Qualifier};
use crate::check::scopes::Meaning;
use crate::check::tree::TreeBuilder;
use crate::check::unit::{Unit, builtin_enum};
use crate::diagnostic::errors;
use crate::index::IndexBuilder;
use crate::scope::cpp::{
    Class, ClassTraits, Declarations, Extent, FEW, Function, ItemKey, Layer, Member, Nominator, Overloads,
    Search, Sort, Visibility, hidden_tag,
};
use crate::scope::{Answer, Entity, Question};
use crate::syntax::{Item, Symbol, TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{Arguments, Path, Pattern, TemplateArgument, Type, TypeKind};

#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub named: Meaning,
    pub membership: Option<Membership>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Membership {
    /// Where the search began, and where it ended.
    pub naming: Path,
    pub declaring: Path,
    pub visibility: Visibility,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    /// Before `::` and after `struct`, variables and functions hide nothing.
    Scope,
    /// An operator's function, for which classes are not searched.
    NonMember,
}

impl Membership {
    /// Whether there is no access to check.
    pub fn is_open_to_all(self) -> bool {
        self.naming == self.declaring && self.visibility == Visibility::Public
    }
}

impl Found {
    pub fn of(entity: Entity) -> Self {
        Self { named: Meaning::Entity(entity), membership: None }
    }

    pub fn entity(&self) -> Option<&Entity> {
        if let Meaning::Entity(entity) = &self.named { Some(entity) } else { None }
    }

    pub fn overloads(&self) -> Option<&Overloads> {
        self.entity()?.overloads()
    }

    pub fn functions(&self) -> &[Arc<Function>] {
        self.entity().map_or(&[], Entity::functions)
    }
}

/// Finds what a name means, and the functions that a call of it could mean.
pub(crate) struct Lookup<'c, 'a> {
    pub unit: Unit<'c, 'a>,
    pub tree: &'c TreeBuilder,
    pub item: &'a Item,
    index: Option<&'a RefCell<IndexBuilder>>,
}

impl Lookup<'_, '_> {
    /// Unqualified lookup.
    pub fn unqualified(&mut self, name: Symbol, wanted: Wanted, at: TokenIndex) -> Option<Found> {
        if let Some(named) = self.unit.scopes.in_blocks(name, wanted) {
            self.unit.env.names_parameter |=
                matches!(named, Meaning::Entity(Entity::Type(_))) && self.unit.env.frame.is_templated;
            return Some(Found { named, membership: None });
        }
        let frame = self.unit.env.frame.clone();
        for layer in frame.layers() {
            let found = match layer {
                &Layer::Class(class) if wanted != Wanted::NonMember => {
                    self.in_class(class, name, wanted, true, at)
                }
                Layer::Class(_) => None,
                Layer::Parameters(names) | Layer::Locals(names) => {
                    let fits = |(known, entity): &&(Symbol, Entity)| {
                        *known == name && (wanted != Wanted::Scope || entity.is_scope())
                    };
                    names.iter().find(fits).map(|(_, entity)| Found::of(entity.clone()))
                }
            };
            if found.is_some() {
                self.unit.env.names_parameter |= frame.is_templated;
                return found;
            }
        }
        let extent = Extent::Unqualified(self.nominator_of_blocks());
        let entity = self.in_namespaces(frame.namespace, extent, name, wanted, at);
        entity.or_else(|| self.builtin_entity(name)).map(Found::of)
    }

    /// Qualified lookup.
    pub fn qualified(
        &mut self,
        qualifier: Qualifier,
        name: Symbol,
        wanted: Wanted,
        at: TokenIndex,
    ) -> Option<Found> {
        match qualifier {
            Qualifier::Namespace(namespace) => {
                let entity = self.in_namespaces(namespace, Extent::Qualified, name, wanted, at);
                entity
                    .or_else(|| self.builtin_entity(name).filter(|_| namespace == Path::ROOT))
                    .map(Found::of)
            }
            Qualifier::Type(ty) if ty.is_dependent() => {
                // Inside a template, its own members are known (17.6.2.1).
                let current = self.unit.env.frame.classes().find(|class| class.injected_type() == ty.bare());
                if let Some(found) = current.and_then(|class| self.in_class(class, name, wanted, false, at)) {
                    return Some(found);
                }
                let member = if ty.is_error() { ty } else { Type::pattern(Pattern::Member(ty.bare(), name)) };
                Some(Found::of(Entity::Dependent(Sort::Value, member)))
            }
            Qualifier::Type(ty) if ty.as_enum().is_some() && builtin_enum(name) == Some(ty.bare()) => {
                self.builtin_entity(name).filter(|entity| !entity.is_scope()).map(Found::of)
            }
            Qualifier::Type(_) => {
                let class = qualifier.path()?;
                let mut found = self.in_class(class, name, wanted, false, at);
                if name == sym::ASSIGN_OPERATOR && !self.unit.scopes.answerer().is_open(class) {
                    let membership =
                        Some(Membership { naming: class, declaring: class, visibility: Visibility::Public });
                    let operators =
                        Entity::Functions(self.unit.special_members(class, name, at).into_iter().collect());
                    found = Some(Found { membership, ..Found::of(operators) })
                        .filter(|found| !found.functions().is_empty());
                }
                if found.is_none() && class.is_pattern() {
                    return Some(Found::of(Entity::Dependent(Sort::Value, Type::ERROR)));
                } else if found.is_none() {
                    self.unit.scopes.answerer().note_miss(class);
                }
                found
            }
        }
    }

    /// In C++ the builtin enums are types of their own.
    fn builtin_entity(&self, name: Symbol) -> Option<Entity> {
        let mut entity = self.unit.scopes.answerer().program.builtin(name)?;
        if let Entity::Type(ty) | Entity::Constant(ty, _) = &mut entity {
            *ty = builtin_enum(name).unwrap_or(*ty);
        }
        Some(entity)
    }

    /// What a scope itself has under a name so far. `None` stands for the current block.
    pub fn member_of(&mut self, scope: Option<Path>, name: Symbol, at: TokenIndex) -> Option<Entity> {
        match scope {
            None => match &self.unit.scopes.names.in_current_block(name)?.meaning {
                Meaning::Entity(entity) => Some(entity.clone()),
                _ => Some(Entity::uncaptured(Type::ERROR)),
            },
            Some(namespace) if namespace.is_namespace() => {
                self.declared_in(namespace, name, Some(self.unit.env.item))
            }
            Some(class) => Some(self.unit.class(class, at)?.members.get(&name)?.entity.clone()),
        }
    }

    /// What a namespace itself declares.
    pub fn declared_in(&mut self, namespace: Path, name: Symbol, from: Option<ItemKey>) -> Option<Entity> {
        match self.unit.ask(Question::Name(namespace, name, from), TokenIndex(0)) {
            Answer::Entity(entity) => {
                if let Some(index) = self.index
                    && !matches!(name, sym::USING_DIRECTIVE | sym::INLINE)
                {
                    index.borrow_mut().last_namespace = Some(namespace);
                }
                Some(entity)
            }
            _ => None,
        }
    }

    /// What the namespace around here declares so far.
    pub fn declared_in_namespace(&mut self, name: Symbol) -> Option<Entity> {
        self.declared_in(self.unit.env.frame.namespace, name, Some(self.unit.env.item))
    }

    fn search(&mut self, search: Search) -> Declarations {
        let Answer::Declarations(found) = self.unit.ask(Question::Search(search), TokenIndex(0)) else {
            unreachable!("the question has one kind of answer")
        };
        if let Some((index, &(namespace, _))) = self.index.zip(found.last()) {
            index.borrow_mut().last_namespace = Some(namespace);
        }
        found
    }

    fn in_namespaces(
        &mut self,
        namespace: Path,
        extent: Extent,
        name: Symbol,
        wanted: Wanted,
        at: TokenIndex,
    ) -> Option<Entity> {
        let (wants_scope, from) = (wanted == Wanted::Scope, Some(self.unit.env.item));
        let found = self.search(Search { namespace, name, extent, wants_scope, from });
        found.iter().map(|(_, entity)| entity.clone()).reduce(|a, b| self.joined(a, b, name, at))
    }

    pub(super) fn is_inline_in(&mut self, namespace: Path, parent: Path) -> bool {
        namespace.parent() == parent && self.declared_in(namespace, sym::INLINE, None).is_some()
    }

    /// The innermost stands for those around it too.
    pub(super) fn nominator_of_blocks(&self) -> Option<Nominator> {
        let own = match self.unit.scopes.in_blocks(sym::USING_DIRECTIVE, Wanted::Anything) {
            Some(Meaning::Entity(entity)) => Some(entity),
            _ => None,
        };
        let outer = self.unit.env.frame.layers().flat_map(|layer| match layer {
            Layer::Locals(names) => &names[..],
            _ => &[],
        });
        let mut entities = own.iter().chain(outer.map(|(_, entity)| entity));
        entities.find_map(
            |entity| if let Entity::Nominated(nominator) = *entity { Some(nominator) } else { None },
        )
    }

    /// Two meanings of a name, which must be one thing or else functions.
    fn joined(&mut self, a: Entity, b: Entity, name: Symbol, at: TokenIndex) -> Entity {
        match (a, b) {
            (Entity::Functions(a), Entity::Functions(b)) => Entity::Functions(a.united(b)),
            (Entity::Builtin(_), own @ Entity::Functions(_))
            | (own @ Entity::Functions(_), Entity::Builtin(_)) => own,
            (a, b) => {
                if a != b {
                    self.unit.log.error(at, errors::ambiguous_in_namespaces(name));
                }
                a
            }
        }
    }

    /// Member lookup (13.2).
    pub fn in_class(
        &mut self,
        path: Path,
        name: Symbol,
        wanted: Wanted,
        is_unqualified: bool,
        at: TokenIndex,
    ) -> Option<Found> {
        let class = self.unit.class(path, at)?;
        let own = match class.members.get(&name) {
            Some(member) if wanted == Wanted::Scope && !member.entity.is_scope() => {
                class.members.get(&hidden_tag(name))
            }
            member => member,
        };
        let own = own.map(|member| (member.entity.clone(), member.visibility)).or_else(|| {
            let is_injected = class.tag == Some(name) && !class.is_enum();
            is_injected.then(|| (Entity::Type(path.injected_type()), Visibility::Public))
        });
        let has_more = class.is(ClassTraits::HAS_OPAQUE_ENUM);
        if own.is_none() && has_more && !is_unqualified && path.is_in_instance() {
            self.instantiate_enums(&class, at);
        }
        let own = own
            .or_else(|| Some((has_more.then(|| self.declared_in(path, name, None))??, Visibility::Public)));
        if let Some((entity, visibility)) = own {
            let membership = Some(Membership { naming: path, declaring: path, visibility });
            return Some(Found { named: Meaning::Entity(entity), membership });
        }
        let mut found: Option<Found> = None;
        for base in class.bases.iter().filter(|base| !(is_unqualified && base.is_dependent)) {
            let Some(mut inherited) = self.in_class(base.class, name, wanted, false, at) else { continue };
            inherited.membership.iter_mut().for_each(|membership| membership.naming = path);
            match &found {
                None => found = Some(inherited),
                Some(first) if first.named == inherited.named => {}
                // Instances of one template, whose name a list of arguments may follow.
                Some(first) if first.membership.is_some_and(|first| first.declaring.name() == Some(name)) => {
                }
                Some(_) => self.unit.log.reject(at, errors::ambiguous_in_bases(name, path)),
            }
        }
        found
    }

    /// One that is defined outside its class template declares its enumerators in the class when it is first wanted.
    fn instantiate_enums(&mut self, class: &Class, at: TokenIndex) {
        if self.unit.scopes.answerer().is_open(class.path) {
            return;
        }
        let own_enum = |member: &Member| match member.entity {
            Entity::Type(ty) => ty.as_enum().filter(|path| path.parent() == class.path),
            _ => None,
        };
        let mut enums: Vec<Path> = class.members.values().filter_map(own_enum).collect();
        enums.sort_by_key(|path| path.name().map(Symbol::text));
        enums.into_iter().for_each(|path| _ = self.unit.class(path, at));
    }

    /// Adds what argument-dependent lookup finds (6.4.2).
    pub fn add_associated(
        &mut self,
        functions: &mut Vec<Arc<Function>>,
        name: Symbol,
        arguments: &[ExprId],
        has_template_arguments: bool,
    ) {
        if arguments.iter().all(|&argument| self.tree[argument].ty.shape().is_some()) {
            return;
        }
        let (mut associated, mut seen) = (SmallVec::<[Path; 8]>::new(), FxHashSet::default());
        for &argument in arguments {
            let at = self.tree[argument].at;
            let mut pending: SmallVec<[Type; 8]> = smallvec![self.tree[argument].ty];
            while let Some(ty) = pending.pop() {
                let ty = ty.derivations().last().unwrap_or(ty);
                let path = if let TypeKind::Enum(path, _) = ty.kind() { Some(path) } else { ty.as_class() };
                let Some(path) = path.filter(|&path| seen.insert(path)) else { continue };
                let outer = Some(path.owner()).filter(|owner| owner.is_type());
                for (class, is_own) in [(ty.as_class(), true), (outer, false)] {
                    let Some(class) = class.and_then(|class| self.unit.class(class, at)) else { continue };
                    if let Some(friends) = class.friend_functions.get(&name) {
                        add_functions(
                            functions,
                            &self.shortlist(friends, arguments, has_template_arguments, at),
                        );
                    }
                    pending.extend(class.bases.iter().filter(|_| is_own).map(|base| base.class.ty()));
                }
                associated.push(path.namespace());
                for &argument in &path.arguments().map(Arguments::flat_list).unwrap_or_default() {
                    match argument {
                        TemplateArgument::Type(ty) if ty.shape().is_none() => pending.push(ty),
                        TemplateArgument::Template(template) => associated.push(template.namespace()),
                        _ => {}
                    }
                }
            }
        }
        let from = self.unit.env.late_viewpoint();
        while let Some(namespace) = associated.pop() {
            if !seen.insert(namespace) {
                continue;
            }
            if namespace != Path::ROOT && self.is_inline_in(namespace, namespace.parent()) {
                associated.push(namespace.parent());
                continue;
            }
            let found =
                self.search(Search { namespace, name, extent: Extent::Associated, wants_scope: false, from });
            for overloads in found.iter().filter_map(|(_, entity)| entity.overloads()) {
                let at = self.tree[arguments[0]].at;
                add_functions(functions, &self.shortlist(overloads, arguments, has_template_arguments, at));
            }
        }
    }

    /// Whether a function was found in the global namespace, where a directive may have brought it, or in one
    /// that has a using-declaration of the builtin.
    pub fn is_beside_builtins(&mut self, function: &Function, name: &Name) -> bool {
        let (home, innermost) = (function.home, self.unit.env.frame.namespace);
        let is_nominated = || name.qualifier.is_none() && innermost.ancestors().all(|outer| outer != home);
        home == Path::ROOT
            || home.is_namespace()
                && builtins::lookup(name.id, &self.unit.scopes.dialect).is_some()
                && (is_nominated() || self.declared_in(home, hidden_tag(name.id), None).is_some())
    }
}

impl<'a> Checker<'a> {
    pub fn lookup(&mut self) -> Lookup<'_, 'a> {
        let (item, index) = (self.item, self.index);
        let (unit, tree) = self.unit_and_tree();
        Lookup { unit, tree, item, index }
    }

    /// The type that a template's parameter stands for, if there is one of that name.
    pub fn template_parameter(&mut self, name: Symbol, at: TokenIndex) -> Option<Type> {
        let entity = self.env.frame.parameters().find(|(known, _)| *known == name)?.1.clone();
        if let Meaning::Entity(Entity::Type(ty)) = self.without_pack(Meaning::Entity(entity), at) {
            Some(ty)
        } else {
            None
        }
    }

    /// The arguments of a template's parameter, if a name means one that is a pack of known integers or types.
    pub fn known_pack(&mut self, name: Symbol, at: TokenIndex) -> Option<Arguments> {
        let (_, parameter) = self.env.frame.parameters().find(|(known, _)| *known == name)?;
        let Entity::Pack(sort, pack) = *parameter else { return None };
        let is_plain = |element: &TemplateArgument| match (sort, *element) {
            (Sort::Value, TemplateArgument::Value(ty, _)) => ty.is_integer() && ty == ty.bare(),
            (Sort::Type, TemplateArgument::Type(ty)) => {
                ty == if ty.as_reference().is_some() { ty.unqualified() } else { ty.canonical() }
            }
            _ => false,
        };
        if sort == Sort::Template || pack.is_dependent() || !pack.list().iter().all(is_plain) {
            return None;
        }
        let found = self.lookup().unqualified(name, Wanted::Anything, at)?;
        (found.entity() == Some(&Entity::Pack(sort, pack))).then_some(pack)
    }

    /// Notes that a name stands in a pattern, if it is that of a pack.
    pub fn name_if_pack(&mut self, name: Symbol, at: TokenIndex) {
        let start = self.checkpoint();
        let found = self.lookup().unqualified(name, Wanted::NonMember, at);
        self.roll_back(start);
        if let Some(found) = found {
            self.without_pack(found.named, at);
        }
    }

    /// What a name means here, if it is that of a pack.
    pub fn without_pack(&mut self, named: Meaning, at: TokenIndex) -> Meaning {
        let unknown = || Type::pattern(Pattern::Unknown(0));
        match named {
            Meaning::Entity(Entity::Pack(sort, pack)) => {
                let element = match self.env.packs.name(pack.len(), at) {
                    Some(index) => pack.get(index),
                    None if self.env.packs.cursor() == PackCursor::Unbound => {
                        pack.iter().find(|element| element.expanded().is_some())
                    }
                    None => None,
                };
                let element = element.unwrap_or_else(|| TemplateArgument::Type(unknown()));
                let pattern = element.expanded();
                self.env.packs.is_open_ended |= pattern.is_some();
                Meaning::Entity(Entity::of_argument(sort, pattern.map_or(element, TemplateArgument::Type)))
            }
            Meaning::Places(places) => match self.env.packs.name(places.len(), at).map(|index| places[index])
            {
                Some(place) => Meaning::Place(place),
                None => {
                    // In a generic lambda, the pattern may wait for the lambda's own pack.
                    if self.env.level > 0 {
                        places.iter().for_each(|place| self.note_odr_use(place.expr));
                    }
                    Meaning::Entity(Entity::Dependent(Sort::Value, unknown()))
                }
            },
            other => other,
        }
    }
}

/// A function is one candidate however it was found.
pub fn add_functions(all: &mut Vec<Arc<Function>>, more: &[Arc<Function>]) {
    if all.len() <= FEW {
        let is_new = |function: &&Arc<Function>| !all.iter().any(|other| other.is_same_as(function));
        let new: SmallVec<[_; 4]> = more.iter().filter(is_new).cloned().collect();
        return all.extend(new);
    }
    let known: FxHashSet<_> = all.iter().map(|function| function.identity()).collect();
    all.extend(more.iter().filter(|function| !known.contains(&function.identity())).cloned());
}
