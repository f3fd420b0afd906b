// -cl-single-precision-constant makes a literal without a suffix a float.
// options: -cl-single-precision-constant
// expect: 4 1 4 3 2
kernel void test(global int *out) {
  float zero = out[1023];
  out[0] = sizeof(1.0);
  out[1] = 0.1 == 0.1f;
  out[2] = sizeof(zero * 2.0);
  out[3] = ((float2)(3 + zero) * 0.5).y * 2;
  out[4] = fmax(zero, 2.0);
}
