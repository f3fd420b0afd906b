// Exponentials: e^x is 2^k e^r, with |r| at most ln(2) / 2.

// Beyond this, e^x is far out of range, yet its k is still one that `scale` takes.
#define EXP_LIMIT PICK(150.0f, 1000.0)

// x within [-limit, limit]. A NaN stays one.
static REAL F(bounded)(REAL x, REAL limit) { return fabs(x) > limit ? copysign(limit, x) : x; }

// The nearest integer, and some small one for a NaN, so that it can be cast.
static REAL F(nearest_whole)(REAL x) { return rint(fmax(x, R(-2000.0))); }

static REAL F(expm1_reduced)(REAL r) { return mad(r * r, F(exp_polynomial)(r), r); }

// factor e^x. The factor comes in before the result can overflow or underflow.
static REAL F(exp_times)(REAL2 x, REAL factor) {
    REAL high = F(bounded)(x.x, EXP_LIMIT), low = fabs(x.x) > EXP_LIMIT ? 0 : x.y;
    REAL k = F(nearest_whole)(high * LOG2_E);
    REAL r = mad(k, -LN2_HIGH, high) + mad(k, -LN2_LOW, low);
    return F(scale)(mad(F(expm1_reduced)(r), factor, factor), (int)k);
}

REAL F(exp)(REAL x) { return F(exp_times)(PAIR(x, R(0.0)), 1); }

REAL F(exp2)(REAL x) {
    x = F(bounded)(x, EXP_LIMIT * R(1.5));
    REAL k = F(nearest_whole)(x);
    return F(scale)(1 + F(expm1_reduced)((x - k) * LN2), (int)k);
}

REAL F(exp10)(REAL x) {
    x = F(bounded)(x, EXP_LIMIT * R(0.4));
    REAL k = F(nearest_whole)(x * R(0x1.a934f0979a371p1));
    REAL r = mad(k, -LOG10_2_LOW, mad(k, -LOG10_2_HIGH, x));
    return F(scale)(1 + F(expm1_reduced)(r * R(0x1.26bb1bbb55516p1)), (int)k);
}

REAL F(expm1)(REAL x) {
    REAL bounded = x < -40 ? -40 : F(bounded)(x, EXP_LIMIT), k = F(nearest_whole)(bounded * LOG2_E);
    REAL part = F(expm1_reduced)(mad(k, -LN2_LOW, mad(k, -LN2_HIGH, bounded)));
    return x == 0 ? x : F(scale)(part + (1 - F(power_of_two)(-clamp((int)k, -64, 64))), (int)k);
}
