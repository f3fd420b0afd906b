//! The notes that the checker takes on C++ for a [`UnitIndex`](crate::index::UnitIndex). While none is being
//! made, each costs one test.

use std::ops::Range;
use std::sync::Arc;

use super::Notes;
use super::describe::{qualified, value_text};
use crate::check::cpp::{Capture, Name, Qualifier, Reread, Wanted};
use crate::check::scopes::Meaning;
use crate::check::{Checker, Declaration};
use crate::index::{
    Description, IndexBuilder, NameKind, Offer, Referent, Unread, Usage, add_new, kind_and_type,
};
use crate::scope::Entity;
use crate::scope::cpp::{
    Class, Function, Head, Implementation, Layer, Postponed, Product, Sort, Spot, Traits, Visibility,
};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::types::{Path, PathSegment, Pattern, Type};

/// The class, enum or template that a type is made from.
fn path_of(ty: Type) -> Option<Path> {
    match ty.as_pattern() {
        Some(Pattern::Instance(template, _)) => Some(template),
        _ => ty.as_class().or(ty.as_enum()),
    }
}

fn linkage_path(name: Symbol) -> Path {
    Path::ROOT.child(PathSegment::Named(name))
}

impl Notes<'_, '_> {
    /// A name that has just been looked up.
    #[cold]
    pub fn lookup(&mut self, name: &Name, is_qualified: bool) {
        let (id, spot) = (name.id, self.env.spot(name.at));
        let Some(found) = name.found.as_ref().filter(|_| self.spells(name.at, id)) else { return };
        let (kind, ty) = match &found.named {
            Meaning::Entity(entity) => kind_and_type(entity).unwrap_or((NameKind::Variable, None)),
            Meaning::Place(place) => (NameKind::Variable, Some(place.declared)),
            _ => (NameKind::Variable, None),
        };
        let is_dependent = is_qualified && matches!(found.entity(), Some(Entity::Dependent(..)));
        let candidates: Vec<_> =
            found.functions().iter().map(|function| self.builder.borrow_mut().function(function)).collect();
        let referent = match found.membership {
            _ if !candidates.is_empty() => None,
            Some(membership) => {
                let (class, builder) = (membership.declaring, self.builder.borrow_mut());
                let own = || builder.paths.get(&class.primary()).filter(|_| class.name() == Some(id));
                builder.members.get(&(class, id)).or_else(own).and_then(|&first| builder.referent(first))
            }
            None if is_dependent => None,
            None => self.referent_outside_classes(name, is_qualified),
        };
        let mut builder = self.builder.borrow_mut();
        if let (Meaning::Place(place), Some(Referent::Declared(first))) = (&found.named, referent)
            && let Some(bits) = place.bits.filter(|_| !self.env.frame.is_templated)
            && let Some(description) =
                builder.notes.get_mut(&first).and_then(|note| note.description.as_mut())
        {
            description.tail = value_text(place.declared, bits);
        }
        let note = builder.note(spot, id, kind);
        if note.usage == Usage::Use {
            referent.into_iter().for_each(|referent| note.refer(referent));
            candidates.into_iter().for_each(|candidate| add_new(&mut note.candidates, candidate));
            note.ty = ty.filter(|_| kind != NameKind::Function && !is_dependent).or(note.ty);
        }
    }

    fn referent_outside_classes(&self, name: &Name, is_qualified: bool) -> Option<Referent> {
        let (id, spot, builder) = (name.id, self.env.spot(name.at), self.builder.borrow_mut());
        let is_scope = name.entity().is_some_and(Entity::is_scope);
        let wanted = if is_scope { Wanted::Scope } else { Wanted::Anything };
        if !is_qualified && self.scopes.in_blocks(id, wanted).is_some() {
            return builder.referent(self.block_declaration(id, name.at, &builder)?);
        }
        let has = |names: &[(Symbol, Entity)]| {
            names.iter().any(|(known, entity)| *known == id && (!is_scope || entity.is_scope()))
        };
        for layer in self.env.frame.layers().filter(|_| !is_qualified) {
            match layer {
                Layer::Parameters(names) if has(names) => {
                    return builder.referent(builder.template_parameter(spot, id)?);
                }
                Layer::Locals(names) if has(names) => {
                    let declaration =
                        builder.enclosing(spot, id).or_else(|| builder.template_parameter(spot, id));
                    return builder.referent(declaration?);
                }
                _ => {}
            }
        }
        match builder.last_namespace {
            Some(namespace) => builder.member(namespace, id),
            None => Some(Referent::Builtin),
        }
    }

