// Integer builtins. Sums that may wrap are made in unsigned types.

// Vulkan counts bits only in 32.
#if WIDTH == 64
ulong __spvc_clz_i64(ulong x) {
    uint high = (uint)(x >> 32);
    return high != 0 ? clz(high) : 32 + clz((uint)x);
}

ulong __spvc_popcount_i64(ulong x) { return popcount((uint)x) + popcount((uint)(x >> 32)); }
ulong __spvc_ctz_i64(ulong x) { return __spvc_popcount_i64(~x & (x - 1)); }

ulong __spvc_u_mul_hi_i64(ulong x, ulong y) {
    ulong x_low = (uint)x, x_high = x >> 32, y_low = (uint)y, y_high = y >> 32;
    ulong first = x_high * y_low + (x_low * y_low >> 32);
    ulong second = x_low * y_high + (uint)first;
    return x_high * y_high + (first >> 32) + (second >> 32);
}

long __spvc_s_mul_hi_i64(long x, long y) { return __spvc_u_mul_hi_i64(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0); }
#endif

UINT I(u_abs_diff)(UINT x, UINT y) { return x > y ? x - y : y - x; }
UINT I(s_abs_diff)(INT x, INT y) { return x > y ? (UINT)x - y : (UINT)y - x; }
UINT I(u_hadd)(UINT x, UINT y) { return (x & y) + ((x ^ y) >> 1); }
INT I(s_hadd)(INT x, INT y) { return (x & y) + ((x ^ y) >> 1); }
UINT I(u_rhadd)(UINT x, UINT y) { return (x | y) - ((x ^ y) >> 1); }
INT I(s_rhadd)(INT x, INT y) { return (x | y) - ((x ^ y) >> 1); }
UINT I(u_add_sat)(UINT x, UINT y) { return x + y < x ? ~(UINT)0 : x + y; }
UINT I(u_sub_sat)(UINT x, UINT y) { return x > y ? x - y : 0; }
UINT I(u_mad_sat)(UINT x, UINT y, UINT z) { return MUL_HI(x, y) != 0 ? ~(UINT)0 : I(u_add_sat)(x * y, z); }

// The end of the signed range on the side of `sign`.
static INT I(saturated)(INT sign) { return sign < 0 ? SIGN_BIT : ~SIGN_BIT; }

INT I(s_add_sat)(INT x, INT y) {
    INT sum = (UINT)x + y;
    return ((x ^ sum) & (y ^ sum)) < 0 ? I(saturated)(x) : sum;
}

INT I(s_sub_sat)(INT x, INT y) {
    INT difference = (UINT)x - y;
    return ((x ^ y) & (x ^ difference)) < 0 ? I(saturated)(x) : difference;
}

INT I(s_mad_sat)(INT x, INT y, INT z) {
    INT low = (UINT)x * y + z;
    INT high = PICK(mul_hi, __spvc_s_mul_hi_i64)(x, y) + (z >> (WIDTH - 1)) + ((UINT)low < (UINT)z);
    return high == low >> (WIDTH - 1) ? low : I(saturated)(high);
}
