// A prototype of `printf` must agree with the builtin.
// reject: 4
// kind: conflicting-types
void printf(constant char *format, ...);
