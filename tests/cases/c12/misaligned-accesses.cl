// C leaves them undefined, but programs that were written on CPUs have them, and get what is at that address.
// expect: 67305985 84148994 100992003 117835012 1284 151521030 -1 50463231 -252 -1426063361 -69 1 84148994 -1 286331391 -239 84148994
typedef struct __attribute__((packed)) {
  char tag;
  int value;
} Packed;
__attribute__((noinline)) int load(const int *p) { return *p; }

kernel void test(global int *out) {
  const int zero = out[100];
  uchar bytes[16];
  for (int i = 0; i < 16; i++)
    bytes[i] = i + 1;
  for (int i = 0; i < 4; i++)
    out[i] = *(int *)(bytes + i + zero);
  out[4] = *(short *)(bytes + 3 + zero);
  out[5] = *(long *)(bytes + 1 + zero) >> 32;

  int words[4] = {-1, -1, -1, -1};
  *(int *)((char *)words + 5 + zero) = 0x04030201;
  out[6] = words[0];
  out[7] = words[1];
  out[8] = words[2];
  words[0] = words[1] = -1;
  *(ushort *)((char *)words + 3 + zero) = 0xBBAA;
  out[9] = words[0];
  out[10] = words[1];

  Packed packed[2] = {{0, 1}, {0, 2}};
  out[11] = load((int *)(&packed[zero].tag + 1));

  local int shared[4];
  for (int i = 0; i < 16; i++)
    ((local uchar *)shared)[i] = i + 1;
  out[12] = *(local int *)((local char *)shared + 1 + zero);
  shared[0] = shared[1] = shared[2] = -1;
  *(local int *)((local char *)shared + 5 + zero) = 0x11111111;
  out[13] = shared[0];
  out[14] = shared[1];
  out[15] = shared[2];
  out[16] = *(int *)((size_t)bytes + 1 + zero);
}
