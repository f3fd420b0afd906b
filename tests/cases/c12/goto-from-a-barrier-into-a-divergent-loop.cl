// Work-items meet at a barrier, though a `goto` puts it in one cycle with a loop that they leave at different times.
// items: 4
// expect: 7 10 3 4
kernel void test(global int *out) {
  local int shared[4];
  int id = get_local_id(0), v = id + out[1023], i = 0, again = 1;
  for (; i < id; i++) {
    v++;
  resume:
    v++;
  }
  shared[id] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = shared[(id + 1) % 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (again--) {
    i = 1;
    goto resume;
  }
  out[id] = v;
}
