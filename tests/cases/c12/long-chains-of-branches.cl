// A hundred `else if`s, and a hundred early exits, are too many to nest in a shader.
// expect: 0 98 99 -1 100 37
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define ALL(F) TEN(F, 10) TEN(F, 11) TEN(F, 12) TEN(F, 13) TEN(F, 14) TEN(F, 15) TEN(F, 16) TEN(F, 17) TEN(F, 18) TEN(F, 19)
#define CHOICE(n) if (x >= n && x < n + 1) *out = n - 100; else
#define EXIT(n) if (x == n) goto done; ++*out;

void choose(global int *out, int x) { ALL(CHOICE) *out = -1; }
void count(global int *out, int x) { ALL(EXIT) done:; }

kernel void test(global int *out) {
  int z = out[1023];
  choose(out, 100 + z), choose(out + 1, 198 + z), choose(out + 2, 199 + z), choose(out + 3, z);
  count(out + 4, z), count(out + 5, 137 + z);
}
