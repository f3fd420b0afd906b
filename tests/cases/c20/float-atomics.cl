// cl_ext_float_atomics adds, subtracts and compares floats atomically.
// options: -cl-std=CL3.0
// items: 8
// expect: 28 -28 -3 4 56
kernel void test(global int *out) {
  float id = get_local_id(0);
  global atomic_float *cells = (global atomic_float *)(out + 16);
  global atomic_double *wide = (global atomic_double *)(out + 32);
  atomic_fetch_add(&cells[0], id);
  atomic_fetch_sub(&cells[1], id);
  atomic_fetch_min(&cells[2], id - 3);
  atomic_fetch_max_explicit(&cells[3], id - 3, memory_order_relaxed);
  atomic_fetch_add(wide, id * 2);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (id == 0) {
    for (int i = 0; i < 4; i++)
      out[i] = atomic_load(&cells[i]);
    out[4] = atomic_exchange(wide, 0);
  }
}
