// A function may have more than SPIR-V's 255 parameters, of any type, with or without a struct as its result.
// options: -cl-std=CL2.0
// expect: 250 1 2 3 4 5 6 7 8 9 10 7 255 265 265
#define FIVE(F, n) F(n##0), F(n##1), F(n##2), F(n##3), F(n##4)
#define TEN(F, n) FIVE(F, n##a), FIVE(F, n##b)
#define FIFTY(F, n) TEN(F, n##a), TEN(F, n##b), TEN(F, n##c), TEN(F, n##d), TEN(F, n##e)
#define MANY(F) FIFTY(F, a), FIFTY(F, b), FIFTY(F, c), FIFTY(F, d), FIFTY(F, e)
#define PARAMETER(name) int name
#define COUNT(name) sum += name
#define ONE(name) one
typedef struct { char c; long l; } Pair;
typedef int Aligned __attribute__((aligned(64)));

void mixed(MANY(PARAMETER), global int *out, int p, int q, int r, bool b, Aligned wide, char c, float3 v, Pair pair,
           short addressed, int (*row)[2], sampler_t sampler, Pair last) {
  int sum = 0;
  MANY(COUNT);
  int seen[] = {sum, b, wide, c, v.z, pair.c, pair.l, *(short *)&addressed, (*row)[1], last.c, last.l};
  for (int i = 0; i < 11; i++) out[i] = seen[i];
  pair.l = 0;
}
int at_the_limit(MANY(PARAMETER), FIVE(PARAMETER, z)) { return z4 + aaa0 * 250; }
Pair one_beyond(MANY(PARAMETER), FIVE(PARAMETER, z)) { return (Pair){0, z3 * 65 + z4}; }

kernel void test(global int *out) {
  int one = 1 + out[1023], row[2] = {0, 8};
  Pair pair = {5, 6};
  const sampler_t sampler = CLK_FILTER_NEAREST;
  mixed(MANY(ONE), out, 0, 0, 0, one, 2, 3, (float3)(0, 0, 4), pair, 7, &row, sampler, (Pair){9, 10});
  out[11] = pair.l + 1;
  out[12] = at_the_limit(MANY(ONE), 1, 2, 3, 4, 5);
  out[13] = one_beyond(MANY(ONE), 1, 2, 3, 4, 5).l;
  Pair (^block)(MANY(PARAMETER), FIVE(PARAMETER, z)) = ^(MANY(PARAMETER), FIVE(PARAMETER, z)) {
    return (Pair){0, z3 * 65 + z4};
  };
  out[14] = block(MANY(ONE), 1, 2, 3, 4, 5).l;
}
