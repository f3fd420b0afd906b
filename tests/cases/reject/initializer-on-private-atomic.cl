// Only an atomic object in global memory can have an initializer.
// options: -cl-std=CL2.0
// reject: 6
// kind: atomic-initializer
kernel void test(global int *out) {
  atomic_int hits = 0;
}
