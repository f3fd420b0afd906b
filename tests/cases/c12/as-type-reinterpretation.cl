// as_type keeps the bits between scalars and vectors of one size, and takes a 4-vector as a 3-vector.
// expect: -2147483648 3 -65535 1072693248 5 1077936128 3 -56 1 2143363909 15 6
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = as_int(-0.0f);
  out[1] = as_uchar4(0x04030201 + z).z;
  out[2] = as_int((short2)(1 + z, -1));
  out[3] = as_int2(1.0 + z).y;
  out[4] = as_long((int2)(z, 5)) >> 32;
  out[5] = as_int3((float4)(1, 2, 3 + z, 4)).z;
  out[6] = as_short8((long2)(z, 0x0004000300020001)).s6;
  out[7] = as_char((uchar)(200 + z));
  out[8] = as_uint(z - 1) > 0;
  out[9] = as_int(as_float(0x7fc12345));
  out[10] = as_uint3((int3)(1, 2, z - 1)).z >> 28;
  out[11] = as_size_t(z + 6L);
}
