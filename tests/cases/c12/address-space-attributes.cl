// An attribute for an address space applies where the keyword would: among the specifiers, after a `*`, or to the declarator.
// expect: 1 1 1 1 1 7
#define IS(x, type) _Generic(x, type: 1, default: 0)
__attribute__((opencl_constant)) int seven = 7;
kernel void test(__attribute__((opencl_global)) int *out) {
  int after[2] __attribute__((opencl_local));
  __attribute__((__opencl_global__)) int *__attribute__((opencl_local)) pointer;
  global int *trailing __attribute__((opencl_local));
  out[0] = IS(&after[0], local int *);
  out[1] = IS(&pointer, global int *local *);
  out[2] = IS(&trailing, global int *local *);
  out[3] = IS((__attribute__((opencl_constant)) int *)0, constant int *);
  out[4] = IS(&seven, constant int *);
  out[5] = seven;
}
