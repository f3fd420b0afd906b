// A dimension out of range gives 0 for an index and 1 for a size, whether or not it is a constant.
// items: 4
// expect: 0 1 0 1 1 0 3 4
kernel void test(global int *out) {
  uint z = out[1023];
  if (get_local_id(0) != 3)
    return;
  out[0] = get_global_id(3);
  out[1] = get_global_size(3);
  out[2] = get_local_id(z + 7);
  out[3] = get_local_size(z - 1);
  out[4] = get_num_groups(z + 3);
  out[5] = get_global_offset(z + 3);
  out[6] = get_global_id(z);
  out[7] = get_local_size(z);
}
