// cl_khr_extended_bit_ops inserts, extracts and reverses bits.
// options: -cl-std=CL3.0
// expect: 4772 -6 10 -2147483648 128
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = bitfield_insert(0x1234 + z, 0xFA, 4u, 4u);
  out[1] = bitfield_extract_signed(0x12A4u + z, 4u, 4u);
  out[2] = bitfield_extract_unsigned((int2)(0, 0x12A4 + z), 4u, 4u).y;
  out[3] = bit_reverse(1 + z);
  out[4] = bit_reverse((uchar)(1 + z));
}
