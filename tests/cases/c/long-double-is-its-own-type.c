// `long double` is stored as `double` is, but `_Generic` tells them apart.
// expect: 1 2 2 1 1
#define KIND(x) _Generic(x, double: 1, long double: 2)
void run(int *out) {
  long double wide = out[1023];
  out[0] = KIND(1.0);
  out[1] = KIND(1.0L);
  out[2] = KIND(wide * 2.0);
  out[3] = KIND(1LL + 1.0);
  out[4] = KIND((double)wide);
}
