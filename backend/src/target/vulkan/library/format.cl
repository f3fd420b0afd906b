// The names by which one text serves 32 and 64 bits. `PICK` gives its first argument for 32, and its second for 64.

#define REAL PICK(float, double)
#define REAL2 PICK(float2, double2)
#define REAL4 PICK(float4, double4)
#define INT PICK(int, long)
#define UINT PICK(uint, ulong)
#define UINT2 PICK(uint2, ulong2)

#define F(name) PICK(__spvc_##name##_f32, __spvc_##name##_f64)
#define I(name) PICK(__spvc_##name##_i32, __spvc_##name##_i64)
#define R(literal) PICK(literal##f, literal)
#define BITS(x) PICK(as_uint, as_ulong)(x)
#define FROM_BITS(bits) PICK(as_float, as_double)(bits)
#define PAIR(x, y) ((REAL2)(x, y))
#define CLZ PICK(clz, __spvc_clz_i64)
#define MUL_HI PICK(mul_hi, __spvc_u_mul_hi_i64)

#define WIDTH PICK(32, 64)
// The significand's bits, with the hidden one, and what they leave of a word.
#define PRECISION PICK(24, 53)
#define SPARE PICK(8, 11)
#define BIAS PICK(127, 1023)
#define SIGN_BIT PICK(0x80000000u, 0x8000000000000000ul)
#define HIDDEN_BIT PICK(0x800000u, 0x10000000000000ul)
#define INFINITY_BITS PICK(0x7f800000u, 0x7ff0000000000000ul)
#define INF FROM_BITS(INFINITY_BITS)
#define QUIET_NAN FROM_BITS(INFINITY_BITS | HIDDEN_BIT >> 1)
// Below this, 1 + x^2 is 1.
#define TINY PICK(0x1p-13f, 0x1p-28)

// SPIR-V's FPRoundingMode.
#define TO_NEAREST 0
#define UPWARD 2
#define DOWNWARD 3

// A `_HIGH` part is short enough that its product with any exponent is exact. A `_LOW` part is the remainder.
#define LN2 R(0x1.62e42fefa39efp-1)
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa4p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, -0x1.8432a1b0e2634p-43)
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f8p-2)
#define LOG10_2_LOW PICK(0x1.3509f8p-18f, -0x1.80433b83b532ap-44)
#define LOG2_E R(0x1.71547652b82fep0)
#define PI R(0x1.921fb54442d18p1)
#define INVERSE_PI R(0x1.45f306dc9c883p-2)
#define HALF_PI R(0x1.921fb54442d18p0)
#define HALF_PI_LOW PICK(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)
