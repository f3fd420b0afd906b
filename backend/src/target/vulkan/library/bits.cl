// Takes numbers apart and puts them together. Denormals are read from their bits, which no device flushes.

static UINT F(magnitude)(REAL x) { return BITS(x) & ~SIGN_BIT; }

// Whether x is zero, infinite or a NaN, and so has no exponent.
static bool F(is_special)(REAL x) { return F(magnitude)(x) - 1 >= INFINITY_BITS - 1; }

// x < 0, even for a denormal. A NaN counts by its sign.
static bool F(is_negative)(REAL x) { return BITS(x) > SIGN_BIT; }

// x, negated if `sign` has its sign bit.
static REAL F(flip_sign)(REAL x, REAL sign) { return FROM_BITS(BITS(x) ^ (BITS(sign) & SIGN_BIT)); }

// 2^n, which must be normal.
static REAL F(power_of_two)(int n) { return FROM_BITS((UINT)(n + BIAS) << (PRECISION - 1)); }

// x 2^n, for up to twice the range of exponents. Only the second product rounds, if x is near 1.
static REAL F(scale)(REAL x, int n) { return x * F(power_of_two)(n >> 1) * F(power_of_two)(n - (n >> 1)); }

// The bits of |x| as if the exponent field had no lower limit: a denormal's is zero or negative.
static INT F(normalized)(REAL x) {
    UINT bits = F(magnitude)(x);
    return bits < HIDDEN_BIT ? BITS((REAL)bits) - PICK(149, 1074) * HIDDEN_BIT : bits;
}

// |x| is mantissa(x) 2^exponent(x), with a mantissa in [1, 2). The significand is the mantissa's bits as an integer.
static int F(exponent)(REAL x) { return (int)(F(normalized)(x) >> (PRECISION - 1)) - BIAS; }
static UINT F(significand)(REAL x) { return (F(normalized)(x) & (HIDDEN_BIT - 1)) | HIDDEN_BIT; }
static REAL F(mantissa)(REAL x) { return FROM_BITS(F(significand)(x) | BITS(R(1.0))); }

// x >> n, with the lowest bit set if a set bit was lost. That is all that rounding needs to know of them.
static UINT F(shift_sticky)(UINT x, int n) {
    n = min(n, WIDTH - 1);
    return x >> n | (x >> n << n != x);
}

// Rounds to the bits, without the sign, of a format with the given precision and bias. The top bit of `digits` is
// set, and stands for 2^exponent.
static UINT F(encode)(UINT digits, int exponent, bool negative, int mode, int precision, int bias) {
    // Just under the next power of two, which each mode rounds as it would an overflow.
    digits = exponent > bias ? ~(UINT)0 : F(shift_sticky)(digits, max(1 - bias - exponent, 0));
    UINT kept = digits >> (WIDTH - precision), lost = digits << precision;
    bool away = mode == (negative ? DOWNWARD : UPWARD);
    bool up = mode == TO_NEAREST ? (lost | (kept & 1)) > SIGN_BIT : away && lost != 0;
    // The hidden bit, and any carry, add to the exponent field.
    return ((UINT)(clamp(exponent, 1 - bias, bias) + bias - 1) << (precision - 1)) + kept + up;
}

// Rounds digits 2^exponent, and gives it a sign.
static REAL F(compose)(UINT digits, int exponent, bool negative, int mode) {
    int zeros = (int)CLZ(digits | 1);
    UINT bits = F(encode)(digits << zeros, exponent + WIDTH - 1 - zeros, negative, mode, PRECISION, BIAS);
    return FROM_BITS((digits == 0 ? 0 : bits) | (negative ? SIGN_BIT : 0));
}

REAL F(ldexp)(REAL x, int n) {
    int exponent = clamp(F(exponent)(x) + clamp(n, -4 * BIAS, 4 * BIAS), 2 - 2 * BIAS, 2 * BIAS);
    return F(is_special)(x) ? x : copysign(F(scale)(F(mantissa)(x), exponent), x);
}

REAL2 F(frexp)(REAL x) {
    if (F(is_special)(x)) return PAIR(x, R(0.0));
    return PAIR(copysign(R(0.5) * F(mantissa)(x), x), (REAL)(F(exponent)(x) + 1));
}

int F(ilogb)(REAL x) {
    int special = isnan(x) ? FP_ILOGBNAN : isinf(x) ? INT_MAX : FP_ILOGB0;
    return F(is_special)(x) ? special : F(exponent)(x);
}

REAL F(logb)(REAL x) { return F(is_special)(x) ? (x == 0 ? -INF : fabs(x)) : (REAL)F(exponent)(x); }

REAL F(nextafter)(REAL x, REAL y) {
    // Each number's place among all numbers, with both zeros at 0.
    INT from = signbit(x) ? -F(magnitude)(x) : BITS(x), to = signbit(y) ? -F(magnitude)(y) : BITS(y);
    UINT next = from == 0 ? (BITS(y) & SIGN_BIT) | 1 : (from < to) == (from > 0) ? BITS(x) + 1 : BITS(x) - 1;
    return isnan(x) || isnan(y) ? QUIET_NAN : FROM_BITS(from == to ? BITS(y) : next);
}
