// Builtins that are a few comparisons and roundings.

// For doubles, which lavapipe's Trunc, Ceil and RoundEven leave as they are from 2^24 up.
REAL F(trunc)(REAL x) { return copysign(floor(fabs(x)), x); }
REAL F(ceil)(REAL x) { return -floor(-x); }

REAL F(rint)(REAL x) {
    REAL no_fraction = PICK(0x1p23f, 0x1p52);
    return fabs(x) < no_fraction ? copysign((fabs(x) + no_fraction) - no_fraction, x) : x;
}

REAL F(round)(REAL x) {
    REAL whole = trunc(x);
    return copysign(fabs(x - whole) >= R(0.5) ? fabs(whole) + 1 : whole, x);
}

REAL2 F(modf)(REAL x) {
    REAL whole = trunc(x);
    return PAIR(copysign(isinf(x) ? 0 : x - whole, x), whole);
}

REAL2 F(fract)(REAL x) {
    REAL whole = floor(x), part = x - whole;
    part = part == 1 ? FROM_BITS(BITS(R(1.0)) - 1) : part;
    return PAIR(x == 0 || isinf(x) ? copysign(R(0.0), x) : part, whole);
}

REAL F(fdim)(REAL x, REAL y) { return x <= y ? 0 : x - y; }
// These compare bits, since a driver may take two denormals for equal and still give one of them back.
REAL F(maxmag)(REAL x, REAL y) {
    UINT left = F(magnitude)(x), right = F(magnitude)(y);
    return isnan(x) ? y : isnan(y) || left > right ? x : left < right ? y : FROM_BITS(BITS(x) & BITS(y));
}

REAL F(minmag)(REAL x, REAL y) {
    UINT left = F(magnitude)(x), right = F(magnitude)(y);
    return isnan(x) ? y : left < right ? x : left > right ? y : FROM_BITS(BITS(x) | BITS(y));
}

REAL F(sign)(REAL x) { return isnan(x) ? 0 : copysign(x == 0 ? R(0.0) : R(1.0), x); }

REAL F(smoothstep)(REAL low, REAL high, REAL x) {
    REAL t = clamp((x - low) / (high - low), R(0.0), R(1.0));
    return t * t * mad(t, R(-2.0), R(3.0));
}
