// A constant count is taken modulo the width, and a signed number's top bit is rotated like any other.
// expect: -2147483646 -2147483646 5 1073741825 3 -64 2052 1 -2147483646
kernel void test(global int *out) {
  int x = 0x80000002 + out[1023];
  char c = -127 + out[1023];
  out[0] = rotate(x, 0);
  out[1] = rotate(x, 32);
  out[2] = rotate(x, 33);
  out[3] = rotate(x, -1);
  out[4] = rotate(c, (char)9);
  out[5] = rotate(c, (char)-1);
  out[6] = rotate((ushort)(uchar)c, (ushort)11);
  out[7] = rotate((long)x, 33L) == 0x5ffffffffL;
  out[8] = __builtin_rotateright32(5 + out[1023], 1);
}
