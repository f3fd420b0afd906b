// The attribute came with OpenCL C 2.0.
// reject: 4
// kind: missing-feature
kernel void test(__attribute__((nosvm)) global int *out) {}
