// Logical operators on vectors evaluate both sides and give -1 in lanes as wide as the operands'.
// expect: 0 0 -1 0 -1 -1 0 0 -1 1 4 -1 16 -1 -1 255 0
kernel void test(global int *out) {
  int z = out[1023], calls = 0;
  vstore4((int4)(z, 1, 2, 0) && (int4)(1, 0, 4, 0), 0, out);
  vstore4(!(float4)(z, -0.0f, NAN, 2), 1, out);
  out[8] = ((int2)(1 + z) || (calls++, (int2)0)).x;
  out[9] = calls;
  out[10] = sizeof((uchar4)1 < (uchar4)2);
  out[11] = ((uchar2)(200 + z) > (uchar2)100).x;
  out[12] = sizeof(!(double2)0);
  out[13] = ((float2)(z, 0.5f) || (float2)0).y;
  out[14] = ((int2)(z, 3) && 1).y;
  uchar2 counted = (uchar2)(255 + z, 0);
  out[15] = counted++.x;
  out[16] = counted.x + (--counted.y);
}
