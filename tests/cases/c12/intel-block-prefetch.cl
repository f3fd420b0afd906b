// compile-only: the runtime lacks the extension
kernel void test(global uchar *bytes, global ushort *shorts, global uint *words, global ulong *longs) {
  intel_sub_group_block_prefetch_uc16(bytes);
  intel_sub_group_block_prefetch_us(shorts);
  intel_sub_group_block_prefetch_ui4(words);
  intel_sub_group_block_prefetch_ul8(longs);
}
