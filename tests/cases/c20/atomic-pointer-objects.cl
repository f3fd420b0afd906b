// The `__c11_atomic` and `__opencl_atomic` builtins take `_Atomic` pointers, and count in elements.
// options: -cl-std=CL2.0
// expect: 1 1 2 5 0 6 1 1 1
global _Atomic(global int *) unset = 0;

kernel void test(global int *out) {
  local _Atomic(global int *) cell;
  global int *expected = out;
  __c11_atomic_init(&cell, out + 1);
  out[0] = __c11_atomic_load(&cell, __ATOMIC_RELAXED) - out;
  out[1] = __opencl_atomic_exchange(&cell, out + 2, memory_order_relaxed, memory_scope_work_group) - out;
  out[2] = __c11_atomic_fetch_add(&cell, 3, __ATOMIC_RELAXED) - out;
  out[3] = __c11_atomic_fetch_sub(&cell, -1, __ATOMIC_RELAXED) - out;
  out[4] = __c11_atomic_compare_exchange_strong(&cell, &expected, out, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  out[5] = expected - out;
  __c11_atomic_store(&cell, 0, __ATOMIC_RELAXED);
  out[6] = !__c11_atomic_load(&cell, __ATOMIC_RELAXED);
  out[7] = sizeof cell == sizeof out;
  out[8] = !__c11_atomic_load(&unset, __ATOMIC_RELAXED);
}
