// The shuffles and the block reads and writes of `cl_intel_subgroups`.
// options: -cl-std=CL2.0
// items: 8
// expect: 30 10 20 107 11 1 9
void blocks_of_images(read_only image2d_t source, write_only image2d_t target) {
  intel_sub_group_block_write2(target, (int2)0, intel_sub_group_block_read2(source, (int2)(4, 0)));
}

__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global int *out) {
  uint id = get_sub_group_local_id();
  global uint *words = (global uint *)out + 64;
  intel_sub_group_block_write2(words, (uint2)(id + 1, id + 9));
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  int found[] = {
    intel_sub_group_shuffle((int2)(id, 10 * id), 3).y,
    intel_sub_group_shuffle_xor(10.0f * id, 1),
    intel_sub_group_shuffle_down(10 * id, 0u, 2),
    intel_sub_group_shuffle_up(100L + id, 0L, 1),
    words[10],
    intel_sub_group_block_read(words),
    intel_sub_group_block_read4(words).y,
  };
  for (int i = 0; id == 0 && i < 7; i++) out[i] = found[i];
}
