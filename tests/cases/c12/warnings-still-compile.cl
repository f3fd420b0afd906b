// What drivers only warn about gives a module that runs.
// expect: 3 4 2
// warning: 6 no_such_extension
// warning: 7 no_such_attribute

#pragma OPENCL EXTENSION no_such_extension : enable
__attribute__((no_such_attribute(1, "two"))) int three(void) { return 3; }

int sometimes_returns(int v) {
  if (v)
    return 4;
}

kernel void test(global int *out) {
  int excess[2] = {1, 2, 3};
  global uint *other_sign = out;
  other_sign[0] = three();
  out[1] = sometimes_returns(1 + out[1023]);
  out[2] = excess[1];
}
