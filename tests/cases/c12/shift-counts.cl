// A shift count is masked to the width of the promoted left operand, or of a vector's lane, folded or not.
// expect: 2 2 2 512 2 -16 1 -16 4 15 0 -64 28
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = (1 + z) << (33 + z);
  out[1] = 1 << 33;
  out[2] = (1L << (97 + z)) >> 32;
  out[3] = (uchar)(1 + z) << (9 + z);
  out[4] = ((uchar2)(1 + z) << (uchar2)(9, 7)).x;
  out[5] = ((short2)(-256 + z) >> (20 + z)).y;
  out[6] = (uint)(z - 1) >> (z - 1);
  out[7] = (z - 64) >> (0x100000002UL + z);
  out[8] = sizeof((char)1 << 1L);
  out[9] = ((ulong2)(z - 1) >> (124 + z)).x;
  uchar narrow = 0x81 + z;
  narrow >>= 9;
  out[10] = narrow;
  char negative = -128 + z;
  negative >>= 33u;
  out[11] = negative;
  int2 lanes = (int2)(3, -8);
  lanes >>= (int2)(32 + z, 34);
  out[12] = 10 * lanes.x + lanes.y;
}
