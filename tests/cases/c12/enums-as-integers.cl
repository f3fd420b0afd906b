// An enum of C is used wherever its integer can be. Its enumerators have that type unless all of them fit in an `int`.
// not-as-cpp: Integers do not convert to enums
// expect: 8 1 0 3 2 1 7 2 8 3 2 1
typedef enum Late Late;
enum Late { FIRST, SECOND, THIRD };
enum Mixed { NEGATIVE = -1, HUGE = 0x80000000 };
enum Wide { SMALL, LARGE = 0x80000000 };
enum __attribute__((aligned(8))) Aligned { ALIGNED };
constant enum Late table[] = {THIRD, (enum Late)1};
constant enum Late chosen = SECOND;
Late next(Late late) { return late + 1; }

kernel void test(global int *out) {
  Late late = out[1023];
  *out++ = sizeof(NEGATIVE);
  *out++ = -HUGE < 0;
  *out++ = SMALL - 1 < 0;
  late++, late += 2;
  *out++ = late;
  *out++ = table[out[1000]];
  late = FIRST;
  *out++ = late - 1 > 0;
  switch (next(late)) { case chosen: *out++ = 7; }
  const enum Late known = THIRD;
  int sized[known];
  *out++ = sizeof sized / sizeof *sized;
  *out++ = _Alignof(enum Aligned);
  enum Local { A = 3 } inner = A, *pointer = &inner;
  *out++ = ({ *pointer; });
  *out++ = ((int2)(known)).y;
  *out++ = out[(enum Late)1000] == 0;
}
