// Overloads are chosen by exact type, then promotion, by vector width and by the pointer's address space.
// expect: 1 2 3 4 1 5 10 20 30 40
#define OVERLOAD __attribute__((overloadable))
OVERLOAD int kind(int v) { return 1; }
OVERLOAD int kind(uint v) { return 2; }
OVERLOAD int kind(float v) { return 3; }
int OVERLOAD kind(float4 v) { return 4; }
int kind(int a, int b) OVERLOAD;
OVERLOAD int space(global int *p) { return 10; }
OVERLOAD int space(local int *p) { return 20; }
OVERLOAD int space(private int *p) { return 30; }
OVERLOAD int space(const private int *p) { return 40; }

kernel void test(global int *out) {
  local int shared;
  int own = 0;
  const int fixed = 0;
  out[0] = kind(1);
  out[1] = kind(1u);
  out[2] = kind(1.0f);
  out[3] = kind((float4)1);
  out[4] = kind((ushort)1);
  out[5] = kind(1.5f, 'a');
  out[6] = space(out);
  out[7] = space(&shared);
  out[8] = space(&own);
  out[9] = space(&fixed);
}

OVERLOAD int kind(int a, int b) { return kind(a) + kind((float)b) + a; }
