// A vector literal binds tighter than a swizzle, evaluates each part once, and differs from a cast of a comma.
// expect: 3 1 1 7 8 -3 -1 12 2 2 20 6
typedef int4 Quad;
typedef float Three __attribute__((ext_vector_type(3)));

kernel void test(global int *out) {
  int z = out[1023], n = z;
  out[0] = (int4)(1, 2, 3 + z, 4).z;
  out[1] = (Quad)(++n).w;
  out[2] = n;
  out[3] = ((int2)((n++, 7))).x;
  out[4] = (int)(n++, 8);
  out[5] = ((int4)-n).y;
  out[6] = ((int2)true).x;
  int16 v = (int16)((int2)(0, 1).yx, (int3)(2, 3, 4), 5.9f, (int2)6, (int8)(n));
  out[7] = v.s0 + v.S5 + v.sA + v.sf;
  out[8] = v.s0123.wzyx.lo.y;
  out[9] = ((int2)(1, 2 + z)).xxyyxxyy.s6;
  out[10] = sizeof(Three) + vec_step(v.s012);
  out[11] = ((Three)(1, 2, 3) * 2).z;
}
