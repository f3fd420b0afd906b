// abs, abs_diff, the halving adds and the saturating operations do not overflow on the way.
// expect: 128 8 15 65535 15 2147483647 -2 255 127 200 0 1 2147483643 65535 200 9
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = abs((char)(z - 128));
  out[1] = abs(INT_MIN + z) >> 28;
  out[2] = abs((uint)(z - 1)) >> 28;
  out[3] = abs_diff((short)(SHRT_MIN + z), (short)SHRT_MAX);
  out[4] = abs_diff(1u + z, UINT_MAX) >> 28;
  out[5] = hadd(INT_MAX + z, INT_MAX);
  out[6] = hadd(z - 3, 0);
  out[7] = rhadd((uchar)(255 + z), (uchar)254);
  out[8] = add_sat((char)(100 + z), (char)100);
  out[9] = add_sat((uchar)(100 + z), (uchar)100);
  out[10] = sub_sat(1u + z, 2u);
  out[11] = sub_sat(LONG_MIN + z, 1L) == LONG_MIN;
  out[12] = mad_sat(65536 + z, 32768, -5);
  out[13] = mad_sat((ushort)(300 + z), (ushort)300, (ushort)0);
  out[14] = max((uchar)(200 + z), (uchar)100);
  out[15] = clamp((uint)(z - 1), 1u, 9u);
}