    fn block_declaration(&self, name: Symbol, at: TokenIndex, builder: &IndexBuilder) -> Option<Spot> {
        let own = self.scopes.names.declaration(name).filter(|&token| self.spells(token, name));
        own.map(|token| self.env.spot(token)).or_else(|| builder.enclosing(self.env.spot(at), name))
    }

    /// Comes before the lookup that [`Self::lookup`] follows.
    #[cold]
    pub fn begin_lookup(&mut self) {
        self.builder.borrow_mut().last_namespace = None;
    }

    /// A member in a constructor's list of initializers, where a parameter does not hide it.
    #[cold]
    pub fn initialized(&mut self, class: Path, name: &Name) {
        let mut builder = self.builder.borrow_mut();
        let member = builder.member(class, name.id);
        let note = builder.note(self.env.spot(name.at), name.id, NameKind::Member);
        (note.referents, note.ty) = (Vec::from_iter(member), None);
    }

    /// The name of a class, in that of its constructor or destructor.
    #[cold]
    pub fn structor(&mut self, class: Type, at: TokenIndex) {
        let Some((class, name)) = path_of(class).and_then(|class| Some((class.primary(), class.name()?)))
        else {
            return;
        };
        let mut builder = self.builder.borrow_mut();
        if let Some(&first) = builder.paths.get(&class).filter(|_| self.spells(at, name)) {
            builder.note(self.env.spot(at), name, NameKind::Type).refer(Referent::Declared(first));
        }
    }

    /// What comes before the `.`, `->` or `::` at a token.
    #[cold]
    pub fn qualifier(&mut self, qualifier: Qualifier, operator: TokenIndex) {
        let scope = match qualifier {
            Qualifier::Namespace(namespace) => Ok(namespace),
            Qualifier::Type(ty) if ty.is_vector() => Err(ty),
            Qualifier::Type(ty) => match path_of(ty) {
                Some(path) => Ok(path),
                None => return,
            },
        };
        let spot = self.builder.borrow_mut().canonical(self.env.spot(operator));
        self.builder.borrow_mut().qualifiers.entry(spot).or_insert(scope);
    }

    /// What a call of a name has chosen. `None` stands for a builtin.
    #[cold]
    pub fn call(&mut self, name: &Name, function: Option<&Function>) {
        let mut builder = self.builder.borrow_mut();
        let referent = function.map_or(Referent::Builtin, |function| builder.function(function));
        if self.spells(name.at, name.id) {
            let note = builder.note(self.env.spot(name.at), name.id, NameKind::Function);
            note.refer(referent);
            note.ty = function.map(|function| function.ty);
        }
    }

    /// `None` stands for the current block.
    #[cold]
    pub fn directive(&mut self, scope: Option<Path>, namespace: Path) {
        match scope {
            Some(scope) => self.builder.borrow_mut().inherited.entry(scope).or_default().push(namespace),
            None => self.builder.borrow_mut().surround(self.env.item, namespace),
        }
    }

