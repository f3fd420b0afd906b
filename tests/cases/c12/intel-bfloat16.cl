// A float is rounded to bfloat16, to nearest even, and widened again.
// expect: 16256 16258 3 -2
kernel void test(global int *out) {
  float zero = out[1023];
  out[0] = intel_convert_bfloat16_as_ushort(zero + 1.00390625f);
  out[1] = intel_convert_bfloat162_as_ushort2((float2)(0, zero + 1.01171875f)).y;
  out[2] = intel_convert_as_bfloat16_float(0x4040 + out[1023]);
  out[3] = intel_convert_as_bfloat164_float4((ushort4)(0xc000 + out[1023])).z;
}
