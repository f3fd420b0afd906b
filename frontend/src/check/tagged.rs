//! Structs and unions: their tags and their members (C99 6.7.2).

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::derived_type::MAX_TYPE_DEPTH;
use super::record_layout::{Arrangement, FieldRole, PendingField, lay_out};
use super::{Attributes, Checker, Declaration, LayoutRules};
use crate::check::scopes::Context;
use crate::diagnostic::errors;
use crate::fingerprint::Fingerprint;
use crate::index::Usage;
use crate::scope::Tag;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprId;
use crate::types::{
    Layout, Opaque, Path, Qualifiers, Record, RecordId, RecordKind, RecordName, Scalar, Type, TypeKind,
};

/// A struct or union between its braces. It is laid out at the end, since attributes may follow the braces.
pub(crate) struct RecordBuilder {
    pub id: RecordId,
    at: TokenIndex,
    fields: Vec<PendingField>,
    /// How many of them are members, which a bit-field with no name is not.
    pub member_count: u32,
    members: FxHashMap<Symbol, u32>,
}

impl RecordBuilder {
    pub fn new(id: RecordId, at: TokenIndex) -> Self {
        Self { id, at, fields: Vec::new(), member_count: 0, members: FxHashMap::default() }
    }

    /// Makes the latest member `mutable`.
    pub fn make_mutable(&mut self) {
        self.fields.last_mut().expect("a member has been added").is_mutable = true;
    }

    pub fn add_base(&mut self, ty: Type, layout: Layout, at: TokenIndex) {
        self.fields.push(PendingField { role: FieldRole::Base, ..PendingField::plain(ty, layout, at) });
        self.member_count += 1;
    }
}

