// #pragma pack caps the alignment of members, nests through push and pop, and applies inside functions.
// expect: 16 25 5 6 8 12 16 2 16 8 4
#pragma pack(push, 2)
typedef struct { char a; int b; char c; long d; } Two;
#pragma pack(push, 1)
typedef struct { char a; int2 b; Two c; } One;
typedef union { char a[5]; int b; } Odd;
#pragma pack(pop)
typedef struct { char a; int b; } TwoAgain;
#pragma pack(pop)
typedef struct { char a; int b; } Natural;

kernel void test(global int *out) {
  int z = out[1023];
#pragma pack(4)
  struct Inner { char a; long b; } inner[2] = {{1, 2}, {3, 4L << 32}};
#pragma pack()
  struct After { char a; long b; };
  One ones[2] = {{1, (int2)(2, 3)}, {4, (int2)(5, 6), {7, 8, 9, 10}}};
  out[0] = sizeof(Two);
  out[1] = sizeof(One);
  out[2] = sizeof(Odd);
  out[3] = sizeof(TwoAgain);
  out[4] = sizeof(Natural);
  out[5] = sizeof(struct Inner);
  out[6] = sizeof(struct After);
  out[7] = __alignof__(Two);
  out[8] = ones[1 + z].b.y + ones[1 + z].c.d;
  out[9] = ((char *)ones)[sizeof(One) + 9 + 2 + z];
  out[10] = inner[1 + z].b >> 32;
}
