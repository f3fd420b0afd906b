//! Places: reaching them, taking their addresses, and assigning to them.
//!
//! An expression is a place exactly when its type has an address space.

use super::{Checker, Value};
use crate::diagnostic::{NameKind, Note, errors};
use crate::dialect::Language;
use crate::index::Usage;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{BinaryOp, ExprId, ExprKind, Initializer, Local, LocalId};
use crate::types::{AddressSpace, BitRange, Field, Qualifiers, Type, TypeKind};

impl Checker<'_> {
    /// `*pointer`.
    pub fn dereference(&mut self, pointer: ExprId, at: TokenIndex) -> ExprId {
        let pointer = self.value(pointer);
        let Some(pointee) = pointer.ty.pointee() else {
            return self.invalid_for(&[pointer.ty], at, errors::not_dereferenceable(pointer.ty));
        };
        if pointee.is_aggregate() {
            self.layout(pointee);
        }
        self.tree.node(ExprKind::Deref(pointer.id), pointee, at)
    }

    /// `base[index]`.
    pub fn subscript(&mut self, base: ExprId, index: ExprId, at: TokenIndex) -> ExprId {
        // An element of an array stays in the array's address space, even where pointers do not show it.
        let base = if self.tree[base].ty.is_array() { self.decay(base) } else { base };
        let (base, index) = (self.value(base), self.value(index));
        let (base, index) = if index.ty.is_pointer() { (index, base) } else { (base, index) };
        if !base.ty.is_pointer() && !base.ty.is_vector() {
            return self.invalid_for(&[base.ty, index.ty], at, errors::not_indexable(base.ty));
        }
        let index = self.without_bit_int(index);
        if !index.ty.is_integer() {
            let message = errors::index_type(index.ty);
            return self.invalid_for(&[index.ty], self.tree[index.id].at, message);
        }
        if base.ty.is_vector() {
            return self.lane(base.id, index, at);
        }
        let element = self.offset(BinaryOp::Add, base, index, at);
        self.dereference(element, at)
    }

    /// `pointer->name`.
    pub fn member_through(&mut self, pointer: ExprId, name: Symbol, at: TokenIndex) -> ExprId {
        let pointer = self.value(pointer);
        if !pointer.ty.is_pointer() {
            return self.invalid_for(&[pointer.ty], at, errors::arrow_needs_pointer(pointer.ty));
        }
        let whole = self.dereference(pointer.id, at);
        self.member(whole, name, at)
    }

    /// `whole.name`.
    pub fn member(&mut self, mut whole: ExprId, name: Symbol, at: TokenIndex) -> ExprId {
        if self.tree[whole].ty.is_vector() {
            let part = self.swizzle(whole, name, at);
            let (vector, ty) = (self.tree[whole].ty, self.tree[part].ty.unqualified());
            self.noting(|notes| notes.part(vector, name, Some(ty), at, Usage::Use));
            return part;
        }
        // Each turn but the last steps into an anonymous member.
        loop {
            let ty = self.tree[whole].ty;
            let Some((index, field)) = self.field(ty, name, at) else { return self.tree.error_node(at) };
            let field_type =
                if ty.space().is_some() { field.ty.qualified_like(ty) } else { value_part(field.ty) };
            whole = self.tree.node(ExprKind::Member(whole, index), field_type, at);
            if field.name.is_some() {
                return whole;
            }
        }
    }

    /// The field of a record that is the named member or, being anonymous, holds it.
    pub(super) fn field(&mut self, whole: Type, name: Symbol, at: TokenIndex) -> Option<(u32, Field)> {
        let record = whole.as_record().and_then(|id| self.record(id));
        let found =
            record.and_then(|record| record.members.get(&name).map(|&i| (i, record.fields[i as usize])));
        let is_incomplete = record.is_none() && whole.as_record().is_some();
        self.noting(|notes| notes.part(whole, name, found.map(|(_, field)| field.ty), at, Usage::Use));
        if found.is_none() && !whole.holds_error() {
            let incomplete = if is_incomplete { "the incomplete type " } else { "" };
            let record = whole.as_record().and_then(|id| self.records.get(&id));
            let members = record.iter().flat_map(|record| record.members.keys().copied());
            let misspelt = self.log.misspelt(name, NameKind::Member, members);
            let diagnostic = self.log.error(at, errors::no_member(incomplete, whole.unqualified(), name));
            diagnostic.note(Note::Label("unknown member")).note(misspelt);
            if whole.is_pointer() {
                diagnostic.help("use `->` to reach a member through a pointer");
            }
        }
        found
    }

    /// `&place`.
    pub fn address_of(&mut self, place: ExprId, at: TokenIndex) -> ExprId {
        let expr = self.tree[place];
        let problem = match (expr.kind, expr.ty.kind()) {
            (_, TypeKind::Error) => return place,
            (ExprKind::Swizzle(..) | ExprKind::Lane(..), _) => "a vector's component",
            (_, TypeKind::Opaque(opaque)) if !opaque.is_first_class() => opaque.noun(),
            _ if expr.ty.space().is_none() => "a value",
            _ if self.is_bit_field(place) => "a bit-field",
            _ => {
                self.tree.mark_address_taken(place);
                let pointer = self.tree.node(ExprKind::AddressOf(place), Type::pointer(expr.ty), at);
                return self.as_address(pointer);
            }
        };
        self.invalid(at, errors::not_addressable(problem))
    }

    /// A pointer that was just made from a place, with the type that the program sees.
    #[inline]
    pub(super) fn as_address(&mut self, pointer: ExprId) -> ExprId {
        if self.dialect.names_address_spaces() {
            return pointer;
        }
        let ty = self.tree[pointer].ty;
        let pointee = ty.pointee().expect("it is a pointer").in_space(AddressSpace::Generic);
        self.convert(Value { id: pointer, ty }, Type::pointer(pointee))
    }

    pub(super) fn is_bit_field(&mut self, id: ExprId) -> bool {
        self.bit_range(id).is_some()
    }

    pub(super) fn bit_range(&mut self, id: ExprId) -> Option<BitRange> {
        let ExprKind::Member(whole, index) = self.tree[id].kind else { return None };
        self.record(self.tree[whole].ty.as_record()?)?.fields[index as usize].bits
    }

    /// An array as a pointer to its first element.
    pub(super) fn decay(&mut self, array: ExprId) -> ExprId {
        let array = self.materialize(array);
        self.tree.mark_address_taken(array);
        let expr = self.tree[array];
        let (element, _) = expr.ty.as_array().expect("only arrays decay");
        self.tree.node(ExprKind::Decay(array), Type::pointer(element), expr.at)
    }

    /// Puts a value, such as the record that a call returns, in a temporary. A place stays as it is.
    fn materialize(&mut self, id: ExprId) -> ExprId {
        let expr = self.tree[id];
        let ty = expr.ty.in_space(AddressSpace::Private);
        match expr.kind {
            _ if expr.ty.space().is_some() => id,
            _ if self.dialect.language == Language::Cpp => self.materialized(id),
            ExprKind::Member(whole, field) => {
                let whole = self.materialize(whole);
                self.tree.node(ExprKind::Member(whole, field), ty, expr.at)
            }
            _ => self.temporary(ty, Initializer::Value(id), expr.at),
        }
    }

    pub(super) fn temporary(&mut self, ty: Type, initializer: Initializer, at: TokenIndex) -> ExprId {
        let local = self.add_local(None, ty, at);
        let initializer = self.tree.add(initializer);
        self.tree.node(ExprKind::Temporary(local, initializer), ty, at)
    }

    pub(super) fn add_local(&mut self, name: Option<Symbol>, ty: Type, at: TokenIndex) -> LocalId {
        let alignment = self.layout(ty).map_or(1, |layout| layout.alignment);
        self.tree.add(Local {
            name,
            ty: ty.in_space(AddressSpace::Private),
            alignment,
            address_taken: false,
            at,
        })
    }

    /// `place = value`.
    pub fn assign(&mut self, place: ExprId, value: ExprId, at: TokenIndex) -> ExprId {
        let named = self.tree[place].ty.bare();
        let Some(target) = self.modifiable(place, at) else { return self.tree.error_node(at) };
        if named != target.ty && named.is_c_enum() {
            self.tree.nodes.written.enum_targets.push((value, named));
        }
        let value = self.coerce(value, target.ty);
        self.tree.node(ExprKind::Assign(place, value), named, at)
    }

    /// A place that can be assigned to (C99 6.3.2.1).
    pub(super) fn modifiable(&mut self, place: ExprId, at: TokenIndex) -> Option<Value> {
        if self.tree[place].ty.is_c_enum() {
            self.forget_enum(place);
        }
        let ty = self.tree[place].ty;
        let problem = match ty.kind() {
            TypeKind::Error => return None,
            TypeKind::Opaque(opaque) if !opaque.is_first_class() => opaque.noun(),
            _ if ty.space().is_none() => "a value",
            _ if ty.space() == Some(AddressSpace::Constant) => "memory in the constant address space",
            _ if ty.qualifiers().contains(Qualifiers::CONST) => "what is `const`",
            _ if self.tree.repeats_a_lane(place) => "a swizzle that names a component twice",
            TypeKind::Array(..) => "an array",
            TypeKind::Function(_) => "a function",
            TypeKind::AtomicPointer(..) => "an atomic pointer; use `__c11_atomic_store`",
            TypeKind::Atomic(_) => "an atomic object; use `atomic_store` or `atomic_init`",
            TypeKind::Void => "`void`",
            TypeKind::Record(id) if self.record(id).is_none() => "a record of an incomplete type",
            TypeKind::Record(id) if self.records[&id].has_const_member => "a record with a `const` member",
            _ => {
                if matches!(self.tree[place].kind, ExprKind::Deref(_) | ExprKind::Member(..)) {
                    self.types().require_half_arithmetic(ty, at, "writing a `half`");
                }
                return Some(Value { id: place, ty: ty.unqualified() });
            }
        };
        self.log.error(at, errors::not_assignable(problem));
        None
    }

    /// `*(T *)0`, from which `__builtin_offsetof` starts.
    pub fn place_at_null(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        let null = self.tree.constant(Type::pointer(ty.or_in_space(AddressSpace::Private)), 0, at);
        self.dereference(null, at)
    }
}

/// The type of a field of a record that is not a place.
fn value_part(field: Type) -> Type {
    // An array keeps its `const` for the pointer that it decays to.
    if field.is_array() { field } else { field.bare() }
}
