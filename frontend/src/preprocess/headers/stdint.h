/* Integer types of given widths (C11 7.20). */

#ifndef __SPVC_STDINT_H
#define __SPVC_STDINT_H

typedef __INT8_TYPE__ int8_t, int_least8_t, int_fast8_t;
typedef __UINT8_TYPE__ uint8_t, uint_least8_t, uint_fast8_t;
#define INT8_MAX 127
#define INT8_MIN (-127 - 1)
#define UINT8_MAX 255
#define INT_LEAST8_MAX INT8_MAX
#define INT_LEAST8_MIN INT8_MIN
#define UINT_LEAST8_MAX UINT8_MAX
#define INT_FAST8_MAX INT8_MAX
#define INT_FAST8_MIN INT8_MIN
#define UINT_FAST8_MAX UINT8_MAX
#define INT8_C(value) value
#define UINT8_C(value) value

typedef __INT16_TYPE__ int16_t, int_least16_t, int_fast16_t;
typedef __UINT16_TYPE__ uint16_t, uint_least16_t, uint_fast16_t;
#define INT16_MAX 32767
#define INT16_MIN (-32767 - 1)
#define UINT16_MAX 65535
#define INT_LEAST16_MAX INT16_MAX
#define INT_LEAST16_MIN INT16_MIN
#define UINT_LEAST16_MAX UINT16_MAX
#define INT_FAST16_MAX INT16_MAX
#define INT_FAST16_MIN INT16_MIN
#define UINT_FAST16_MAX UINT16_MAX
#define INT16_C(value) value
#define UINT16_C(value) value

typedef __INT32_TYPE__ int32_t, int_least32_t, int_fast32_t;
typedef __UINT32_TYPE__ uint32_t, uint_least32_t, uint_fast32_t;
#define INT32_MAX 2147483647
#define INT32_MIN (-2147483647 - 1)
#define UINT32_MAX 4294967295U
#define INT_LEAST32_MAX INT32_MAX
#define INT_LEAST32_MIN INT32_MIN
#define UINT_LEAST32_MAX UINT32_MAX
#define INT_FAST32_MAX INT32_MAX
#define INT_FAST32_MIN INT32_MIN
#define UINT_FAST32_MAX UINT32_MAX
#define INT32_C(value) value
#define UINT32_C(value) value##U

typedef __INT64_TYPE__ int64_t, int_least64_t, int_fast64_t;
typedef __UINT64_TYPE__ uint64_t, uint_least64_t, uint_fast64_t;
#define INT64_MAX 9223372036854775807L
#define INT64_MIN (-9223372036854775807L - 1)
#define UINT64_MAX 18446744073709551615UL
#define INT_LEAST64_MAX INT64_MAX
#define INT_LEAST64_MIN INT64_MIN
#define UINT_LEAST64_MAX UINT64_MAX
#define INT_FAST64_MAX INT64_MAX
#define INT_FAST64_MIN INT64_MIN
#define UINT_FAST64_MAX UINT64_MAX
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL

typedef __INTMAX_TYPE__ intmax_t;
typedef __UINTMAX_TYPE__ uintmax_t;
#define INTMAX_MAX INT64_MAX
#define INTMAX_MIN INT64_MIN
#define UINTMAX_MAX UINT64_MAX
#define INTMAX_C(value) value##L
#define UINTMAX_C(value) value##UL

/* OpenCL C has these without a header. */
#if !defined __OPENCL_C_VERSION__ && !defined __cplusplus
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
#endif

#define INTPTR_MAX __INTPTR_MAX__
#define INTPTR_MIN (-__INTPTR_MAX__ - 1)
#define UINTPTR_MAX __UINTPTR_MAX__
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define PTRDIFF_MIN (-__PTRDIFF_MAX__ - 1)
#define SIZE_MAX __SIZE_MAX__
#define SIG_ATOMIC_MAX INT32_MAX
#define SIG_ATOMIC_MIN INT32_MIN
#define WCHAR_MAX INT32_MAX
#define WCHAR_MIN INT32_MIN
#define WINT_MAX INT32_MAX
#define WINT_MIN INT32_MIN

#endif
