//! How the result of a floating-point builtin is measured.

use fastrand::Rng;

use super::arguments::Format;
use super::precise::big;
use super::references::{self, Arguments, Builtin};
use super::{Case, ITEMS, Record};

pub(super) fn cases(format: Format, may_flush: bool, random: &mut Rng) -> Vec<Case> {
    let case = |builtin: Builtin| Case {
        expression: builtin.expression.into(),
        result: if builtin.gives_int { "int" } else { format.name() },
        arguments: records(&builtin, format, random),
        limit: builtin.limit,
        error: Box::new(move |record, bits| {
            let found = if builtin.gives_int { (bits as i32).into() } else { format.value(bits) };
            let [x, y, z] = [0, 1, 2].map(|index| format.value(record[index]));
            let arguments = Arguments { x, y, z, n: record[3] as i32, format };
            if may_flush {
                error_if_flushed(&builtin, arguments, found)
            } else {
                error(&builtin, arguments, found)
            }
        }),
    };
    let in_format = |builtin: &Builtin| format == Format::Float || !builtin.float_only;
    references::builtins().into_iter().filter(in_format).map(case).collect()
}

fn records(builtin: &Builtin, format: Format, random: &mut Rng) -> Vec<Record> {
    let mut records = format.records(builtin.expression.contains(" y"), random);
    // Independent arguments seldom give a power that is large yet finite, or a sum that cancels.
    for record in &mut records[ITEMS * 2 / 3..] {
        let (x, y) = (format.value(record[0]), format.value(record[1]));
        match builtin.expression {
            "pow(x, y)" | "powr(x, y)" => {
                let doublings = (random.f64() * 2.0 - 1.0) * f64::from(format.bias());
                *record = [format.bits(x.abs()), format.bits(doublings / libm::log2(x.abs())), 0, 0];
            }
            "fma(x, y, z)" => record[2] = format.bits(libm::ldexp(-x * y, random.i32(-60..60).max(0))),
            _ => {}
        }
    }
    records
}

/// In ULP of the true result. A wrong infinity, NaN or sign of zero is infinitely far off.
fn error(builtin: &Builtin, arguments: Arguments, found: f64) -> f64 {
    let (expected, format) = ((builtin.reference)(arguments), arguments.format);
    let rounded = if builtin.gives_int { expected } else { format.round(expected) };
    if expected.is_nan() || found.is_nan() {
        return if expected.is_nan() && found.is_nan() { 0.0 } else { f64::INFINITY };
    }
    if builtin.limit == 0.0 || expected == 0.0 || rounded.is_infinite() || found.is_infinite() {
        let same = found.to_bits() == rounded.to_bits() || (builtin.any_zero && found == rounded);
        return if same { 0.0 } else { f64::INFINITY };
    }
    let magnitude = expected.abs().max(format.least_normal()).max(builtin.least_magnitude);
    let last_place = libm::ilogb(magnitude) + 1 - format.precision();
    let Arguments { x, y, z, .. } = arguments;
    let used =
        [x, y, z].into_iter().zip(["(x", " y", " z"]).filter(|(_, name)| builtin.expression.contains(name));
    let ordinary = used.map(|(value, _)| value).all(|value| value.is_finite() && value != 0.0);
    match builtin.precise {
        Some(precise) if format == Format::Double && ordinary && expected.abs() != 1.0 => {
            (precise(arguments) - big(found)).in_units(last_place)
        }
        _ => libm::ldexp((found - expected).abs(), -last_place),
    }
}

/// The least error, if any denormal argument may have been read as zero, and a denormal result written as zero.
fn error_if_flushed(builtin: &Builtin, arguments: Arguments, found: f64) -> f64 {
    let is_tiny = |value: f64| value.abs() < arguments.format.least_normal();
    let variant = |choice: u8| {
        let flush = |value: f64, bit: u8| {
            if choice & bit != 0 && is_tiny(value) { 0f64.copysign(value) } else { value }
        };
        let Arguments { x, y, z, .. } = arguments;
        let flushed = Arguments { x: flush(x, 1), y: flush(y, 2), z: flush(z, 4), ..arguments };
        let expected = (builtin.reference)(flushed);
        let was_flushed = [x, y, z].map(f64::to_bits) != [flushed.x, flushed.y, flushed.z].map(f64::to_bits);
        // A flushed number may come out as either zero, or as the denormal that it was.
        // So may one that is a denormal only before it is rounded.
        let may_be_tiny = expected.abs() <= arguments.format.least_normal();
        let excused =
            if expected == 0.0 { was_flushed && is_tiny(found) } else { may_be_tiny && found == 0.0 };
        if excused { 0.0 } else { error(builtin, flushed, found) }
    };
    (0..8).map(variant).fold(f64::INFINITY, f64::min)
}
