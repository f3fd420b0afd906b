// An empty struct has no size, and can still be a member, an element, an argument and a result.
// expect: 0 8 34 2 2 4
// not-as-cpp: it would read padding, since an empty class has a size
typedef struct {} Empty;
typedef struct { int a; Empty nothing; int b; Empty several[3]; } Holder;
constant Holder fixed = {1, {}, 2};

Empty pass(Empty e, global int *calls) { ++*calls; return e; }
int around(int a, Empty e, int b) { return 10 * a + b; }

kernel void test(global int *out) {
  int z = out[1023];
  Empty e = {};
  Holder h = {3 + z, {}, 4};
  h.nothing = pass(pass(e, out + 4), out + 4);
  out[0] = sizeof(Empty);
  out[1] = sizeof(Holder);
  out[2] = around(h.a, h.several[1], h.b);
  out[3] = ((constant int *)&fixed)[1 + z];
  out[5] = (char *)&h.nothing - (char *)&h;
}
