// -cl-fast-relaxed-math defines its macro, and leaves exact arithmetic exact.
// options: -cl-fast-relaxed-math
// expect: 1 2 14 -9 -6 9
kernel void test(global int *out) {
  float x = 3 + out[1023];
  out[0] = __FAST_RELAXED_MATH__;
  out[1] = fmin(x, 2.0f);
  out[2] = x * x + 2 * x - 1;
  out[3] = (x < 4) + ((float2)x >= (float2)(3, 5)).x * 10;
  out[4] = round(-x / 0.5f);
  out[5] = round(native_sqrt(x * 27));
}
