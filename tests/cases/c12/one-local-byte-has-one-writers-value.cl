// Work-items that all store to one local byte leave the value of one of them.
// items: 4
// expect: 1
kernel void test(global int *out) {
  local union { uchar bytes[8]; int words[2]; } shared;
  if (get_local_id(0) == 0) shared.words[out[1023]] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  shared.bytes[0] = 1 << get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) out[0] = popcount(shared.words[out[1023]]);
}
