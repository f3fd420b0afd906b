// Braces around a lane, `_Alignas(0)`, and a `;` after an unroll count are all accepted.
// expect: 1 2 0 4
// warning: 6 the rest of this pragma
kernel void test(global int *out) {
  _Alignas(0) int4 lanes = {{1}, {out[1023] + 2}, {0}, 4};
#pragma unroll 4;
  for (int i = 0; i < 4; i++) out[i] = lanes[i];
}
