// Work-items write neighbouring bytes of local memory, which is then read as words.
// items: 16
// expect: 50462976 117835012 185207048 252579084 4 4 4 4
kernel void test(global int *out) {
  local uint words[4];
  local uchar counters[16] __attribute__((aligned(4)));
  int id = get_local_id(0);
  ((local uchar *)words)[id] = id;
  counters[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc((local int *)counters + id % 4);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 4) {
    out[id] = words[id];
    out[4 + id] = counters[4 * id];
  }
}
