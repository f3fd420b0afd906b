//! The floating-point builtins, each with its limit in the full profile and its true value.
//!
//! The reference in `f64` judges `float`, and says where the result is special. Results in `double` are judged by the
//! precise one. The error and gamma functions have none, so the error of `libm`'s own counts against their limits.

use std::f64::consts::PI;

use super::arguments::Format;
use super::precise::{Precise, big, pi};

#[derive(Clone, Copy)]
pub struct Arguments {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub n: i32,
    pub format: Format,
}

pub struct Builtin {
    /// It may use the variables `second`, of the arguments' type, and `whole`, an `int`.
    pub expression: &'static str,
    /// In ULP. Zero asks for the correctly rounded result.
    pub limit: f64,
    pub reference: fn(Arguments) -> f64,
    pub precise: Option<fn(Arguments) -> Precise>,
    pub gives_int: bool,
    pub float_only: bool,
    /// Whether a zero may have either sign.
    pub any_zero: bool,
    /// The error is in ULP of this, where the result is smaller.
    pub least_magnitude: f64,
}

fn near(expression: &'static str, limit: f64, reference: fn(Arguments) -> f64) -> Builtin {
    let (gives_int, float_only, any_zero) = (false, false, false);
    Builtin {
        expression,
        limit,
        reference,
        precise: None,
        gives_int,
        float_only,
        any_zero,
        least_magnitude: 0.0,
    }
}

fn within(
    expression: &'static str,
    limit: f64,
    reference: fn(Arguments) -> f64,
    precise: fn(Arguments) -> Precise,
) -> Builtin {
    Builtin { precise: Some(precise), ..near(expression, limit, reference) }
}

fn exact(expression: &'static str, reference: fn(Arguments) -> f64) -> Builtin {
    near(expression, 0.0, reference)
}

fn int(expression: &'static str, reference: fn(Arguments) -> f64) -> Builtin {
    Builtin { gives_int: true, any_zero: true, ..exact(expression, reference) }
}

pub fn builtins() -> Vec<Builtin> {
    [trigonometric(), exponential(), algebraic(), special(), exact_ones()].into_iter().flatten().collect()
}

fn trigonometric() -> Vec<Builtin> {
    vec![
        within("sin(x)", 4.0, |a| libm::sin(a.x), |a| big(a.x).sin()),
        within("cos(x)", 4.0, |a| libm::cos(a.x), |a| big(a.x).cos()),
        within("sincos(x, &second)", 4.0, |a| libm::sin(a.x), |a| big(a.x).sin()),
        within("sincos(x, &second), second", 4.0, |a| libm::cos(a.x), |a| big(a.x).cos()),
        within("tan(x)", 5.0, |a| libm::tan(a.x), |a| big(a.x).tan()),
        within("sinpi(x)", 4.0, |a| sinpi(a.x), |a| half_turns(a.x).sin()),
        within("cospi(x)", 4.0, |a| cospi(a.x), |a| half_turns(a.x).cos()),
        within("tanpi(x)", 6.0, |a| sinpi(a.x) / cospi(a.x), |a| half_turns(a.x).tan()),
        within("asin(x)", 4.0, |a| libm::asin(a.x), |a| big(a.x).asin()),
        within("acos(x)", 4.0, |a| libm::acos(a.x), |a| big(a.x).acos()),
        within("atan(x)", 5.0, |a| libm::atan(a.x), |a| big(a.x).atan()),
        within("atan2(x, y)", 6.0, |a| libm::atan2(a.x, a.y), precise_atan2),
        within("asinpi(x)", 5.0, |a| libm::asin(a.x) / PI, |a| big(a.x).asin() / pi()),
        within("acospi(x)", 5.0, |a| libm::acos(a.x) / PI, |a| big(a.x).acos() / pi()),
        within("atanpi(x)", 5.0, |a| libm::atan(a.x) / PI, |a| big(a.x).atan() / pi()),
        within("atan2pi(x, y)", 6.0, |a| libm::atan2(a.x, a.y) / PI, |a| precise_atan2(a) / pi()),
    ]
}

fn exponential() -> Vec<Builtin> {
    vec![
        within("exp(x)", 3.0, |a| libm::exp(a.x), |a| big(a.x).exp()),
        within("exp2(x)", 3.0, |a| libm::exp2(a.x), |a| precise_power(2.0, big(a.x))),
        within("exp10(x)", 3.0, |a| libm::exp10(a.x), |a| precise_power(10.0, big(a.x))),
        within("expm1(x)", 3.0, |a| libm::expm1(a.x), |a| precise_expm1(a.x)),
        within("log(x)", 3.0, |a| libm::log(a.x), |a| big(a.x).ln()),
        within("log2(x)", 3.0, |a| libm::log2(a.x), |a| big(a.x).ln() / big(2.0).ln()),
        within("log10(x)", 3.0, |a| libm::log10(a.x), |a| big(a.x).ln() / big(10.0).ln()),
        within("log1p(x)", 2.0, |a| libm::log1p(a.x), |a| precise_log1p(a.x)),
        within("sinh(x)", 4.0, |a| libm::sinh(a.x), |a| big(a.x).sinh()),
        within("cosh(x)", 4.0, |a| libm::cosh(a.x), |a| big(a.x).cosh()),
        within("tanh(x)", 5.0, |a| libm::tanh(a.x), |a| big(a.x).tanh()),
        within("asinh(x)", 4.0, |a| libm::asinh(a.x), |a| big(a.x).asinh()),
        within(
            "acosh(x)",
            4.0,
            |a| if a.x < 1.0 { f64::NAN } else { libm::acosh(a.x) },
            |a| big(a.x).acosh(),
        ),
        within("atanh(x)", 5.0, |a| libm::atanh(a.x), |a| big(a.x).atanh()),
    ]
}

