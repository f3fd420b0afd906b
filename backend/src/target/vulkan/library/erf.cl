// The error function and its complement. Each is 1 less the other where its own approximation ends.

#define ERF_BOUNDARY R(0.875)

static REAL F(erf_near)(REAL x) { return x * F(erf_polynomial)(x * x); }

static REAL F(erfc_far)(REAL a) {
    // The result underflows well before this.
    a = F(bounded)(a, 28);
    REAL2 exponent = F(product)(PAIR(-a, R(0.0)), PAIR(a, R(0.0)));
    return F(exp_times)(exponent, F(erfc_polynomial)((a - 4) / (a + 4)) / a);
}

REAL F(erf)(REAL x) { return fabs(x) < ERF_BOUNDARY ? F(erf_near)(x) : copysign(1 - F(erfc_far)(fabs(x)), x); }

REAL F(erfc)(REAL x) {
    if (fabs(x) < ERF_BOUNDARY) return 1 - F(erf_near)(x);
    REAL tail = F(erfc_far)(fabs(x));
    return x < 0 ? 2 - tail : tail;
}
