// Each rounding of a double with more whole digits than a float has.
// expect: -100000002 -100000003 -100000002 -100000002 -100000003 100000004 100000003 -100000002 100000004 100000003
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void test(global int *out) {
  double low = -100000002.5 + out[1023], high = 100000003.5 + out[1023];
  out[0] = trunc(low);
  out[1] = floor(low);
  out[2] = ceil(low);
  out[3] = rint(low);
  out[4] = round(low);
  out[5] = ceil(high);
  out[6] = floor(high);
  out[7] = convert_int_rte(low);
  out[8] = convert_int_rtp(high);
  out[9] = convert_int_rtn(high);
}
