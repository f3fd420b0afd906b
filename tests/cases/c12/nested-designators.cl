// After a nested designator the initializer goes on from that depth, and braces replace a whole member.
// expect: 3 3 4 5 6 7978 607 32
typedef struct { int x, y; } Point;
typedef struct { Point corner[2]; int id; } Box;
constant Box boxes[] = {[1].corner[0].y = 1, 2, 3, 4, 5, [0] = {.id = 6}};
constant int ranges[] = {[1 ... 3] = 7, 8, [2] = 9};

kernel void test(global int *out) {
  int z = out[1023];
  out[0] = sizeof boxes / sizeof(Box);
  out[1] = boxes[1 + z].corner[1].y;
  out[2] = boxes[1 + z].id;
  out[3] = boxes[2 + z].corner[0].x;
  out[4] = boxes[z].id;
  for (int i = z; i < sizeof ranges / sizeof(int); i++)
    out[5] = 10 * out[5] + ranges[i];
  Box replaced = {.corner[1].y = 5, .corner[1] = {6 + z}, 7};
  Box merged = {.corner[1] = {1, 2}, .corner[1].x = 3 + z};
  out[6] = 100 * replaced.corner[1].x + 10 * replaced.corner[1].y + replaced.id;
  out[7] = 10 * merged.corner[1].x + merged.corner[1].y;
}