impl Checker<'_> {
    pub(super) fn declare_tag(&mut self, name: Symbol, tag: Tag, at: TokenIndex) {
        match self.scopes.tags.depth() {
            0 => self.scopes.builder().declare_tag(name, tag),
            _ => self.scopes.tags.bind(name, tag, at),
        }
        self.noting(|notes| {
            notes.tag(
                name,
                at,
                if matches!(tag, Tag::Enum(_)) { Usage::Definition } else { Usage::Declaration },
            )
        });
    }

    /// `struct tag`. On its own, or before braces, it `hides` a tag of an outer scope.
    pub fn record_by_tag(
        &mut self,
        kind: RecordKind,
        tag: Symbol,
        hides: bool,
        at: TokenIndex,
    ) -> Option<RecordId> {
        self.noting(|notes| notes.tag(tag, at, Usage::Use));
        match if hides { self.scopes.tag_in_current_scope(tag) } else { self.scopes.visible_tag(tag) } {
            Some(Tag::Record(id)) if id.kind() == kind => Some(id),
            Some(_) => {
                self.log.error(at, errors::tag_mismatch(tag, kind.keyword()));
                None
            }
            None => {
                let id = self.scopes.new_record(kind, Some(RecordName::Tag(tag)), None);
                self.declare_tag(tag, Tag::Record(id), at);
                Some(id)
            }
        }
    }

    pub fn begin_record(
        &mut self,
        kind: RecordKind,
        name: Option<RecordName>,
        enclosing: &[RecordId],
        at: TokenIndex,
    ) -> RecordBuilder {
        let id = match name {
            Some(RecordName::Tag(tag)) => self.record_by_tag(kind, tag, true, at).filter(|&id| {
                self.noting(|notes| notes.tag(tag, at, Usage::Definition));
                let is_new = self.record(id).is_none() && !enclosing.contains(&id);
                if !is_new {
                    self.log.error(at, errors::redefinition(id));
                }
                is_new
            }),
            _ => Some(self.scopes.new_record(kind, name, enclosing.last().copied())),
        };
        let id = id.unwrap_or_else(|| self.scopes.new_record(kind, None, None));
        RecordBuilder::new(id, at)
    }

    /// Adds a member. One with no name and no width is an anonymous struct or union.
    pub fn add_field(
        &mut self,
        record: &mut RecordBuilder,
        declaration: &Declaration,
        width: Option<ExprId>,
    ) {
        let Declaration { name, at, attributes, .. } = *declaration;
        let (ty, layout) = self
            .field_type(declaration, record.id)
            .unwrap_or((Type::ERROR, Layout { size: 1, alignment: 1 }));
        let width = width.and_then(|width| self.bit_field_width(name, ty, width));
        let index = record.member_count;
        let anonymous = ty.as_record().filter(|_| name.is_none()).map(|id| self.records[&id].clone());
        let names = name.into_iter().chain(anonymous.iter().flat_map(|inner| inner.members.keys().copied()));
        let repeated = names.filter(|&name| record.members.insert(name, index).is_some());
        if let Some(name) = repeated.min_by_key(|name| name.text()) {
            self.log.error(at, errors::duplicate_member(record.id, name));
        }
        if let Some(name) = name {
            self.noting(|notes| notes.part(Type::record(record.id), name, Some(ty), at, Usage::Definition));
        }
        let Attributes { alignment, packed, .. } = attributes;
        let role = match width {
            Some(width) => FieldRole::BitField { width },
            None if attributes.no_unique_address && ty.as_record().is_some() => FieldRole::Overlapping,
            None => FieldRole::Member,
        };
        let field = PendingField { name, ty, at, layout, alignment, packed, is_mutable: false, role };
        record.member_count += u32::from(!field.is_padding());
        record.fields.push(field);
    }

    /// C11 6.7.2.1, with every integer type allowed.
    fn bit_field_width(&mut self, name: Option<Symbol>, ty: Type, width: ExprId) -> Option<u8> {
        let at = self.tree[width].at;
        let width = self.require_integer(width, "a bit-field's width")?;
        let most = ty
            .underlying()
            .as_scalar()
            .filter(|scalar| scalar.is_integer())
            .map(|scalar| if scalar == Scalar::Bool { 1 } else { scalar.bits() });
        if self.dialect.restricts_c() && !self.item.pragmas_at(at).bit_fields_enabled {
            self.log
                .error(at, errors::bit_field(self.dialect.restrictor()))
                .help("`#pragma OPENCL EXTENSION __cl_clang_bitfields : enable` allows them");
            return None;
        }
        let problem = match most {
            None => errors::bit_field_type(ty),
            Some(_) if width == 0 && name.is_some() => errors::named_zero_width_bit_field(),
            Some(most) if (0..=most.into()).contains(&width) => return Some(width as u8),
            Some(most) => errors::bit_field_width(ty, most),
        };
        self.log.error_for(&[ty], at, problem);
        None
    }

    fn field_type(&mut self, declaration: &Declaration, record: RecordId) -> Option<(Type, Layout)> {
        let Declaration { ty, at, .. } = *declaration;
        self.forbid_function_specifiers(declaration);
        let problem = match ty.innermost().kind() {
            TypeKind::Error => return None,
            TypeKind::Opaque(opaque)
                if (!opaque.is_first_class() || opaque == Opaque::Event)
                    && !Type::record(record).as_class().is_some_and(Path::is_closure) =>
            {
                self.log.error(at, errors::opaque_member(opaque.noun()));
                return None;
            }
            _ if declaration.storage.is_some() => errors::member_storage_class(),
            _ if ty.space().is_some() => errors::member_address_space(),
            _ => {
                let sized = ty.as_array().map_or(ty, |(element, length)| match length {
                    Some(_) => ty,
                    None => Type::array(element, Some(0)),
                });
                return Some((ty, self.require_layout(sized, at, "this member")?));
            }
        };
        self.log.error(at, problem);
        None
    }

    pub fn end_record(&mut self, record: RecordBuilder, attributes: Attributes) -> Type {
        let forward = self.scopes.take_forward(Type::record(record.id));
        let attributes = attributes.with_layout_of(forward.unwrap_or_default());
        let Some(record @ Record { id, .. }) = self.laid_out(record, attributes, LayoutRules::C) else {
            return Type::ERROR;
        };
        let record = Arc::new(record);
        self.records.insert(id, record.clone());
        if let Context::Head(builder) = &mut self.scopes.context {
            builder.define_record(record);
        }
        Type::record(id)
    }

    pub(super) fn laid_out(
        &mut self,
        record: RecordBuilder,
        attributes: Attributes,
        rules: LayoutRules,
    ) -> Option<Record> {
        let RecordBuilder { id, at, fields: pending, members, .. } = record;
        let pack = self.item.pragmas_at(at).pack;
        let Arrangement { fields, layout, data_size, class } =
            lay_out(id.kind(), &pending, attributes, pack, rules, &self.records);
        let mut nested: Vec<Arc<Record>> = Vec::new();
        let mut seen = FxHashSet::default();
        let (mut depth, mut has_const_member, mut has_mutable_member) = (1, false, false);
        for (index, field) in pending.iter().enumerate() {
            let is_last = index + 1 == pending.len() && id.kind() == RecordKind::Struct;
            if !is_last && matches!(field.ty.as_array(), Some((_, None))) {
                self.log.error(field.at, errors::misplaced_flexible_array());
            }
            let inner = field.ty.innermost().as_record().map(|id| &self.records[&id]);
            let dimensions = field.ty.derivations().take_while(|ty| ty.is_array()).count() as u32;
            depth = depth.max(1 + dimensions + inner.map_or(0, |inner| inner.depth));
            has_const_member |= field.ty.qualifiers().contains(Qualifiers::CONST)
                || inner.is_some_and(|inner| inner.has_const_member);
            has_mutable_member |= field.is_mutable || inner.is_some_and(|inner| inner.has_mutable_member);
            nested.extend(inner.filter(|inner| seen.insert(inner.id)).cloned());
        }
        if depth as usize > MAX_TYPE_DEPTH {
            self.log.error(at, errors::type_too_deep(MAX_TYPE_DEPTH));
            return None;
        }
        if !self.types().check_size(layout.size, at) {
            return None;
        }
        let nested_fingerprints: Vec<Fingerprint> = nested.iter().map(|inner| inner.fingerprint).collect();
        let fingerprint = Fingerprint::of(&(id, &fields, layout, data_size, class, nested_fingerprints));
        Some(Record {
            id,
            fields,
            layout,
            data_size,
            class,
            is_pinned: false,
            nested: nested.into(),
            members,
            depth,
            has_const_member,
            has_mutable_member,
            shared: Default::default(),
            fingerprint,
        })
    }

    /// A struct that the program does not write, with members that have no names.
    pub(super) fn hidden_struct(&mut self, members: impl IntoIterator<Item = Type>, at: TokenIndex) -> Type {
        let mut record = self.begin_record(RecordKind::Struct, None, &[], at);
        for ty in members {
            let Some(layout) = self.require_layout(ty, at, "a captured variable") else { return Type::ERROR };
            record.fields.push(PendingField::plain(ty, layout, at));
        }
        self.end_record(record, Attributes::default())
    }
}
