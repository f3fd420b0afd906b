// Correctly rounded operations on floats. For a division or a square root, the device's estimate is mended by its
// remainder, which is small enough to be right in wrapping 32-bit arithmetic.

float __spvc_exact_divide_f32(float x, float y) {
    bool negative = signbit(x) != signbit(y);
    if (__spvc_is_special_f32(x) || __spvc_is_special_f32(y)) {
        uint top = __spvc_magnitude_f32(x), bottom = __spvc_magnitude_f32(y);
        if (isnan(x) || isnan(y) || top == bottom) return NAN;
        return copysign(top > bottom ? INFINITY : 0.0f, negative ? -1.0f : 1.0f);
    }
    uint divisor = __spvc_significand_f32(y);
    // Certainly too small, and by less than 64.
    uint quotient = (uint)(__spvc_mantissa_f32(x) / __spvc_mantissa_f32(y) * 0x1p26f) - 32;
    uint rest = (__spvc_significand_f32(x) << 26) - quotient * divisor, missing = rest / divisor;
    uint digits = (quotient + missing) << 1 | (rest != missing * divisor);
    return __spvc_compose_f32(digits, __spvc_exponent_f32(x) - __spvc_exponent_f32(y) - 27, negative, TO_NEAREST);
}

float __spvc_exact_sqrt_f32(float x) {
    if (__spvc_is_special_f32(x) || signbit(x)) return __spvc_is_negative_f32(x) ? NAN : x;
    int exponent = __spvc_exponent_f32(x), odd = exponent & 1;
    uint square = __spvc_significand_f32(x) << odd << 25;
    // 25 bits, certainly too small. Newton's step then gives their floor, or one more.
    uint root = (uint)(sqrt(__spvc_mantissa_f32(x) * (float)(1 + odd)) * 0x1p24f) - 8;
    root += (square - root * root) / (2 * root);
    root -= (int)(square - root * root) < 0;
    // No root lies halfway between two floats.
    return as_float(((uint)((exponent >> 1) + 126) << 23) + ((root + 1) >> 1));
}

// For floats that hold halves, and so have an exact product. An inexact sum is made odd, so that rounding it to a half
// gives what one rounding would.
float __spvc_fma_of_halves_f32(float a, float b, float c) {
    float product = a * b;
    float2 sum = fabs(product) < fabs(c) ? __spvc_sum_f32(c, product) : __spvc_sum_f32(product, c);
    if (!isfinite(sum.x) || sum.y == 0) return sum.x;
    return as_float((as_uint(sum.x) - (signbit(sum.x) != signbit(sum.y))) | 1);
}
