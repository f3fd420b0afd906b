// Turns calls of builtins on the type T into calls of the Vulkan target's library, so that an OpenCL device can run it.

#include "../../backend/src/target/vulkan/library/numeric.cl"

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#define NAME_float(name) __spvc_##name##_f32
#define NAME_double(name) __spvc_##name##_f64
#define NAME_int(name) __spvc_s_##name##_i32
#define NAME_uint(name) __spvc_u_##name##_i32
#define NAME_long(name) __spvc_s_##name##_i64
#define NAME_ulong(name) __spvc_u_##name##_i64
#define NAME JOIN(NAME_, T)

#define acos NAME(acos)
#define acosh NAME(acosh)
#define acospi NAME(acospi)
#define asin NAME(asin)
#define asinh NAME(asinh)
#define asinpi NAME(asinpi)
#define atan NAME(atan)
#define atan2 NAME(atan2)
#define atanh NAME(atanh)
#define atanpi NAME(atanpi)
#define atan2pi NAME(atan2pi)
#define cbrt NAME(cbrt)
#define cos NAME(cos)
#define cosh NAME(cosh)
#define cospi NAME(cospi)
#define erfc NAME(erfc)
#define erf NAME(erf)
#define exp NAME(exp)
#define exp2 NAME(exp2)
#define exp10 NAME(exp10)
#define expm1 NAME(expm1)
#define fdim NAME(fdim)
#define fma NAME(fma)
#define fmod NAME(fmod)
#define hypot NAME(hypot)
#define ilogb NAME(ilogb)
#define ldexp NAME(ldexp)
#define length NAME(length)
#define lgamma NAME(lgamma)
#define log NAME(log)
#define log2 NAME(log2)
#define log10 NAME(log10)
#define log1p NAME(log1p)
#define logb NAME(logb)
#define maxmag NAME(maxmag)
#define minmag NAME(minmag)
#define nextafter NAME(nextafter)
#define normalize NAME(normalize)
#define pow NAME(pow)
#define pown NAME(pown)
#define powr NAME(powr)
#define remainder NAME(remainder)
#define rootn NAME(rootn)
#define round NAME(round)
#define rsqrt NAME(rsqrt)
#define sign NAME(sign)
#define sin NAME(sin)
#define sinh NAME(sinh)
#define sinpi NAME(sinpi)
#define smoothstep NAME(smoothstep)
#define tan NAME(tan)
#define tanh NAME(tanh)
#define tanpi NAME(tanpi)
#define tgamma NAME(tgamma)
#define abs_diff NAME(abs_diff)
#define add_sat NAME(add_sat)
#define hadd NAME(hadd)
#define mad_sat NAME(mad_sat)
#define mul_hi NAME(mul_hi)
#define rhadd NAME(rhadd)
#define sub_sat NAME(sub_sat)
#define clz __spvc_clz_i64
#define ctz __spvc_ctz_i64
#define popcount __spvc_popcount_i64
#define divide __spvc_exact_divide_f32
#define sqrt __spvc_exact_sqrt_f32

#define BOTH(call, second) ({ JOIN(T, 2) both = call; *(second) = both.y; both.x; })
#define fract(x, second) BOTH(NAME(fract)(x), second)
#define frexp(x, second) BOTH(NAME(frexp)(x), second)
#define lgamma_r(x, second) BOTH(NAME(lgamma_r)(x), second)
#define modf(x, second) BOTH(NAME(modf)(x), second)
#define sincos(x, second) BOTH(NAME(sincos)(x), second)
#define remquo(x, y, second) BOTH(NAME(remquo)(x, y), second)

#define FROM_float f32
#define FROM_double f64
#define FROM_int s32
#define FROM_uint u32
#define FROM_long s64
#define FROM_ulong u64
#define MODE_rte 0
#define MODE_rtz 1
#define MODE_rtp 2
#define MODE_rtn 3
#define CONVERT(to, x, mode) JOIN(__spvc_##to##_from_, JOIN(FROM_, T))(x, MODE##mode)
#define convert_float_rte(x) CONVERT(f32, x, _rte)
#define convert_float_rtz(x) CONVERT(f32, x, _rtz)
#define convert_float_rtp(x) CONVERT(f32, x, _rtp)
#define convert_float_rtn(x) CONVERT(f32, x, _rtn)
#define convert_double_rte(x) CONVERT(f64, x, _rte)
#define convert_double_rtz(x) CONVERT(f64, x, _rtz)
#define convert_double_rtp(x) CONVERT(f64, x, _rtp)
#define convert_double_rtn(x) CONVERT(f64, x, _rtn)
#define to_half(mode, x) CONVERT(f16, x, mode)
#define from_half(x) __spvc_f32_from_f16((x) & 0xffff)
