// shuffle and shuffle2 read only the low bits of the mask, and the result has the mask's length.
// expect: 13 12 11 10 13 12 11 10 10 20 23 10 21 13 23 12 22 11 -2 2 3
kernel void test(global int *out) {
  uint z = out[1023];
  int4 a = (int4)(10, 11, 12, 13), b = a + 10;
  vstore4(shuffle(a, (uint4)(3, 6, 0xfffffff1, 4) + z), 0, out);
  vstore4(shuffle(a, (uint4)(3, 6, 0xfffffff1, 4)), 1, out);
  vstore8(shuffle2(a, b, (uint8)(0, 4, 7, 8, 13, 3, 15, 18) + z), 1, out);
  vstore2(shuffle2(a, b, (uint2)(14, 9)), 8, out);
  out[18] = shuffle((char2)(-1, -2), (uchar16)(1 + z)).sf;
  out[19] = shuffle((float16)((float8)1, (float8)2), (uint2)(z, 24 + z)).y;
  out[20] = shuffle2((double2)(1, 2), (double2)(3, 4), (ulong4)(6 + z)).w;
}
