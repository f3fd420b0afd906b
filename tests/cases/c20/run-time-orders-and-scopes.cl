// Orders, scopes and fence flags need not be constants.
// options: -cl-std=CL3.0
// items: 8
// expect: 28 28 1 28
kernel void test(global int *out) {
  int z = out[1023], id = get_local_id(0);
  memory_order order = z ? memory_order_relaxed : memory_order_seq_cst;
  memory_scope scope = z ? memory_scope_device : memory_scope_work_group;
  cl_mem_fence_flags flags = z ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
  global atomic_int *sum = (global atomic_int *)out;
  atomic_fetch_add_explicit(sum, id, order, scope);
  work_group_barrier(flags, scope);
  if (id == 0) {
    int expected = 5;
    atomic_work_item_fence(flags, order, scope);
    out[1] = atomic_load_explicit(sum, order, scope);
    out[2] = !atomic_compare_exchange_strong_explicit(sum, &expected, 9, order, order, scope);
    out[3] = expected;
  }
}
