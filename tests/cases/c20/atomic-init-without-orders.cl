// `atomic_init` is a plain store, and needs none of the optional orders.
// options: -cl-std=CL3.0 -cl-ext=-__opencl_c_atomic_order_seq_cst,-__opencl_c_atomic_order_acq_rel
// expect: 7
kernel void test(global int *out) { atomic_init((global atomic_int *)out, 7); }
