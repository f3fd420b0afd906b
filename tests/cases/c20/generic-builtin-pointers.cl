// Builtins that take a pointer take a generic one, whichever memory it refers to.
// options: -cl-std=CL2.0
// expect: 4 9 3 0 1 2 2050 4096
void split(float v, float *whole, int *exponent) {
  modf(v, whole);
  frexp(v, exponent);
}
void reverse(int *values) { vstore3(vload3(0, values).zyx, 0, values); }
float through_half(void *storage, float v) {
  vstore_half_rtz(v, 0, (half *)storage);
  return vload_half(0, (const half *)storage);
}

kernel void test(global int *out) {
  int z = out[1023], own[3] = {1, 2, 3};
  local float whole;
  split(9.5f + z, &whole, out);
  out[1] = whole;
  reverse(own);
  vstore3(vload3(0, own), 0, out + 2);
  reverse(out + 3 + z);
  out[6] = through_half(&whole, 2051 + z);
  out[7] = through_half(own, 4099 + z);
}
