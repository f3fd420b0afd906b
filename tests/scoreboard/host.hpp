// Enough of OpenCL for g++ to run a C++ case on the host, as one work-item. It has no vectors or address spaces.

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef decltype(sizeof 0) size_t;

#define HOST_BUILTINS(T)                          \
  inline T min(T a, T b) { return b < a ? b : a; } \
  inline T max(T a, T b) { return a < b ? b : a; } \
  inline T clamp(T v, T low, T high) { return min(max(v, low), high); }
HOST_BUILTINS(int)
HOST_BUILTINS(uint)
HOST_BUILTINS(long)
HOST_BUILTINS(float)

#define kernel extern "C"
#define global
#define constant

#ifndef OUT_INTS
#define OUT_INTS 1024
#endif

kernel void test(global int *out);

int main() {
  static int out[OUT_INTS];
  test(out);
  for (int value : out) __builtin_printf("%d ", value);
}
