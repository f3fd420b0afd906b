//! Name lookup (C++17 6.4): through blocks, classes with their bases, and namespaces with their directives.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Qualifier;
use crate::builtins::{self, Builtin};
use crate::check::{Checker, Meaning};
use crate::scope::Tag;
use crate::scope::cpp::{Answer, Entity, Function, ItemKey, Layer, Question, Sort, Visibility};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{Path, Pattern, TemplateArgument, Type, TypeKind};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Named {
    Entity(Entity),
    Place(Place),
    /// A pack of parameters.
    Places(Rc<[Place]>),
}

/// A variable of the function that is being checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    /// It has no side effects, so every use can share it.
    pub expr: ExprId,
    /// What `decltype` gives.
    pub declared: Type,
    /// The value of a scalar constant.
    pub bits: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub named: Named,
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

impl Found {
    pub fn of(entity: Entity) -> Self {
        Self { named: Named::Entity(entity), membership: None }
    }

    pub fn entity(&self) -> Option<&Entity> {
        if let Named::Entity(entity) = &self.named { Some(entity) } else { None }
    }

    pub fn functions(&self) -> &[Arc<Function>] {
        self.entity().map_or(&[], Entity::functions)
    }
}

/// The name under which a scope keeps a class that a variable or function of its own hides.
pub(super) fn hidden_tag(name: Symbol) -> Symbol {
    Symbol::intern(&format!("struct {name}"))
}

/// What one scope has under a name, given a way to ask it.
fn filtered<T>(
    name: Symbol,
    wanted: Wanted,
    mut get: impl FnMut(Symbol) -> Option<T>,
    entity: impl Fn(&T) -> &Entity,
) -> Option<T> {
    let found = get(name)?;
    if wanted == Wanted::Scope && !entity(&found).is_scope() { get(hidden_tag(name)) } else { Some(found) }
}

