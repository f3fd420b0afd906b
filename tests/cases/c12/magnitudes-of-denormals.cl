// A device that flushes denormals may give zero for the greater of two, but not the lesser.
// expect: 1 1 1 1
int is_or_flushed(float got, float wanted) { return as_uint(got) == as_uint(wanted) || as_uint(got) << 1 == 0; }

kernel void test(global int *out) {
  const float small = as_float(0x7ff + out[100]), large = as_float(0x807fffff + out[100]);
  const float opposite = as_float(0x800007ff + out[100]);
  out[0] = is_or_flushed(maxmag(small, large), large);
  out[1] = is_or_flushed(minmag(small, large), small);
  out[2] = is_or_flushed(maxmag(small, opposite), small);
  out[3] = is_or_flushed(minmag(small, opposite), opposite);
}
