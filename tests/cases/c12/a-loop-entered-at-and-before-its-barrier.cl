// Work-items meet at a barrier, though some enter the cycle that a `goto` makes at it and others before it.
// items: 4
// expect: 12 23 10 21
kernel void test(global int *out) {
  local int shared[4];
  int id = get_local_id(0), v = id + out[1023], again = 1;
  if (id & 1) {
  resume:
    v += 10;
  }
  shared[id] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = shared[(id + 1) % 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (again--) goto resume;
  out[id] = v;
}
