//! What the operators and the integer functions give, by the specification.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round};

use super::value::{Element, Lane, Type, Value};

pub struct Operator {
    pub symbol: &'static str,
    integer: fn(Element, Lane, Lane) -> Option<Lane>,
    /// Quadruple precision is so wide that rounding twice does no harm.
    real: Option<fn(Quad, Quad) -> Quad>,
}

/// Floats are not divided, since a device need not round a quotient correctly.
pub const OPERATORS: [Operator; 10] = [
    Operator { symbol: "+", integer: |e, a, b| e.fit(a + b), real: Some(|a, b| (a + b).value) },
    Operator { symbol: "-", integer: |e, a, b| e.fit(a - b), real: Some(|a, b| (a - b).value) },
    Operator { symbol: "*", integer: |e, a, b| e.fit(a.wrapping_mul(b)), real: Some(|a, b| (a * b).value) },
    Operator { symbol: "/", integer: |e, a, b| e.fit(a.checked_div(b)?), real: None },
    Operator { symbol: "%", integer: |e, a, b| e.fit(a.checked_div(b)?).map(|_| a % b), real: None },
    Operator { symbol: "&", integer: |_, a, b| Some(a & b), real: None },
    Operator { symbol: "|", integer: |_, a, b| Some(a | b), real: None },
    Operator { symbol: "^", integer: |_, a, b| Some(a ^ b), real: None },
    Operator { symbol: "<<", integer: |e, a, b| Some(e.wrap(a << count(e, b))), real: None },
    Operator { symbol: ">>", integer: |e, a, b| Some(a >> count(e, b)), real: None },
];

fn count(element: Element, lane: Lane) -> u32 {
    lane as u32 % element.bits()
}

impl Operator {
    pub fn is_shift(&self) -> bool {
        matches!(self.symbol, "<<" | ">>")
    }

    pub fn takes(&self, element: Element) -> bool {
        element.is_integer() || self.real.is_some()
    }

    pub fn apply(&self, left: &Value, right: &Value) -> Option<Value> {
        let (ty, right) = if self.is_shift() {
            (left.ty.promoted(), right.clone())
        } else {
            let ty = left.ty.common(right.ty);
            (ty, right.cast(ty)?)
        };
        let left = left.cast(ty)?;
        Value::from_fn(ty, |index| {
            if ty.element.is_integer() {
                (self.integer)(ty.element, left.lane(index), right.lane(index))
            } else {
                ty.element.round(self.real?(left.real(index), right.real(index)), Round::NearestTiesToEven)
            }
        })
    }
}

pub fn prefix(symbol: char, operand: &Value) -> Option<Value> {
    let operand = operand.cast(operand.ty.promoted())?;
    let Type { element, .. } = operand.ty;
    Value::from_fn(operand.ty, |index| match (symbol, element.is_integer()) {
        ('+', _) => Some(operand.lane(index)),
        ('-', true) => element.fit(-operand.lane(index)),
        ('-', false) => element.round(-operand.real(index), Round::NearestTiesToEven),
        ('~', true) => Some(element.wrap(!operand.lane(index))),
        _ => None,
    })
}

/// An operator that gives a truth value.
pub type Test = (&'static str, fn(Quad, Quad) -> bool);

fn is(a: Quad, b: Quad, orders: &[Ordering]) -> bool {
    a.partial_cmp(&b).is_some_and(|order| orders.contains(&order))
}

pub const TESTS: [Test; 8] = [
    ("==", |a, b| is(a, b, &[Equal])),
    ("!=", |a, b| !is(a, b, &[Equal])),
    ("<", |a, b| is(a, b, &[Less])),
    ("<=", |a, b| is(a, b, &[Less, Equal])),
    (">", |a, b| is(a, b, &[Greater])),
    (">=", |a, b| is(a, b, &[Greater, Equal])),
    ("&&", |a, b| !a.is_zero() && !b.is_zero()),
    ("||", |a, b| !a.is_zero() || !b.is_zero()),
];

/// How a function's parameters follow from its result.
#[derive(Clone, Copy, PartialEq)]
pub enum Parameters {
    Same,
    /// All but the first may be scalars.
    SameOrScalars,
    /// The result is unsigned, and they need not be.
    EitherSign,
    /// Only `int` and `uint`.
    Words,
}

pub struct Function {
    pub name: &'static str,
    pub arity: usize,
    pub parameters: Parameters,
    /// Gets the parameters' element.
    pub lane: fn(Element, &[Lane]) -> Option<Lane>,
}

const fn function(
    name: &'static str,
    arity: usize,
    parameters: Parameters,
    lane: fn(Element, &[Lane]) -> Option<Lane>,
) -> Function {
    Function { name, arity, parameters, lane }
}

pub const FUNCTIONS: [Function; 18] = {
    use Parameters::{EitherSign, Same, SameOrScalars, Words};
    [
        function("abs", 1, EitherSign, |_, x| Some(x[0].abs())),
        function("abs_diff", 2, EitherSign, |_, x| Some((x[0] - x[1]).abs())),
        function("add_sat", 2, Same, |e, x| Some(e.saturate(x[0] + x[1]))),
        function("sub_sat", 2, Same, |e, x| Some(e.saturate(x[0] - x[1]))),
        function("hadd", 2, Same, |_, x| Some((x[0] + x[1]) >> 1)),
        function("rhadd", 2, Same, |_, x| Some((x[0] + x[1] + 1) >> 1)),
        function("clamp", 3, SameOrScalars, |_, x| (x[1] <= x[2]).then(|| x[0].clamp(x[1], x[2]))),
        function("max", 2, SameOrScalars, |_, x| Some(x[0].max(x[1]))),
        function("min", 2, SameOrScalars, |_, x| Some(x[0].min(x[1]))),
        function("clz", 1, Same, |e, x| Some((unsigned(e, x[0]).leading_zeros() - (128 - e.bits())).into())),
        function("ctz", 1, Same, |e, x| Some(x[0].trailing_zeros().min(e.bits()).into())),
        function("popcount", 1, Same, |e, x| Some(unsigned(e, x[0]).count_ones().into())),
        function("rotate", 2, Same, rotate),
        function("mul_hi", 2, Same, |e, x| Some(mul_hi(e, x))),
        function("mad_hi", 3, Same, |e, x| e.fit(mul_hi(e, x) + x[2])),
        function("mad_sat", 3, Same, |e, x| Some(e.saturate(x[0].saturating_mul(x[1]).saturating_add(x[2])))),
        function("mul24", 2, Words, mul24),
        function("mad24", 3, Words, |e, x| e.fit(mul24(e, x)? + x[2])),
    ]
};

fn unsigned(element: Element, lane: Lane) -> i128 {
    lane.rem_euclid(1 << element.bits())
}

fn rotate(element: Element, x: &[Lane]) -> Option<Lane> {
    let shifted = unsigned(element, x[0]) << count(element, x[1]);
    Some(element.wrap(shifted | shifted >> element.bits()))
}

fn mul_hi(element: Element, x: &[Lane]) -> Lane {
    element.wrap(x[0].wrapping_mul(x[1]) >> element.bits())
}

fn mul24(element: Element, x: &[Lane]) -> Option<Lane> {
    let range = element.least() >> 8..=element.greatest() >> 8;
    element.fit(x[0] * x[1]).filter(|_| range.contains(&x[0]) && range.contains(&x[1]))
}