    /// A name that a scope is given, or turns out to have already. `None` stands for the current block.
    #[cold]
    pub fn member(&mut self, scope: Option<Path>, key: Symbol, entity: &Entity, at: TokenIndex) {
        let mut builder = self.builder.borrow_mut();
        // A class shares its name, and so its identity, with a variable that hides it.
        let name = key.text().strip_prefix("struct ").map_or(key, Symbol::intern);
        let Some((kind, ty)) = kind_and_type(entity) else { return };
        if !self.spells(at, name) && kind != NameKind::Member {
            return;
        }
        let spot = builder.canonical(self.env.spot(at));
        if let Some(scope) = scope {
            let is_public = self.env.visibility() == Visibility::Public;
            builder.offer(scope, Offer { name, kind, ty, is_public: is_public || scope.is_namespace() });
            builder.surround(self.env.item, self.scopes.declaring(self.env).unwrap_or(scope));
        }
        if kind == NameKind::Function {
            return;
        }
        // An anonymous union has just declared what its class now takes over.
        let own = if self.spells(at, name) { Some(spot) } else { builder.latest.get(&name).copied() };
        let Some(own) = own else { return };
        // What has the linkage of C is one thing in every namespace.
        let own_first = match entity {
            Entity::Variable(variable) if variable.traits.contains(Traits::C_NAME) => {
                *builder.paths.entry(linkage_path(name)).or_insert(own)
            }
            _ => own,
        };
        let first = match scope {
            Some(scope) => *builder.members.entry((scope, name)).or_insert(own_first),
            None => self.scopes.names.in_current_block(name).map_or(own, |earlier| self.env.spot(earlier.at)),
        };
        let is_using =
            at.0.checked_sub(1).is_some_and(|before| self.spells(TokenIndex(before), sym::COLON_COLON))
                && kind != NameKind::Namespace;
        if own != spot || is_using {
            return;
        }
        builder.latest.insert(name, spot);
        let Referent::Declared(first) =
            builder.referent(first).filter(|_| first != spot).unwrap_or(Referent::Declared(spot))
        else {
            return;
        };
        let path = match *entity {
            Entity::Type(ty) => {
                path_of(ty).filter(|path| path.name() == Some(name) && path.arguments().is_none())
            }
            Entity::Template(path, _) => Some(path),
            _ => None,
        };
        path.into_iter().for_each(|path| _ = builder.paths.entry(path).or_insert(first));
        let is_class =
            ty.and_then(Type::as_class).is_some() || matches!(entity, Entity::Template(_, Product::Class));
        let usage = if is_class && path.is_some() { Usage::Declaration } else { Usage::Definition };
        let shown = qualified(scope, &name.text());
        let (head, tail) = match *entity {
            Entity::Type(ty) if path.is_some() && ty.as_enum().is_some() => {
                (format!("enum {shown}"), String::new())
            }
            Entity::Type(_) if path.is_some() => (format!("{} {shown}", self.class_key(at)), String::new()),
            Entity::Type(ty) => (format!("using {shown} = {}", self.declared_text(ty, "")), String::new()),
            Entity::Namespace(path) if path.name() == Some(name) => {
                (format!("namespace {path}"), String::new())
            }
            Entity::Namespace(path) => (format!("namespace {shown} = {path}"), String::new()),
            Entity::Constant(ty, bits) => (shown, value_text(ty, bits)),
            _ => (ty.map_or(shown.clone(), |ty| self.declared_text(ty, &shown)), String::new()),
        };
        let description = || Description { head, parameters: None, tail, is_local: scope.is_none() };
        builder.declare(spot, name, kind, usage, first).describe(ty, description);
    }

    /// The `class`, `struct` or `union` before a name.
    fn class_key(&self, name: TokenIndex) -> Symbol {
        let before = self.item.tokens[..name.0 as usize].iter().rev().map(|token| token.symbol());
        before
            .take(32)
            .find(|key| matches!(*key, sym::CLASS | sym::STRUCT | sym::UNION))
            .unwrap_or(sym::STRUCT)
    }

    #[cold]
    pub fn field(&mut self, class: Path, name: Symbol, ty: Type, at: TokenIndex) {
        let mut builder = self.builder.borrow_mut();
        let offer = builder.offers.get_mut(&class).and_then(|offers| offers.last_mut());
        offer.filter(|offer| offer.name == name).into_iter().for_each(|offer| offer.ty = Some(ty));
        let note = builder.note(self.env.spot(at), name, NameKind::Member);
        if note.ty.is_none() || class.is_pattern() {
            let head = self.declared_text(ty, &qualified(Some(class), &name.text()));
            (note.ty, note.description) = (Some(ty), Some(Description { head, ..Description::default() }));
        }
    }

