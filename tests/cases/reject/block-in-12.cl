// Before OpenCL C 2.0 there are no blocks, and `pipe` is a name.
// reject: 7
// kind: missing-feature
// message: a block needs OpenCL C 2.0
kernel void test(global int *out) {
  int pipe = 1;
  int (^get)(void);
}
