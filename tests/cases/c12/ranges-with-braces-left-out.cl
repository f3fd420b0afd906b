// A range designator repeats whole elements, even where their braces are left out.
// expect: 7 0 7 0 7 0 0 1 0 1 0
typedef struct { char small; long large; } Pair;
constant Pair pairs[4] = {[0 ... 2] = 7};

kernel void test(global int *out) {
  for (int i = 0; i < 3; i++) out[2 * i] = pairs[i].small, out[2 * i + 1] = pairs[i].large;
  out[6] = pairs[3].small;
  int grid[2][2] = {[0 ... 1] = 1};
  for (int i = 0; i < 4; i++) out[7 + i] = grid[i / 2][i % 2];
}
