// Conversions with a rounding mode, and those of halves. They are made in integers, so denormals are kept.

float __spvc_f32_from_u32(uint x, int mode) { return __spvc_compose_f32(x, 0, false, mode); }
float __spvc_f32_from_s32(int x, int mode) { return __spvc_compose_f32(abs(x), 0, x < 0, mode); }
double __spvc_f64_from_u64(ulong x, int mode) { return __spvc_compose_f64(x, 0, false, mode); }
double __spvc_f64_from_s64(long x, int mode) { return __spvc_compose_f64(abs(x), 0, x < 0, mode); }

static float __spvc_f32_from_magnitude(ulong x, bool negative, int mode) {
    int excess = 32 - clz((uint)(x >> 32));
    return __spvc_compose_f32((uint)(x >> excess) | (x >> excess << excess != x), excess, negative, mode);
}

float __spvc_f32_from_u64(ulong x, int mode) { return __spvc_f32_from_magnitude(x, false, mode); }
float __spvc_f32_from_s64(long x, int mode) { return __spvc_f32_from_magnitude(abs(x), x < 0, mode); }

// The bits, without the sign, of a number in a narrower format. `digits` are its leading 32, as `encode` takes them.
// Of a `special` number, which has a negative exponent only if it is zero, they tell a NaN from infinity.
static uint __spvc_narrowed(uint digits, int exponent, bool special, bool negative, int mode, int precision, int bias) {
    if (!special) return __spvc_encode_f32(digits, exponent, negative, mode, precision, bias);
    uint payload = digits << 1 == 0 ? 0 : (digits << 1 | 0x80000000u) >> (33 - precision);
    return exponent < 0 ? 0 : (uint)(2 * bias + 1) << (precision - 1) | payload;
}

static uint __spvc_narrowed_f64(double x, int mode, int precision, int bias) {
    uint digits = (uint)__spvc_shift_sticky_f64(__spvc_significand_f64(x), 21);
    return __spvc_narrowed(digits, __spvc_exponent_f64(x), __spvc_is_special_f64(x), signbit(x), mode, precision, bias);
}

float __spvc_f32_from_f64(double x, int mode) {
    return as_float(__spvc_narrowed_f64(x, mode, 24, 127) | (signbit(x) ? 0x80000000u : 0));
}

uint __spvc_f16_from_f64(double x, int mode) {
    return __spvc_narrowed_f64(x, mode, 11, 15) | (signbit(x) ? 0x8000 : 0);
}

uint __spvc_f16_from_f32(float x, int mode) {
    uint digits = __spvc_significand_f32(x) << 8;
    uint bits = __spvc_narrowed(digits, __spvc_exponent_f32(x), __spvc_is_special_f32(x), signbit(x), mode, 11, 15);
    return bits | (signbit(x) ? 0x8000 : 0);
}

float __spvc_f32_from_f16(uint bits) {
    uint magnitude = bits & 0x7fff, rebias = magnitude >= 0x7c00 ? 255 - 31 : 127 - 15;
    uint widened = magnitude < 0x400 ? as_uint((float)magnitude * 0x1p-24f) : (magnitude << 13) + (rebias << 23);
    return as_float(widened | (bits & 0x8000) << 16);
}
