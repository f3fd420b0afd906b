// Powers and roots.

// |x|^y, as e^(y ln|x|). It is a NaN where that product is 0 times infinity.
static REAL F(power)(REAL x, REAL2 y) {
    REAL2 logarithm = F(log_extended)(x);
    logarithm.x = F(log_or_special)(fabs(x), logarithm.x);
    return F(exp_times)(F(product)(y, logarithm), 1);
}

// An int, of which a float cannot hold every bit.
static REAL2 F(whole_pair)(int n) { return PICK(F(sum)((float)(n & ~255), (float)(n & 255)), PAIR((double)n, 0.0)); }

REAL F(powr)(REAL x, REAL y) { return F(is_negative)(x) ? QUIET_NAN : F(power)(x, PAIR(y, R(0.0))); }

REAL F(pow)(REAL x, REAL y) {
    bool whole = trunc(y) == y, odd = whole && trunc(R(0.5) * y) != R(0.5) * y;
    REAL power = F(power)(x, PAIR(y, R(0.0)));
    power = odd ? copysign(power, x) : !whole && F(is_negative)(x) && x > -INF ? QUIET_NAN : power;
    return y == 0 || x == 1 || (x == -1 && isinf(y)) ? 1 : power;
}

REAL F(pown)(REAL x, int n) {
    REAL power = F(power)(x, F(whole_pair)(n));
    return n == 0 ? 1 : (n & 1) != 0 ? copysign(power, x) : power;
}

REAL F(rootn)(REAL x, int n) {
    REAL2 divisor = F(whole_pair)(n);
    REAL inverse = 1 / divisor.x;
    REAL2 one = F(product)(PAIR(inverse, R(0.0)), divisor);
    REAL root = F(power)(x, PAIR(inverse, ((1 - one.x) - one.y) * inverse));
    return (n & 1) != 0 ? copysign(root, x) : n == 0 || F(is_negative)(x) ? QUIET_NAN : root;
}

REAL F(cbrt)(REAL x) {
    // The offset keeps the dividend positive.
    int exponent = F(exponent)(x), third = (int)((uint)(exponent + 1200) / 3) - 400;
    REAL cube = F(mantissa)(x) * F(power_of_two)(exponent - 3 * third);
    // A third of the bits is within 6%, and each of Newton's steps squares the error.
    REAL root = as_float(as_uint((float)cube) / 3 + (2 * 127 << 23) / 3);
    for (int turn = 0; turn < PICK(3, 4); turn++) {
        REAL square = root * root;
        root += mad(-square, root, cube) / (3 * square);
    }
    return F(is_special)(x) ? x : copysign(root * F(power_of_two)(third), x);
}

// 1 / sqrt(x), for a positive, normal x.
static REAL F(inverse_root)(REAL x) {
#if WIDTH == 32
    float estimate = native_rsqrt(x), error = mad(-(x * estimate), estimate, 1.0f);
    return mad(estimate * error, mad(error, 0.375f, 0.5f), estimate);
#else
    return 1 / sqrt(x);
#endif
}

REAL F(rsqrt)(REAL x) {
    bool small = x < R(0x1p-100);
    REAL scaled = small ? x * R(0x1p64) : x, root = F(inverse_root)(scaled) * (small ? R(0x1p32) : 1);
    return scaled == 0 ? copysign(INF, x) : scaled < 0 ? QUIET_NAN : scaled == INF ? 0 : root;
}
