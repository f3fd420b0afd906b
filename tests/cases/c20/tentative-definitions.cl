// A variable may be declared many times and defined once or not at all, and blocks reach it through extern.
// options: -cl-std=CL2.0
// expect: 2 5 19 41
int repeated;
int repeated;
extern int initialized;
int initialized = 5;
int initialized;
static int hidden;
extern int hidden;
int completed[];
int completed[3];

int bump_later(void) {
  extern int later;
  return ++later;
}

int later = 40;

kernel void test(global int *out) {
  int z = out[1023];
  repeated += 2;
  hidden += initialized;
  completed[2 + z] = 7;
  out[0] = repeated;
  out[1] = hidden;
  out[2] = sizeof completed + completed[2] + completed[z];
  bump_later();
  out[3] = later;
}
