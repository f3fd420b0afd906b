// #error stops the build with its own text, and only in a group that is taken.
// reject: 8
// kind: error-directive
// message: needs a TILE
#if 0
#error never seen
#elif !defined(TILE)
#error this kernel needs a TILE
#endif
kernel void test(global int *out) {}
