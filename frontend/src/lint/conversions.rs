//! Implicit conversions between numbers that change a constant, or that may change a value.

use rustc_hash::FxHashSet;

use super::Lint;
use super::body::{Body, REACH};
use super::range::Range;
use super::walk::{Event, walk};
use crate::diagnostic::{Message, warnings};
use crate::syntax::{TokenKind, sym};
use crate::tree::{BinaryOp, ExprId, ExprKind, fold};
use crate::types::{Scalar, Type};

/// An operand before its implicit conversion, even if that was folded.
pub(super) fn source(body: &Body, operand: ExprId) -> ExprId {
    let previous = ExprId(operand.0.saturating_sub(1));
    let is_folded = body.is_constant(operand)
        && matches!(body[previous].kind, ExprKind::Convert(_))
        && body[previous].at == body[operand].at;
    body.stripped(if is_folded && !body.is_cast(operand) { previous } else { operand })
}

/// The values that a conversion may be applied to: its operand, or each arm of that.
fn sources(body: &Body, operand: ExprId) -> Vec<ExprId> {
    let (mut pending, mut found) = (vec![operand], Vec::new());
    while let Some(id) = pending.pop().filter(|_| found.len() < REACH) {
        match body[id].kind {
            ExprKind::Conditional(_, then, otherwise) if !body.is_cast(id) => {
                pending.extend([otherwise, then])
            }
            _ => found.push(id),
        }
    }
    found
}

/// A conversion that does not keep a constant's value.
struct Change {
    at: ExprId,
    from: Scalar,
    to: Scalar,
    bits: u64,
}

impl Change {
    fn of(body: &Body, at: ExprId, to: Scalar) -> Option<Self> {
        let (ExprKind::Constant(bits), from) = (body[at].kind, body[at].ty.as_scalar()?) else { return None };
        (!fold::are_equal((from, bits), (to, fold::convert(from, to, bits)))).then_some(Self {
            at,
            from,
            to,
            bits,
        })
    }

    fn describe(&self, message: fn(Type, &str, &str) -> Message) -> Message {
        let new = fold::convert(self.from, self.to, self.bits);
        let new = if self.to.is_float() { fold::real(self.to, new).to_string() } else { shown(self.to, new) };
        message(Type::scalar(self.to), &shown(self.from, self.bits), &new)
    }

    fn is_literal(&self, body: &Body) -> bool {
        let written = body.unfolded(self.at);
        let unsigned = if let ExprKind::Negate(operand) = body[written].kind { operand } else { written };
        body.is_spelled_as(unsigned, TokenKind::Number)
    }

    fn is_out_of_range(&self) -> bool {
        let real = fold::real(self.from, self.bits);
        self.to != Scalar::Bool && !(real.is_finite() && self.to.holds(real as i128))
    }

    /// Whether an integer loses bits, or a narrow signed type makes a decimal number negative.
    fn is_truncation(&self, body: &Body) -> bool {
        let range = Range::of_value(self.from.value_of(self.bits));
        let is_bit_pattern = || {
            body.spelling(body.unfolded(self.at)).text().starts_with('0')
                || body.spelling(self.at) == sym::TILDE
        };
        let is_in_byte_list = || {
            self.to == Scalar::Char && matches!(body.symbol(body[self.at].at, -1), sym::L_BRACE | sym::COMMA)
        };
        self.to != Scalar::Bool
            && (range.bits > self.to.bits()
                || (self.to.is_signed_integer()
                    && self.from.is_signed_integer()
                    && !is_bit_pattern()
                    && !is_in_byte_list()))
    }

    fn by_default(&self, body: &Body) -> Option<Message> {
        Some(match (self.from.is_float(), self.to.is_float()) {
            (false, false) if self.is_truncation(body) => self.describe(warnings::truncated_constant),
            (false, true) => self.describe(warnings::rounded_constant),
            (true, false) if self.is_literal(body) && self.is_out_of_range() => {
                warnings::literal_out_of_range(Type::scalar(self.to), &shown(self.from, self.bits))
            }
            (true, false) if self.is_literal(body) => self.describe(warnings::truncated_literal),
            _ => return None,
        })
    }

