//! Implicit conversion sequences, and which of two is better (C++17 16.3.3).

use std::cmp::Ordering;

use crate::check::Checker;
use crate::check::cpp::listed_type;
use crate::check::tree::{Category, ListEntry};
use crate::scope::cpp::{ClassTraits, Function};
use crate::syntax::TokenIndex;
use crate::tree::{Expr, ExprId};
use crate::types::{AddressSpace, Opaque, Path, Qualifiers, ReferenceKind, Scalar, Type, TypeKind};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    #[default]
    Exact,
    /// From an enum to the very type that it is declared with.
    ToUnderlying,
    Promotion,
    Conversion,
    PointerToBool,
    /// From a scalar to a vector.
    Widening,
    /// To the `...` of a variadic function, which is worse even than a user-defined conversion.
    Ellipsis,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sequence {
    /// For a user-defined conversion, the function or the class. The rest is of what follows it.
    pub user: Option<Path>,
    pub rank: Rank,
    /// The steps to a base. `void` is beyond all bases.
    distance: u32,
    /// What the pointer points to, or the reference refers to.
    target: Option<Type>,
    is_reference: bool,
    /// Whether a pointer gains `const` or `volatile`.
    is_qualifying: bool,
    /// Whether it makes a `std::initializer_list`, which a list does more readily than anything else.
    is_list: bool,
    /// `None` for an object whose function has no `&` or `&&`.
    reference: Option<ReferenceKind>,
}

impl Sequence {
    pub fn of(rank: Rank) -> Self {
        Self { rank, ..Self::default() }
    }

    /// `Less` if this one is better.
    pub fn compare(&self, other: &Sequence) -> Ordering {
        match (self.user, other.user) {
            _ if self.rank == Rank::Ellipsis || other.rank == Rank::Ellipsis => {
                return self.rank.cmp(&other.rank);
            }
            _ if self.is_list != other.is_list => return other.is_list.cmp(&self.is_list),
            (Some(a), Some(b)) if a != b => return Ordering::Equal,
            (a, b) if a.is_some() != b.is_some() => return a.is_some().cmp(&b.is_some()),
            _ => {}
        }
        let by_distance = match (self.distance, other.distance) {
            (a @ 1.., b @ 1..) => a.cmp(&b),
            _ => Ordering::Equal,
        };
        let by_reference = match self.reference.zip(other.reference) {
            Some((ReferenceKind::Rvalue, ReferenceKind::Lvalue)) => Ordering::Less,
            Some((ReferenceKind::Lvalue, ReferenceKind::Rvalue)) => Ordering::Greater,
            _ => Ordering::Equal,
        };
        let by_qualifiers = match self.target.zip(other.target) {
            Some((a, b))
                if self.is_reference == other.is_reference
                    && (a.bare() == b.bare()
                        || a.is_pointer()
                        || (self.is_reference && a.is_void() != b.is_void())) =>
            {
                // An object's sequence has only its qualifiers.
                let b = if a.is_void() || b.is_void() { a.bare().qualified_like(b) } else { b };
                adds_qualifiers(b, a, true).cmp(&adds_qualifiers(a, b, true))
            }
            _ if self.rank == Rank::Exact => self.is_qualifying.cmp(&other.is_qualifying),
            _ => Ordering::Equal,
        };
        self.rank.cmp(&other.rank).then(by_distance).then(by_reference).then(by_qualifiers)
    }
}

/// Whether a pointer to `to` has all the qualifiers of a pointer to `from`, and its address space.
pub fn covers(from: Type, to: Type) -> bool {
    let space = |ty: Type| ty.space().unwrap_or(AddressSpace::Private);
    (to.qualifiers() | Qualifiers::RESTRICT).contains(from.qualifiers()) && space(to).encloses(space(from))
}

/// Whether a pointer to `from` becomes one to `to` by qualifiers alone (7.5). Only the outermost may change its
/// address space.
fn adds_qualifiers(from: Type, to: Type, is_outermost: bool) -> bool {
    covers(from, to)
        && (is_outermost || from.space() == to.space())
        && match from.pointee().zip(to.pointee()) {
            _ if from.bare() == to.bare() => true,
            Some((inner_from, inner_to)) => {
                to.qualifiers().contains(Qualifiers::CONST) && adds_qualifiers(inner_from, inner_to, false)
            }
            None => false,
        }
}

