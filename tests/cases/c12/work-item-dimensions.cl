// Work-item functions take a run-time dimension, and have defined results for one that is not in use.
// items: 4
// expect: 1 300 411 411 111 0 8 1 0 1
kernel void test(global int *out) {
  uint z = out[1023];
  if (get_local_id(z) != 3)
    return;
  out[0] = get_work_dim();
  for (uint d = z; d < 3; d++) {
    out[1] = 10 * out[1] + get_global_id(d);
    out[2] = 10 * out[2] + get_global_size(d);
    out[3] = 10 * out[3] + get_local_size(d);
    out[4] = 10 * out[4] + get_num_groups(d);
  }
  out[5] = get_group_id(1) + get_global_offset(z);
  out[6] = sizeof(get_global_id(0));
  out[7] = get_local_id(0) - 4 > 0;
  out[8] = get_global_id(3);
  out[9] = get_local_size(3);
}
