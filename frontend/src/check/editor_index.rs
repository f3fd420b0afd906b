//! The notes that the checker takes for an [`Index`]. While none is being made, each costs one test.

use super::{Checker, Meaning};
use crate::constant::Constant;
use crate::dialect::Language;
use crate::index::{Index, Mention, NameKind, Referent, Usage};
use crate::scope::{Entity, Tag};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprKind;
use crate::types::{Signature, Type};

/// What a note says of its name.
type Finding = (Referent, NameKind, Option<Type>);

impl Checker<'_> {
    pub fn indexing(mut self) -> Self {
        self.index = Some(Box::default());
        self
    }

    /// An ordinary identifier. A declaration is noted once it is in scope.
    #[inline]
    pub fn note_name(&mut self, name: Symbol, at: TokenIndex, usage: Usage) {
        self.note(name, at, usage, |this| this.find_name(name, at));
    }

    /// A tag that is in scope.
    #[inline]
    pub fn note_tag(&mut self, name: Symbol, at: TokenIndex, usage: Usage) {
        self.note(name, at, usage, |this| {
            let ty = this.visible_tag(name).map(|tag| match tag {
                Tag::Record(id) => Type::record(id),
                Tag::Enum(ty) => ty,
            });
            (this.tags.declaration(name).map_or(Referent::GlobalTag, Referent::Local), NameKind::Type, ty)
        });
    }

    /// A member or a swizzle of `whole`, with its type if there is such a part.
    #[inline]
    pub(super) fn note_part(
        &mut self,
        whole: Type,
        name: Symbol,
        ty: Option<Type>,
        at: TokenIndex,
        usage: Usage,
    ) {
        self.note(name, at, usage, |_| (Referent::Part(whole.unqualified()), NameKind::Member, ty));
        if self.is_indexing_cpp() && usage == Usage::Use {
            self.note_as_in_c(name, at, usage, Referent::Part(whole));
        }
    }

    #[inline]
    pub(super) fn note_label(&mut self, name: Symbol, at: TokenIndex, usage: Usage) {
        self.note(name, at, usage, |_| (Referent::Label, NameKind::Label, None));
        if self.is_indexing_cpp() {
            self.note_as_in_c(name, at, usage, Referent::Label);
        }
    }

    #[inline]
    fn is_indexing_cpp(&self) -> bool {
        self.dialect.language == Language::Cpp && self.is_indexing()
    }

    #[inline]
    fn note(&mut self, name: Symbol, at: TokenIndex, usage: Usage, find: impl FnOnce(&mut Self) -> Finding) {
        if self.index.is_some() {
            let finding = find(self);
            self.add_mention(name, at, usage, finding);
        }
    }

    #[cold]
    fn add_mention(&mut self, name: Symbol, at: TokenIndex, usage: Usage, (referent, kind, ty): Finding) {
        let latest_local = self.names.latest_before(at);
        if let Some(index) = &mut self.index {
            index.mentions.push(Mention { at, name, referent, kind, usage, ty, latest_local });
        }
    }

    #[cold]
    fn find_name(&mut self, name: Symbol, at: TokenIndex) -> Finding {
        let (declaration, meaning) = (self.names.declaration(name), self.meaning(name));
        let has_linkage = meaning.is_function() || matches!(meaning, Meaning::Entity(Entity::Variable(_)));
        let referent = match (&meaning, declaration) {
            (Meaning::Undeclared, _) => Referent::Undeclared,
            (_, Some(declaration)) if !has_linkage => Referent::Local(declaration),
            (Meaning::Builtin(_), _) => Referent::Builtin,
            (_, None) if self.file_entity(name).is_none() => Referent::Builtin,
            _ => Referent::Global,
        };
        if let (Meaning::Entity(Entity::Constant(_, bits)), Some(index)) = (&meaning, &mut self.index) {
            index.values.insert(at, Constant::from_bits(*bits));
        }
        let (kind, ty) = match meaning {
            Meaning::Local(local) if self.tree[local].at < self.item.body_start => {
                (NameKind::Parameter, Some(self.tree[local].ty))
            }
            Meaning::Local(local) => (NameKind::Variable, Some(self.tree[local].ty)),
            Meaning::Static(id) => (NameKind::Variable, Some(self.tree[id].ty)),
            Meaning::Block { block, .. } => (NameKind::Variable, Some(self.tree[block].ty)),
            Meaning::Entity(entity) => entity.kind_and_type(),
            Meaning::Builtin(_) => (NameKind::Function, None),
            Meaning::Undeclared | Meaning::Cpp(_) => (NameKind::Variable, None),
        };
        (referent, kind, ty)
    }

    /// Ends the index with what was not yet known when its notes were taken.
    pub fn into_index(self) -> Index {
        let mut index = *self.index.expect("the checker is indexing");
        index.sort();
        let locals = self.tree.locals.iter().filter(|local| local.name.is_some());
        let statics = self.tree.statics.iter().filter(|object| object.name.is_some());
        let overloads = self.tree.exprs.iter().filter_map(|expr| {
            let ExprKind::Builtin(id, _) = expr.kind else { return None };
            let (result, parameters) = (self.tree[id].result, &*self.tree[id].parameters);
            Some((
                expr.at,
                Type::function(Signature {
                    result,
                    parameters: parameters.into(),
                    variadic: false,
                    is_noexcept: false,
                }),
            ))
        });
        let variables = locals.map(|local| (local.at, local.ty));
        for (at, ty) in variables.chain(statics.clone().map(|object| (object.at, object.ty))).chain(overloads)
        {
            if let Some(position) = index.position(at) {
                index.mentions[position].ty = Some(ty);
            }
        }
        let immutable = statics.filter(|object| super::evaluate::is_immutable(object.ty));
        index.values.extend(immutable.filter_map(|object| Some((object.at, object.value.clone()?))));
        index
            .values
            .extend(self.constant_locals.into_iter().map(|(local, value)| (self.tree[local].at, value)));
        Index { records: self.records, ..index }
    }
}

impl Entity {
    /// An overloaded function has the type of its latest overload.
    pub fn kind_and_type(&self) -> (NameKind, Option<Type>) {
        match self {
            Entity::Typedef(ty) => (NameKind::Type, Some(*ty)),
            Entity::Constant(ty, _) => (NameKind::Constant, Some(*ty)),
            Entity::Variable(variable) => (NameKind::Variable, Some(variable.ty)),
            Entity::Function(function) => (NameKind::Function, Some(function.ty)),
            Entity::Overloads(overloads) => {
                (NameKind::Function, overloads.last().map(|function| function.ty))
            }
        }
    }
}
