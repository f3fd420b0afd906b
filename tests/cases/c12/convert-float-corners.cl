// Conversions to float round by mode and by the source's sign, and saturation sends NaN to zero.
// expect: 2 4 2 -2 1333788671 1602224128 1 2139095039 0 2147483647 0 127 -2 -1 3
kernel void test(global int *out) {
  int z = out[1023];
  float zero = z;
  out[0] = convert_float_rtz(16777219 + z) - 16777216;
  out[1] = convert_float_rte(16777219 + z) - 16777216;
  out[2] = convert_float_rtp(16777217 + z) - 16777216;
  out[3] = convert_float_rtn(-16777217 + z) + 16777216;
  out[4] = as_int(convert_float_rtz((uint)(z - 1)));
  out[5] = as_int(convert_float((ulong)(z - 1)));
  out[6] = as_int(convert_float_rtp(1.0 + 0x1p-40 + z)) & 3;
  out[7] = as_int(convert_float_rtz(1e300 + z));
  out[8] = convert_int_sat(NAN + zero);
  out[9] = convert_int_sat(INFINITY + zero);
  out[10] = convert_uint_sat_rtn(zero - 0.5f);
  out[11] = convert_char_sat_rte(zero + 127.5f);
  out[12] = convert_int_rte(zero - 2.5f);
  out[13] = convert_int2_rtn((double2)(z - 0.25)).y;
  out[14] = convert_float_rtp(zero + 3.0f);
}
