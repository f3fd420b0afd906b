//! Which of several overloads suits a call best. The specification leaves this open, so it follows clang's
//! `overloadable`, which every driver uses for its builtins.

use smallvec::SmallVec;

use super::Argument;
use crate::types::{Opaque, Scalar, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoBest {
    NoneViable,
    Ambiguous,
}

/// How far an argument is from a parameter, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Exact,
    /// A pointee gains qualifiers.
    Qualification,
    ToGeneric,
    /// An enum becomes the type after its colon.
    ToFixedType,
    Promotion,
    Conversion,
    /// A scalar fills a vector.
    Widening,
    FromVoidPointer,
    /// The pointees are stored alike, as `char` and `signed char` are, or an enum and its integer.
    KindredPointer,
    /// Allowed with a warning, as in an assignment.
    IncompatiblePointer,
}

pub(super) type Ranks = SmallVec<[Rank; 8]>;

pub(super) fn rank(argument: &Argument, parameter: Type) -> Option<Rank> {
    let parameter = parameter.bare();
    if argument.ty == parameter {
        return Some(Rank::Exact);
    }
    match (argument.ty.without_c_enum().kind(), parameter.without_c_enum().kind()) {
        (TypeKind::Error, _) | (_, TypeKind::Error) => Some(Rank::Exact),
        (TypeKind::Scalar(Scalar::Float), TypeKind::Scalar(Scalar::Double)) if !parameter.is_twin() => {
            Some(Rank::Promotion)
        }
        _ if parameter == Type::INT && argument.promotes_to_int => Some(Rank::Promotion),
        _ if argument.fixed_type() == Some(parameter) => Some(Rank::ToFixedType),
        (TypeKind::Scalar(from), _)
            if argument.ty.is_c_enum() && parameter == Type::scalar(from.promoted()) =>
        {
            Some(Rank::Promotion)
        }
        (TypeKind::Scalar(_) | TypeKind::BitInt(_), TypeKind::Scalar(_) | TypeKind::BitInt(_)) => {
            Some(Rank::Conversion)
        }
        (TypeKind::Scalar(_), TypeKind::Vector(..)) => Some(Rank::Widening),
        (_, TypeKind::Pointer(_)) if argument.is_null => Some(Rank::Conversion),
        (_, TypeKind::Opaque(opaque)) if argument.is_null && opaque.has_null() => Some(Rank::Conversion),
        (_, TypeKind::Opaque(Opaque::Sampler)) if argument.is_constant => Some(Rank::Conversion),
        (TypeKind::Pointer(_), TypeKind::Scalar(Scalar::Bool)) => Some(Rank::Conversion),
        (TypeKind::Pointer(from), TypeKind::Pointer(to)) => rank_pointees(from, to),
        _ => None,
    }
}

fn rank_pointees(from: Type, to: Type) -> Option<Rank> {
    to.space()?.encloses(from.space()?).then(|| {
        if !to.qualifiers().contains(from.qualifiers()) {
            Rank::IncompatiblePointer
        } else if from.bare() != to.bare() && from.underlying().unqualified() == to.underlying().unqualified()
        {
            Rank::KindredPointer
        } else if from.is_compatible(to) {
            if from.space() == to.space() { Rank::Qualification } else { Rank::ToGeneric }
        } else if to.is_void() {
            Rank::Conversion
        } else if from.is_void() {
            Rank::FromVoidPointer
        } else {
            Rank::IncompatiblePointer
        }
    })
}

/// `None` if some argument does not convert.
pub(super) fn rank_all(arguments: &[Argument], parameters: impl Iterator<Item = Type>) -> Option<Ranks> {
    let mut ranks = Ranks::new();
    for (argument, parameter) in arguments.iter().zip(parameters) {
        ranks.push(rank(argument, parameter)?);
    }
    Some(ranks)
}

/// No worse in any argument and better in one; but first, needing fewer warnings.
pub(super) fn is_better(ranks: &Ranks, others: &Ranks) -> bool {
    let dominates = |key: fn(Rank) -> u8| {
        let pairs = || ranks.iter().zip(others).map(|(&rank, &other)| (key(rank), key(other)));
        pairs().all(|(rank, other)| rank <= other).then(|| pairs().any(|(rank, other)| rank < other))
    };
    dominates(|rank| u8::from(rank == Rank::IncompatiblePointer))
        .is_some_and(|has_fewer| has_fewer || dominates(|rank| rank as u8) == Some(true))
}

/// The viable candidate that is better than all the others.
pub(super) fn best<T>(viable: &[(T, Ranks)]) -> Result<&T, NoBest> {
    let winner = (viable.iter())
        .reduce(|leader, next| if is_better(&next.1, &leader.1) { next } else { leader })
        .ok_or(NoBest::NoneViable)?;
    let beats_all = viable.iter().all(|other| std::ptr::eq(other, winner) || is_better(&winner.1, &other.1));
    if beats_all { Ok(&winner.0) } else { Err(NoBest::Ambiguous) }
}

/// Whether a function takes the arguments with no warning, and so is better than any that needs one.
pub fn fits_cleanly(parameters: &[Type], arguments: &[Argument]) -> bool {
    let ranks = rank_all(arguments, parameters.iter().copied());
    parameters.len() == arguments.len()
        && ranks.is_some_and(|ranks| !ranks.contains(&Rank::IncompatiblePointer))
}

/// The index of the best of a program's own `overloadable` functions, given their parameters.
pub fn best_overload(candidates: &[&[Type]], arguments: &[Argument]) -> Result<usize, NoBest> {
    let viable: Vec<_> = (candidates.iter().enumerate())
        .filter(|(_, parameters)| parameters.len() == arguments.len())
        .filter_map(|(index, parameters)| Some((index, rank_all(arguments, parameters.iter().copied())?)))
        .collect();
    best(&viable).copied()
}
