// Each builtin gives the same at run time, where `zero` is added, as it does as a constant.
// expect: 208 208 11336 11336 510274632 510274632 16 16 31 31 23 23 55 55 7 7 99 99 4 4 15 15 3 3 0 1 255 1 5 0
#define BOTH(f, type, value, ...) \
  { enum { folded = f((type)(value) __VA_OPT__(,) __VA_ARGS__) }; *out++ = folded; } \
  *out++ = f((type)((value) + zero) __VA_OPT__(,) __VA_ARGS__);
#define TOP_OF_REVERSED(x) (int)(__builtin_bitreverse64(x) >> 56)
kernel void test(global int *out) {
  int zero = out[1023];
  BOTH(__builtin_bitreverse8, uchar, 11)
  BOTH(__builtin_bitreverse16, ushort, 0x1234)
  BOTH(__builtin_bitreverse32, uint, 0x12345678)
  BOTH(TOP_OF_REVERSED, ulong, 8)
  BOTH(__builtin_clrsb, int, -1)
  BOTH(__builtin_clrsb, int, 255)
  BOTH(__builtin_clrsbl, long, -256)
  BOTH(__builtin_clzg, uchar, 1)
  BOTH(__builtin_ctzg, ushort, 0, 99)
  BOTH(__builtin_popcountg, ulong, 15ul << 60)
  BOTH(__builtin_clzs, ushort, 1)
  BOTH(__builtin_rotateleft8, uchar, 0x81, 1)
  uint carry;
  uchar borrow;
  *out++ = __builtin_addc(~0u + zero, 0, 1, &carry);
  *out++ = carry;
  *out++ = __builtin_subcb(5 + zero, 5, 1, &borrow);
  *out++ = borrow;
  *out++ = __builtin_addc(2 + zero, 2, 1, &carry);
  *out++ = carry;
}
