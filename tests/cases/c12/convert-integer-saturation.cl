// Saturation between integers looks at both signs, whether the result is narrower, as wide or wider.
// expect: 0 127 1 1 2147483647 0 32767 0 -2147483648 1 -7 44 0 0 255 255 255
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = convert_uchar_sat((char)(z - 1));
  out[1] = convert_char_sat((uchar)(z + 200));
  out[2] = convert_ulong_sat((char)(z - 1)) == 0;
  out[3] = convert_long_sat((uint)(z - 1)) == 0xffffffffL;
  out[4] = convert_int_sat((uint)(z - 1));
  out[5] = convert_uint_sat(z - 5);
  out[6] = convert_short_sat((ulong)(z - 1));
  out[7] = convert_ushort_sat(LONG_MIN + z);
  out[8] = convert_int_sat(LONG_MIN + z);
  out[9] = convert_long_sat((ulong)(z - 1)) == LONG_MAX;
  out[10] = convert_int_sat_rtp(z - 7);
  out[11] = convert_uchar_rtn(z + 300);
  vstore4(convert_int4(convert_uchar4_sat((short4)(-1, 0, 255, 256) + (short)z)), 3, out);
  out[16] = convert_ushort_sat((uchar)(z + 255));
}
