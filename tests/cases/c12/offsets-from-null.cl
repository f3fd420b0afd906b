// The usual `offsetof` has its value with an index that is known only at run time.
// expect: 28 1 12
typedef struct { char tag; struct { int key, values[4]; } rows[3]; } Table;
kernel void test(global int *out) {
  int one = out[1023] + 1;
  out[0] = (size_t)&((global Table *)0)->rows[one].values[one - 1];
  out[1] = &((global Table *)0)->rows[one] != 0;
  out[2] = (size_t)((global int *)0 + 3 * one);
}
