// Intel's shuffles, broadcasts, reductions and scans keep a narrow type, and its sign. Wide vectors are shuffled too.
// items: 8
// expect: 1 2 6 -30 -40 -7 24 -4 252 -9 -7 -20 10 1003 -1 5 4
__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global int *out) {
  int id = get_sub_group_local_id();
  char c = id - 4;
  short s = -10 * id;
  int results[] = {
      sizeof(intel_sub_group_shuffle(c, 0u)),
      sizeof(intel_sub_group_reduce_add(s)),
      sizeof(intel_sub_group_shuffle_xor((short2)s, 1u)) + sizeof(intel_sub_group_shuffle((uchar2)1, 0u)),
      intel_sub_group_shuffle_xor((short4)s, 1u).w,
      intel_sub_group_shuffle_down(s, s, 2u),
      intel_sub_group_shuffle_up((char)(c - 10), c, 3u),
      intel_sub_group_reduce_add((uchar)(31 + id + 1)) - 4,
      intel_sub_group_reduce_min(c),
      intel_sub_group_broadcast((uchar)c, 0u),
      intel_sub_group_scan_inclusive_add(c),
      intel_sub_group_scan_exclusive_add(c),
      intel_sub_group_scan_inclusive_min(s),
      intel_sub_group_scan_exclusive_max((ushort)-s),
      intel_sub_group_broadcast((ushort)(1000 + id), 3u),
      intel_sub_group_shuffle((char8)c, 3u).s7,
      intel_sub_group_shuffle((long2)(0, (long)id << 32), 5u).y >> 32,
      intel_sub_group_shuffle_down((double3)(0, 0, id), (double3)0, 2u).z,
  };
  if (id == 2)
    for (int i = 0; i < 17; i++) out[i] = results[i];
}
