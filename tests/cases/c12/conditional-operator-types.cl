// The arms of ?: meet in a common type, and may be void, null, structs or omitted.
// expect: 1 15 4 1 5 8 4 5 6 3 5 1
// expect-as-cpp: 1 15 1 1 5 8 4 5 6 3 5 1
typedef struct { int values[2]; } Pair;
void bump(global int *p) { ++*p; }
Pair pair(int v) { return (Pair){{v, v + 1}}; }

kernel void test(global int *out) {
  int z = out[1023], n = 4 + z;
  out[0] = (z ? 1u : -1) > 0;
  out[1] = (z ? 0.5f : 3) / 2 * 10;
  out[2] = sizeof(z ? (char)1 : (char)2);
  z ? (void)0 : bump(out + 3);
  *(z ? 0 : out + 4) = 5;
  out[5] = (z ? pair(1) : pair(7)).values[1 + z];
  out[6] = n++ ?: 9;
  out[7] = n;
  out[8] = (z ? (int2)(1, 2) : 6).y;
  out[9] = z ? 1 : z + 1 ? n = 2, n + 1 : 4;
  const global int *fixed = out;
  out[10] = (z ? out : fixed)[4];
  out[11] = (0.5f + z) && out;
}
