//! The notes that the checker takes for an editor's index. While none is being made, each costs one test.

mod cpp;
mod describe;

use std::cell::RefCell;

use super::cpp::Environment;
use super::tree::TreeBuilder;
use crate::check::Checker;
use crate::check::scopes::{Meaning, Scopes};
use crate::index::{IndexBuilder, NameKind, Note, Referent, Usage, kind_and_type};
use crate::scope::cpp::Spot;
use crate::scope::{Entity, Tag};
use crate::syntax::{Item, Symbol, TokenIndex};
use crate::tree::{Constant, ExprKind, is_immutable};
use crate::types::{Signature, Type};

/// What a note says of its name.
type Noted = (Referent, NameKind, Option<Type>);

/// Takes the notes. The builder is borrowed only for a moment, since the answer to a question may take notes too.
pub(crate) struct Notes<'c, 'a> {
    builder: &'a RefCell<IndexBuilder>,
    item: &'a Item,
    env: &'c Environment,
    scopes: &'c mut Scopes<'a>,
    tree: &'c TreeBuilder,
}

impl Notes<'_, '_> {
    /// C++ declares and looks up much on behalf of some other token.
    fn spells(&self, at: TokenIndex, name: Symbol) -> bool {
        self.item.tokens.get(at.0 as usize).is_some_and(|token| token.symbol() == name)
    }

    /// An ordinary identifier of C. A declaration is noted once it is in scope.
    #[cold]
    pub fn name(&mut self, name: Symbol, at: TokenIndex, usage: Usage) {
        let noted = self.find_name(name, at);
        self.note(name, at, usage, noted);
    }

    /// A tag of C that is in scope.
    #[cold]
    pub fn tag(&mut self, name: Symbol, at: TokenIndex, usage: Usage) {
        let ty = self.scopes.visible_tag(name).map(Tag::ty);
        let referent = self.scopes.tags.declaration(name).map_or(Referent::GlobalTag, Referent::Local);
        self.note(name, at, usage, (referent, NameKind::Type, ty));
    }

    /// A member or a swizzle of `whole`, with its type if there is such a part.
    #[cold]
    pub(super) fn part(&mut self, whole: Type, name: Symbol, ty: Option<Type>, at: TokenIndex, usage: Usage) {
        let Some(class) = whole.as_class() else {
            return self.note(name, at, usage, (Referent::Part(whole.unqualified()), NameKind::Member, ty));
        };
        // A class has noted the declarations of its members itself.
        let member = self.builder.borrow_mut().member(class, name);
        if let (Some(member), Usage::Use) = (member, usage) {
            self.note(name, at, usage, (member, NameKind::Member, None));
        }
    }

    #[cold]
    pub fn label(&mut self, name: Symbol, at: TokenIndex, usage: Usage) {
        self.note(name, at, usage, (Referent::Label, NameKind::Label, None));
    }

    #[cold]
    pub fn note(&mut self, name: Symbol, at: TokenIndex, usage: Usage, (referent, kind, ty): Noted) {
        let mut builder = self.builder.borrow_mut();
        let note = if !self.scopes.is_cpp() {
            // A token of C has one meaning, and a later note knows it better.
            let note = builder.note(Spot::default().with(at), name, kind);
            *note = Note { latest_local: self.scopes.names.latest_before(at), ..Note::new(name, kind) };
            note
        } else if self.spells(at, name) {
            builder.note(self.env.spot(at), name, kind)
        } else {
            return;
        };
        note.usage = note.usage.max(usage);
        note.ty = ty.or(note.ty);
        note.refer(referent);
    }

    #[cold]
    fn find_name(&mut self, name: Symbol, at: TokenIndex) -> Noted {
        let (declaration, meaning) = (self.scopes.names.declaration(name), self.scopes.meaning(name));
        let has_linkage = meaning.is_function()
            || matches!(meaning, Meaning::Entity(Entity::CVariable(_) | Entity::ExternSampler(_)));
        let referent = match (&meaning, declaration) {
            (Meaning::Undeclared, _) => Referent::Undeclared,
            (_, Some(declaration)) if !has_linkage => Referent::Local(declaration),
            (Meaning::Entity(Entity::Builtin(_)), _) => Referent::Builtin,
            (_, None) if self.scopes.file_entity(name).is_none() => Referent::Builtin,
            _ => Referent::Global,
        };
        if let Meaning::Entity(Entity::Constant(_, bits)) = meaning {
            self.builder.borrow_mut().values.insert(at, Constant::from_bits(bits));
        }
        let (kind, ty) = match meaning {
            Meaning::Local(local) if self.tree[local].at < self.item.body_start => {
                (NameKind::Parameter, Some(self.tree[local].ty))
            }
            Meaning::Local(local) => (NameKind::Variable, Some(self.tree[local].ty)),
            Meaning::Static(id) => (NameKind::Variable, Some(self.tree[id].ty)),
            Meaning::Block { block, .. } => (NameKind::Variable, Some(self.tree[block].ty)),
            Meaning::Entity(entity) if let Some(both) = kind_and_type(&entity) => both,
            _ => (NameKind::Variable, None),
        };
        (referent, kind, ty)
    }
}

impl<'a> Checker<'a> {
    pub fn indexing(self, builder: &'a RefCell<IndexBuilder>) -> Self {
        Self { index: Some(builder), ..self }
    }

    #[inline]
    pub fn is_indexing(&self) -> bool {
        self.index.is_some()
    }

    #[inline]
    pub fn noting(&mut self, note: impl FnOnce(&mut Notes<'_, 'a>)) {
        if let Self { index: Some(builder), item, env, scopes, tree, .. } = self {
            note(&mut Notes { builder, item, env, scopes, tree });
        }
    }

    /// Ends the notes on an item of C with what was not yet known when they were taken.
    pub fn finish_index(self) {
        let mut builder = self.index.expect("the checker is indexing").borrow_mut();
        let locals = self.tree.nodes.locals.iter().filter(|local| local.name.is_some());
        let statics = self.tree.nodes.statics.iter().filter(|object| object.name.is_some());
        let overloads = self.tree.nodes.exprs.iter().filter_map(|expr| {
            let ExprKind::Builtin(id, _) = expr.kind else { return None };
            let (result, parameters) = (self.tree[id].result, self.tree[id].parameters[..].into());
            Some((
                expr.at,
                Type::function(Signature {
                    result,
                    parameters,
                    variadic: false,
                    is_noexcept: false,
                    object: Default::default(),
                }),
            ))
        });
        let variables = locals.map(|local| (local.at, local.ty));
        for (at, ty) in variables.chain(statics.clone().map(|object| (object.at, object.ty))).chain(overloads)
        {
            builder.notes.entry(Spot::default().with(at)).and_modify(|note| note.ty = Some(ty));
        }
        let immutable = statics.filter(|object| is_immutable(object.ty));
        builder.values.extend(immutable.filter_map(|object| Some((object.at, object.value.clone()?))));
        builder.values.extend(
            self.tree.constant_locals.iter().map(|(&local, value)| (self.tree[local].at, value.clone())),
        );
        builder.records = self.records;
    }
}
