// C's freestanding headers can be included from OpenCL C, so that a header can serve both languages.
// expect: 8 1 255 4
#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { bool done; uint64_t count; } Progress;

kernel void test(global int32_t *out) {
  out[0] = offsetof(Progress, count);
  out[1] = LLONG_MAX == LONG_MAX && LDBL_DIG == DBL_DIG;
  out[2] = (uint8_t)UINT32_MAX;
  out[3] = sizeof(wchar_t);
}
