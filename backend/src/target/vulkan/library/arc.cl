// Inverse trigonometric functions. Each finds its angle as a pair: a small angle, and a number of right angles to add.

static REAL F(in_radians)(REAL2 angle) { return mad(angle.y, HALF_PI, mad(angle.y, HALF_PI_LOW, angle.x)); }
static REAL F(in_half_turns)(REAL2 angle) { return mad(angle.x, INVERSE_PI, R(0.5) * angle.y); }

// `right_angles` less the angle.
static REAL2 F(subtracted)(REAL right_angles, REAL2 angle) { return PAIR(-angle.x, right_angles - angle.y); }

// asin(|x|). Above a half, it is pi / 2 - 2 asin(sqrt((1 - |x|) / 2)).
static REAL2 F(asin_angle)(REAL x) {
    REAL a = fabs(x);
    bool steep = a > R(0.5);
    REAL z = steep ? mad(a, R(-0.5), R(0.5)) : a * a, s = steep ? F(root)(z) : a;
    REAL angle = a > 1 ? QUIET_NAN : mad(s, z * F(asin_polynomial)(z), s);
    return PAIR(steep ? -2 * angle : angle, steep ? R(1.0) : R(0.0));
}

static REAL2 F(acos_angle)(REAL x) {
    REAL2 angle = F(asin_angle)(x);
    return x < 0 ? PAIR(angle.x, angle.y + 1) : F(subtracted)(1, angle);
}

// atan(t), or atan(1 / t) if `steep`, for t in [0, 1].
static REAL2 F(atan_reduced)(REAL t, bool steep) {
    REAL z = t * t, angle = t == 1 ? R(0.25) * PI : mad(t, z * F(atan_polynomial)(z), t);
    return PAIR(steep ? -angle : angle, steep ? R(1.0) : R(0.0));
}

// atan(|x|).
static REAL2 F(atan_angle)(REAL x) {
    REAL a = fabs(x);
    return F(atan_reduced)(a > 1 ? 1 / fmin(a, R(0x1p100)) : a, a > 1);
}

// atan2(|y|, x).
static REAL2 F(atan2_angle)(REAL y, REAL x) {
    bool steep = fabs(y) > fabs(x);
    REAL small = fabs(steep ? x : y), large = fabs(steep ? y : x);
    // Brings the divisor into the range in which float division is accurate.
    REAL factor = PICK(large > 0x1p100f ? 0x1p-8f : large < 0x1p-100f ? 0x1p32f : 1, 1);
    REAL t = small * factor / (large * factor);
    t = small == large ? (large == 0 ? 0 : 1) : large == INF && small < INF ? 0 : t;
    REAL2 angle = F(atan_reduced)(t, steep);
    return signbit(x) ? F(subtracted)(2, angle) : angle;
}

REAL F(asin)(REAL x) { return copysign(F(in_radians)(F(asin_angle)(x)), x); }
REAL F(asinpi)(REAL x) { return copysign(F(in_half_turns)(F(asin_angle)(x)), x); }
REAL F(acos)(REAL x) { return fabs(F(in_radians)(F(acos_angle)(x))); }
REAL F(acospi)(REAL x) { return F(in_half_turns)(F(acos_angle)(x)); }
REAL F(atan)(REAL x) { return copysign(F(in_radians)(F(atan_angle)(x)), x); }
REAL F(atanpi)(REAL x) { return copysign(F(in_half_turns)(F(atan_angle)(x)), x); }
REAL F(atan2)(REAL y, REAL x) { return copysign(F(in_radians)(F(atan2_angle)(y, x)), y); }
REAL F(atan2pi)(REAL y, REAL x) { return copysign(F(in_half_turns)(F(atan2_angle)(y, x)), y); }
