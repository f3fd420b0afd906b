// A float that goes through a half is rounded, and a short's bits are counted without its sign.
// expect: 2139095040 2048 14
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = as_int((float)(half)(1e20f + z));
  out[1] = (float)(half)(2049.0f + z);
  out[2] = popcount((short)(z - 6));
}
