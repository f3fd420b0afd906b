// Numbers that follow from addresses and from constant vectors are constants.
// expect: 1 0 1 1 2 -2 7 2 8 4 6
#define SIZE ((int2)(3, 8))
constant int table[4] = {0};
constant bool has_text = "x";
constant int numbers[] = {!table, table != 0, &table[1] < &table[2], &table[3] - &table[1], table - &table[2],
                          table ? 7 : 9, (1, 2), SIZE.y};

kernel void test(global int *out) {
  out[0] = has_text;
  for (int i = 0; i < 8; i++) out[1 + i] = numbers[i];
  const int4 base = (int4)(1, 2, 3, 4);
  constant int4 twice = base * 2;
  out[9] = twice.y;
  out[10] = twice.z;
}
