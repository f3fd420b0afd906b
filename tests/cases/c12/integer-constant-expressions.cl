// Array bounds, enumerators and labels fold with C's types, and skip operands that are not evaluated.
// expect: 44 -56 0 3 1 -4 1 97 4 18 16 2
enum { WRAPPED = (uchar)300, SIGNED = (char)200, MIXED = -1 < 1u, TRUNCATED = (int)3.9f, LAZY = 1 || 1 / 0 };
enum { SHIFTED = -16 >> 2, UNSIGNED = 0xffffffff / 2 > 0, CHOSEN = 0 ? 1 / 0 : 'a', STEP = vec_step(float3) };
constant int count = 3;
constant char sized[sizeof(long) * 2 + (1 ? -1 : 0u) / 0x7fffffff] = {0};

kernel void test(global int *out) {
  int z = out[1023], by_constant[count + 1];
  vstore8((int8)(WRAPPED, SIGNED, MIXED, TRUNCATED, LAZY, SHIFTED, UNSIGNED, CHOSEN), 0, out);
  out[8] = STEP;
  out[9] = sizeof sized;
  out[10] = sizeof by_constant;
  switch (z + 4) {
  case sizeof(short): out[11] = 1; break;
  case sizeof(char3): out[11] = 2; break;
  }
}
