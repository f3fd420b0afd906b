// `_Generic` tells `long long` from `long`, `signed char` from `char`, and one enum from another, through every operator.
// options: -Wno-long-long
// not-as-cpp: Enums are compatible with no integer
// expect: 4 3 4 4 3 4 4 3 4 4 2 2 2 2 2 1 5 6 6 5 5 1 0 1 0
#define KIND(x) _Generic(x, char: 1, signed char: 2, long: 3, long long: 4, default: 0)
#define ENUM(x) _Generic(x, enum Colour: 5, Shape: 6, default: 0)
enum Colour { RED };
typedef enum { SQUARE } Shape;
typedef struct { signed char small; } Pair;
Pair pair(void) { return (Pair){1}; }
Shape shape(void) { return SQUARE; }

kernel void test(global int *out) {
  long long wide = out[1023];
  const signed char fixed = 1;
  signed char small = 0;
  enum Colour colour = RED;
  *out++ = KIND(1LL);
  *out++ = KIND((long)1LL);
  *out++ = KIND(wide + 1L);
  *out++ = KIND(-wide);
  *out++ = KIND(1L << wide);
  *out++ = KIND(small ? 1L : wide);
  *out++ = KIND(1 ? 1L : 2LL);
  *out++ = KIND((long)wide);
  *out++ = KIND((__typeof__(wide * 2))0);
  *out++ = KIND(({ wide; }));
  *out++ = KIND(fixed);
  *out++ = KIND(small++);
  *out++ = KIND(small = 1);
  *out++ = KIND((wide, small));
  *out++ = KIND(pair().small);
  *out++ = KIND((char)small);
  *out++ = ENUM(colour);
  *out++ = ENUM(shape());
  *out++ = ENUM((Shape)colour);
  *out++ = ENUM(colour++);
  *out++ = ENUM((small, colour));
  *out++ = _Generic(colour, uint: 1, default: 0);
  *out++ = __builtin_types_compatible_p(enum Colour, Shape);
  *out++ = __builtin_types_compatible_p(Shape, uint);
  *out++ = __builtin_types_compatible_p(char *, signed char *);
}
