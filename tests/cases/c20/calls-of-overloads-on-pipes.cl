// Overloads that differ only in a pipe are functions of their own.
// options: -cl-std=CL2.0
// not-on-vulkan: pipes
// compile-only: yes
__attribute__((overloadable)) char side(read_only pipe int p) { return 1; }
__attribute__((overloadable)) short side(write_only pipe int p) { return 2; }
__attribute__((overloadable)) long side(write_only pipe float p);
__attribute__((overloadable)) long side(write_only pipe float p) { return 3; }
kernel void test(global int *out, read_only pipe int a, write_only pipe int b, write_only pipe float c) {
  _Static_assert(sizeof side(a) == 1 && sizeof side(b) == 2 && sizeof side(c) == 8, "each has its own");
  out[0] = side(a) + side(b) + side(c);
}
