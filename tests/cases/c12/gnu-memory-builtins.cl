// Overlapping moves in both directions, moves between address spaces, and accesses with hints.
// expect: 2 3 4 4 5 5 6 7 30 40 3 6 9 7
constant int table[] = {30, 40};
kernel void test(global int *out) {
  int one = 1 + out[1023];
  for (int i = 0; i < 8; i++) out[i] = i + 1;
  __builtin_memmove(out, out + 1, 12 * one);
  __builtin_memmove(out + 4 + one, out + 4, 12);
  __builtin_memmove(out, out + 4, one - 1);
  __builtin_memmove(out + 8, table, sizeof table);
  char text[8] = "abcde";
  text[2 + one] = 0;
  out[10] = __builtin_strlen(text);
  global int3 *triple = (global int3 *)(out + 64);
  __builtin_nontemporal_store((int3)(4, 5, 6), triple);
  out[11] = __builtin_nontemporal_load(triple).z;
  __builtin_nontemporal_store(9.5f, out + 12);
  *(global int *)__builtin_assume_aligned(out + 13, 4) = 7;
}
