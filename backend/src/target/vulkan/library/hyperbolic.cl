// Hyperbolic functions and their inverses.

// (e^a + sign e^-a) / 2, for a >= 0.
static REAL F(exp_mean)(REAL a, REAL sign) {
    REAL rising = F(exp_times)(PAIR(a, R(0.0)), R(0.5));
    return rising + R(0.25) * sign / fmin(rising, R(0x1p60));
}

REAL F(sinh)(REAL x) {
    REAL a = fabs(x), z = a * a;
    return copysign(a < 1 ? mad(a, z * F(sinh_polynomial)(z), a) : F(exp_mean)(a, -1), x);
}

REAL F(cosh)(REAL x) { return fabs(x) < TINY ? 1 : F(exp_mean)(fabs(x), 1); }

REAL F(tanh)(REAL x) {
    REAL a = fabs(x), rise = F(expm1)(2 * a);
    return a < TINY ? x : copysign(a > 20 ? 1 : F(quotient)(rise, rise + 2), x);
}

REAL F(asinh)(REAL x) {
    REAL a = fabs(x), z = a * a;
    if (a > 1 / TINY) return copysign(F(log_plus)(a, 1, 0), x);
    return a < TINY ? x : copysign(F(log1p)(a + z / (1 + F(root)(1 + z))), x);
}

REAL F(acosh)(REAL x) {
    if (x > 1 / TINY) return F(log_plus)(x, 1, 0);
    REAL t = x - 1;
    return x >= 1 ? F(log1p)(t + F(root)(mad(t, t, 2 * t))) : QUIET_NAN;
}

REAL F(atanh)(REAL x) {
    REAL a = fabs(x), ordinary = R(0.5) * F(log1p)(F(quotient)(2 * a, 1 - a));
    return a < TINY ? x : copysign(a < 1 ? ordinary : a == 1 ? INF : QUIET_NAN, x);
}
