//! Pointers that are sure to be null, sure not to be, misaligned, dangling or outside their array.

use super::Lint;
use super::body::{Body, REACH};
use super::operators::is_own_object;
use super::proviso::Proviso;
use super::walk::{Access, Event, walk};
use crate::diagnostic::{Note, warnings};
use crate::syntax::{TokenKind, sym};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Initializer, LocalId};
use crate::types::{Scalar, Type};

/// A constant index that is outside its array, or just past the end: the array, its length and the index.
#[inline(always)]
pub(super) fn index_outside(body: &Body, element: &Expr) -> Option<(ExprId, i128, ExprId)> {
    let ExprKind::Deref(pointer) = element.kind else { return None };
    let ExprKind::Offset(BinaryOp::Add, base, index) = body[pointer].kind else { return None };
    let ExprKind::Decay(array) = body[base].kind else { return None };
    let position = body.integer(index)?;
    let length = i128::from(body[array].ty.as_array()?.1?);
    // A member of one element or none often stands for any number.
    let is_allowed = (0..length).contains(&position)
        || (length <= 1 && position >= 0 && matches!(body[array].kind, ExprKind::Member(..)));
    (!is_allowed).then_some((array, length, index))
}

pub(super) fn out_of_bounds(body: &Body) -> Vec<Lint> {
    const DECLARED: &str = "the array is declared here";
    let mut found = Vec::new();
    walk(body.checked, |event| {
        if let Event::Evaluate(id, access) = event
            && let Some((array, length, index)) = index_outside(body, &body[id])
            && let Some(position) = body.integer(index)
            // The address just past the end may be taken.
            && (position, access) != (length, Access::Mention)
        {
            let mut lint = Lint::at(body[index].at, warnings::array_bounds(position, length));
            lint.diagnostic.notes.extend(match body[array].kind {
                ExprKind::Local(local) => Some(Note::At(body[local].at, DECLARED)),
                ExprKind::Static(id) => Some(Note::At(body[id].at, DECLARED)),
                ExprKind::Global(name) => Some(Note::Declaration(name, DECLARED)),
                _ => None,
            });
            found.push(lint);
        }
    });
    found
}

/// `*(T *)0`, unless only an address is made of it, or `volatile` says that it is meant.
pub(super) fn null_dereference(body: &Body, id: ExprId) -> Option<Lint> {
    let is_addressed =
        |next: &Expr| matches!(next.kind, ExprKind::AddressOf(_) | ExprKind::Member(..) | ExprKind::Decay(_));
    let is_mistake = body.spelling(id) == sym::STAR
        && matches!(body[id].kind, ExprKind::Deref(pointer) if body[pointer].kind == ExprKind::Constant(0) && body.is_spelled_as(pointer, TokenKind::Number))
        && !body[id].ty.is_volatile()
        && !body.exprs.get(id.0 as usize + 1).is_some_and(is_addressed);
    (is_mistake && body.is_live(id)).then(|| Lint::at(body[id].at, warnings::null_dereference()))
}

pub(super) fn null_arithmetic(body: &Body, id: ExprId) -> Option<Lint> {
    let is_null = |pointer: ExprId| body[pointer].kind == ExprKind::Constant(0);
    let message = match body[id].kind {
        ExprKind::Offset(_, base, _) if is_null(base) => warnings::null_arithmetic(),
        ExprKind::Distance(left, right) if is_null(left) != is_null(right) => warnings::null_subtraction(),
        _ => return None,
    };
    (matches!(body.spelling(id), sym::PLUS | sym::MINUS) && body.is_live(id))
        .then(|| Lint::at(body[id].at, message))
}

/// What a pointer that cannot be null points to.
pub(super) enum Address {
    Object,
    /// What a reference or `this` stands for.
    Referent,
}

pub(super) fn sure_address(body: &Body, pointer: ExprId) -> Option<Address> {
    let pointer = body.stripped(pointer);
    let place = match body[pointer].kind {
        ExprKind::Local(_) if body.spelling(pointer) == sym::THIS => return Some(Address::Referent),
        ExprKind::AddressOf(place) if body.spelling(pointer) == sym::AMP => place,
        ExprKind::Decay(place) => place,
        _ => return None,
    };
    match body[place].kind {
        _ if !body.is_spelled_as(place, TokenKind::Identifier) || body.is_cast(pointer) => None,
        ExprKind::Local(_) | ExprKind::Static(_) | ExprKind::Global(_) | ExprKind::Member(..) => {
            Some(Address::Object)
        }
        ExprKind::Deref(_) => Some(Address::Referent),
        _ => None,
    }
}

/// A conversion between a number and something else.
#[inline(never)]
pub(super) fn conversion(body: &Body, id: ExprId, operand: ExprId) -> Option<Lint> {
    let (from, to, at) = (body.type_of(operand), body.type_of(id), body[id].at);
    if to == Type::BOOL {
        let message = match sure_address(body, operand)? {
            Address::Object => warnings::address_tested(),
            Address::Referent => warnings::referent_tested(),
        };
        let is_meant = body.is_cast(id) || body.is_instance();
        return (!is_meant).then(|| Lint::at(at, message).provided(Proviso::NotInMacroText));
    }
    let is_narrow = |scalar: &Scalar| scalar.bytes() < body.checked.dialect.target.pointer_bytes();
    from.as_scalar()
        .or(to.as_scalar())
        .filter(is_narrow)
        .filter(|_| !body.is_constant(operand) && from != Type::BOOL)?;
    // The enum is a node of its own after the integer.
    let mut enums = body.written.enums.iter().take(REACH);
    let named = enums.find(|&&(named, _)| body[named].kind == ExprKind::Convert(id)).map(|&(_, ty)| ty);
    let to = named.unwrap_or(to);
    let message = match (from.pointee(), to.pointee()) {
        (Some(pointee), _) if named.is_some() && pointee.is_void() => warnings::void_pointer_to_enum,
        (Some(_), _) if named.is_some() => warnings::pointer_to_enum,
        (Some(pointee), _) if pointee.is_void() => warnings::narrow_void_pointer_cast,
        (Some(_), _) => warnings::narrow_pointer_cast,
        (_, Some(pointee)) if pointee.is_void() => warnings::narrow_integer_cast_to_void,
        (_, Some(_)) => warnings::narrow_integer_cast,
        _ => return None,
    };
    body.is_cast(id).then(|| Lint::at(at, message(from, to)).help("go through `size_t`"))
}

