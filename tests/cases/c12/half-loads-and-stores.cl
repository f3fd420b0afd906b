// Three aligned halves take the room of four, and a store rounds as its name says.
// expect: 4 5 2048 2050 2048 -2050 2048
kernel void test(global int *out) {
  float z = out[1023];
  global half *halves = (global half *)(out + 64);
  vstore_half8((float8)(1, 2, 3, 4, 5, 6, 7, 8) + z, 0, halves);
  out[0] = vload_half3(1, halves).x;
  out[1] = vloada_half3(1, halves).x;
  vstore_half(2049 + z, 0, halves);
  vstore_half_rtp(2049 + z, 1, halves);
  vstore_half2_rtn((float2)(2049, -2049) + z, 1, halves);
  vstorea_half3_rtz((float3)(2049.5f + z), 1, halves);
  for (int i = 0; i < 5; i++)
    out[2 + i] = vload_half(i, halves);
}
