//! The named casts, and the two old forms that try them in turn (C++17 8.2, 8.4).

use crate::check::cpp::{Init, covers};
use crate::check::tree::Category;
use crate::check::{Checker, common_space};
use crate::diagnostic::errors;
use crate::syntax::TokenIndex;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Qualifiers, ReferenceKind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cast {
    Static,
    Const,
    Reinterpret,
    AddressSpace,
    /// `(T)e` or `T(e)`.
    Any,
}

/// Whether two types differ only in the `const` and `volatile` of some level.
fn are_similar(a: Type, b: Type) -> bool {
    a.bare() == b.bare()
        || a.pointee().zip(b.pointee()).is_some_and(|(a, b)| a.space() == b.space() && are_similar(a, b))
}

impl Checker<'_> {
    pub fn cpp_cast(&mut self, cast: Cast, to: Type, operand: ExprId, at: TokenIndex) -> ExprId {
        if to.is_dependent() || self.tree.is_dependent(operand) {
            return self.tree.error_node(at);
        }
        let to = match to.as_reference() {
            Some(_) => to.unqualified(),
            None if to.as_class().is_some() => to.bare().qualified(to.qualifiers() & Qualifiers::CONST),
            None => to.bare(),
        };
        let first = self.tree.nodes.exprs.len();
        let outcome = match cast {
            Cast::Static => self.static_cast(to, operand, false, at),
            Cast::Any => {
                self.static_cast(to, operand, true, at).or_else(|| self.repointed(cast, to, operand, at))
            }
            _ => self.repointed(cast, to, operand, at),
        };
        outcome.inspect(|&result| self.tree.nodes.written.add_cast(first, result)).unwrap_or_else(|| {
            let name = match cast {
                Cast::Static => "`static_cast`",
                Cast::Const => "`const_cast`",
                Cast::Reinterpret => "`reinterpret_cast`",
                Cast::AddressSpace => "`addrspace_cast`",
                Cast::Any => "a cast",
            };
            self.invalid(at, errors::invalid_named_cast(name, &self.tree.describe_argument(operand), to))
        })
    }

    /// The old forms also reach private bases, and cast `const` away.
    fn static_cast(
        &mut self,
        to: Type,
        operand: ExprId,
        is_old_form: bool,
        at: TokenIndex,
    ) -> Option<ExprId> {
        let (from, category) = self.tree.classify(operand);
        let fits = |source: Type, target: Type| match is_old_form {
            true => common_space(source, target).is_some(),
            false => covers(source, target),
        };
        if to.is_void() {
            let operand = self.for_effect(operand);
            return Some(self.tree.node(ExprKind::Convert(operand), to, at));
        }
        if let Some((referent, kind)) = to.as_reference()
            && category != Category::Prvalue
            && self.unit().are_related(from, referent, at)
            && (kind == ReferenceKind::Rvalue || category == Category::Lvalue)
        {
            let address = fits(from, referent).then(|| self.address(operand))?;
            let moved = self.move_in_hierarchy(address, to.stored(), false, !is_old_form);
            return Some(self.seen_as(moved, to));
        }
        let value_type = self.tree.decayed_type(operand);
        if let Some((source, target)) = value_type.pointee().zip(to.pointee())
            && (source.is_void() || self.unit().are_related(source, target, at))
        {
            let pointer = fits(source, target).then(|| self.plain_value(operand))?;
            return Some(self.move_in_hierarchy(pointer, to, true, !is_old_form));
        }
        if let Some(((from, source), (into, target))) =
            value_type.as_member_pointer().zip(to.as_member_pointer())
        {
            let is_allowed = source.bare() == target.bare()
                && (is_old_form || covers(source, target))
                && self.unit().are_related(from, into, at);
            return is_allowed.then(|| self.move_member_pointer(operand, to, !is_old_form));
        }
        if value_type.underlying().as_scalar().is_some()
            && value_type.as_member_pointer().or(to.as_member_pointer()).is_none()
            && !value_type.is_null_pointer()
            && !to.is_null_pointer()
            && to.underlying().shape().is_some()
        {
            let number = self.plain_value(operand);
            let number = self.tree.retype(number, value_type.underlying());
            let converted = self.cast(to.underlying(), number, at);
            let result = self.tree.retype(converted, to);
            // Its place is the cast's, so that `(int)0` is no literal.
            return Some(self.tree.repeated(result, at));
        }
        let is_implicit = to.as_class().is_some()
            || (from.is_null_pointer() && to == Type::BOOL)
            || self.sequence_to(operand, to, true).is_some()
            || (from.as_class().is_some() && !self.conversion_candidates(operand, to, true).is_empty());
        let stored = is_implicit.then(|| self.direct_initialize(to, &[operand], at))?;
        Some(self.seen_as(stored, to))
    }

    /// The casts that leave the bits as they are.
    fn repointed(&mut self, cast: Cast, to: Type, operand: ExprId, at: TokenIndex) -> Option<ExprId> {
        let (from, category) = self.tree.classify(operand);
        if let Some((source, target)) = from.as_member_pointer().zip(to.as_member_pointer()) {
            let is_allowed = match cast {
                Cast::Const => source.0 == target.0 && are_similar(source.1, target.1),
                Cast::Reinterpret => covers(source.1, target.1),
                _ => cast == Cast::Any,
            };
            let value = is_allowed.then(|| self.plain_value(operand))?;
            return Some(self.tree.retype(value, to));
        }
        let (source, target) = match to.as_reference() {
            Some((referent, kind))
                if category == Category::Lvalue
                    || (kind == ReferenceKind::Rvalue && from.space().is_some()) =>
            {
                (Some(from), Some(referent))
            }
            Some(_) => return None,
            None => (self.tree.decayed_type(operand).pointee(), to.pointee()),
        };
        let Some((source, target)) = source.zip(target) else {
            if cast == Cast::Reinterpret && (from.is_vector() || to.is_vector()) {
                return Some(self.reinterpret(operand, to, at));
            }
            let is_wide =
                |ty: Type| ty.as_scalar().is_some_and(|s| s.bytes() >= self.dialect.target.pointer_bytes());
            let is_allowed = match (source, target) {
                (Some(_), _) => to.is_integer() && is_wide(to),
                (_, Some(_)) => from.underlying().is_integer() && from.as_member_pointer().is_none(),
                _ => {
                    (from.bare() == to && to.underlying().is_integer())
                        || (from.is_null_pointer() && to.is_integer())
                }
            };
            if !is_allowed || !matches!(cast, Cast::Reinterpret | Cast::Any) {
                return None;
            }
            let value = self.plain_value(operand);
            let value = self.tree.retype(value, self.tree[value].ty.underlying());
            let converted = self.cast(to.underlying(), value, at);
            return Some(self.tree.retype(converted, to));
        };
        let keeps_qualifiers = (target.qualifiers() | Qualifiers::RESTRICT).contains(source.qualifiers());
        let is_allowed = match cast {
            Cast::Const => are_similar(source, target) && covers(source.without(Qualifiers::all()), target),
            Cast::AddressSpace => {
                source.bare() == target.bare() && keeps_qualifiers && common_space(source, target).is_some()
            }
            Cast::Reinterpret => covers(source, target),
            _ => common_space(source, target).is_some() || self.tree.bits(operand) == Some(0),
        };
        if !is_allowed {
            return None;
        }
        let pointer =
            if to.as_reference().is_some() { self.address(operand) } else { self.plain_value(operand) };
        let pointer = self.tree.retype(pointer, to.stored());
        Some(self.seen_as(pointer, to))
    }

    /// `T(arguments)` or `T{…}`, where the arguments are then that one list.
    pub fn construct(&mut self, ty: Type, init: Init, at: TokenIndex) -> ExprId {
        let ty = self.deduced_type(ty, &init, at);
        if ty.is_dependent() || self.tree.any_dependent(init.operands()) {
            return self.tree.error_node(at);
        }
        let ty = if ty.as_reference().is_some() || ty.as_class().is_some() {
            ty.without_space()
        } else {
            ty.bare()
        };
        match init.operands() {
            &[only] if matches!(init, Init::Direct(_)) && !self.tree.is_list(only) => {
                self.cpp_cast(Cast::Any, ty, only, at)
            }
            _ if ty.is_void() => self.tree.nothing(at),
            _ => {
                let stored = self.initialize(ty, &init, at).unwrap_or_else(|| self.tree.error_node(at));
                let stored = self.tree.repeated(stored, at);
                self.seen_as(stored, ty)
            }
        }
    }
}
