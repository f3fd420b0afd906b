//! Makes random expressions together with their values. One whose value is not defined is thrown away.

use fastrand::Rng;
use rustc_apfloat::Round;
use rustc_apfloat::ieee::Quad;

use super::value::{Element, Lane, Slot, Type, Value};

pub struct Expression {
    /// Can be followed by a swizzle.
    pub text: String,
    pub value: Value,
}

/// What an expression may be made of.
#[derive(Clone, Copy, PartialEq)]
pub enum Repertoire {
    /// What may initialize a `constant` variable: no calls and no assignments.
    Constant,
    Full,
}

/// One way to make an expression of a type. It gives `None` for a type or a value that does not suit it.
pub type Form = fn(&mut Generator, Type) -> Option<Expression>;

pub struct Generator {
    pub random: Rng,
    /// The contents of the kernel's `in`.
    pub inputs: Vec<Slot>,
    /// The variables that the expressions assign to.
    pub declarations: Vec<String>,
    repertoire: Repertoire,
    depth: u32,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let random = Rng::with_seed(seed);
        Self { random, inputs: Vec::new(), declarations: Vec::new(), repertoire: Repertoire::Full, depth: 0 }
    }

    pub fn any_expression(&mut self, repertoire: Repertoire) -> Expression {
        (self.repertoire, self.depth) = (repertoire, self.random.u32(1..=4));
        let ty = Type { element: self.element(|_| true), width: self.pick(Type::WIDTHS) };
        self.expression(ty)
    }

    pub fn expression(&mut self, ty: Type) -> Expression {
        const FORMS_TO_TRY: usize = 6;
        let depth = self.depth;
        let made = (0..FORMS_TO_TRY).filter(|_| depth > 0).find_map(|_| {
            let full = if self.repertoire == Repertoire::Full { Self::FULL_FORMS } else { &[] };
            let form = *self.pick(Self::CONSTANT_FORMS.iter().chain(full));
            // Shallow operands are cheap to make again, so operations that are often undefined are not starved.
            [depth - 1, depth / 2, 0, 0, 0, 0].into_iter().find_map(|left| self.attempt(form, ty, left))
        });
        self.depth = depth;
        made.unwrap_or_else(|| self.leaf(ty))
    }

    fn attempt(&mut self, form: Form, ty: Type, depth: u32) -> Option<Expression> {
        let (inputs, declarations) = (self.inputs.len(), self.declarations.len());
        self.depth = depth;
        let made = form(self, ty).filter(|made| made.value.ty == ty);
        if made.is_none() {
            self.inputs.truncate(inputs);
            self.declarations.truncate(declarations);
        }
        made
    }

    pub fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> T {
        self.random.choice(Vec::from_iter(choices)).expect("there is a choice")
    }

    pub fn element(&mut self, suits: impl Fn(Element) -> bool) -> Element {
        self.pick(Element::ALL.into_iter().filter(|&element| suits(element)))
    }

    /// An expression as wide as `ty`, of an element that suits.
    pub fn like(&mut self, ty: Type, suits: impl Fn(Element) -> bool) -> Expression {
        let element = self.element(suits);
        self.expression(ty.of(element))
    }

    /// Most leaves are an `INPUT`, which is a load in one kernel and a literal in another.
    fn leaf(&mut self, ty: Type) -> Expression {
        let spread =
            self.pick([Spread::Tiny, Spread::Positive, Spread::Moderate, Spread::Edges, Spread::Any]);
        let lanes = (0..ty.width).map(|_| self.lane(ty.element, spread)).collect();
        let value = Value { ty, lanes };
        if self.random.u8(..4) == 0 {
            return Expression { text: format!("(({ty}){value})"), value };
        }
        self.inputs.push(value.store());
        Expression { text: format!("INPUT({}, {ty}, {value})", self.inputs.len() - 1), value }
    }

    fn lane(&mut self, element: Element, spread: Spread) -> Lane {
        let whole = match spread {
            Spread::Tiny => self.random.i128(-2..=2),
            Spread::Positive => self.random.i128(1..=11),
            Spread::Moderate => self.random.i128(..) >> (128 - element.bits() / 2),
            Spread::Edges => {
                let bits = self.pick([0, 7, 8, 15, 16, 31, 32, 63, 64, element.bits() - 1, element.bits()]);
                (self.pick([-1, 1]) << bits) + self.random.i128(-1..=1)
            }
            Spread::Any => self.random.i128(..) >> self.random.u32(64..=128 - element.bits()),
        };
        if element.is_integer() {
            return element.wrap(whole);
        }
        let scale = match spread {
            Spread::Tiny => self.pick([1.0, -0.5]),
            Spread::Positive | Spread::Moderate => self.pick([1.0, 0.5, 0.25, 0.1]),
            Spread::Edges => self.pick([1.0, 1.0, 1.0, 1.0, -0.0, f64::INFINITY]),
            Spread::Any => 0.5_f64.powi(self.random.i32(0..element.bits() as i32)),
        };
        let real: Quad = Element::Double.real((whole as f64 * scale).to_bits().into());
        element.round(real, Round::NearestTiesToEven).unwrap_or(0)
    }
}

/// The numbers in one leaf. They are alike, or else some lane of a wide vector would nearly always overflow.
#[derive(Clone, Copy)]
enum Spread {
    Tiny,
    Positive,
    Moderate,
    /// Near the limits of the integer types, and for floats also infinities and NaN.
    Edges,
    Any,
}
