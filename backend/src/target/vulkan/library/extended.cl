// Arithmetic beyond the type's precision. A pair stands for the sum of `.x` and a far smaller `.y`. Nothing here needs
// a fused `mad`: factors are cut into halves, whose products are exact. Low parts must stay clear of the denormals.

// x with only its leading `bits`.
static REAL F(leading)(REAL x, int bits) { return FROM_BITS(BITS(x) & ~(UINT)0 << (PRECISION - bits)); }
static REAL F(high_half)(REAL x) { return F(leading)(x, PRECISION / 2); }

// a + b exactly, where a is the greater, or at least a multiple of b's last place.
static REAL2 F(sum)(REAL a, REAL b) {
    REAL sum = a + b;
    return PAIR(sum, (a - sum) + b);
}

// a - short_factor b, where the two nearly cancel and `short_factor` is a high half.
static REAL F(residual)(REAL a, REAL short_factor, REAL b) {
    REAL high = F(high_half)(b);
    return mad(-short_factor, b - high, mad(-short_factor, high, a));
}

static REAL2 F(product)(REAL2 a, REAL2 b) {
    REAL product = a.x * b.x, high = F(high_half)(a.x);
    REAL excess = F(residual)(F(residual)(product, high, b.x), a.x - high, b.x);
    return PAIR(product, mad(a.x, b.y, mad(a.y, b.x, -excess)));
}

// a / b, within little more than half an ULP.
static REAL F(quotient)(REAL a, REAL b) {
#if WIDTH == 32
    float inverse = 1 / b, estimate = F(high_half)(a * inverse);
    return mad(F(residual)(a, estimate, b), inverse, estimate);
#else
    return a / b;
#endif
}

// sqrt(x), within little more than half an ULP, for 0 and for finite x above 2^-100.
static REAL F(root)(REAL x) {
#if WIDTH == 32
    float estimate = sqrt(x), high = F(high_half)(estimate);
    return x == 0 ? x : high + mad(-high, high, x) / (high + estimate);
#else
    return sqrt(x);
#endif
}
