// Sines, cosines and tangents. Each works on |x|, and the odd ones take x's sign at the end.

// The sine and cosine of a reduced angle. A zero is positive, as sinpi and cospi need.
static REAL2 F(sincos_reduced)(REAL2 angle) {
    REAL r = angle.x, z = r * r;
    REAL sine = mad(r, z * F(sin_polynomial)(z), r);
    REAL cosine = mad(z, mad(z, F(cos_polynomial)(z), R(-0.5)), R(1.0));
    int k = (int)angle.y;
    REAL first = (k & 1) != 0 ? cosine : sine, second = (k & 1) != 0 ? sine : cosine;
    return PAIR((k & 2) != 0 ? 0 - first : first, ((k + 1) & 2) != 0 ? 0 - second : second);
}

static REAL F(tan_reduced)(REAL2 angle) {
    REAL2 both = F(sincos_reduced)(angle);
    // This also keeps the tiniest sines out of the quotient.
    if (fabs(both.y) == 1) return both.x * both.y;
    return both.y == 0 ? both.x * INF : F(quotient)(both.x, both.y);
}

REAL2 F(sincos)(REAL x) {
    REAL2 both = F(sincos_reduced)(F(reduce)(fabs(x)));
    return PAIR(F(flip_sign)(both.x, x), both.y);
}

REAL F(sin)(REAL x) { return F(sincos)(x).x; }
REAL F(cos)(REAL x) { return F(sincos)(x).y; }
REAL F(tan)(REAL x) { return F(flip_sign)(F(tan_reduced)(F(reduce)(fabs(x))), x); }
REAL F(sinpi)(REAL x) { return F(flip_sign)(F(sincos_reduced)(F(reduce_half_turns)(fabs(x))).x, x); }
REAL F(cospi)(REAL x) { return F(sincos_reduced)(F(reduce_half_turns)(fabs(x))).y; }
REAL F(tanpi)(REAL x) { return F(flip_sign)(F(tan_reduced)(F(reduce_half_turns)(fabs(x))), x); }