fn algebraic() -> Vec<Builtin> {
    vec![
        within("pow(x, y)", 16.0, |a| libm::pow(a.x, a.y), |a| precise_pow(a.x, a.y)),
        within("powr(x, y)", 16.0, powr, |a| precise_pow(a.x, a.y)),
        within("pown(x, n)", 16.0, |a| libm::pow(a.x, a.n.into()), |a| precise_pow(a.x, a.n.into())),
        within("rootn(x, n)", 16.0, |a| rootn(a.x, a.n), |a| precise_root(a.x, a.n)),
        within("cbrt(x)", 2.0, |a| libm::cbrt(a.x), |a| precise_root(a.x, 3)),
        within("rsqrt(x)", 2.0, |a| 1.0 / a.x.sqrt(), |a| big(1.0) / big(a.x).sqrt()),
        within("hypot(x, y)", 4.0, |a| libm::hypot(a.x, a.y), |a| precise_length(Arguments { z: 0.0, ..a })),
        within("length((T4)(x, y, z, 0))", 4.75, length, precise_length),
        within("length((T4)(0, z, y, x))", 4.75, length, precise_length),
        within("normalize((T4)(x, y, z, 0)).x", 6.0, normalized, |a| big(a.x) / precise_length(a)),
        within("normalize((T4)(0, z, y, x)).w", 6.0, normalized, |a| big(a.x) / precise_length(a)),
        Builtin { float_only: true, ..exact("divide(x, y)", |a| a.x / a.y) },
        Builtin { float_only: true, ..exact("sqrt(x)", |a| a.x.sqrt()) },
    ]
}

/// The specification sets no limit in ULP for `lgamma` and `smoothstep`, so those are spvc's own.
fn special() -> Vec<Builtin> {
    // Between the negative poles, large terms cancel.
    let lgamma =
        |expression| Builtin { least_magnitude: 16.0, ..near(expression, 16.0, |a| libm::lgamma(a.x)) };
    vec![
        near("erf(x)", 16.0, |a| libm::erf(a.x)),
        near("erfc(x)", 16.0, |a| libm::erfc(a.x)),
        near("tgamma(x)", 16.0, |a| libm::tgamma(a.x)),
        near("lgamma(fabs(x))", 32.0, |a| libm::lgamma(a.x.abs())),
        lgamma("lgamma(x)"),
        lgamma("lgamma_r(x, &whole)"),
        int("lgamma_r(x, &whole), isfinite(x) ? whole : 0", gamma_sign),
        Builtin {
            least_magnitude: 1.0,
            ..near("smoothstep((T)-1, (T)3, isnan(x) ? 0 : x)", 4.0, smoothstep)
        },
    ]
}

fn exact_ones() -> Vec<Builtin> {
    vec![
        exact("fma(x, y, z)", fma),
        exact("fdim(x, y)", |a| libm::fdim(a.x, a.y)),
        exact("fmod(x, y)", |a| libm::fmod(a.x, a.y)),
        exact("remainder(x, y)", |a| libm::remainder(a.x, a.y)),
        exact("remquo(x, y, &whole)", |a| libm::remainder(a.x, a.y)),
        int("remquo(x, y, &whole), whole % 128", |a| (libm::remquo(a.x, a.y).1 % 128).into()),
        exact("round(x)", |a| a.x.round()),
        exact("sign(x)", |a| {
            if a.x.is_nan() {
                0.0
            } else if a.x == 0.0 {
                a.x
            } else {
                a.x.signum()
            }
        }),
        exact("fract(x, &second)", fract),
        exact("fract(x, &second), second", |a| a.x.floor()),
        exact("modf(x, &second)", |a| libm::modf(a.x).0),
        exact("modf(x, &second), second", |a| a.x.trunc()),
        exact("frexp(x, &whole)", |a| libm::frexp(a.x).0),
        int("frexp(x, &whole), whole", |a| libm::frexp(a.x).1.into()),
        exact("ldexp(x, n)", |a| libm::ldexp(a.x, a.n)),
        exact("logb(x)", logb),
        int("isnan(x) ? ilogb(x) == FP_ILOGBNAN : ilogb(x)", ilogb),
        exact("nextafter(x, y)", nextafter),
        exact("nan((WORD)n)", |_| f64::NAN),
        Builtin { any_zero: true, ..exact("maxmag(x, y)", |a| by_magnitude(a, f64::max)) },
        Builtin { any_zero: true, ..exact("minmag(x, y)", |a| by_magnitude(a, f64::min)) },
    ]
}

