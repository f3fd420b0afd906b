// The limits of `long long` and `long double` have those types, and `?:` keeps them.
// expect: 1 1 1 1 1 1
#include <float.h>
#include <limits.h>
#define IS(value, type) _Generic((value), type: 1, default: 0)

void run(int *out) {
  long long wide = out[9];
  long plain = out[10];
  out[0] = IS(LLONG_MAX, long long) && LLONG_MAX == LONG_MAX;
  out[1] = IS(LLONG_MIN, long long) && LLONG_MIN == LONG_MIN;
  out[2] = IS(ULLONG_MAX, unsigned long long) && ULLONG_MAX == ULONG_MAX;
  out[3] = IS(LDBL_MAX, long double) && LDBL_MAX == DBL_MAX;
  out[4] = IS(LDBL_EPSILON, long double) && LDBL_EPSILON == DBL_EPSILON;
  out[5] = IS(wide ?: plain, long long);
}
