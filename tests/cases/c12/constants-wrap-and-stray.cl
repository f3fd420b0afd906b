// In C a constant's arithmetic wraps, its addresses may leave their arrays, and an operand that is skipped is free.
// expect: -2147483648 2 1 0 12 -1 8 0 8 9 8 2 1073741824
typedef struct { int most, one, pair[2]; } S;
typedef union { int whole; float real; } U;
constant S s = {0x7fffffff, 1};
constant int table[] = {7, 8, 9}, other[] = {0};
constant U second = {.real = 2.0f};
constant U copy = second;
constant int numbers[] = {s.most + 1, s.one << 33, s.one || table[0], !s.one && table[0], &table[9] - &table[-3],
                          (int *)0 - 1 - (int *)0, (size_t)&((S *)0)->pair[s.one - 1], !(size_t)table};
constant int *constant pointers[] = {table + 9 - 8, (constant int *)((size_t)table + 8), (s.one ? table : other) + s.one};
constant int real = copy.real;

kernel void test(global int *out) {
  int zero = out[1023];
  for (int i = 0; i < 8; i++) out[i] = numbers[i];
  for (int i = 0; i < 3; i++) out[8 + i] = *pointers[i];
  out[11] = real;
  out[12] = (&copy)[zero].whole;
}
