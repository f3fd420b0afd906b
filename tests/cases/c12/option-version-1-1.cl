// Under -cl-std=CL1.1 the version macro follows, and later versions' names are the program's to use.
// options: -cl-std=CL1.1
// expect: 110 100 10 9
int ctz(int v) { return v + 1; }
typedef int memory_order;

kernel void test(global int *out) {
  memory_order pipe = 2 + out[1023], atomic_int = 3;
  out[0] = __OPENCL_C_VERSION__;
  out[1] = CL_VERSION_1_0;
  out[2] = ctz(pipe) * atomic_int;
  out[3] = atomic_inc(out + 2);
}
