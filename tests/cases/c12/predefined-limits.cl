// The limit and math macros have the values and types of the specification, and the integer ones work in #if.
// expect: 1 84 1 2139095039 8388608 872415232 1078530011 -1961601175 1018167296 84 2139095040 1 -125 -1
kernel void test(global int *out) {
#if CHAR_MIN == -128 && UINT_MAX > INT_MAX && LONG_MIN < 0 && ULONG_MAX > LONG_MAX && FLT_MANT_DIG == 24
  out[0] = __ENDIAN_LITTLE__;
#endif
  out[1] = sizeof(INT_MIN) + 10 * sizeof(LONG_MIN);
  out[2] = UINT_MAX + 1 == 0;
  out[3] = as_int(FLT_MAX);
  out[4] = as_int(FLT_MIN);
  out[5] = as_int(FLT_EPSILON);
  out[6] = as_int(M_PI_F);
  out[7] = as_int2(M_E).x;
  out[8] = as_int2(DBL_EPSILON).y;
  out[9] = sizeof(HUGE_VALF) + 10 * sizeof(HUGE_VAL);
  out[10] = as_int(INFINITY);
  out[11] = MAXFLOAT == FLT_MAX;
  out[12] = FLT_MIN_EXP;
  out[13] = '\xff';
}
