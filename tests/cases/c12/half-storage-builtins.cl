// clang's builtins read and write halves with no extension. Its pragmas allow types that nothing makes a value of.
// expect: 15872 3 6 5 1
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
typedef int (*Logger)(constant char *, ...);
constant int seven = ((void)0, 7);

kernel void test(global int *out) {
  __builtin_store_halff(out[1023] + 1.5f, (global half *)out);
  out[1] = 2 * __builtin_load_halff((global half *)out);
  __builtin_store_half(6.0, (global half *)(out + 9));
  out[2] = __builtin_load_half((global half *)(out + 9));
  out[3] = __builtin_canonicalizef(out[1023] + seven - 2);
  Logger none = 0;
  out[4] = !none;
}
