// `__bf16` rounds each result to the nearest, once, from every type.
// expect: 16256 16258 16257 16257 19329 24193 -13439 16043 1 0 -16384 16512 16640 3 32640 16257 19329
typedef __bf16 bf16x2 __attribute__((ext_vector_type(2)));

int bits(__bf16 value) { return as_short(value); }

kernel void test(global int *out) {
  int zero = out[1023];
  __bf16 one = 1 + zero, three = 3 + zero;
  out[0] = bits(0x1.01p0f + zero);
  out[1] = bits(0x1.03p0f + zero);
  out[2] = bits(0x1.010002p0f + zero);
  out[3] = bits(0x1.0100000001p0 + zero);
  out[4] = bits(0x1010001 + zero);
  out[5] = bits(0x4040000000000001L + zero);
  out[6] = bits(-0x1010001 + zero);
  out[7] = bits(one / three);
  __bf16 nan = as_float(0x7F800001 + zero);
  out[8] = nan != nan;
  out[9] = (bool)-(one - one);
  out[10] = bits(-(one + one));
  bf16x2 pair = (bf16x2)(one, three);
  pair += pair * pair.yx;
  pair.y += 2;
  out[11] = bits(pair.x);
  out[12] = bits(pair.y);
  out[13] = three;
  out[14] = bits(MAXFLOAT + zero);
  out[15] = bits(0x1.0100000001p0);
  out[16] = bits(0x1010001);
}
