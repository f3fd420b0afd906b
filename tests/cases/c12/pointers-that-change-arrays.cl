// One pointer leads to several arrays in turn, runs below an array's start, or is null until it is tested.
// items: 4
// expect: 10 10 10 10 6 4321 7 0
int *larger(int *a, int *b) { return *a > *b ? a : b; }
int own_or_given(int *given, int z) {
  int own[2] = {3, 4};
  int *p = z ? given : own;
  return p[z + 1] + *given;
}
int optional(global int *p) { return p ? *p : 0; }

kernel void test(global int *out) {
  local int first[4], second[4];
  int id = get_local_id(0), z = out[1023];
  local int *from = first, *to = second;
  from[id] = id + 1;
  for (int step = 1; step < 4; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[id] = from[id] + from[id ^ step];
    local int *old = from;
    from = to, to = old;
  }
  out[id] = from[id];
  if (id > 0) return;

  int a = 3 + z, b = 5, digits[4] = {1, 2, 3, 4};
  ++*larger(&a, &b);
  out[4] = b;
  for (int *p = digits + 3 + z; p != digits - 1; p--) out[5] = 10 * out[5] + *p;
  out[6] = own_or_given(&a, z);
  out[7] = optional(z ? out : 0);
}
