// An assignment's value is the converted target, and increments wrap in narrow types and step floats and pointers.
// expect: 255 1 256 0 20 1 3 3 2 5 2 1 12
typedef struct { int a[3]; } Triple;

kernel void test(global int *out) {
  int z = out[1023], i;
  uchar byte;
  float real;
  out[0] = real = i = byte = 300.0f - 45 + z;
  out[1] = byte = 257 + z;
  out[2] = (byte -= 2) + 1;
  out[3] = ++byte;
  out[4] = (i = 2.9f + z) * 10;
  real = 0.5f;
  out[5] = 2 * real++;
  out[6] = 2 * real;
  Triple x = {{1, 2, 3 + z}}, y, w;
  out[7] = (w = y = x).a[2];
  x.a[0] = 9;
  out[8] = w.a[0] + y.a[0];
  int4 v = 0;
  out[9] = (v.wy = (int2)(5, 6 + z)).x;
  out[10] = 1[x.a]--;
  Triple *p = &x;
  out[11] = p++->a[1];
  out[12] = (char *)p - (char *)&x;
}
