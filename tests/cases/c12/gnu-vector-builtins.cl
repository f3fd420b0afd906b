// clang's builtins on each lane and across lanes, and those that only carry a hint.
// expect: 4 -24 3 -4 -4 4 2 2 -2147483648 8 7 9
kernel void test(global int *out) {
  int4 v = (int4)(1, 2, 3, -4) + out[1023];
  float2 f = (float2)(2.5f, NAN) + out[1023];
  out[0] = __builtin_reduce_add(v.xyz) - 2;
  out[1] = __builtin_reduce_mul(v);
  out[2] = __builtin_reduce_max(v);
  out[3] = __builtin_reduce_max(as_uint4(v));
  out[4] = __builtin_reduce_xor(v);
  out[5] = __builtin_elementwise_abs(v).w;
  out[6] = __builtin_elementwise_max(f, (float2)2).y;
  out[7] = __builtin_elementwise_roundeven(f).x;
  out[8] = __builtin_elementwise_bitreverse(v).x;
  out[9] = __builtin_powif(v.y, 3);
  out[10] = __builtin_unpredictable(v.x + 6);
  out[11] = __builtin_expect_with_probability(v.x + 8, 1, 0.9);
}
