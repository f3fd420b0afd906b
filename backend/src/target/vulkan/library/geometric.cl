// Lengths. A vector whose squares would overflow or underflow is first scaled by a power of two.

static REAL F(squares)(REAL4 v) { return mad(v.x, v.x, v.y * v.y) + mad(v.z, v.z, v.w * v.w); }

static bool F(needs_scaling)(REAL squares) {
    return squares < PICK(0x1p-80f, 0x1p-900) || squares > PICK(0x1p120f, 0x1p1000);
}

static REAL F(largest)(REAL4 v) { return fmax(fmax(fabs(v.x), fabs(v.y)), fmax(fabs(v.z), fabs(v.w))); }

// An n for which v / 2^n has its largest component near 1, and both 2^n and 2^-n are normal.
static int F(common_exponent)(REAL4 v) { return clamp(F(exponent)(F(largest)(v)) - 1, 1 - BIAS, BIAS - 1); }

REAL F(length)(REAL4 v) {
    REAL squares = F(squares)(v), unit = 1;
    if (F(needs_scaling)(squares)) {
        if (F(largest)(v) == INF) return INF;
        int exponent = F(common_exponent)(v);
        squares = F(squares)(v * F(power_of_two)(-exponent));
        unit = F(power_of_two)(exponent);
    }
    return F(root)(squares) * unit;
}

REAL F(hypot)(REAL x, REAL y) { return isinf(x) || isinf(y) ? INF : F(length)((REAL4)(x, y, R(0.0), R(0.0))); }

// A component's part in the direction of an infinite vector.
static REAL F(direction)(REAL x) { return copysign(isinf(x) ? R(1.0) : R(0.0), x); }

REAL4 F(normalize)(REAL4 v) {
    REAL squares = F(squares)(v);
    if (F(needs_scaling)(squares)) {
        if (F(largest)(v) == INF) {
            v = (REAL4)(F(direction)(v.x), F(direction)(v.y), F(direction)(v.z), F(direction)(v.w));
        }
        v = v * F(power_of_two)(-F(common_exponent)(v));
        squares = F(squares)(v);
        if (squares == 0) return v;
    }
    return v * F(inverse_root)(squares);
}
