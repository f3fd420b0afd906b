// gcc's atomic builtins on plain objects. The first three counters are shared by all the work-items.
// items: 4
// expect: 8 15 4 10 12 4 -5 -5 0 1 6 0 0 3 1 9 -1 7
kernel void test(global int *out) {
  local long wide;
  int id = get_local_id(0);
  if (id == 0) __atomic_store_n(&wide, 0, __ATOMIC_RELAXED);
  barrier(CLK_LOCAL_MEM_FENCE);
  __sync_fetch_and_add(out, 2);
  __atomic_fetch_or(out + 1, 1 << id, __ATOMIC_RELAXED);
  __sync_add_and_fetch(&wide, 1l << 32);
  __sync_synchronize();
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id != 0) return;
  out[2] = __atomic_load_n((const local long *)&wide, __ATOMIC_ACQUIRE) >> 32;

  global int *cell = out + 100;
  *cell = 10;
  out[3] = __sync_fetch_and_sub(cell, 3);
  out[4] = __sync_add_and_fetch(cell, 5);
  out[5] = __atomic_and_fetch(cell, 6, __ATOMIC_SEQ_CST);
  out[6] = __sync_nand_and_fetch(cell, 7);
  out[7] = __sync_val_compare_and_swap(cell, 1, 2);
  out[8] = __sync_bool_compare_and_swap(cell, 1, 2);
  out[9] = __sync_bool_compare_and_swap(cell, -5, 6);
  out[10] = __sync_lock_test_and_set(cell, 1);
  __sync_lock_release(cell);
  out[11] = __atomic_exchange_n(cell, 3, __ATOMIC_ACQ_REL);
  int expected = 8;
  out[12] = __atomic_compare_exchange_n(cell, &expected, 9, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
  out[13] = expected;
  out[14] = __atomic_compare_exchange_n(cell, &expected, 9, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
  out[15] = __sync_fetch_and_umax((global uint *)cell, ~0u);
  out[16] = __atomic_min_fetch(cell, 7, __ATOMIC_RELAXED);
  __atomic_thread_fence(__ATOMIC_RELEASE);
  out[17] = __atomic_max_fetch(cell, 7, __ATOMIC_RELAXED);
}
