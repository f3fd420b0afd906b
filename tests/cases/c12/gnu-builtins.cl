// gcc's builtins for bits, memory and C's math library.
// expect: 27 59 4 8 5 0 1 2018915346 13330 -2128394905 7 3 117901063 0 117901063 0
kernel void test(global int *out) {
  int z = out[1023];
  out[0] = __builtin_clz(16 + z);
  out[1] = __builtin_clzl(16 + z);
  out[2] = __builtin_ctz(48 + z);
  out[3] = __builtin_popcountl(0xF0000000FUL + z);
  out[4] = __builtin_ffs(48 + z);
  out[5] = __builtin_ffs(z);
  out[6] = __builtin_parity(7 + z);
  out[7] = __builtin_bswap32(0x12345678 + z);
  out[8] = __builtin_bswap16(0x1234 + z);
  out[9] = __builtin_rotateright32(0x12345678, 4 + z);
  out[10] = __builtin_abs(z - 7);
  out[11] = __builtin_sqrtf(9 + z);
  int words[2] = {0, 0};
  __builtin_memset(words, 7, 4 + z);
  __builtin_memcpy(out + 12, words, sizeof words);
  __builtin_memcpy(out + 14, out + 12, 4 + z);
  __builtin_memcpy(out + 15, words, 0);
}
