// A definition gets the attributes of the declarations before it, and each spelling of packing counts.
// not-as-cpp: C++ takes these attributes only on a definition
// expect: 5 64 8 5 8 6 32
struct __attribute__((packed)) Declared;
struct Declared { char c; int i; };
typedef struct __attribute__((aligned(64))) Named Named;
struct Named { char c; };
struct Before { char c; int i; };
struct __attribute__((packed)) Before *after(void);
#pragma options align=packed
struct Option { char c; int i; };
#pragma options align=reset
struct Reset { char c; int i; };
#pragma pack(0x2)
struct Hex { char c; int i; };
#pragma pack()
int parameter(int x __attribute__((aligned(32)))) { return __alignof__(x); }

kernel void test(global int *out) {
  out[0] = sizeof(struct Declared);
  out[1] = sizeof(Named);
  out[2] = sizeof(struct Before);
  out[3] = sizeof(struct Option);
  out[4] = sizeof(struct Reset);
  out[5] = sizeof(struct Hex);
  out[6] = parameter(0);
}
