// The pragma allows a variadic prototype, and no call of it.
// reject: 6
// kind: variadic-function
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
int sum(int count, ...);
kernel void test(global int *out) { *out = sum(1, 2); }
