// Designators may come in any order, at any depth, and the last one for a part wins.
// expect: 7 1 2 30 4 0 60 61 5 6 7 8 9 3
typedef struct { int a[3]; union { int i; int j[2]; } u; } S;

constant int table[] = {[6] = 60, [3] = 3, 4, [0] = 7, 1, 2, [3] = 30, [7] = 61};
constant S records[3] = {[2].a[2] = 6, [0].u.j[1] = 1, [2].a[0] = 5, [0].u.j[0] = 2, [0].u.i = 7};

kernel void test(global int *out) {
  for (int i = 0; i < sizeof table / sizeof *table; i++) out[i] = table[i];
  int zero = out[1023];
  int mixed[2][3] = {[1][2] = zero + 9, [1][0 ... 1] = 8, [0] = {[2] = 4, [1] = zero + 3}};
  out[8] = records[2 + zero].a[0];
  out[9] = records[2 + zero].a[2];
  out[10] = records[zero].u.i;
  out[11] = mixed[1][1];
  out[12] = mixed[1][2];
  out[13] = mixed[0][1];
}
