// The fused multiply-add, in integers of two words. `.x` is the high word.

// As `shift_sticky`.
static UINT2 F(shift_words)(UINT2 words, int n) {
    UINT high = words.x, low = words.y;
    if (n >= WIDTH) return (UINT2)(0, F(shift_sticky)(high, n - WIDTH) | (low != 0));
    return (UINT2)(high >> n, high << 1 << (WIDTH - 1 - n) | F(shift_sticky)(low, n));
}

static UINT2 F(negate_words)(UINT2 words) { return (UINT2)(~words.x + (words.y == 0), -words.y); }

REAL F(fma)(REAL a, REAL b, REAL c) {
    if (F(is_special)(a) || F(is_special)(b)) return a * b + c;
    if (!isfinite(c)) return c;

    // Both terms have their unit at bit 2 WIDTH - 4, which leaves room for a carry and a sign.
    UINT left = F(significand)(a) << (SPARE - 1), right = F(significand)(b) << (SPARE - 1);
    bool adds = F(magnitude)(c) != 0;
    int product_exponent = F(exponent)(a) + F(exponent)(b);
    int addend_exponent = adds ? F(exponent)(c) : product_exponent;
    int exponent = max(product_exponent, addend_exponent);
    UINT2 product = F(shift_words)((UINT2)(MUL_HI(left, right), left * right), exponent - product_exponent);
    UINT2 addend = F(shift_words)((UINT2)(adds ? F(significand)(c) << (SPARE - 3) : 0, 0), exponent - addend_exponent);

    bool negative = signbit(a) != signbit(b);
    if (negative != signbit(c)) addend = F(negate_words)(addend);
    UINT low = product.y + addend.y;
    UINT2 sum = (UINT2)(product.x + addend.x + (low < addend.y), low);
    if (sum.x >= SIGN_BIT) {
        sum = F(negate_words)(sum);
        negative = !negative;
    }
    int excess = WIDTH - (int)CLZ(sum.x);
    UINT digits = F(shift_words)(sum, excess).y;
    return F(compose)(digits, exponent + excess - (2 * WIDTH - 4), negative && digits != 0, TO_NEAREST);
}
