// The host could not set the arguments.
// reject: 5
// kind: variadic-function
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
kernel void test(int count, ...) {}
