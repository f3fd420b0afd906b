// select reads the top bit of unsigned masks too, bitselect mixes the bits of floats, and any and all test signs.
// expect: 1 1 2 1 2 1 2 2 7108 -3 -5 0 1 0 1
kernel void test(global int *out) {
  int z = out[1023];
  vstore4(select((int4)1, (int4)2, (uint4)(0, 1, 0x80000000, 0x7fffffff) + z), 0, out);
  out[4] = select(1.0f, 2.0f, 1u + z);
  out[5] = select((double2)1, (double2)2, (long2)(0x80000000L + z, -1)).x;
  out[6] = select((char3)1, (char3)2, (uchar3)(128 + z)).z;
  out[7] = select(1L, 2L, 0x100000000L + z);
  out[8] = bitselect(0x1234, 0xabcd, 0x0ff0 + z);
  out[9] = bitselect(3.0f + z, -1.0f, -0.0f);
  out[10] = bitselect((double2)(5 + z), (double2)(-1), (double2)(-0.0, 0.0)).x;
  out[11] = any(1 + z);
  out[12] = all((char)(z - 1));
  out[13] = any((long3)(1, 0x80000000L, z));
  out[14] = all((short3)(-1, -2, z - 3));
}
