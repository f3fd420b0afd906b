//! Numbers of 128 bits, with operators, by which results in `double` are judged.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Sub};

use astro_float_num::{BigFloat, Consts, RoundingMode};

const PRECISION: usize = 128;
/// There are bits to spare, and rounding correctly can take very long.
const ROUNDING: RoundingMode = RoundingMode::None;

thread_local! {
    static CONSTANTS: RefCell<Consts> = RefCell::new(Consts::new().expect("there is memory for pi and e"));
}

#[derive(Clone)]
pub struct Precise(BigFloat);

pub fn big(value: f64) -> Precise {
    // By way of an integer, since the crate misreads denormals.
    let (fraction, exponent) = libm::frexp(value);
    let mut number = BigFloat::from_i64(libm::ldexp(fraction, 53) as i64, PRECISION);
    if value != 0.0 {
        number.set_exponent(exponent);
    }
    Precise(number)
}

pub fn pi() -> Precise {
    Precise(CONSTANTS.with_borrow_mut(|constants| constants.pi(PRECISION, ROUNDING)))
}

macro_rules! functions {
    ($($name:ident)*) => {$(
        pub fn $name(self) -> Self {
            Self(CONSTANTS.with_borrow_mut(|constants| self.0.$name(PRECISION, ROUNDING, constants)))
        }
    )*};
}

impl Precise {
    functions!(acos acosh asin asinh atan atanh cos cosh exp ln sin sinh tan tanh);

    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt(PRECISION, ROUNDING))
    }

    /// The magnitude, roughly, in units of 2^`exponent`. It is a NaN if the computation failed.
    pub fn in_units(&self, exponent: i32) -> f64 {
        let Some((words, _, _, own_exponent, _)) = self.0.as_raw_parts() else { return f64::NAN };
        let leading = words.last().map_or(0.0, |&word| word as f64);
        libm::ldexp(leading, own_exponent - astro_float_num::WORD_BIT_SIZE as i32 - exponent)
    }
}

macro_rules! operators {
    ($($trait:ident $name:ident),*) => {$(
        impl $trait for Precise {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                Self(BigFloat::$name(&self.0, &other.0, PRECISION, ROUNDING))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);
