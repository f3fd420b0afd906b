// A name's scope starts after its declarator, each statement is a block, and `struct S;` starts a new type.
// expect: 16 1 12 8 2 8 9 2
struct S { char c; };
enum { N = 2 };

kernel void test(global int *out) {
  int z = out[1023];
  {
    struct S;
    struct Holder { struct S *p; } holder;
    struct S { long a, b; };
    out[0] = sizeof *holder.p;
  }
  out[1] = sizeof(struct S);
  {
    int N[N + 1];
    out[2] = sizeof N;
  }
  {
    enum { N = N + 5, M = N + 1 };
    out[3] = M;
  }
  short self = sizeof self;
  out[4] = self;
  for (int z = 3; z < 4; z++) {
    int z = 8;
    out[5] += z;
  }
  if (sizeof(enum { N = 9 }))
    out[6] = N;
  out[7] = N + z;
}
