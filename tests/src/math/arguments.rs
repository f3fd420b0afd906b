//! The arguments to try: special values first, then random ones from where implementations tend to go wrong.

use std::f64::consts::FRAC_PI_2;

use fastrand::Rng;

use super::{ITEMS, Record};

/// A floating-point type. The tests hold values of both in `f64`.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Float,
    Double,
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Float, Self::Double].into_iter().find(|format| format.name() == name)
    }

    /// The first for `float`, and the second for `double`.
    pub fn pick<T>(self, float: T, double: T) -> T {
        if self == Self::Float { float } else { double }
    }

    pub fn name(self) -> &'static str {
        self.pick("float", "double")
    }

    pub fn precision(self) -> i32 {
        self.pick(24, 53)
    }

    pub fn bias(self) -> i32 {
        self.pick(127, 1023)
    }

    pub fn least_normal(self) -> f64 {
        libm::ldexp(1.0, 1 - self.bias())
    }

    pub fn bits(self, value: f64) -> u64 {
        self.pick((value as f32).to_bits().into(), value.to_bits())
    }

    pub fn value(self, bits: u64) -> f64 {
        self.pick(f32::from_bits(bits as u32).into(), f64::from_bits(bits))
    }

    pub fn round(self, value: f64) -> f64 {
        self.value(self.bits(value))
    }

    /// The value so many places further from zero.
    pub fn step(self, value: f64, places: i64) -> f64 {
        self.value(self.bits(value).wrapping_add_signed(places))
    }

    fn special_values(self) -> Vec<f64> {
        let limits = [self.step(0.0, 1), self.least_normal(), self.step(f64::INFINITY, -1), f64::INFINITY];
        // The number of each type that lies nearest to a multiple of pi / 2.
        let hardest_angle = self.pick(libm::ldexp(16367173.0, 72), libm::ldexp(6381956970095103.0, 797));
        let near_one = [self.step(1.0, -1), 1.0, self.step(1.0, 1)];
        let magnitudes = [0.0, 0.5, 1.5, 2.0, 3.0, hardest_angle].into_iter().chain(limits).chain(near_one);
        magnitudes.flat_map(|magnitude| [magnitude, -magnitude]).chain([f64::NAN]).collect()
    }

    fn random_value(self, random: &mut Rng) -> f64 {
        let (unit, places) = (random.f64(), random.i64(-2..=2));
        let magnitude = match random.u8(..9) {
            0 | 1 => self.value(random.u64(..self.bits(f64::INFINITY))),
            2 => unit,
            3 => unit * 12.0,
            4 => unit * f64::from(self.bias()) * 1.2,
            5 => libm::exp2(unit * 60.0 - 30.0),
            6 => 1.0 + libm::ldexp(unit - 0.5, -random.i32(0..self.precision())),
            7 => self.step(f64::from(random.u32(1..400)) / 2.0, places),
            _ => self.step(libm::exp2(unit * 26.0).floor() * FRAC_PI_2, places),
        };
        self.round(if random.bool() { magnitude } else { -magnitude })
    }

    /// Every pair of special values if `y` counts, or else each one, and then random values.
    pub fn records(self, uses_y: bool, random: &mut Rng) -> Vec<Record> {
        let special = self.special_values();
        let count = special.len();
        let record = |index: usize| {
            let values = if index < if uses_y { count * count } else { count } {
                [special[index % count], special[index / count], special[random.usize(..count)]]
            } else {
                [(); 3].map(|()| self.random_value(random))
            };
            let [x, y, z] = values.map(|value| self.bits(value));
            [x, y, z, random_int(self, random) as u64]
        };
        (0..ITEMS).map(record).collect()
    }
}

/// An exponent, for `ldexp`, `pown` and `rootn`.
fn random_int(format: Format, random: &mut Rng) -> i32 {
    match random.u8(..8) {
        0..4 => random.i32(-4..=4),
        4 | 5 => random.i32(-3 * format.bias()..3 * format.bias()),
        6 => random.i32(..) >> random.u8(..16),
        _ => [i32::MIN, i32::MAX][random.usize(..2)],
    }
}

/// Runs of bits at any place, so that limits, carries and ties are common.
pub fn integers(random: &mut Rng) -> Vec<Record> {
    let mut integer = || {
        let run = match random.u8(..4) {
            0 => random.u64(..3) << [31, 63][random.usize(..2)],
            1 => random.u64(..) >> random.u8(..64) << random.u8(..64),
            _ => random.u64(..) >> random.u8(..64),
        };
        (if random.bool() { run } else { run.wrapping_neg() }).wrapping_add_signed(random.i64(-1..=1))
    };
    (0..ITEMS).map(|_| [integer(), integer(), integer(), 0]).collect()
}
