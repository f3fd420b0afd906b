// An array at a struct's end reaches into the buffer behind it. Drivers take a flexible one, as clang does.
// expect: 3 10 11 12 4 4 12
typedef struct { short count; int values[0]; } Zero;
typedef struct { int count; int values[]; } Flexible;

kernel void test(global int *out) {
  int z = out[1023];
  global Zero *zero = (global Zero *)out;
  zero->count = 3;
  for (int i = z; i < zero->count; i++)
    zero->values[i] = 10 + i;
  out[4] = sizeof(Zero);
  out[5] = sizeof(Flexible);
  out[6] = ((global Flexible *)out)->values[2 + z];
}
