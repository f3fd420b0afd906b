// The linear ids agree with the others in one dimension, and work_group_barrier takes an optional scope.
// options: -cl-std=CL3.0
// items: 4
// expect: 34 24 14 4 25 15 5 35 300 3 2 1
kernel void test(global int *out) {
  local int shared[4];
  size_t id = get_local_linear_id();
  shared[id] = 10 * get_global_linear_id() + get_enqueued_local_size(0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = shared[3 - id];
  work_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  out[4 + id] = out[(id + 1) % 4] + get_enqueued_local_size(1);
  out[8 + id] = (int4)(1, 2, 3, __OPENCL_C_VERSION__).abgr[id];
}
