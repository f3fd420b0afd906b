// `__alignof__` of a variable or a member is the alignment that its declaration gives it.
// expect: 64 32 16 1 32 2 4 4 128
extern constant int declared __attribute__((aligned(64)));
constant int declared = 1;
struct __attribute__((packed)) tight { char c; int i; };
struct loose { char c; int i __attribute__((aligned(32))); };
#pragma pack(2)
struct capped { char c; long l; };
#pragma pack()

kernel void test(global int *out) {
  int mine __attribute__((aligned(32)));
  local int shared[2] __attribute__((aligned(16)));
  struct tight t;
  out[0] = __alignof__(declared);
  out[1] = __alignof__(mine);
  out[2] = __alignof__(shared);
  out[3] = __alignof__(t.i);
  out[4] = __alignof__(((struct loose *)0)->i);
  out[5] = __alignof__(((struct capped *)0)->l);
  out[6] = __alignof__(shared[0]);
  out[7] = __alignof__(mine + 1);
  int own __attribute__((aligned(128))) = __alignof__(own);
  out[8] = own;
}
