//! The math, common and geometric functions.

use super::prelude::*;

const POINTS: Numbers = FLOATS.with_lengths(&[1, 2, 3, 4]);
const SINGLE_POINTS: Numbers = SINGLES.with_lengths(&[1, 2, 3, 4]);

chapter! {
    ALWAYS, [(T) -> T, for FLOATS;] {
        "acos" => Std(StdOp::acos), "The arc cosine.";
        "acosh" => Std(StdOp::acosh), "The inverse hyperbolic cosine.";
        "acospi" => Std(StdOp::acospi), "The arc cosine, divided by π.";
        "asin" => Std(StdOp::asin), "The arc sine.";
        "asinh" => Std(StdOp::asinh), "The inverse hyperbolic sine.";
        "asinpi" => Std(StdOp::asinpi), "The arc sine, divided by π.";
        "atan" => Std(StdOp::atan), "The arc tangent.";
        "atanh" => Std(StdOp::atanh), "The inverse hyperbolic tangent.";
        "atanpi" => Std(StdOp::atanpi), "The arc tangent, divided by π.";
        "cbrt" => Std(StdOp::cbrt), "The cube root.";
        "ceil" => Std(StdOp::ceil), "Rounds up to an integer.";
        "cos" => Std(StdOp::cos), "The cosine of an angle in radians.";
        "cosh" => Std(StdOp::cosh), "The hyperbolic cosine.";
        "cospi" => Std(StdOp::cospi), "The cosine of πx.";
        "degrees" => Std(StdOp::degrees), "Turns radians into degrees.";
        "erf" => Std(StdOp::erf), "The error function.";
        "erfc" => Std(StdOp::erfc), "The complementary error function.";
        "exp" => Std(StdOp::exp), "e to the power x.";
        "exp2" => Std(StdOp::exp2), "2 to the power x.";
        "exp10" => Std(StdOp::exp10), "10 to the power x.";
        "expm1" => Std(StdOp::expm1), "exp(x) - 1, accurate for small x.";
        "fabs" => Std(StdOp::fabs), "The absolute value.";
        "floor" => Std(StdOp::floor), "Rounds down to an integer.";
        "lgamma" => Std(StdOp::lgamma), "The logarithm of the gamma function's absolute value.";
        "log" => Std(StdOp::log), "The natural logarithm.";
        "log2" => Std(StdOp::log2), "The logarithm to base 2.";
        "log10" => Std(StdOp::log10), "The logarithm to base 10.";
        "log1p" => Std(StdOp::log1p), "log(1 + x), accurate for small x.";
        "logb" => Std(StdOp::logb), "The binary exponent, as a floating value.";
        "radians" => Std(StdOp::radians), "Turns degrees into radians.";
        "rint" => Std(StdOp::rint), "Rounds to the nearest integer, ties to even.";
        "round" => Std(StdOp::round), "Rounds to the nearest integer, ties away from zero.";
        "rsqrt" => Std(StdOp::rsqrt), "The reciprocal of the square root.";
        "sign" => Std(StdOp::sign), "1 or -1 by the sign of x. A zero is kept, and a NaN gives 0.";
        "sin" => Std(StdOp::sin), "The sine of an angle in radians.";
        "sinh" => Std(StdOp::sinh), "The hyperbolic sine.";
        "sinpi" => Std(StdOp::sinpi), "The sine of πx.";
        "sqrt" => Std(StdOp::sqrt), "The square root.";
        "tan" => Std(StdOp::tan), "The tangent of an angle in radians.";
        "tanh" => Std(StdOp::tanh), "The hyperbolic tangent.";
        "tanpi" => Std(StdOp::tanpi), "The tangent of πx.";
        "tgamma" => Std(StdOp::tgamma), "The gamma function.";
        "trunc" => Std(StdOp::trunc), "Rounds toward zero to an integer.";
    }
    ALWAYS, [(T, T) -> T, for FLOATS;] {
        "atan2" => Std(StdOp::atan2), "The arc tangent of y / x, in the quadrant of the point (x, y).";
        "atan2pi" => Std(StdOp::atan2pi), "atan2(y, x), divided by π.";
        "copysign" => Std(StdOp::copysign), "x with the sign of y.";
        "fdim" => Std(StdOp::fdim), "x - y if that is positive, and otherwise 0.";
        "fmod" => Std(StdOp::fmod), "The remainder of x / y, with the sign of x.";
        "hypot" => Std(StdOp::hypot), "sqrt(x² + y²), without needless overflow.";
        "nextafter" => Std(StdOp::nextafter), "The next value after x in the direction of y.";
        "pow" => Std(StdOp::pow), "x to the power y.";
        "powr" => Std(StdOp::powr), "x to the power y, for x that is not negative.";
        "remainder" => Std(StdOp::remainder), "x - ny, where n is the integer nearest to x / y.";
    }
    CL_1_1, [(T, T) -> T, for FLOATS;] {
        "maxmag" => Std(StdOp::maxmag), "The argument with the greater magnitude.";
        "minmag" => Std(StdOp::minmag), "The argument with the lesser magnitude.";
    }
    ALWAYS, [(T, T) -> T, for FLOATS; (T, ELEMENT) -> T, for FLOATS.vectors();] {
        "fmax" => Std(StdOp::fmax), "The greater argument. A NaN gives way to a number.";
        "fmin" => Std(StdOp::fmin), "The lesser argument. A NaN gives way to a number.";
    }
    ALWAYS, [(T, T, T) -> T, for FLOATS;] {
        "fma" => Std(StdOp::fma), "a * b + c, rounded once.";
        "mad" => Std(StdOp::mad), "a * b + c, as fast as the device can, with any rounding.";
    }
    ALWAYS, [(T, pointer(WRITABLE, T)) -> T, for FLOATS;] {
        "fract" => Std(StdOp::fract), "x - floor(x), always below 1. Stores floor(x).";
        "modf" => Std(StdOp::modf), "The fractional part, with the sign of x. Stores the integral part.";
        "sincos" => Std(StdOp::sincos), "The sine. Stores the cosine.";
    }
    ALWAYS, [(T, pointer(WRITABLE, INT_LANES)) -> T, for FLOATS;] {
        "frexp" => Std(StdOp::frexp), "The mantissa, from 0.5 up to 1. Stores the exponent.";
        "lgamma_r" => Std(StdOp::lgamma_r), "lgamma(x). Stores the sign of the gamma function.";
    }
    ALWAYS, [(T, T, pointer(WRITABLE, INT_LANES)) -> T, for FLOATS;] {
        "remquo" => Std(StdOp::remquo), "remainder(x, y). Stores the sign and low bits of the quotient.";
    }
    ALWAYS, [(T) -> INT_LANES, for FLOATS;] {
        "ilogb" => Std(StdOp::ilogb), "The binary exponent, as an integer.";
    }
    ALWAYS, [(T, INT_LANES) -> T, for FLOATS; (T, INT) -> T, for FLOATS.vectors();] {
        "ldexp" => Std(StdOp::ldexp), "x times 2 to the power k.";
    }
    ALWAYS, [(T, INT_LANES) -> T, for FLOATS;] {
        "pown" => Std(StdOp::pown), "x to an integer power.";
        "rootn" => Std(StdOp::rootn), "The nth root of x.";
    }
    ALWAYS, [(UNSIGNED) -> T, for FLOATS;] {
        "nan" => Std(StdOp::nan), "A quiet NaN, which may hold the code in its significand.";
    }

    ALWAYS, [(T) -> T, for SINGLES;] {
        "half_cos" => Std(StdOp::half_cos), "The cosine, to at least 10 bits.";
        "half_exp" => Std(StdOp::half_exp), "e to the power x, to at least 10 bits.";
        "half_exp2" => Std(StdOp::half_exp2), "2 to the power x, to at least 10 bits.";
        "half_exp10" => Std(StdOp::half_exp10), "10 to the power x, to at least 10 bits.";
        "half_log" => Std(StdOp::half_log), "The natural logarithm, to at least 10 bits.";
        "half_log2" => Std(StdOp::half_log2), "The logarithm to base 2, to at least 10 bits.";
        "half_log10" => Std(StdOp::half_log10), "The logarithm to base 10, to at least 10 bits.";
        "half_recip" => Std(StdOp::half_recip), "1 / x, to at least 10 bits.";
        "half_rsqrt" => Std(StdOp::half_rsqrt), "1 / sqrt(x), to at least 10 bits.";
        "half_sin" => Std(StdOp::half_sin), "The sine, to at least 10 bits.";
        "half_sqrt" => Std(StdOp::half_sqrt), "The square root, to at least 10 bits.";
        "half_tan" => Std(StdOp::half_tan), "The tangent, to at least 10 bits.";
        "native_cos" => Std(StdOp::native_cos), "The cosine, with the device's own accuracy.";
        "native_exp" => Std(StdOp::native_exp), "e to the power x, with the device's own accuracy.";
        "native_exp2" => Std(StdOp::native_exp2), "2 to the power x, with the device's own accuracy.";
        "native_exp10" => Std(StdOp::native_exp10), "10 to the power x, with the device's own accuracy.";
        "native_log" => Std(StdOp::native_log), "The natural logarithm, with the device's own accuracy.";
        "native_log2" => Std(StdOp::native_log2), "The logarithm to base 2, with the device's own accuracy.";
        "native_log10" => Std(StdOp::native_log10), "The logarithm to base 10, with the device's own accuracy.";
        "native_recip" => Std(StdOp::native_recip), "1 / x, with the device's own accuracy.";
        "native_rsqrt" => Std(StdOp::native_rsqrt), "1 / sqrt(x), with the device's own accuracy.";
        "native_sin" => Std(StdOp::native_sin), "The sine, with the device's own accuracy.";
        "native_sqrt" => Std(StdOp::native_sqrt), "The square root, with the device's own accuracy.";
        "native_tan" => Std(StdOp::native_tan), "The tangent, with the device's own accuracy.";
    }
    ALWAYS, [(T, T) -> T, for SINGLES;] {
        "half_divide" => Std(StdOp::half_divide), "x / y, to at least 10 bits.";
        "half_powr" => Std(StdOp::half_powr), "powr(x, y), to at least 10 bits.";
        "native_divide" => Std(StdOp::native_divide), "x / y, with the device's own accuracy.";
        "native_powr" => Std(StdOp::native_powr), "powr(x, y), with the device's own accuracy.";
    }

    ALWAYS, [(T, T) -> T, for NUMBERS; (T, ELEMENT) -> T, for NUMBERS.vectors();] {
        "max" => StdNumber(StdOp::s_max, StdOp::u_max, StdOp::fmax_common), "The greater argument.";
        "min" => StdNumber(StdOp::s_min, StdOp::u_min, StdOp::fmin_common), "The lesser argument.";
    }
    ALWAYS, [(T, T, T) -> T, for NUMBERS; (T, ELEMENT, ELEMENT) -> T, for NUMBERS.vectors();] {
        "clamp" => StdNumber(StdOp::s_clamp, StdOp::u_clamp, StdOp::fclamp), "min(max(x, low), high).";
    }
    ALWAYS, [(T, T, T) -> T, for FLOATS; (T, T, ELEMENT) -> T, for FLOATS.vectors();] {
        "mix" => Std(StdOp::mix), "x + (y - x) * a, for a from 0 to 1.";
    }
    ALWAYS, [(T, T) -> T, for FLOATS; (ELEMENT, T) -> T, for FLOATS.vectors();] {
        "step" => Std(StdOp::step), "0 if x is below the edge, and otherwise 1.";
    }
    ALWAYS, [(T, T, T) -> T, for FLOATS; (ELEMENT, ELEMENT, T) -> T, for FLOATS.vectors();] {
        "smoothstep" => Std(StdOp::smoothstep), "Hermite interpolation: rises from 0 to 1 as x goes between two edges.";
    }

    ALWAYS, [(T, T) -> T, for FLOATS.with_lengths(&[3, 4]);] {
        "cross" => Std(StdOp::cross), "The cross product of the first three lanes.";
    }
    ALWAYS, [
        (T, T) -> ELEMENT, for POINTS;
        (vector(Scalar::UChar, 4), vector(Scalar::UChar, 4)) -> UINT, if With(Feature::DotProductOfVectors);
        (vector(Scalar::Char, 4), vector(Scalar::Char, 4)) -> INT, if With(Feature::DotProductOfVectors);
        (vector(Scalar::UChar, 4), vector(Scalar::Char, 4)) -> INT, if With(Feature::DotProductOfVectors);
        (vector(Scalar::Char, 4), vector(Scalar::UChar, 4)) -> INT, if With(Feature::DotProductOfVectors);
    ] {
        "dot" => Dot, "The dot product.";
    }
    ALWAYS, [(T, T) -> ELEMENT, for POINTS;] {
        "distance" => Std(StdOp::distance), "The distance between two points.";
    }
    ALWAYS, [(T) -> ELEMENT, for POINTS;] {
        "length" => Std(StdOp::length), "The length of a vector.";
    }
    ALWAYS, [(T) -> T, for POINTS;] {
        "normalize" => Std(StdOp::normalize), "The vector of length 1 in the same direction.";
    }
    ALWAYS, [(T, T) -> ELEMENT, for SINGLE_POINTS;] {
        "fast_distance" => Std(StdOp::fast_distance), "The distance between two points, by `half_sqrt`.";
    }
    ALWAYS, [(T) -> ELEMENT, for SINGLE_POINTS;] {
        "fast_length" => Std(StdOp::fast_length), "The length of a vector, by `half_sqrt`.";
    }
    ALWAYS, [(T) -> T, for SINGLE_POINTS;] {
        "fast_normalize" => Std(StdOp::fast_normalize), "`normalize`, by `half_rsqrt`.";
    }
}