/// `"text" + 1` and `text + 'a'`.
pub(super) fn string_addition(body: &Body, id: ExprId, base: ExprId, count: ExprId) -> Option<Lint> {
    let message = if body.is_string(base) {
        warnings::string_plus_integer()
    } else if body.is_spelled_as(count, TokenKind::Character)
        && body[base].ty.pointee()?.as_scalar()?.bytes() == 1
    {
        warnings::string_plus_character()
    } else {
        return None;
    };
    Some(Lint::at(body[id].at, message).help("write `&text[index]` if that is meant"))
}

pub(super) fn packed_member(body: &Body, id: ExprId, member: ExprId) -> Option<Lint> {
    let field = body.field(member).filter(|_| body.spelling(id) == sym::AMP)?;
    let alignment = |ty: Type| body.checked.layout(ty).map_or(1, |layout| layout.alignment);
    let ExprKind::Member(whole, _) = body[member].kind else { return None };
    // A packed struct may be aligned as a whole, and then the offset decides.
    let known = field.alignment.max(1 << (alignment(body[whole].ty) | field.offset).trailing_zeros());
    if alignment(field.ty) <= known {
        return None;
    }
    // It is harmless as a number, or as a pointer to something that needs no more alignment than it has.
    let mut rest =
        body.exprs[id.0 as usize + 1..].iter().take_while(|next| matches!(next.kind, ExprKind::Convert(_)));
    if rest.any(|converted| converted.ty.pointee().is_none_or(|pointee| alignment(pointee) <= known)) {
        return None;
    }
    body.is_live(id).then_some(Lint::at(body[id].at, warnings::packed_member_address(field.name?)))
}

#[inline(always)]
pub(super) fn returned_address(body: &Body, value: ExprId) -> Option<Lint> {
    if body[value].ty.shape().is_some() { None } else { dangling(body, value) }
}

fn dangling(body: &Body, value: ExprId) -> Option<Lint> {
    let object = automatic_object(body, value)?;
    let ExprKind::Local(local) = body[object].kind else {
        return Some(Lint::at(body[object].at, warnings::returned_temporary()));
    };
    let lint = Lint::at(body[object].at, warnings::returned_variable(body[local].name?));
    Some(lint.note(Note::At(body[local].at, "it is declared here")))
}

/// `const int *p = Pair().values;`.
pub(super) fn dangling_variable(body: &Body, local: LocalId, initializer: &Initializer) -> Option<Lint> {
    let (&Initializer::Value(value), name) = (initializer, body[local].name?) else { return None };
    // A reference is a pointer in the tree too, but it keeps its temporary alive.
    let address = body.stripped(value);
    if matches!(body[address].kind, ExprKind::AddressOf(_)) && body.spelling(address) != sym::AMP {
        return None;
    }
    let object =
        automatic_object(body, value).filter(|&id| matches!(body[id].kind, ExprKind::Temporary(..)))?;
    let is_reference = matches!(body.symbol(body[local].at, -1), sym::AMP | sym::AMP_AMP);
    (!is_reference).then(|| Lint::at(body[object].at, warnings::dangling_pointer(name)))
}

/// `View(int n) : pointer(&n) {}`.
pub(super) fn dangling_member(body: &Body, place: ExprId, value: ExprId) -> Option<Lint> {
    let ExprKind::Member(whole, _) = body[place].kind else { return None };
    let object = automatic_object(body, value).filter(|_| is_own_object(body, whole))?;
    let ExprKind::Local(parameter) = body[object].kind else { return None };
    Some(Lint::at(body[object].at, warnings::dangling_member(body[parameter].name?)))
}

/// The private variable or the temporary that a pointer is sure to point into.
fn automatic_object(body: &Body, pointer: ExprId) -> Option<ExprId> {
    body[pointer].ty.pointee()?;
    let (mut id, mut is_address) = (pointer, true);
    loop {
        (id, is_address) = match (body[id].kind, is_address) {
            (
                ExprKind::Convert(inner) | ExprKind::FullExpression(inner) | ExprKind::Offset(_, inner, _),
                true,
            ) => (inner, true),
            (ExprKind::AddressOf(place) | ExprKind::Decay(place), true) => (place, false),
            (ExprKind::Member(whole, _), false) => (whole, false),
            (ExprKind::Deref(pointer), false) => (pointer, true),
            (ExprKind::Local(_) | ExprKind::Temporary(..), false) => return Some(id),
            _ => return None,
        };
    }
}

/// `*p` for a pointer to `void`, unless it is in `&*p` or is not evaluated.
#[cold]
pub(super) fn void_dereference(body: &Body, id: ExprId) -> Option<Lint> {
    let at = body[id].at;
    let is_addressed =
        body.exprs.get(id.0 as usize + 1).is_some_and(|next| next.kind == ExprKind::AddressOf(id));
    (body.spelling(id) == sym::STAR && !is_addressed && body.symbol(at, -1) != sym::AMP && body.is_live(id))
        .then(|| Lint::at(at, warnings::void_dereference()))
}