impl Checker<'_> {
    /// How an expression converts to a type, if it does.
    pub fn sequence_to(&mut self, id: ExprId, to: Type, allows_user: bool) -> Option<Sequence> {
        if let Some(entries) = self.tree.list_entries(id) {
            return self.list_sequence(id, &entries, to, allows_user);
        }
        let standard = match to.as_reference() {
            Some((referent, kind)) => self.binding_sequence(id, referent, kind),
            None => self.standard_sequence(id, to),
        };
        let Expr { ty: from, at, .. } = self.tree[id];
        if standard.is_some()
            || !allows_user
            || (from.as_class().is_none() && to.referent().as_class().is_none())
        {
            return standard;
        }
        if self.unit().distance_to_base(from, to.referent(), at).is_some() {
            return None;
        }
        let candidates = self.conversion_candidates(id, to, false);
        // An ambiguous conversion still makes its function viable, and is an error if that is chosen.
        match self.best_of(&candidates) {
            Ok(best) => Some(Sequence {
                user: best.function.as_ref().map(|f| f.path),
                ..best.after.unwrap_or_default()
            }),
            Err(_) => (!candidates.is_empty())
                .then(|| Sequence { user: to.as_class().or(Some(Path::ROOT)), ..Sequence::default() }),
        }
    }

    fn list_sequence(
        &mut self,
        list: ExprId,
        entries: &[ListEntry],
        to: Type,
        allows_user: bool,
    ) -> Option<Sequence> {
        let (target, at) = (to.referent(), self.tree[list].at);
        if let Some(element) = listed_type(target)
            && !matches!(entries, [only] if self.tree[only.value].ty.bare() == target.bare())
        {
            let temporary = self.stand_in(target.bare(), at);
            let mut worst = Sequence { is_list: true, ..self.sequence_to(temporary, to, false)? };
            for entry in entries {
                let Sequence { user, rank, .. } = self.sequence_to(entry.value, element.bare(), true)?;
                (worst.user, worst.rank) = (worst.user.or(user), worst.rank.max(rank));
            }
            return Some(worst);
        }
        let only = match entries {
            [only] if only.designators.is_empty() && !self.tree.is_list(only.value) => Some(only.value),
            _ => None,
        };
        if let Some(only) = only
            && let from = self.tree[only].ty
            && (!(target.is_aggregate() || target.is_vector())
                || self.unit().distance_to_base(from, target, at).is_some())
        {
            return self.sequence_to(only, to, allows_user);
        }
        let temporary = self.stand_in(target.bare(), at);
        let after = self.sequence_to(
            temporary,
            if target.is_array() && target == to { Type::ERROR } else { to },
            false,
        )?;
        let user = target.as_class();
        if user.is_some() && !allows_user || !self.can_list_initialize(target.bare(), list) {
            return None;
        }
        let mut worst = Sequence { user, ..after };
        if let Some((element, _)) = target.as_array() {
            let ranks =
                entries.iter().filter_map(|entry| self.sequence_to(entry.value, element.bare(), true));
            worst.rank = ranks.map(|sequence| sequence.rank).max().unwrap_or_default();
            // The shorter array is the nearer.
            worst.distance =
                target.as_array().and_then(|(_, length)| u32::try_from(length?).ok()).unwrap_or(u32::MAX);
        }
        Some(worst)
    }

    /// 11.6.3, without user-defined conversions.
    fn binding_sequence(&mut self, id: ExprId, referent: Type, kind: ReferenceKind) -> Option<Sequence> {
        let (from, category) = self.tree.classify(id);
        let at = self.tree[id].at;
        let takes_rvalues = kind == ReferenceKind::Rvalue || binds_rvalues(referent);
        let sequence = match self.unit().distance_to_base(from, referent, at) {
            Some(distance) => {
                let fits =
                    if category == Category::Lvalue { kind == ReferenceKind::Lvalue } else { takes_rvalues };
                (fits && covers(from, referent)).then(|| to_base(distance))?
            }
            None if takes_rvalues && covers(Type::VOID, referent) => {
                self.standard_sequence(id, referent.bare())?
            }
            None => return None,
        };
        Some(Sequence { target: Some(referent), is_reference: true, reference: Some(kind), ..sequence })
    }

    /// How an object fits a member function (16.3.1).
    pub fn object_sequence(&mut self, object: ExprId, function: &Function) -> Option<Sequence> {
        let receiver = function.receiver?;
        let (from, category) = self.tree.classify(object);
        let at = self.tree[object].at;
        let distance = self.unit().distance_to_class(from, function.home, at).unwrap_or(0);
        let fits = match receiver.reference {
            None => true,
            Some(ReferenceKind::Lvalue) => category == Category::Lvalue || binds_rvalues(receiver.ty),
            Some(ReferenceKind::Rvalue) => category != Category::Lvalue,
        };
        let target = Some(Type::VOID.qualified_like(receiver.ty));
        (fits && covers(from, receiver.ty)).then(|| Sequence {
            target,
            is_reference: true,
            reference: receiver.reference,
            ..to_base(distance)
        })
    }

    /// Clause 7.
    pub fn standard_sequence(&mut self, id: ExprId, to: Type) -> Option<Sequence> {
        let (to, at) = (to.bare(), self.tree[id].at);
        let from = if to.is_array() { self.tree[id].ty.bare() } else { self.tree.decayed_type(id) };
        if from == to && !to.is_void() {
            return Some(Sequence {
                target: to.pointee().or(to.as_member_pointer().map(|(_, member)| member)),
                ..Sequence::default()
            });
        }
        let rank = match (from.kind(), to.kind()) {
            (TypeKind::Record(_), TypeKind::Record(_)) => {
                return self.unit().distance_to_base(from, to, at).map(to_base);
            }
            (TypeKind::Pointer(source), TypeKind::Pointer(target)) => {
                return self.pointer_sequence(source, target, at);
            }
            (TypeKind::Scalar(source), TypeKind::Scalar(target)) => {
                let promoted = match source {
                    Scalar::Half => Scalar::Float,
                    Scalar::Float => Scalar::Double,
                    _ => source.promoted(),
                };
                let is_promotion =
                    target == promoted && !to.is_twin() && (source != target || source.bytes() == 4);
                if is_promotion { Rank::Promotion } else { Rank::Conversion }
            }
            (TypeKind::Enum(..), _) if self.unit().is_scoped_enum(from, at) => return None,
            (TypeKind::Enum(_, source), TypeKind::Scalar(_)) => {
                let first = self.unit().promoted_enum(from, at);
                let is_fixed = self.unit().enum_is(from, ClassTraits::FIXED_ENUM, at);
                // A fixed type that is narrower than `int`, or is a character type, is promoted in its turn.
                let is_second = source.bytes() < 8 && to.bare() == Type::scalar(source.promoted());
                match to.bare() == first {
                    true if is_fixed => Rank::ToUnderlying,
                    false if !is_second => Rank::Conversion,
                    _ => Rank::Promotion,
                }
            }
            (TypeKind::Scalar(_) | TypeKind::Enum(..), TypeKind::Vector(..)) => Rank::Widening,
            (TypeKind::MemberPointer { .. }, TypeKind::MemberPointer { member, .. }) => {
                let distance = self.unit().member_pointer_distance(from, to, at)?;
                return Some(Sequence { target: Some(member), ..to_base(distance) });
            }
            // As if by the conversion function of `std::atomic`.
            (TypeKind::Atomic(scalar), TypeKind::Scalar(_) | TypeKind::Vector(..)) => {
                let value = self.stand_in(Type::scalar(scalar), at);
                return Some(Sequence { user: Some(Path::ROOT), ..self.standard_sequence(value, to)? });
            }
            (TypeKind::Pointer(_) | TypeKind::MemberPointer { .. }, TypeKind::Scalar(Scalar::Bool)) => {
                Rank::PointerToBool
            }
            (_, TypeKind::Pointer(_) | TypeKind::NullPointer(_) | TypeKind::MemberPointer { .. })
                if self.tree.is_null_literal(id, self.item) =>
            {
                Rank::Conversion
            }
            (_, TypeKind::Opaque(Opaque::Sampler))
                if from.underlying().is_integer() && self.tree.bits(id).is_some() =>
            {
                Rank::Conversion
            }
            (_, TypeKind::Opaque(opaque)) if opaque.has_null() && self.tree.bits(id) == Some(0) => {
                Rank::Conversion
            }
            _ => return None,
        };
        Some(Sequence::of(rank))
    }

    fn pointer_sequence(&mut self, source: Type, target: Type, at: TokenIndex) -> Option<Sequence> {
        let distance = match () {
            _ if adds_qualifiers(source, target, true) => 0,
            _ if !covers(source, target) => return None,
            _ if target.is_void() => u32::MAX,
            _ => self.unit().distance_to_base(source, target, at)?,
        };
        Some(Sequence {
            target: Some(target),
            is_qualifying: source.qualifiers() != target.qualifiers(),
            ..to_base(distance)
        })
    }
}

fn to_base(distance: u32) -> Sequence {
    Sequence { distance, ..Sequence::of(if distance == 0 { Rank::Exact } else { Rank::Conversion }) }
}

/// Whether an lvalue reference to it does.
pub fn binds_rvalues(referent: Type) -> bool {
    referent.qualifiers().contains(Qualifiers::CONST) && !referent.is_volatile()
}
