// Each fetch operation returns the old value, on 32 and 64 bits, with an order known only at run time.
// options: -cl-std=CL2.0
// expect: 12 8 11 13 -7 1 1
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
atomic_int counter = ATOMIC_VAR_INIT(12);

kernel void test(global int *out) {
  int z = out[1023];
  out[0] = atomic_fetch_and(&counter, 10);
  out[1] = atomic_fetch_or(&counter, 3);
  out[2] = atomic_fetch_xor(&counter, 6);
  out[3] = atomic_fetch_sub(&counter, 20);
  out[4] = atomic_exchange(&counter, 1);
  memory_order order = z ? memory_order_seq_cst : memory_order_relaxed;
  out[5] = atomic_fetch_add_explicit(&counter, 1, order, memory_scope_device);
  local atomic_ulong wide;
  atomic_init(&wide, 0xffffffff);
  atomic_fetch_add(&wide, 1UL);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
  out[6] = atomic_load(&wide) >> 32;
}
