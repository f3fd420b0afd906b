// `_Float16` is a type of its own, which needs no pragma.
// expect: 2 3 2048 2 1 65504
__attribute__((overloadable)) int kind(_Float16 x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
_Float16 twice(_Float16 x) { return x * 2.0f16; }
kernel void test(global int *out) {
  global _Float16 *stored = (global _Float16 *)(out + 100);
  stored[0] = (_Float16)(1.5f + out[1023]);
  _Float16 large = 2049 + out[1023];
  out[0] = sizeof(_Float16);
  out[1] = twice(stored[0]);
  out[2] = large;
  out[3] = kind(1.0f);
  out[4] = kind(large * 2 + large);
  out[5] = __FLT16_MAX__;
}
