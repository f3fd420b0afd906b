// A call chooses among the overloads that come before it, and a prototype is the same overload as its definition.
// expect: 1 2 1 3 4
#define OVERLOADED __attribute__((overloadable))
OVERLOADED int pick(long x) { return 1; }
int early(void) { return pick(0); }
OVERLOADED int pick(const int x);
OVERLOADED int pick(int (*rows)[]);
OVERLOADED int pick(int *values) { return 4; }
OVERLOADED int pick(int x) { return 2; }
OVERLOADED int pick(int (*rows)[2]) { return 3; }

kernel void test(global int *out) {
  int rows[2][2];
  out[0] = early();
  out[1] = pick(0);
  out[2] = pick(0L);
  out[3] = pick(rows);
  out[4] = pick(rows[0]);
}