    /// For one that gets no warning by default.
    fn under_conversion(&self) -> Option<Message> {
        let (from, to) = (Type::scalar(self.from), Type::scalar(self.to));
        Some(match (self.from.is_float(), self.to) {
            (_, Scalar::Bool) => return None,
            (false, _) if self.from.is_signed_integer() == self.to.is_signed_integer() => return None,
            (false, _) => warnings::changed_sign(from, to),
            _ if self.to.is_float() => warnings::narrowed_float(from, to),
            _ if self.is_out_of_range() => warnings::constant_out_of_range(to, &shown(self.from, self.bits)),
            _ if fold::convert(self.from, self.to, self.bits) == 0 => {
                self.describe(warnings::vanished_constant)
            }
            _ => warnings::dropped_fraction(from, to),
        })
    }
}

fn shown(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Double => format!("{:?}", fold::real(scalar, bits)),
        Scalar::Float | Scalar::Half | Scalar::BFloat => format!("{:?}", fold::real(scalar, bits) as f32),
        _ => scalar.value_of(bits).to_string(),
    }
}

#[inline(never)]
pub(super) fn changed_constants(body: &Body, id: ExprId, operand: ExprId) -> Vec<Lint> {
    let Some(to) = body[id].ty.as_scalar().filter(|_| !body.is_cast(id)) else { return Vec::new() };
    let lint = |source| {
        let message = Change::of(body, source, to)?.by_default(body)?;
        body.is_live(source).then(|| Lint::at(body[source].at, message))
    };
    if body.is_constant(operand) {
        Vec::from_iter(lint(operand))
    } else {
        sources(body, operand).into_iter().filter_map(lint).collect()
    }
}

#[inline(always)]
pub(super) fn into_bit_field(body: &Body, place: ExprId, value: ExprId) -> Option<Lint> {
    body.integer(value).filter(|&value| value != 0)?;
    let field = body.bit_range(place).filter(|field| field.declared.bare() != Type::BOOL)?;
    let number = body.integer(source(body, value))?;
    let range = Range::of_value(number);
    let message = match (field.width, number) {
        (1, 1) if field.is_signed && body.spelling(value) != sym::TRUE => warnings::single_bit_field(),
        _ if range.bits > field.width.into() && body.spelling(value) != sym::TILDE => {
            warnings::truncated_bit_field(field.width, number)
        }
        _ => return None,
    };
    body.is_live(value).then(|| Lint::at(body[value].at, message))
}

/// All that `-Wconversion` adds.
pub(super) fn lossy(body: &Body) -> Vec<Lint> {
    // A shift count only seems to be converted, and `sign-compare` covers the integers of a comparison.
    let exempt = body.nodes().flat_map(|(id, expr)| match expr.kind {
        ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, _, count)
        | ExprKind::Update { op: BinaryOp::ShiftLeft | BinaryOp::ShiftRight, operand: count, .. } => {
            [Some(count), None]
        }
        ExprKind::Compare(_, left, right) if body[left].ty.is_integer() => [Some(left), Some(right)],
        // The arms of `?:` are judged by the type that the whole is converted to.
        ExprKind::Convert(whole)
            if !body.is_cast(id)
                && let ExprKind::Conditional(_, then, otherwise) = body[whole].kind =>
        {
            [then, otherwise].map(|arm| matches!(body[arm].kind, ExprKind::Convert(_)).then_some(arm))
        }
        // A narrow bit-field is an `int` in the tree, whatever it is declared as.
        ExprKind::Assign(place, value)
            if body
                .bit_range(place)
                .is_some_and(|field| field.declared.bare() == body.type_of(source(body, value))) =>
        {
            [Some(value), None]
        }
        _ => [None; 2],
    });
    let exempt: FxHashSet<ExprId> = exempt.flatten().map(|operand| source(body, operand)).collect();
    let mut found = Vec::new();
    for (id, expr) in body.nodes() {
        let Some(to) = expr.ty.as_scalar() else { continue };
        let operands = match expr.kind {
            ExprKind::Convert(operand) if !body.is_cast(id) && !exempt.contains(&operand) => {
                sources(body, operand)
            }
            // The result is converted back to the place's type.
            ExprKind::Update { operand, .. }
                if body[operand].ty.as_scalar().is_some_and(Scalar::is_float) =>
            {
                vec![source(body, operand)]
            }
            _ => continue,
        };
        for operand in operands.into_iter().map(|operand| body.stripped(operand)) {
            let message = loss(body, operand, to).filter(|_| body.is_live(operand));
            found.extend(message.map(|message| Lint::at(body[operand].at, message)));
        }
    }
    found
}

