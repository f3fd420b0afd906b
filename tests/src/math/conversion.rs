//! Conversions in each rounding mode, against software floating point.

use fastrand::Rng;
use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::arguments::{self, Format};
use super::integer::Integer;
use super::{Case, Record};

const MODES: [(&str, Round); 4] = [
    ("_rte", Round::NearestTiesToEven),
    ("_rtz", Round::TowardZero),
    ("_rtp", Round::TowardPositive),
    ("_rtn", Round::TowardNegative),
];

/// The conversions from a type that can lose bits, and that from `half`.
pub(super) fn cases(from: &'static str, may_flush: bool, random: &mut Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for (suffix, mode) in MODES {
        let convert = |to| format!("convert_{to}{suffix}(x)");
        let mut conversion =
            |expression| Conversion { expression, from, mode, arguments: records(from, random) };
        if from != "float" {
            cases.push(conversion(convert("float")).to::<Single>("float", may_flush));
        }
        match from {
            "long" | "ulong" => cases.push(conversion(convert("double")).to::<Double>("double", false)),
            "float" | "double" => {
                cases.push(conversion(format!("to_half({suffix}, x)")).to::<Half>("uint", false))
            }
            _ => {}
        }
    }
    if from == "uint" {
        // A step that is odd, and about 2^16 / ITEMS, meets every exponent. The last few are the infinities and -0.
        let halves = (0..).step_by(33).take(super::ITEMS - 3).chain([0x7c00, 0xfc00, 0x8000]);
        let arguments = halves.map(|bits| [bits & 0xffff, 0, 0, 0]).collect();
        let expression = "from_half(x)".into();
        let conversion = Conversion { expression, from: "half", mode: Round::TowardZero, arguments };
        cases.push(conversion.to::<Single>("float", false));
    }
    cases
}

/// Half of the floating-point ones have few bits, so that they are ties, and lie about the range of a narrower type.
fn records(from: &str, random: &mut Rng) -> Vec<Record> {
    let Some(format) = Format::named(from) else { return arguments::integers(random) };
    let mut records = format.records(false, random);
    for record in &mut records[super::ITEMS / 2..] {
        let (digits, exponents) = if random.bool() { (1 << 12, -38..6) } else { (1 << 25, -176..105) };
        let value = libm::ldexp(random.i32(-digits..digits).into(), random.i32(exponents));
        record[0] = format.bits(format.step(value, random.i64(0..2)));
    }
    records
}

struct Conversion {
    expression: String,
    from: &'static str,
    mode: Round,
    arguments: Vec<Record>,
}

impl Conversion {
    fn to<To: Float>(self, result: &'static str, may_flush: bool) -> Case
    where
        Quad: FloatConvert<To>,
    {
        let Self { expression, from, mode, arguments } = self;
        Case::exact(expression, result, arguments, move |[x, ..], bits| {
            let expected: To = exactly(from, x).convert_r(mode, &mut false).value;
            let found = To::from_bits(bits.into());
            found.bitwise_eq(expected)
                || (found.is_nan() && expected.is_nan())
                || (may_flush && found.is_zero() && expected.is_denormal())
        })
    }
}

fn exactly(ty: &str, bits: u64) -> Quad {
    match ty {
        "half" => Half::from_bits(bits.into()).convert(&mut false).value,
        "float" => Single::from_bits(bits.into()).convert(&mut false).value,
        "double" => Double::from_bits(bits.into()).convert(&mut false).value,
        _ => Quad::from_i128(Integer::named(ty).value(bits)).value,
    }
}
