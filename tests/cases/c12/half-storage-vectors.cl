// Vectors of halves load and store in every address space; only the aligned forms step by four for three.
// expect: 4 5 5 1 15361 0 17407 18431 48129
constant ushort bits[] __attribute__((aligned(16))) = {0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x0001};

kernel void test(global int *out) {
  int z = out[1023];
  constant half *numbers = (constant half *)bits;
  out[0] = vload_half3(1 + z, numbers).x;
  out[1] = vloada_half3(1 + z, numbers).x;
  out[2] = vload_half2(1 + z, numbers + 1).y;
  out[3] = vload_half(7 + z, numbers) * 0x1p24f;
  ushort own[8] __attribute__((aligned(16))) = {0};
  vstore_half3_rtp((float3)(1.0001f + z), 1, (half *)own);
  out[4] = own[3];
  out[5] = own[6];
  local ushort8 shared;
  vstorea_half8_rtz(vload_half8(z, numbers) * 1.9999f, 0, (local half *)&shared);
  out[6] = shared.s1;
  vstorea_half3_rtn((float3)(-1.0001f), 1 + z, (local half *)&shared);
  out[7] = shared.s3;
  out[8] = shared.s4;
}
