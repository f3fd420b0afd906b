// Builtins with a second result write it to private, local or global memory, as a scalar or a vector.
// expect: 3 6 -3 -2 1 -3 -1 3 1 -1 0 1 -1
kernel void test(global int *out) {
  float zero = out[1023], whole;
  local float2 wholes;
  out[0] = 4 * frexp(zero + 48, out + 1);
  out[2] = 4 * modf(zero - 2.75f, &whole);
  out[3] = whole;
  out[4] = 4 * fract((float2)(zero - 2.75f, 1), &wholes).x;
  out[5] = wholes.x;
  int quotient;
  out[6] = remquo(zero + 11, 4.0f, &quotient);
  out[7] = quotient & 7;
  int3 exponents;
  out[8] = 2 * frexp((double3)(1, 8, 0.25 + zero), &exponents).z;
  out[9] = exponents.z;
  out[10] = sincos(zero, &whole);
  out[11] = whole;
  lgamma_r(zero - 0.5f, out + 12);
}
