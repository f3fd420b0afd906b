// Members of constant structs, characters of strings and elements of a function's tables are constants.
// expect: 3 2 0 5 98 7 20 30 8 9
typedef struct { int x; int pair[2]; int2 v; } S;
typedef union { int whole; float other; } U;
constant S first = {1, {2, 3}, (int2)(4, 5)}, sparse = {.x = 6};
constant U seven = {7};
constant S copies[] = {first, sparse};
constant int picked[4] = {first.pair[first.x], first.pair[0], sparse.pair[1], first.v.y};
constant char letter = "abc"[1];
constant int member = seven.whole;
constant int table[] = {7, 8, 9};
constant int *constant start = table;
constant int *constant next = start + 1;

kernel void test(global int *out) {
  constant int rows[2][2] = {{1, 10}, {20, 30}};
  constant int cells[] = {rows[1][0], rows[rows[0][0]][1]};
  int zero = out[1023];
  for (int i = 0; i < 4; i++) out[i] = picked[i];
  out[4] = (&letter)[zero];
  out[5] = (&member)[zero];
  out[6] = cells[zero];
  out[7] = cells[zero + 1];
  out[8] = next[zero];
  out[9] = copies[zero].pair[1] + copies[zero + 1].x;
}