impl Checker<'_> {
    /// Unqualified lookup.
    pub fn look_up(&mut self, name: Symbol, wanted: Wanted, at: TokenIndex) -> Option<Found> {
        if let Some(named) = self.in_blocks(name, wanted) {
            self.cpp.names_parameter |=
                matches!(named, Named::Entity(Entity::Type(_))) && self.cpp.frame.is_templated;
            return Some(Found { named, membership: None });
        }
        let frame = self.cpp.frame.clone();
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
                self.cpp.names_parameter |= frame.is_templated;
                return found;
            }
        }
        self.in_enclosing_namespaces(name, wanted, at).or_else(|| self.builtin_entity(name)).map(Found::of)
    }

    pub(super) fn in_blocks(&self, name: Symbol, wanted: Wanted) -> Option<Named> {
        let Meaning::Cpp(named) = self.names.get(name)? else { return None };
        if wanted != Wanted::Scope || matches!(named, Named::Entity(entity) if entity.is_scope()) {
            return Some(named.clone());
        }
        Some(Named::Entity(Entity::Type(match *self.tags.get(name)? {
            Tag::Record(id) => Type::record(id),
            Tag::Enum(ty) => ty,
        })))
    }

    fn builtin_entity(&self, name: Symbol) -> Option<Entity> {
        match builtins::lookup(name, &self.dialect)? {
            Builtin::Type(ty) => Some(Entity::Type(ty)),
            Builtin::Constant(ty, bits) => Some(Entity::Constant(ty, bits)),
            Builtin::Function(function) => Some(Entity::Builtin(function)),
            Builtin::Unavailable(_) => None,
        }
    }

    /// Qualified lookup.
    pub fn look_up_in(
        &mut self,
        qualifier: Qualifier,
        name: Symbol,
        wanted: Wanted,
        at: TokenIndex,
    ) -> Option<Found> {
        match qualifier {
            Qualifier::Namespace(namespace) => {
                let entity = self.in_namespace(namespace, name, wanted, Some(self.cpp.item), at);
                entity
                    .or_else(|| self.builtin_entity(name).filter(|_| namespace == Path::ROOT))
                    .map(Found::of)
            }
            Qualifier::Type(ty) if ty.is_dependent() => {
                // Inside a template, its own members are known (17.6.2.1).
                let current = self.cpp.frame.classes().find(|class| class.injected_type() == ty.bare());
                if let Some(found) = current.and_then(|class| self.in_class(class, name, wanted, false, at)) {
                    return Some(found);
                }
                let member = if ty.is_error() { ty } else { Type::pattern(Pattern::Member(ty.bare(), name)) };
                Some(Found::of(Entity::Dependent(Sort::Value, member)))
            }
            Qualifier::Type(_) => {
                let class = qualifier.path()?;
                let mut found = self.in_class(class, name, wanted, false, at);
                if name == sym::ASSIGN_OPERATOR && !self.cpp.inquiry.is_open(class) {
                    let membership =
                        Some(Membership { naming: class, declaring: class, visibility: Visibility::Public });
                    let operators = Entity::Functions(self.special_members(class, name, at).into());
                    found = Some(Found { membership, ..Found::of(operators) })
                        .filter(|found| !found.functions().is_empty());
                }
                if found.is_none() && class.is_pattern() {
                    return Some(Found::of(Entity::Dependent(Sort::Value, Type::ERROR)));
                } else if found.is_none() {
                    self.cpp.inquiry.note_miss(class);
                }
                found
            }
        }
    }

    /// What a namespace itself declares.
    pub(super) fn declared_in(
        &mut self,
        namespace: Path,
        name: Symbol,
        from: Option<ItemKey>,
    ) -> Option<Entity> {
        match self.ask(Question::Name(namespace, name, from), TokenIndex(0)) {
            Answer::Entity(entity) => {
                if self.is_indexing() && !matches!(name, sym::USING_DIRECTIVE | sym::INLINE) {
                    self.note_namespace_hit(namespace);
                }
                Some(entity)
            }
            _ => None,
        }
    }

    pub(super) fn nominated_by(&mut self, namespace: Path, from: Option<ItemKey>) -> Arc<[Path]> {
        match self.declared_in(namespace, sym::USING_DIRECTIVE, from) {
            Some(Entity::Nominated(nominated)) => nominated,
            _ => Arc::default(),
        }
    }

    /// The namespace, and only if it lacks the name those that it nominates (6.4.3.2).
    fn in_namespace(
        &mut self,
        namespace: Path,
        name: Symbol,
        wanted: Wanted,
        from: Option<ItemKey>,
        at: TokenIndex,
    ) -> Option<Entity> {
        let (mut pending, mut next, mut found) = (vec![namespace], 0, None);
        while let Some(&namespace) = pending.get(next) {
            next += 1;
            let own = filtered(name, wanted, |name| self.declared_in(namespace, name, from), |entity| entity);
            for &nominated in self.nominated_by(namespace, from).iter() {
                if !pending.contains(&nominated) && (own.is_none() || self.is_inline_in(nominated, namespace))
                {
                    pending.push(nominated);
                }
            }
            found = self.joined(found, own, name, at);
        }
        found
    }

    pub(super) fn is_inline_in(&mut self, namespace: Path, parent: Path) -> bool {
        namespace.parent() == parent && self.declared_in(namespace, sym::INLINE, None).is_some()
    }

    /// A directive's names count as declared in the nearest namespace that holds both it and them (10.3.4).
    fn in_enclosing_namespaces(&mut self, name: Symbol, wanted: Wanted, at: TokenIndex) -> Option<Entity> {
        let (from, innermost) = (Some(self.cpp.item), self.cpp.frame.namespace);
        let mut nominated = self.nominated_in_blocks();
        let mut followed = 0;
        for namespace in innermost.ancestors() {
            let mut source = Some(namespace);
            while let Some(nominator) = source {
                for &new in self.nominated_by(nominator, from).iter() {
                    if !nominated.contains(&new) {
                        nominated.push(new);
                    }
                }
                source = nominated.get(followed).copied();
                followed += usize::from(source.is_some());
            }
            let here =
                nominated.iter().copied().filter(|other| other.ancestors().any(|outer| outer == namespace));
            let mut found = None;
            for scope in std::iter::once(namespace).chain(here.filter(|&other| other != namespace)) {
                let own = filtered(name, wanted, |name| self.declared_in(scope, name, from), |entity| entity);
                found = self.joined(found, own, name, at);
            }
            if found.is_some() {
                return found;
            }
        }
        None
    }

    pub(super) fn nominated_in_blocks(&self) -> Vec<Path> {
        let own = match self.in_blocks(sym::USING_DIRECTIVE, Wanted::Anything) {
            Some(Named::Entity(entity)) => Some(entity),
            _ => None,
        };
        let outer = self.cpp.frame.layers().flat_map(|layer| match layer {
            Layer::Locals(names) => &names[..],
            _ => &[],
        });
        let lists = own.iter().chain(outer.map(|(_, entity)| entity));
        lists
            .flat_map(|entity| if let Entity::Nominated(list) = entity { &list[..] } else { &[] })
            .copied()
            .collect()
    }

    /// Two meanings of a name, which must be one thing or else functions.
    fn joined(
        &mut self,
        a: Option<Entity>,
        b: Option<Entity>,
        name: Symbol,
        at: TokenIndex,
    ) -> Option<Entity> {
        Some(match (a, b) {
            (None, only) | (only, None) => only?,
            (Some(Entity::Functions(a)), Some(Entity::Functions(b))) => {
                let mut all = a.to_vec();
                add_functions(&mut all, &b);
                Entity::Functions(all.into())
            }
            (Some(Entity::Builtin(_)), Some(own @ Entity::Functions(_)))
            | (Some(own @ Entity::Functions(_)), Some(Entity::Builtin(_))) => own,
            (Some(a), Some(b)) => {
                if a != b {
                    self.error(
                        at,
                        format!("`{name}` is ambiguous: more than one namespace in view declares it"),
                    );
                }
                a
            }
        })
    }

    /// Member lookup (13.2).
    pub(super) fn in_class(
        &mut self,
        path: Path,
        name: Symbol,
        wanted: Wanted,
        is_unqualified: bool,
        at: TokenIndex,
    ) -> Option<Found> {
        let class = self.class(path, at)?;
        let own = filtered(name, wanted, |name| class.members.get(&name), |member| &member.entity);
        let own = own.map(|member| (member.entity.clone(), member.visibility)).or_else(|| {
            let is_injected = path.name() == Some(name) && path.is_tagged() && !class.is_enum();
            is_injected.then(|| (Entity::Type(path.injected_type()), Visibility::Public))
        });
        let has_more = class.is(crate::scope::cpp::ClassTraits::HAS_OPAQUE_ENUM);
        let own = own
            .or_else(|| Some((has_more.then(|| self.declared_in(path, name, None))??, Visibility::Public)));
        if let Some((entity, visibility)) = own {
            let membership = Some(Membership { naming: path, declaring: path, visibility });
            return Some(Found { named: Named::Entity(entity), membership });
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
                Some(_) => {
                    _ = self
                        .error(at, format!("`{name}` is ambiguous: more than one base of `{path}` has it"))
                }
            }
        }
        found
    }

    /// Adds what argument-dependent lookup finds (6.4.2).
    pub(super) fn add_associated(
        &mut self,
        functions: &mut Vec<Arc<Function>>,
        name: Symbol,
        arguments: &[ExprId],
    ) {
        let (mut associated, mut seen) = (Vec::new(), FxHashSet::default());
        for &argument in arguments {
            let at = self.tree[argument].at;
            let mut pending = vec![self.tree[argument].ty];
            while let Some(ty) = pending.pop() {
                let ty = ty.derivations().last().unwrap_or(ty);
                let path = if let TypeKind::Enum(path, _) = *ty.kind() { Some(path) } else { ty.as_class() };
                let Some(path) = path.filter(|&path| seen.insert(path)) else { continue };
                let outer = Some(path.owner()).filter(|owner| owner.is_type());
                for (class, is_own) in [(ty.as_class(), true), (outer, false)] {
                    let Some(class) = class.and_then(|class| self.class(class, at)) else { continue };
                    let friends = class.friend_functions.iter().filter(|function| function.name() == name);
                    friends.for_each(|friend| add_functions(functions, std::slice::from_ref(friend)));
                    pending.extend(class.bases.iter().filter(|_| is_own).map(|base| base.class.ty()));
                }
                associated.push(path.namespace());
                for argument in path.arguments().into_iter().flat_map(|arguments| arguments.flattened()) {
                    match argument {
                        TemplateArgument::Type(ty) => pending.push(ty),
                        TemplateArgument::Template(template) => associated.push(template.namespace()),
                        _ => {}
                    }
                }
            }
        }
        let from = self.late_viewpoint();
        while let Some(namespace) = associated.pop() {
            if !seen.insert(namespace) {
                continue;
            }
            if let Some(entity) = self.declared_in(namespace, name, from) {
                add_functions(functions, entity.functions());
            }
            if namespace != Path::ROOT && self.is_inline_in(namespace, namespace.parent()) {
                associated.push(namespace.parent());
            }
            for &nominated in self.nominated_by(namespace, from).iter() {
                if self.is_inline_in(nominated, namespace) {
                    associated.push(nominated);
                }
            }
        }
    }

    /// The type that a template's parameter stands for, if there is one of that name.
    pub fn template_parameter(&mut self, name: Symbol, at: TokenIndex) -> Option<Type> {
        let entity = self.cpp.frame.parameters().find(|(known, _)| *known == name)?.1.clone();
        if let Named::Entity(Entity::Type(ty)) = self.without_pack(Named::Entity(entity), at) {
            Some(ty)
        } else {
            None
        }
    }

    /// A token in a declarator. A function's parameter is spelled by its type, since its name may differ elsewhere.
    pub fn parameter_spelling(&self, name: Symbol) -> String {
        match self.in_blocks(name, Wanted::Anything) {
            Some(Named::Place(place)) => format!("({}) ", place.declared),
            Some(Named::Places(places)) => format!("({:?}) ", places.first().map(|place| place.declared)),
            _ => format!("{name} "),
        }
    }

    /// The element of a pack that is being expanded. Outside an expansion, or while its packs are being found, `None`.
    pub fn pack_element(&mut self, length: usize, at: TokenIndex) -> Option<usize> {
        self.cpp.packs.named.push((length, at));
        self.cpp.packs.index.filter(|&index| index < length)
    }

    /// What a name means here, if it is that of a pack.
    pub fn without_pack(&mut self, named: Named, at: TokenIndex) -> Named {
        let unknown = Type::pattern(Pattern::Unknown(0));
        match named {
            Named::Entity(Entity::Pack(sort, pack)) => {
                let element =
                    self.pack_element(pack.len(), at).map_or(TemplateArgument::Type(unknown), |i| pack[i]);
                let pattern = element.expanded();
                self.cpp.packs.is_open_ended |= pattern.is_some();
                Named::Entity(Entity::of_argument(sort, pattern.map_or(element, TemplateArgument::Type)))
            }
            Named::Places(places) => match self.pack_element(places.len(), at).map(|index| places[index]) {
                Some(place) => Named::Place(place),
                None => Named::Entity(Entity::Dependent(Sort::Value, unknown)),
            },
            other => other,
        }
    }
}

/// A function is one candidate however it was found.
pub(super) fn add_functions(all: &mut Vec<Arc<Function>>, more: &[Arc<Function>]) {
    let known = all.len();
    for function in more {
        let has_c_name = |function: &Function| function.is(crate::scope::cpp::Traits::C_NAME);
        if !all[..known].iter().any(|other| {
            other.path == function.path
                || (has_c_name(other) && has_c_name(function) && other.ty == function.ty)
        }) {
            all.push(function.clone());
        }
    }
}
