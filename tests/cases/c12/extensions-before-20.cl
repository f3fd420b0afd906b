// The extensions that drivers offer in OpenCL C 1.2 have their macros and their functions there.
// items: 8
// expect: 5 170 1 28 7 -2147483648 3 10
#if !cl_khr_subgroup_shuffle || !cl_khr_subgroup_ballot || !cl_khr_subgroup_non_uniform_vote || \
    !cl_khr_subgroup_non_uniform_arithmetic || !cl_khr_subgroup_clustered_reduce || !cl_khr_extended_bit_ops || \
    !cl_khr_integer_dot_product || !cl_intel_subgroups || !cl_intel_subgroups_short || !cl_intel_subgroups_char || \
    !cl_intel_subgroups_long || !cl_intel_required_subgroup_size || !cl_intel_subgroup_local_block_io
#error an extension has no macro
#endif
__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global int *out) {
  uint id = get_sub_group_local_id();
  int results[] = {sub_group_shuffle(id, 5u), sub_group_ballot(id & 1).x, sub_group_non_uniform_any(id == 6),
                   sub_group_non_uniform_reduce_add(id), sub_group_clustered_reduce_max(id ^ 4, 4u), bit_reverse(id + 1),
                   bitfield_extract_unsigned(0x35 + id, 4, 4), dot((uchar4)(1, 2, 3, 4), (uchar4)(id + 1))};
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0)
    for (int i = 0; i < 8; i++) out[i] = results[i];
}
