// With no instructions, operands are evaluated once, and an input that shares an output's register is copied to it.
// expect: 5 7 1 2
__asm__("");
kernel void test(global int *out) {
  int kept = 5, copy, steps = 0, values[2] = {1, 2};
  __asm__ __volatile__("" : "+r"(kept));
  __asm__(" " "\n" : [result] "=r"(copy) : "0"(kept + 2) : "cc", "memory");
  __asm__ volatile("" : "+r"(values[steps++]));
  out[2] = steps;
  __asm__ volatile("" : : "r"(steps++), "m"(*out));
  out[0] = kept, out[1] = copy, out[3] = steps;
}
