// Without inner braces, an initializer fills nested arrays and structs in order, and sizes the array.
// expect: 4 4 5 8 9 8 30 6 103 3 11 7 8
typedef struct { int a[2]; struct { char b, c; } inner; } Item;
typedef union { int pair[2]; long whole; } Either;
constant Item items[] = {1, 2, 3, 4, {5}, {6, 7, 8}, 9};
constant int grid[][2][2] = {1, 2, {3}, 4, 5, 6};
constant struct { char name[4]; int value; } named[] = {"ab", 1, "cde", 2};

kernel void test(global int *out) {
  int z = out[1023];
  out[0] = sizeof items / sizeof *items;
  out[1] = items[z].inner.c;
  out[2] = items[1 + z].a[0] + items[1 + z].a[1];
  out[3] = items[2 + z].inner.b;
  out[4] = items[3 + z].a[0];
  out[5] = sizeof grid / sizeof(int);
  out[6] = 10 * grid[z][1][0] + grid[z][1][1];
  out[7] = grid[1 + z][1][0];
  out[8] = named[1 + z].name[2] + named[1 + z].value;
  Item whole = {1 + z, 2, 3};
  struct { Item item; Either either; int last; } outer[] = {whole, 4, 5, 6, 7 + z};
  out[9] = outer[z].item.inner.b;
  out[10] = outer[z].either.pair[1] + outer[z].last;
  out[11] = outer[1 + z].item.a[0];
  int scalar = {8 + z,};
  out[12] = scalar;
}
