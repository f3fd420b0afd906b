// Casts give the same value folded as at run time, at the edges of each type.
// expect: 2000000000 127 -64 0 1073741952 -16384 32767 -3 13 15 3 2 3 1
#define BOTH(index, type, from, value) \
  out[index] = (type)(from)(value) == (type)((from)(value) + (from)z) ? (int)((type)(from)(value) / 2) : -99

kernel void test(global int *out) {
  int z = out[1023];
  BOTH(0, uint, float, 4e9f);
  BOTH(1, uchar, float, 255.9f);
  BOTH(2, char, double, -128.9);
  BOTH(3, uint, float, -0.9f);
  BOTH(4, float, uint, 0x80000081);
  BOTH(5, short, ulong, 0x1234ffff8000);
  BOTH(6, ushort, char, -2);
  BOTH(7, float, char, -6);
  out[8] = (ulong)(1.5e19f + z) >> 60;
  out[9] = (ulong)(char)(z - 1) >> 60;
  out[10] = (long)(uint)(z - 1) >> 30;
  out[11] = (bool)(0x100000000L + z) + (bool)(0.25f + z) + (bool)-0.0f;
  out[12] = (float)(z == 0) * 3;
  out[13] = as_int((float)0x1000001000000001L) & 3;
}
