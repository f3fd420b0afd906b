// A 64-bit atomic type needs its extension.
// options: -cl-std=CL3.0 -cl-ext=-cl_khr_int64_base_atomics
// reject: 5
// kind: missing-feature
kernel void test(global atomic_long *total) {}
