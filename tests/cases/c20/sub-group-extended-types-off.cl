// Without cl_khr_subgroup_extended_types a narrow argument is promoted to int, so the sum does not wrap.
// options: -cl-std=CL3.0 -cl-ext=-cl_khr_subgroup_extended_types
// items: 2
// expect: 400 4 4
kernel void test(global int *out) {
  out[0] = sub_group_reduce_add((uchar)(200 + out[1023]));
  out[1] = sizeof(sub_group_broadcast((short)1, 0));
  out[2] = sizeof(sub_group_scan_exclusive_max((char)1));
}
