// The compiler's builtins that are exact give constants.
// expect: 28 5 2 -3 4 1 1 1 0 1 0
constant int leading = __builtin_clz(8);
constant float magnitude = __builtin_fabsf(-2.0f), signed_three = __builtin_copysignf(3, -0.0f);
constant float greater = __builtin_fmaxf(__builtin_nanf(""), 4), lesser = __builtin_fminf(1, 2);
constant int tests[] = {__builtin_isnan(__builtin_nanf("")), __builtin_isinf(-INFINITY), __builtin_isnormal(0x1p-127f),
                        __builtin_isless(1.0f, 2.0f), __builtin_signbit(0.0f)};
kernel void test(global int *out) {
  char copy[__builtin_strlen("four") + 1];
  out[0] = leading, out[1] = sizeof copy, out[2] = magnitude, out[3] = signed_three, out[4] = greater, out[5] = lesser;
  for (int i = 0; i < 5; i++) out[6 + i] = tests[i];
}
