// The options that only permit an optimisation are accepted together, and define no fast-math macro.
// options: -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero -cl-opt-disable -cl-kernel-arg-info
// expect: 0 7 1 1
kernel void test(global int *out) {
  float x = 3 + out[1023];
#ifdef __FAST_RELAXED_MATH__
  out[0] = 1;
#endif
  out[1] = x * x - 2;
  out[2] = isnan(x + NAN);
  out[3] = isinf(x / (x - 3));
}