    #[cold]
    pub fn local(&mut self, name: Symbol, named: &Meaning, at: TokenIndex) {
        if !self.spells(at, name) {
            return;
        }
        self.variable(name, if let Meaning::Place(place) = named { Some(place.declared) } else { None }, at);
    }

    /// A pack has no type.
    #[cold]
    pub fn variable(&mut self, name: Symbol, ty: Option<Type>, at: TokenIndex) {
        let kind = if at < self.item.body_start { NameKind::Parameter } else { NameKind::Variable };
        let head = ty.map_or(format!("auto... {name}"), |ty| self.declared_text(ty, &name.text()));
        self.declare_locally(name, kind, ty, head, at);
    }

    fn declare_locally(
        &mut self,
        name: Symbol,
        kind: NameKind,
        ty: Option<Type>,
        head: String,
        at: TokenIndex,
    ) {
        let description = || Description { head, is_local: true, ..Description::default() };
        self.builder
            .borrow_mut()
            .declare(self.env.spot(at), name, kind, Usage::Definition, self.env.spot(at))
            .describe(ty, description);
    }

    #[cold]
    pub fn template_parameter(&mut self, name: Symbol, sort: Sort, ty: Type, tokens: Range<usize>) {
        let Some(at) = tokens.map(|token| TokenIndex(token as u32)).rfind(|&at| self.spells(at, name)) else {
            return;
        };
        let spot = self.builder.borrow_mut().canonical(self.env.spot(at));
        add_new(
            self.builder.borrow_mut().template_parameters.entry((spot.item, name)).or_default(),
            spot.token,
        );
        match sort {
            Sort::Value => {
                self.declare_locally(name, NameKind::Constant, None, self.declared_text(ty, &name.text()), at)
            }
            _ => self.declare_locally(name, NameKind::Type, None, format!("typename {name}"), at),
        }
    }

    /// The tokens of a lambda or a local class, which are read when the blocks around them are gone.
    #[cold]
    pub fn enclosure(&mut self, tokens: Range<usize>, captures: &[Capture]) {
        let tokens = tokens.start as u32..tokens.end.min(self.item.tokens.len()) as u32;
        for Capture { name, at, .. } in captures.iter().filter(|capture| capture.init.is_some()) {
            if *name != sym::THIS {
                self.declare_locally(*name, NameKind::Variable, None, format!("auto {name}"), *at);
            }
        }
        let mut builder = self.builder.borrow_mut();
        for at in tokens.clone().map(TokenIndex) {
            let name = self.item.tokens[at.0 as usize].symbol();
            let own = captures.iter().find(|capture| capture.name == name && capture.init.is_some());
            let outer = || self.block_declaration(name, TokenIndex(tokens.start), &builder);
            if let Some(declaration) = own.map(|capture| self.env.spot(capture.at)).or_else(outer) {
                add_new(
                    builder.enclosed.entry((self.env.item, name)).or_default(),
                    (tokens.clone(), declaration),
                );
            }
        }
    }

    #[cold]
    pub fn template(&mut self, path: Path, product: Product, head: &Head, name: &Name) {
        let (spot, shown) = (self.env.spot(name.at), qualified(Some(path.owner()), &name.id.text()));
        let key = match product {
            Product::Class => self.class_key(name.at),
            Product::Alias => sym::USING,
            Product::Variable => sym::AUTO,
        };
        let mut builder = self.builder.borrow_mut();
        let Some(&first) = builder.paths.get(&path) else { return };
        let kind = if product == Product::Variable { NameKind::Variable } else { NameKind::Type };
        let head = format!("{}{key} {shown}", self.head_text(head));
        builder.declare(spot, name.id, kind, Usage::Declaration, first).description =
            Some(Description { head, ..Description::default() });
    }

