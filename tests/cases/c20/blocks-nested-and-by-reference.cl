// Nested blocks capture through each other, arrays and statics are shared, and a block has its own jumps.
// options: -cl-std=CL2.0
// expect: 123 8 1 2 2 5 6 12 9 30 4
typedef struct { int cells[2]; } Row;

int calls;
Row (^row_of)(int) = ^(int first) { calls++; return (Row){{first, first + 1}}; };
Row (^also_row_of)(int) = row_of;

kernel void test(global int *out) {
  int z = out[1023], hundreds = 100 + z;
  out[0] = ^(int tens) { return ^(int ones) { return hundreds + tens + ones; }(3); }(20);

  int array[2] = {0, 1 + z};
  Row row = {{0, 1 + z}};
  int (^from_array)(void) = ^{ return array[1]; }, (^from_row)(void) = ^{ return row.cells[1]; };
  array[1] = row.cells[1] = 8;
  out[1] = from_array();
  out[2] = from_row();

  static int counter;
  local int shared;
  void (^bump)(void) = ^{ counter++; shared = 5; };
  void (^same)(void) = bump;
  bump();
  same();
  out[3] = counter;
  out[5] = shared;

  out[6] = row_of(5).cells[1];
  out[7] = also_row_of(12).cells[0];
  out[4] = calls;

  const int limit = 3;
  for (int turn = 0; turn < 1; turn++)
    out[8] = ^long { int squares[limit + 1]; int n = 0; again: squares[n] = n * n; if (++n <= limit) goto again; return squares[limit]; }();
again:;
  static int (^triple)(int) = ^(int v) { return 3 * v; };
  out[9] = ^{ return triple(10); }();
  bool flag = !z;
  float4 vector = (float4)(1, 2, 3, 4);
  out[10] = ^{ return flag ? vector.w : 0; }();
}
