// The gamma function and its logarithm: by recurrence from around 1 for small |x|, and otherwise by Stirling's series,
// with gamma(-a) = -pi / (a sinpi(a) gamma(a)).

#define STIRLING_BOUNDARY 10

// 1 / gamma(1 + t) - 1, where t is x less the nearest integer.
static REAL F(gamma_excess)(REAL x) {
    REAL t = x - rint(x);
    return t * F(gamma_polynomial)(t);
}

// gamma(x) / gamma(1 + t) if x is nearest to a positive integer, and otherwise the inverse. Each factor is exact.
static REAL F(gamma_factors)(REAL x) {
    REAL n = rint(x), t = x - n, product = 1;
    for (REAL i = n > 0 ? 1 : n; i < fmax(n, R(1.0)); i++) product *= t + i;
    return product;
}

// ln(gamma(a)) = (a - 1/2) (ln(a) - 1) + (ln(2 pi) - 1) / 2 + the series.
static REAL2 F(stirling)(REAL a) {
    REAL2 logarithm = F(log_extended)(a);
    REAL2 product = F(product)(PAIR(a - R(0.5), R(0.0)), PAIR(logarithm.x - 1, logarithm.y));
    REAL inverse = 1 / fmin(a, R(0x1p60));
    REAL small = mad(inverse, F(stirling_polynomial)(inverse * inverse), R(0x1.acfe390c97d69p-2));
    return product.x == INF || a == INF ? PAIR(INF, R(0.0)) : F(sum)(product.x, product.y + small);
}

// gamma(-a) gamma(a).
static REAL F(reflection)(REAL a) { return F(quotient)(-PI, a * F(sinpi)(a)); }

REAL F(tgamma)(REAL x) {
    // The scale keeps a denormal out of divisors, and makes a true zero of one that is flushed.
    REAL a = fabs(x), enlarged = x * R(0x1p32);
    if (enlarged == 0) return copysign(INF, enlarged);
    if (isnan(x) || (x < 0 && x == rint(x))) return QUIET_NAN;
    if (a >= STIRLING_BOUNDARY) {
        REAL2 logarithm = F(stirling)(a);
        REAL sign = copysign(R(1.0), x);
        return F(exp_times)(PAIR(sign * logarithm.x, sign * logarithm.y), x < 0 ? F(reflection)(a) : 1);
    }
    REAL factors = F(gamma_factors)(x), inverse = 1 + F(gamma_excess)(x);
    if (x > R(0.5)) return F(quotient)(factors, inverse);
    return R(0x1p32) / (factors * R(0x1p32) * inverse);
}

REAL2 F(lgamma_r)(REAL x) {
    REAL a = fabs(x);
    if (!isfinite(x)) return PAIR(a, x > 0 ? R(1.0) : R(0.0));
    if (x <= 0 && x == rint(x)) return PAIR(INF, R(0.0));
    bool large = a >= STIRLING_BOUNDARY;
    REAL factor = !large ? F(gamma_factors)(x) : x < 0 ? F(reflection)(a) : 1, of_factor = F(log)(fabs(factor));
    REAL logarithm = large ? of_factor + copysign(F(stirling)(a).x, x)
                           : (x > R(0.5) ? of_factor : -of_factor) - F(log1p)(F(gamma_excess)(x));
    return PAIR(x == 1 || x == 2 ? 0 : logarithm, copysign(R(1.0), factor));
}

REAL F(lgamma)(REAL x) { return F(lgamma_r)(x).x; }
