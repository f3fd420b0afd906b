// OpenCL C 3.1 has its macros, and takes `_Atomic` as a qualifier as clang does.
// options: -cl-std=CL3.1
// expect: 310 310 5 7 10
_Atomic int total = 2;

kernel void test(global int *out) {
  out[0] = __OPENCL_C_VERSION__;
  out[1] = CL_VERSION_3_1;
  atomic_fetch_add(&total, 3);
  out[2] = atomic_load(&total);
  out[3] = bitfield_extract_unsigned(0x70 + out[1023], 4, 3);
  out[4] = dot((uchar4)(1, 2, 3, 4), (uchar4)1);
}
