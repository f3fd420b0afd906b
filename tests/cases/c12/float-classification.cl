// Tests of floats give 1 for a scalar and -1 for a lane, and tell ordered from unordered.
// expect: 0 0 -1 -1 0 0 0 -1 0 -1 0 -1 -1 -1 0 -1 -1 0 0 -1 -1 0 -1 1 1 0 0 1
kernel void test(global int *out) {
  float4 v = (float4)(NAN, -INFINITY, 0.0f, -1.5f) + out[1023];
  vstore4(isfinite(v), 0, out);
  vstore4(isnormal(v), 1, out);
  vstore4(islessgreater(v, (float4)0), 2, out);
  vstore4(isnotequal(v, (float4)0), 3, out);
  vstore4(isunordered(v, v.wzyx), 4, out);
  vstore4((int4)(signbit(v.yzw), signbit(v.y)), 5, out);
  vstore4((int4)(isinf(v.y), isordered(v.x, v.w), isgreaterequal(v.x, v.x), islessequal(v.y, v.w)), 6, out);
}
