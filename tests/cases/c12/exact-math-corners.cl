// The math builtins with exact results get ties, signs, NaNs and integer arguments right.
// expect: -3 2 1 3 -5 4 -1 0 -4 1 1065353215 -6 0 1 1 -11 8
kernel void test(global int *out) {
  float zero = out[1023];
  out[0] = round(zero - 2.5f);
  out[1] = rint(zero + 2.5f);
  out[2] = signbit(ceil(zero - 0.5f));
  out[3] = fmax(NAN + zero, 3.0f);
  out[4] = maxmag(zero - 5, 4.0f);
  out[5] = minmag(zero - 5, 4.0f);
  out[6] = remainder(zero + 7, 2.0f);
  out[7] = fdim(zero + 1, 3.0f);
  out[8] = ilogb(zero + 0.1f);
  out[9] = ilogb(zero) == FP_ILOGB0;
  out[10] = as_int(nextafter(zero + 1, 0.0f));
  out[11] = copysign(zero + 6, -0.0f);
  out[12] = sign(NAN + zero);
  out[13] = isnan(nan(5u + out[1023]));
  out[14] = fma(0x1.001p0f + zero, 0x1.001p0f, -0x1.002p0f) * 0x1p24f;
  out[15] = round(pown(zero - 2, 3) + rootn(zero - 27, 3));
  out[16] = sizeof(nan(5UL));
}
