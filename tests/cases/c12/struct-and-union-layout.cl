// Members sit at their natural alignment, a 3-vector takes four lanes, and a union's size is rounded up.
// expect: 48 32 32 4 6 16 8 32 1073741824 7 2
typedef struct { char a; float3 b; char c; } Spaced;
typedef union { char bytes[17]; int4 lanes; } Wide;
typedef struct { short a; union { char b[3]; short c; } u; char d; long e[1]; } Mixed;
typedef struct { char a; uchar3 b; char c; char16 d; } Bytes;
#define OFFSET(type, member) __builtin_offsetof(type, member)

kernel void test(global int *out) {
  int z = out[1023];
  out[0] = sizeof(Spaced);
  out[1] = OFFSET(Spaced, c);
  out[2] = sizeof(Wide);
  out[3] = OFFSET(Mixed, u.b[2]);
  out[4] = OFFSET(Mixed, d);
  out[5] = sizeof(Mixed);
  out[6] = OFFSET(Bytes, c);
  out[7] = sizeof(Bytes);
  global Spaced *spaced = (global Spaced *)(out + 64);
  spaced[1 + z].b.z = as_float(0x40000000);
  spaced[1 + z].c = 7;
  out[8] = out[64 + 12 + 6];
  out[9] = out[64 + 12 + 8];
  Wide wide[2] = {{{0}}, {.lanes = (int4)(1, 2, 3, 4)}};
  out[10] = ((int *)wide)[9 + z];
}
