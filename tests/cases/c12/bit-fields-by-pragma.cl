// clang's pragma allows bit-fields in OpenCL C.
// expect: 4 1 -2
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
struct flags {
  uint count : 3;
  int delta : 4;
};

kernel void test(global int *out) {
  struct flags flags = {7 + out[1023], 14};
  flags.count += 2;
  out[0] = sizeof flags;
  out[1] = flags.count;
  out[2] = flags.delta;
}
