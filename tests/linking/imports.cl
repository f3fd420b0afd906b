// Khronos's linker matches each import with its export, though only one side looks into some of the structs.
// options: -cl-std=CL2.0
// expect: 42 1 3 98 11 7 9 11 13 14 15 6 117 16 42 42 2
#include "symbols.h"

static int helper(int x) { return x + 1; }

kernel void test(global int *out) {
  int zero = out[1023];
  out[0] = answer;
  out[1] = flag;
  out[2] = direction.z;
  out[3] = text[zero + 1];
  out[4] = sparse[zero + 1] + sparse[zero + 900] + sparse[zero + 999];
  out[5] = grid[zero + 40][50];
  out[6] = origin.position.y;
  out[7] = tight.value;
  out[8] = numbers[zero].halves[1];
  out[9] = numbers[zero + 1].real;
  out[10] = aligned;
  out[11] = *pointer;
  out[12] = by_value(moved(17), false);
  out[13] = value_of(&node);
  out[14] = read_by_callee(as_unread(out));
  out[15] = first_of((global int (*)[4])out);
  out[16] = helper(zero + 1);
}