    #[cold]
    pub fn class(&mut self, class: &Arc<Class>) {
        let (path, mut builder) = (class.path, self.builder.borrow_mut());
        builder.inherited.insert(path, class.bases.iter().map(|base| base.class).collect());
        if class.data.iter().any(|member| member.initializer.is_some()) {
            builder.schedule(class.at, Unread::Initializers(class.clone()));
        }
        let Some(name) = path.name().filter(|&name| self.spells(class.at.token, name)) else { return };
        let Some(&first) = builder.paths.get(&path.primary()) else { return };
        let head =
            format!("{} {}", self.class_key(class.at.token), qualified(Some(path.owner()), &name.text()));
        let note = builder.declare(class.at, name, NameKind::Type, Usage::Definition, first);
        note.description.get_or_insert(Description {
            head,
            is_local: path.is_local(),
            ..Description::default()
        });
        builder.records.extend(class.record.iter().map(|record| (record.id, record.clone())));
    }

    /// `fresh` is what this declaration says of `function`.
    #[cold]
    pub fn function(
        &mut self,
        function: &Arc<Function>,
        fresh: &Function,
        declaration: &Declaration,
        implementation: Option<Implementation>,
    ) {
        let description = self.function_text(fresh, declaration);
        let (mut builder, owner) = (self.builder.borrow_mut(), function.path.owner());
        let mut usage = if implementation.is_some() { Usage::Definition } else { Usage::Declaration };
        if let Some(implementation) = implementation.filter(|implementation| implementation.body.is_some())
            && (implementation.head.is_some() || owner.is_pattern() || owner.is_local())
        {
            builder.schedule(fresh.spot(), Unread::Body(function.clone(), Arc::new(implementation)));
        }
        if fresh.defaults.iter().any(Option::is_some) || fresh.noexcept_condition.is_some() {
            builder.schedule(fresh.spot(), Unread::Defaults(Arc::new(fresh.clone())));
        }
        let (mut spot, mut name) = (fresh.spot(), fresh.name());
        let mut first = function.spot();
        if function.is(Traits::C_NAME) {
            first = *builder.paths.entry(linkage_path(name)).or_insert(first);
        }
        first = *builder.paths.entry(function.path.primary()).or_insert(first);
        if name == sym::CALL_OPERATOR && function.is(Traits::LAMBDA) {
            return;
        }
        // These have their class's name, and are renamed with it.
        if matches!(name, sym::CONSTRUCTOR | sym::DESTRUCTOR) {
            spot.token.0 += u32::from(name == sym::DESTRUCTOR);
            let Some(class) = owner.name().zip(builder.paths.get(&owner.primary()).copied()) else { return };
            ((name, first), usage) = (class, Usage::Declaration);
        }
        let note = builder.declare(spot, name, NameKind::Function, usage, first);
        note.description.take_if(|_| owner.is_pattern());
        note.describe(Some(fresh.ty), || description);
    }
}

impl Checker<'_> {
    /// A name that the grammar reads as a bare identifier.
    #[cold]
    pub fn note_identifier(&mut self, id: Symbol, at: TokenIndex, wanted: Wanted) {
        if self.is_indexing() {
            let checkpoint = self.checkpoint();
            self.noting(|notes| notes.begin_lookup());
            let name = Name::new(id, at, self.lookup().unqualified(id, wanted, at));
            self.noting(|notes| notes.lookup(&name, false));
            self.roll_back(checkpoint);
        }
    }

    /// Reads what is not a body.
    pub fn read_unread(&mut self, unread: &Unread) {
        match unread {
            Unread::Defaults(function) => {
                let bound = |postponed: &Postponed| match &function.head {
                    Some(head) => Postponed {
                        frame: head.bind(&postponed.frame, &head.patterns().list()),
                        ..*postponed
                    },
                    None => postponed.clone(),
                };
                for (default, &ty) in function.defaults.iter().zip(function.signature().parameters.iter()) {
                    let Some(default) = default else { continue };
                    self.default_argument(&bound(default), ty, TokenIndex(0));
                }
                if let Some(condition) = &function.noexcept_condition {
                    self.noexcept_condition(&bound(condition), function.receiver, TokenIndex(0));
                }
            }
            Unread::Initializers(class) => {
                let this = self.unevaluated_this(class.path.ty(), TokenIndex(0));
                for &member in class.data.iter().filter(|member| member.initializer.is_some()) {
                    self.default_member_initializer(class, member, this, TokenIndex(0));
                }
            }
            Unread::Body(..) => {}
        }
    }
}
