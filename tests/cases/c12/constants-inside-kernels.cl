// A kernel's own constant and local variables keep apart from another's of the same name.
// expect: 10 101 5 101
kernel void other(global int *out) {
  constant int table[] = {-1, -2};
  local int shared[2];
  shared[0] = table[out[0]];
  out[0] = shared[out[1]];
}

int sum(constant int *values, int count) { return count ? values[0] + values[count - 1] : 0; }

kernel void test(global int *out) {
  int z = out[1023];
  constant int table[] = {4, 5, 6};
  constant char *constant names[] = {"zero", "one"};
  local struct { char tag; int4 lanes[2]; } shared;
  local int *cursor = (local int *)shared.lanes;
  cursor[6 + z] = sum(table, 3 + z);
  out[0] = shared.lanes[1].z;
  out[1] = names[1 + z][2];
  out[2] = sizeof __func__;
  out[3] = __func__[1 + z];
}