fn half_turns(x: f64) -> Precise {
    big(x % 2.0) * pi()
}

fn sinpi(x: f64) -> f64 {
    let from_whole = x - x.round();
    let sign = if x.round() % 2.0 == 0.0 { 1.0 } else { -1.0 };
    if from_whole == 0.0 { 0f64.copysign(x) } else { sign * libm::sin(PI * from_whole) }
}

fn cospi(x: f64) -> f64 {
    sinpi(0.5 - libm::remainder(x, 2.0).abs())
}

fn precise_atan2(Arguments { x: rise, y: run, .. }: Arguments) -> Precise {
    let angle = (big(rise) / big(run)).atan();
    if run < 0.0 { angle + pi() * big(rise.signum()) } else { angle }
}

fn precise_expm1(x: f64) -> Precise {
    let half = big(x) / big(2.0);
    big(2.0) * half.clone().exp() * half.sinh()
}

fn precise_log1p(x: f64) -> Precise {
    if x < 1.0 { big(2.0) * (big(x) / (big(2.0) + big(x))).atanh() } else { (big(1.0) + big(x)).ln() }
}

/// |base|^exponent.
fn precise_power(base: f64, exponent: Precise) -> Precise {
    (big(base.abs()).ln() * exponent).exp()
}

fn precise_pow(x: f64, y: f64) -> Precise {
    precise_power(x, big(y)) * big(libm::pow(x.signum(), y))
}

fn precise_root(x: f64, n: i32) -> Precise {
    precise_power(x, big(1.0) / big(n.into())) * big(x.signum())
}

fn powr(Arguments { x, y, .. }: Arguments) -> f64 {
    if (y * libm::log(x)).is_nan() { f64::NAN } else { libm::pow(x.abs(), y) }
}

fn rootn(x: f64, n: i32) -> f64 {
    let root = libm::pow(x.abs(), 1.0 / f64::from(n));
    match n % 2 {
        0 if n == 0 || x < 0.0 => f64::NAN,
        0 => root,
        _ => root.copysign(x),
    }
}

fn precise_length(Arguments { x, y, z, .. }: Arguments) -> Precise {
    (big(x) * big(x) + big(y) * big(y) + big(z) * big(z)).sqrt()
}

fn length(Arguments { x, y, z, .. }: Arguments) -> f64 {
    if [x, y, z].into_iter().any(f64::is_nan) { f64::NAN } else { libm::hypot(libm::hypot(x, y), z) }
}

/// The part of `x`.
fn normalized(arguments: Arguments) -> f64 {
    let Arguments { x, y, z, .. } = arguments;
    let largest = x.abs().max(y.abs()).max(z.abs());
    if length(arguments) == 0.0 {
        return x;
    }
    let [x, y, z] = [x, y, z].map(|part| if part.is_infinite() { part.signum() } else { part / largest });
    x / length(Arguments { x, y, z, ..arguments })
}

fn gamma_sign(Arguments { x, .. }: Arguments) -> f64 {
    if !x.is_finite() || (x <= 0.0 && x == x.floor()) { 0.0 } else { libm::lgamma_r(x).1.into() }
}

fn smoothstep(Arguments { x, format, .. }: Arguments) -> f64 {
    let t = (format.round(if x.is_nan() { 1.0 } else { x + 1.0 }) / 4.0).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn fma(Arguments { x, y, z, format, .. }: Arguments) -> f64 {
    format.pick(libm::fmaf(x as f32, y as f32, z as f32).into(), libm::fma(x, y, z))
}

fn fract(Arguments { x, format, .. }: Arguments) -> f64 {
    if x == 0.0 || x.is_infinite() {
        0f64.copysign(x)
    } else {
        (x - x.floor()).clamp(0.0, format.step(1.0, -1))
    }
}

fn logb(Arguments { x, .. }: Arguments) -> f64 {
    if x == 0.0 || !x.is_finite() { libm::log2(x.abs()) } else { libm::ilogb(x).into() }
}

fn ilogb(Arguments { x, .. }: Arguments) -> f64 {
    if x.is_nan() { 1.0 } else { libm::ilogb(x).into() }
}

fn nextafter(Arguments { x, y, format, .. }: Arguments) -> f64 {
    format.pick(libm::nextafterf(x as f32, y as f32).into(), libm::nextafter(x, y))
}

fn by_magnitude(Arguments { x, y, .. }: Arguments, choose: fn(f64, f64) -> f64) -> f64 {
    let magnitude = choose(x.abs(), y.abs());
    if x.abs() == y.abs() {
        choose(x, y)
    } else if x.abs() == magnitude {
        x
    } else {
        y
    }
}
