// Remainders, which are exact: long division of the significands.

// What is left of x by y, and the quotient's low seven bits. The quotient is rounded to nearest, or towards zero.
static REAL2 F(long_division)(REAL x, REAL y, bool to_nearest) {
    if (!isfinite(x) || isnan(y) || F(magnitude)(y) == 0) return PAIR(QUIET_NAN, R(0.0));
    int exponent = F(exponent)(y), distance = F(exponent)(x) - exponent;
    if (F(is_special)(x) || isinf(y) || distance < -1) return PAIR(x, R(0.0));

    UINT rest = F(significand)(x), divisor = F(significand)(y);
    if (distance < 0) {
        divisor <<= 1;
        exponent--;
        distance = 0;
    }
    uint quotient = 0;
    do {
        int count = min(distance, SPARE);
        rest <<= count;
        UINT digits = rest / divisor;
        rest -= digits * divisor;
        quotient = (quotient << count) + (uint)digits;
        distance -= count;
    } while (distance > 0);

    bool up = to_nearest && 2 * rest + (quotient & 1) > divisor;
    REAL remainder = F(compose)(up ? divisor - rest : rest, exponent - (PRECISION - 1), up != signbit(x), TO_NEAREST);
    int low_bits = (quotient + up) & 127;
    return PAIR(remainder, (REAL)(signbit(x) != signbit(y) ? -low_bits : low_bits));
}

REAL F(fmod)(REAL x, REAL y) { return F(long_division)(x, y, false).x; }
REAL2 F(remquo)(REAL x, REAL y) { return F(long_division)(x, y, true); }
REAL F(remainder)(REAL x, REAL y) { return F(remquo)(x, y).x; }
