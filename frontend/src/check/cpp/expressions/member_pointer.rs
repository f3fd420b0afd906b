//! Pointers to data members (C++17 7.12, 8.5, 11.3.3).
//!
//! One holds its member's offset, or -1 if it is null (Itanium ABI 2.3.1).

use crate::check::cpp::Name;
use crate::check::tree::Category;
use crate::check::{Checker, Infix, Value};
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{BinaryOp, Comparison, Expr, ExprId, ExprKind};
use crate::types::{Path, PathSegment, Type};

pub fn null_member(ty: Type) -> u64 {
    ty.underlying().as_scalar().map_or(0, |storage| storage.wrap(-1))
}

impl Checker<'_> {
    /// `&class::name`, where the name is a data member's.
    pub fn address_of_member(&mut self, name: &Name) -> ExprId {
        let (at, membership) = (name.at, name.found.as_ref().and_then(|found| found.membership));
        let (Some((&Entity::Field(owner, ref route), membership)), Some(declared)) =
            (name.entity().zip(membership), self.declared_type(name))
        else {
            return self.tree.error_node(at);
        };
        self.unit().check_access(membership, Some(membership.naming), name.id, at);
        let ty = self.types().member_pointer_to(owner.injected_type(), declared, at);
        if ty.is_dependent() {
            return self.tree.error_node(at);
        }
        if self.mode.is_unevaluated {
            return self.stand_in(ty, at);
        }
        self.member_constant(ty, owner, route, at)
    }

    /// The pointer to the member that some fields lead to.
    pub fn member_constant(&mut self, ty: Type, class: Path, route: &[u32], at: TokenIndex) -> ExprId {
        match self.type_and_offset(class, route, at) {
            Some((_, offset)) => self.tree.constant(ty, offset, at),
            None => self.tree.error_node(at),
        }
    }

    fn type_and_offset(&mut self, class: Path, route: &[u32], at: TokenIndex) -> Option<(Type, u64)> {
        self.provisional_offset(class, route, at).or_else(|| self.offset_within(class.ty(), route, at))
    }

    /// A class between its braces has no layout, but a pointer to one of its members can then only be compared, or be a
    /// template's argument, which goes by name. So any number will do that only the members of a union share.
    fn provisional_offset(&mut self, class: Path, route: &[u32], at: TokenIndex) -> Option<(Type, u64)> {
        const ROOM: u64 = 1 << 15;
        let open = self.scopes.answerer().open_members(class)?;
        // The function around a local class would keep what another definition has made of the number.
        if class.is_local() && self.env.class.is_none() {
            return None;
        }
        self.scopes.answerer().note_miss(class);
        let (ty, inner) = self.offset_within(open.subobject_type(route[0]).stored(), &route[1..], at)?;
        let field = if class.is_union() { 0 } else { u64::from(route[0]) };
        (field < ROOM && inner < ROOM).then_some((ty, field * ROOM + inner))
    }

    fn offset_within(&mut self, whole: Type, route: &[u32], at: TokenIndex) -> Option<(Type, u64)> {
        route.iter().try_fold((whole, 0), |(whole, offset), &field| {
            self.require_layout(whole, at, "this member's class")?;
            let field = self.record(whole.as_record()?)?.fields[field as usize];
            Some((field.ty, offset + field.offset))
        })
    }

    /// The member that a pointer is to, if its class declares it. A template's argument is known by that name.
    pub(super) fn member_at(&mut self, ty: Type, offset: u64, at: TokenIndex) -> Option<Path> {
        let (class, wanted) = ty.as_member_pointer()?;
        let class = self.unit().class(class.as_class()?, at)?;
        let mut fitting = Vec::new();
        for (&name, member) in &class.members {
            if let Entity::Field(owner, ref route) = member.entity
                && owner == class.path
                && self
                    .type_and_offset(owner, route, at)
                    .is_some_and(|(ty, own)| (ty.bare(), own) == (wanted.bare(), offset))
            {
                fitting.push((route, name));
            }
        }
        let (_, name) = fitting.into_iter().min_by_key(|&(route, _)| route)?;
        Some(class.path.child(PathSegment::Named(name)))
    }

    /// `pointer->*member`
    pub fn select_through(&mut self, pointer: ExprId, member: ExprId, at: TokenIndex) -> ExprId {
        self.overloaded(Symbol::intern("->*"), &[pointer, member], at).unwrap_or_else(|| {
            let pointer = self.builtin_operand(pointer);
            let object = self.dereference(pointer, at);
            self.select_member(object, member, at)
        })
    }

    /// `object.*member`
    pub fn select_member(&mut self, object: ExprId, member: ExprId, at: TokenIndex) -> ExprId {
        if self.tree.any_dependent(&[object, member]) {
            return self.tree.error_node(at);
        }
        let member =
            self.natural_type(member).map_or(member, |ty| self.copy_initialize(ty.referent().bare(), member));
        let (whole, pointer) = (self.tree[object].ty.bare(), self.tree[member].ty.bare());
        let Some((class, selected)) = pointer.as_member_pointer() else {
            return self.invalid(at, errors::not_a_member_pointer(pointer));
        };
        let Some(class) = self.unit().distance_to_base(whole, class, at).and(class.as_class()) else {
            return self.invalid(at, errors::member_pointer_class_mismatch(pointer, whole));
        };
        let is_expiring = self.tree.classify(object).1 != Category::Lvalue;
        let object = self.base_part(object, class, true);
        let address = self.address(object);
        let Some(like) = self.tree[address].ty.pointee() else { return self.tree.error_node(at) };
        let bytes = Type::pointer(Type::CHAR.qualified_like(like));
        let (start, offset) = (self.tree.retype(address, bytes), self.member_number(member));
        let moved = self.tree.node(ExprKind::Offset(BinaryOp::Add, start, offset), bytes, at);
        self.layout(selected);
        let moved = self.tree.retype(moved, Type::pointer(selected.qualified_like(like)));
        self.referent(moved, is_expiring)
    }

    /// The integer that a pointer to a member holds.
    pub fn member_number(&mut self, pointer: ExprId) -> ExprId {
        let value = self.plain_value(pointer);
        self.tree.retype(value, self.tree[value].ty.underlying())
    }

    pub fn is_not_null_member(&mut self, number: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.tree[number];
        let null = self.tree.constant(ty.bare(), null_member(ty), at);
        let test = self.infix(Infix::Compare(Comparison::NotEqual), number, null, at);
        self.coerce(test, Type::BOOL)
    }

    fn with_constant(&mut self, op: BinaryOp, number: ExprId, operand: u64) -> ExprId {
        let Expr { ty, at, .. } = self.tree[number];
        let operand = self.tree.constant(ty.bare(), operand, at);
        self.infix(Infix::Arithmetic(op), number, operand, at)
    }

    /// Converts between pointers to members of a class and of its base, in either direction. Null stays null.
    pub fn move_member_pointer(&mut self, pointer: ExprId, to: Type, checks_access: bool) -> ExprId {
        let Expr { ty, at, .. } = self.tree[pointer];
        let class_of = |ty: Type| ty.as_member_pointer()?.0.as_class();
        let Some((from, into)) = class_of(ty).zip(class_of(to)) else { return self.tree.error_node(at) };
        let (derived, base, op) = match self.unit().routes(into, from, at).is_empty() {
            true => (from, into, BinaryOp::Subtract),
            false => (into, from, BinaryOp::Add),
        };
        let Some(offset) = self.offset_of_base(derived, base, checks_access, at) else {
            return self.tree.error_node(at);
        };
        let number = self.member_number(pointer);
        let moved = match self.tree.bits(number) {
            _ if offset == 0 => number,
            Some(bits) if bits == null_member(ty) => number,
            Some(_) => self.with_constant(op, number, offset),
            None => {
                let ty = ty.underlying();
                let (saved, save) = self.evaluate_once(Value { id: number, ty });
                let (test, moved) = (self.is_not_null_member(save), self.with_constant(op, saved, offset));
                let null = self.tree.constant(ty, null_member(ty), at);
                self.tree.node(ExprKind::Conditional(test, moved, null), ty, at)
            }
        };
        self.tree.retype(moved, to)
    }

    fn offset_of_base(
        &mut self,
        derived: Path,
        base: Path,
        checks_access: bool,
        at: TokenIndex,
    ) -> Option<u64> {
        let route = self.unit().route(derived, base, checks_access, at)?;
        let offset_of = |(class, index): (Path, u32)| {
            self.require_layout(class.ty(), at, "the derived class")?;
            Some(self.record(class.ty().as_record()?)?.fields[index as usize].offset)
        };
        route.into_iter().map(offset_of).sum()
    }

    /// Two operands in one type, if that is a pointer to a member (8/4).
    pub(super) fn as_one_member_pointer(&mut self, operands: [ExprId; 2]) -> Option<[ExprId; 2]> {
        let mut types = operands.map(|operand| self.tree[operand].ty.bare()).into_iter();
        let fits = |&to: &Type| {
            to.as_member_pointer().is_some()
                && operands.iter().all(|&id| self.sequence_to(id, to, true).is_some())
        };
        let common = types.find(fits)?;
        Some(operands.map(|operand| self.copy_initialize(common, operand)))
    }

    /// The integers to compare, if these are pointers to members and can be compared so.
    pub(super) fn comparable_members(&mut self, op: Infix, operands: [ExprId; 2]) -> Option<[ExprId; 2]> {
        matches!(op, Infix::Compare(Comparison::Equal | Comparison::NotEqual)).then_some(())?;
        Some(self.as_one_member_pointer(operands)?.map(|operand| self.member_number(operand)))
    }
}
