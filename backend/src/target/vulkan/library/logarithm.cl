// Logarithms: x is 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2), and ln(1 + f) is 2 atanh(f / (2 + f)).

// f and k.
static REAL2 F(log_reduce)(REAL x) {
    INT bits = F(normalized)(x);
    INT k = (bits - (INT)BITS(R(0x1.6a09e6p-1))) >> (PRECISION - 1);
    return PAIR(FROM_BITS(bits - k * HIDDEN_BIT) - 1, (REAL)(int)k);
}

// ln(1 + f) - f. The quotient only scales a small term, so its error hardly counts.
static REAL F(log_tail)(REAL f) {
    REAL s = f / (2 + f), z = s * s, half_square = R(0.5) * f * f;
    REAL series = mad(z, F(log_polynomial)(z), R(0x1.5555555555555p-1));
    return mad(s, mad(z, series, half_square), -half_square);
}

// `ordinary` for a positive, finite x, and otherwise what every logarithm gives.
static REAL F(log_or_special)(REAL x, REAL ordinary) {
    return BITS(x) - 1 < INFINITY_BITS - 1 ? ordinary : x == 0 ? -INF : x > 0 ? x : QUIET_NAN;
}

// ln(x 2^doublings) + small.
static REAL F(log_plus)(REAL x, REAL doublings, REAL small) {
    REAL2 reduced = F(log_reduce)(x);
    REAL f = reduced.x, k = reduced.y + doublings;
    return F(log_or_special)(x, mad(k, LN2_HIGH, f + (F(log_tail)(f) + mad(k, LN2_LOW, small))));
}

// The logarithm in a base in which those of 2 and e are given. The first part of e's is a high half.
static REAL F(log_in_base)(REAL x, REAL2 of_two, REAL2 of_e) {
    REAL2 reduced = F(log_reduce)(x);
    REAL f = reduced.x, k = reduced.y, high = F(high_half)(f);
    REAL small = mad((f - high) + F(log_tail)(f), of_e.x + of_e.y, mad(high, of_e.y, k * of_two.y));
    return F(log_or_special)(x, mad(k, of_two.x, mad(high, of_e.x, small)));
}

REAL F(log)(REAL x) { return F(log_plus)(x, 0, 0); }

REAL F(log2)(REAL x) {
    REAL2 of_e = PICK(PAIR(0x1.716p0f, -0x1.7135a8p-13f), PAIR(0x1.7154768p0, -0x1.6a3e80f444178p-27));
    return F(log_in_base)(x, PAIR(R(1.0), R(0.0)), of_e);
}

REAL F(log10)(REAL x) {
    REAL2 of_e = PICK(PAIR(0x1.bccp-2f, -0x1.09d5b2p-15f), PAIR(0x1.bcb7b18p-2, -0x1.6c8d78e6acaa4p-29));
    return F(log_in_base)(x, PAIR(LOG10_2_HIGH, LOG10_2_LOW), of_e);
}

REAL F(log1p)(REAL x) {
    REAL2 sum = F(sum)(1, x);
    // Near zero the sum's error is too great a part of the result, and x itself is the f.
    if (fabs(x) < R(0.25)) return x == 0 ? x : x + F(log_tail)(x);
    return F(log_plus)(sum.x, 0, x < R(0x1p60) ? sum.y / sum.x : 0);
}

// ln(x) with some eight bits more than the type has, for a positive, finite x.
static REAL2 F(log_extended)(REAL x) {
    REAL2 reduced = F(log_reduce)(x);
    REAL f = reduced.x, k = reduced.y;
    // atanh(f / (2 + f)) is atanh(s) + atanh(d). s is three times a short number, so 2 s^3 / 3 is exact in double,
    // and rounds once in float.
    REAL third = F(leading)(f / mad(f, R(3.0), R(6.0)), PICK(10, 16)), s = 3 * third, z = s * s;
    REAL d = F(residual)(mad(s, R(-2.0), f), s, f) / mad(-s, f, 2 + f);
    REAL small = mad(z * z * s, F(log_polynomial)(z), d * PICK(2, mad(d * d, 0x1.5555555555555p-1, 2.0)));
    REAL2 series = F(sum)(2 * s, 2 * third * z), whole = F(sum)(k * LN2_HIGH, series.x);
    return F(sum)(whole.x, whole.y + (series.y + mad(k, LN2_LOW, small)));
}
