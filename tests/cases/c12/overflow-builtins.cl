// `__builtin_add_overflow` and its kin work on exact values, whatever the three types are.
// expect: 1 -2147483648 0 -2147483648 0 -2 1 0 0 -128 1 5 1 -1 0 -1 1 -1 1 0 0 255 1 -2147483648 0 -2147483648 1 1 0 1 0 0 0 15 1 0 1 -2 0 -6
#define CHECK(op, A, a, B, b, Result) { \
  Result result; \
  *next++ = __builtin_##op##_overflow((A)(a + zero), (B)(b + zero), &result); \
  *next++ = result; \
}

kernel void test(global int *out) {
  global int *next = out;
  int zero = out[1023];
  __builtin_prefetch(out);
  __builtin_prefetch(out + 1, 0, 3);
  CHECK(add, int, 2147483647, int, 1, int);
  CHECK(add, int, 2147483647, int, 1, uint);
  CHECK(add, uint, 4294967295, int, -1, uint);
  CHECK(add, ulong, 18446744073709551615UL, ulong, 1, ulong);
  CHECK(add, char, -100, short, -28, char);
  CHECK(add, long, 4294967296, int, 5, int);
  CHECK(sub, uint, 1, uint, 2, uint);
  CHECK(sub, uint, 1, uint, 2, int);
  CHECK(sub, long, -9223372036854775807, int, 2, long);
  CHECK(sub, int, -1, ulong, 18446744073709551615UL, long);
  CHECK(sub, int, 300, int, 45, uchar);
  CHECK(mul, int, 65536, int, 32768, int);
  CHECK(mul, int, -65536, int, 32768, int);
  CHECK(mul, uint, 4294967295, uint, 4294967295, int);
  CHECK(mul, uint, 4294967295, uint, 4294967295, ulong);
  CHECK(mul, long, -1, ulong, 9223372036854775808UL, long);
  CHECK(mul, long, -3, long, -5, uchar);
  CHECK(mul, ulong, 4294967296, ulong, 4294967296, ulong);
  next[0] = __builtin_uadd_overflow(-1, zero - 1, (global uint *)next + 1);
  next[2] = __builtin_smul_overflow(-2, zero + 3, next + 3);
}
