// High products, upsample and bit counts follow the sign and width of their arguments.
// expect: -1 1 64 9 5 -12000000 16777217 -128 65408 -65537 -3 16 0 63 16 64 192
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = mul_hi(z - 1, 2);
  out[1] = mul_hi((uint)(z - 1), 2u);
  out[2] = mul_hi((char)(z - 128), (char)-128);
  out[3] = mul_hi(ULONG_MAX + z, 10UL);
  out[4] = mad_hi(LONG_MIN + z, 4L, 7L);
  out[5] = mul24(z - 4000, 3000);
  out[6] = mad24(0x800000u + z, 2u, 1u);
  out[7] = upsample((char)(z - 1), (uchar)0x80);
  out[8] = upsample((uchar)(z + 255), (uchar)0x80);
  out[9] = upsample((short2)(z - 2), (ushort2)0xffff).y;
  out[10] = upsample(z - 2, 0x80000000u) >> 31;
  out[11] = clz((short)z);
  out[12] = clz((char)(z - 1));
  out[13] = clz(1L + z);
  out[14] = popcount((short)(z - 1));
  out[15] = popcount((long2)(z - 1)).y;
  out[16] = rotate((uchar)(0x81 + z), (uchar)255);
}
