// lavapipe loses an address that was made in a loop which no work-item ran, and would still load from it afterwards.
// options: -cl-std=CL2.0
// expect: 7
global int limits[2] = {2, 3};

kernel void test(global int *out) {
  for (int turn = 0; turn < out[100]; turn++) {
    int i = 0;
    while (i < limits[1])
      out[1 + i++] = turn;
    out[8 + turn] = limits[1];
  }
  out[0] = 7;
}
