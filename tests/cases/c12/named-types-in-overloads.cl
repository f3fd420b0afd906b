// Overloads tell twin types and enums apart, and see the type that a bit-field is declared with.
// options: -Wno-long-long
// not-as-cpp: An enumerator has its enum's type
// expect: 1 2 3 4 5 6 7 8 7 9 8 2 10 11 32 8 255 4 7
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
#define OVERLOAD(name, type, value) __attribute__((overloadable)) int name(type x) { return value; }
enum Colour { RED };
enum Shape { SQUARE };
enum Other { OTHER };
enum __attribute__((packed)) Packed { PACKED };
enum Fixed : uchar { FIXED };
OVERLOAD(which, char, 1) OVERLOAD(which, signed char, 2) OVERLOAD(which, long, 3) OVERLOAD(which, long long, 4)
OVERLOAD(which, enum Colour, 5) OVERLOAD(which, enum Shape, 6) OVERLOAD(which, int, 7) OVERLOAD(which, uint, 8)
OVERLOAD(which, uchar, 9) OVERLOAD(which, char *, 10) OVERLOAD(which, signed char *, 11)
OVERLOAD(promoted, int, 7) OVERLOAD(promoted, long, 3)

kernel void test(global int *out) {
  char plain = 0;
  signed char minus = out[1023] - 1;
  struct { uint bits : 3; signed char small : 2; } fields = {0};
  *out++ = which(plain);
  *out++ = which(minus);
  *out++ = which(1L);
  *out++ = which(1LL);
  *out++ = which((enum Colour)0);
  *out++ = which((enum Shape)0);
  *out++ = which(RED);
  *out++ = which((enum Other)0);
  *out++ = which((enum Packed)0);
  *out++ = which(FIXED);
  *out++ = which(fields.bits);
  *out++ = which(fields.small);
  *out++ = which(&plain);
  *out++ = which(&minus);
  *out++ = popcount(minus); // No builtin takes a `signed char`.
  *out++ = popcount((char)minus);
  *out++ = as_uchar(minus);
  *out++ = sizeof(abs((enum Packed)0));
  *out++ = promoted(fields.bits);
}