fn loss(body: &Body, operand: ExprId, target: Scalar) -> Option<Message> {
    if body.is_constant(operand) {
        return Change::of(body, operand, target)
            .filter(|change| change.by_default(body).is_none())?
            .under_conversion();
    }
    if target == Scalar::Bool && body[operand].ty.as_scalar().is_some_and(Scalar::is_float) {
        return Some(warnings::tested_float(body.type_of(operand)));
    }
    if target == Scalar::Bool {
        return body.is_string(operand).then(warnings::string_as_bool);
    }
    let own = body[operand].ty.as_scalar().filter(|&own| own != target)?;
    let message = match (own.is_float(), target.is_float()) {
        (true, true) if target < own => warnings::narrowed_float,
        (true, true) => return None,
        (true, false) => warnings::dropped_fraction,
        (false, true) if Range::of(body, operand)?.bits > precision(target) => warnings::rounded_integer,
        (false, true) => return None,
        (false, false) => match (Range::of(body, operand)?, Range::of_type(target)) {
            (range, room) if range.bits > 32 && room.bits == 32 => warnings::narrowed_to_32_bits,
            (range, room) if range.bits > room.bits => match body[operand].kind {
                ExprKind::Negate(_) => warnings::narrowed_negation,
                _ => warnings::narrowed_integer,
            },
            _ if own.is_signed_integer() == target.is_signed_integer() => return None,
            (range, room) if range.may_be_negative && !room.may_be_negative => warnings::changed_sign,
            (range, room) if !range.may_be_negative && room.may_be_negative && range.bits == room.bits => {
                warnings::changed_sign
            }
            _ => return None,
        },
    };
    Some(message(Type::scalar(own), Type::scalar(target)))
}

/// The bits of a floating type's significand.
fn precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::BFloat => 8,
        Scalar::Half => 11,
        Scalar::Float => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    }
}

/// A function that says `double` anywhere is taken to mean it.
pub(super) fn double_literals(body: &Body) -> Vec<Lint> {
    let (tree, mut found) = (&body.checked.tree, Vec::new());
    if body.tokens.iter().any(|token| token.symbol() == sym::DOUBLE)
        || tree.locals.iter().any(|local| local.ty.unqualified() == Type::DOUBLE)
    {
        return found;
    }
    let is_literal =
        |id: ExprId| matches!(tree[id].kind, ExprKind::Constant(_)) && tree[id].ty == Type::DOUBLE;
    let is_float = |id: ExprId| tree[id].ty.unqualified() == Type::FLOAT;
    let is_widened = |id: ExprId| matches!(tree[id].kind, ExprKind::Convert(operand) if is_float(operand));
    walk(body.checked, |event| {
        let Event::Evaluate(id, _) = event else { return };
        let literal = match tree[id].kind {
            ExprKind::Binary(_, left, right)
            | ExprKind::Compare(_, left, right)
            | ExprKind::Conditional(_, left, right) => [(left, right), (right, left)]
                .into_iter()
                .find(|&(_, other)| is_widened(other))
                .map(|pair| pair.0),
            ExprKind::Update { place, operand, .. } => is_float(place).then_some(operand),
            _ => None,
        };
        if let Some(literal) = literal.filter(|&literal| is_literal(literal)) {
            let lint = Lint::at(tree[literal].at, warnings::double_literal());
            found.push(lint.help("add the suffix `f`, or use `-cl-single-precision-constant`"));
        }
    });
    found
}
