// A sub-group reads and writes blocks of every width, in global and local memory. Lane n of work-item i is element
// i + 8n.
// items: 8
// expect: 123 11 27 1059 59 1 1003 19 1 1 1 1 1
__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global int *out) {
  global uchar *bytes = (global uchar *)(out + 128);
  global ushort *shorts = (global ushort *)(out + 256);
  global uint *words = (global uint *)(out + 384);
  global ulong *longs = (global ulong *)(out + 512);
  local uint shared[32] __attribute__((aligned(16)));
  uint id = get_sub_group_local_id();
  for (uint i = id; i < 128; i += 8) bytes[i] = i, shorts[i] = 1000 + i, words[i] = i, longs[i] = 1ul << 40 | i;
  for (uint i = id; i < 32; i += 8) shared[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);

  uchar16 b16 = intel_sub_group_block_read_uc16(bytes);
  uchar2 b2 = intel_sub_group_block_read_uc2(bytes);
  uint4 w4 = intel_sub_group_block_read_ui4(words);
  ushort8 s8 = intel_sub_group_block_read_us8(shorts);
  ulong8 l8 = intel_sub_group_block_read_ul8(longs);
  ushort s = intel_sub_group_block_read_us(shorts);
  uint4 near = intel_sub_group_block_read4(shared);
  barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);

  intel_sub_group_block_write_uc2(bytes, (uchar2)(id, 200 + id));
  intel_sub_group_block_write_us4(shorts, (ushort4)(0, 0, 0, 300 + id));
  intel_sub_group_block_write_ui(words, 400 + id);
  intel_sub_group_block_write_ul2(longs, (ulong2)(0, 5ul << 32 | id));
  intel_sub_group_block_write_ui2(shared, (uint2)(0, 600 + id));
  barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
  if (id != 3) return;
  int results[] = {b16.sf, b2.y, w4.w, s8.s7, (int)l8.s7, l8.s7 >> 40, s, near.z, bytes[13] == 205, shorts[25] == 301,
                   words[7] == 407, longs[10] == (5ul << 32 | 2), shared[14] == 606};
  for (int i = 0; i < 13; i++) out[i] = results[i];
}
