// With FP_CONTRACT OFF, a product is rounded before it is added, in a function that the kernel calls too.
// expect: 0 0 0 1
#pragma OPENCL FP_CONTRACT OFF
float residue(float a, float b) { return a * a - b; }

kernel void test(global int *out) {
  float a = 0x1.001p0f + out[1023], b = 0x1.002p0f;
  out[0] = residue(a, b) * 0x1p24f;
  out[1] = (a * a - b) * 0x1p24f;
  out[2] = (0x1.001p0f * 0x1.001p0f - 0x1.002p0f) * 0x1p24f;
  out[3] = fma(a, a, -b) * 0x1p24f;
}
