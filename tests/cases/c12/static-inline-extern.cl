// Linkage comes from all of a function's declarations, in whatever order they stand.
// expect: 1 2 3 4 5 6 7 4
static int hidden(int);
int hidden(int v) { return v + 1; }
extern int hidden(int);

inline int made_external(int v) { return v + 2; }
extern int made_external(int);

int declared_first(int);
inline int declared_first(int v) { return v + 3; }

extern inline int both(int v) { return v + 4; }
inline static int reordered(int v) { return both(v) + 1; }
int static __inline__ __attribute__((always_inline)) spelled(int v) { return v + 6; }
__attribute__((noinline)) int apart(int v) { return v + 7; }
int never_defined(int);

kernel void test(global int *out) {
  int z = out[1023];
  out[0] = hidden(z);
  out[1] = made_external(z);
  out[2] = declared_first(z);
  out[3] = both(z);
  out[4] = reordered(z);
  out[5] = spelled(z);
  out[6] = apart(z);
  out[7] = sizeof(never_defined(z));
}
