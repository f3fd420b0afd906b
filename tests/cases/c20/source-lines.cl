// A module with source lines is valid and runs, around phis, loop hints and macros.
// options: -g -cl-std=CL2.0
// expect: 45 3
#define TRIPLE(x) ((x) * 3)

int sum_below(int limit) {
  int sum = 0;
  __attribute__((opencl_unroll_hint(2)))
  for (int i = 0; i < limit; i++)
    sum += i;
  return sum;
}

kernel void test(global int *out) {
  int values[2] = {10, 1};
  out[0] = sum_below(values[get_global_id(0)]);
  out[1] = out[0] > 0 ? TRIPLE(values[1]) : 0;
}
