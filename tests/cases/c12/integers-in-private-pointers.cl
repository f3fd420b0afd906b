// An integer that is made a pointer comes back with all its bits, in any address space.
// expect: 1 1 1 1 1 6
typedef struct {
  void *cookie;
} Callback;
__attribute__((noinline)) ulong bits(void *p) { return (ulong)p; }

kernel void test(global int *out) {
  const ulong big = 0x123400000008UL + out[100];
  out[0] = bits((void *)big) == big;
  out[1] = (ulong)((local int *)big + 1) == big + 4;
  Callback callbacks[2] = {{(void *)big}, {(void *)(ulong)0x80000000u}};
  out[2] = bits(callbacks[out[100]].cookie) == big;
  out[3] = bits(callbacks[out[100] + 1].cookie) == 0x80000000u;
  int numbers[2] = {5, 6};
  int *chosen = out[100] ? numbers : (int *)0x700000000UL;
  out[4] = chosen != 0 && (ulong)chosen >> 32 == 7;
  out[5] = *(int *)(bits(numbers) + 4);
}
