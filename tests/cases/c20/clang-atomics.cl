// clang's own names for the atomic functions, and generic pointers to the other builtins.
// options: -cl-std=CL2.0
// expect: 5 8 0 8 1 2 1 1 2 6
kernel void test(global int *out) {
  global atomic_int *cell = (global atomic_int *)(out + 100);
  __opencl_atomic_init(cell, 5);
  out[0] = __opencl_atomic_fetch_add(cell, 3, __ATOMIC_RELAXED, __OPENCL_MEMORY_SCOPE_DEVICE);
  out[1] = __c11_atomic_load(cell, __ATOMIC_ACQUIRE);
  int expected = 0;
  out[2] = __opencl_atomic_compare_exchange_strong(cell, &expected, 1, memory_order_acq_rel, memory_order_relaxed,
                                                   memory_scope_work_group);
  out[3] = expected;
  __c11_atomic_store(cell, 1, __ATOMIC_RELEASE);
  out[4] = __opencl_atomic_exchange(cell, 2, __ATOMIC_SEQ_CST, __OPENCL_MEMORY_SCOPE_DEVICE);
  out[5] = __opencl_atomic_load(cell, __ATOMIC_RELAXED, __OPENCL_MEMORY_SCOPE_DEVICE);
  out[6] = 1, out[7] = 2;
  int *anywhere = out + 7;
  __builtin_memmove(anywhere, out + 6, 8);
  int own = 5;
  out[9] = __sync_add_and_fetch(&own, 1);
}
