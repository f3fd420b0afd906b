// Bit-fields are placed as the Itanium ABI places them: in units, at zero widths, packed and in unions.
// expect: 80407 50104 40103 100109 160809 100209 5 -859 162 -1 -305419897 1698898192 7 7
#include <stddef.h>

struct Straddle { char tag; int low : 20, high : 20; char end; };
struct Zero { char a : 3; int : 0; char b; };
struct Unnamed { char a; long : 9; char b; };
struct __attribute__((packed)) Packed { char a : 3; long wide : 64; char end; };
struct Aligned { char a : 1; int b : 2 __attribute__((aligned(8))); char end; };
#pragma pack(push, 2)
struct Capped { char a; int b : 30, c : 30; char end; };
#pragma pack(pop)
union Overlay { unsigned low : 4; short wide : 12; unsigned char bytes[4]; };

#define DESCRIBE(type, last) *out++ = sizeof(struct type) * 10000 + _Alignof(struct type) * 100 + offsetof(struct type, last)

void run(int *out) {
  int z = out[1023];
  DESCRIBE(Straddle, end);
  DESCRIBE(Zero, b);
  DESCRIBE(Unnamed, b);
  DESCRIBE(Packed, end);
  DESCRIBE(Aligned, end);
  DESCRIBE(Capped, end);
  union Overlay overlay = {.bytes = {0xA5 + z, 0x3C}};
  *out++ = overlay.low;
  *out++ = overlay.wide;
  overlay.low = 2;
  *out++ = overlay.bytes[0];
  struct Packed packed = {-1, -0x123456789ABCDEF0 + z, 7};
  *out++ = packed.a;
  *out++ = packed.wide >> 32;
  *out++ = packed.wide;
  *out++ = packed.end;
  *out++ = ((unsigned char *)&packed)[8] & 7;
}
