// gcc's generic atomic builtins move values through pointers, and all of them work on private memory and with a scope.
// expect: 4 3 3 5 0 5 1 9 2 12 0 1 -3 7 6 3 3
kernel void test(global int *out) {
  int value = 3, old, expected = 0;
  __atomic_store(out, &value, __ATOMIC_RELAXED);
  __atomic_load(out, &old, __ATOMIC_RELAXED);
  out[1] = old;
  value = 4;
  __atomic_exchange(out, &value, &out[2], __ATOMIC_RELAXED);
  out[3] = 5;
  out[4] = __atomic_compare_exchange(&out[3], &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  out[5] = expected;

  int own = 5;
  value = 9;
  out[6] = __atomic_compare_exchange(&own, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  out[7] = __sync_lock_test_and_set(&own, 2);
  out[8] = __sync_fetch_and_add(&own, 4);
  out[9] = __atomic_add_fetch(&own, 6, __ATOMIC_RELAXED);
  out[10] = __sync_bool_compare_and_swap(&own, 1, 0);
  out[11] = __sync_bool_compare_and_swap(&own, 12, 6);
  out[12] = __sync_nand_and_fetch(&own, 3);
  float number = 5, copy;
  __atomic_fetch_add(&number, 2.0f, __ATOMIC_RELAXED);
  __atomic_load(&number, &copy, __ATOMIC_RELAXED);
  out[13] = copy;

  __scoped_atomic_add_fetch(&out[14], 6, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  __scoped_atomic_load(&out[1], &out[15], __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  __atomic_store((global float *)&out[20], &copy, __ATOMIC_RELAXED);
  __atomic_load((global float *)&out[20], &number, __ATOMIC_RELAXED);
  out[16] = number - 4;
}
