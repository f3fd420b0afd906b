// printf with each kind of conversion.

kernel void print(int zero, global int *succeeded) {
  // Success is 0 by the specification, but Intel's runtime returns the length.
  *succeeded = printf("plain\n") >= 0;
  printf("%d %u %#x %o %c %5d|%-5d|%05d %%\n", zero - 7, zero - 1u, 255, 8, 'q', 42, 42, 42);
  printf("%hhd %hu %ld %lx\n", (char)(zero - 3), (ushort)65535, -5000000000L, 0xfedcba9876543210UL);
  printf("%f %.2f %e %g\n", 1.5f + zero, 2.25, 1024.0f, 0.5f);
  printf("%s and %.3s\n", "one", "twofold");
  printf("%v4hld %v2hhx %.1v3hlf\n", (int4)(1, 2, 3, zero - 4), (uchar2)(10, 255), (float3)(0.5f, 1, 2));
  printf("%v2ld\n", (long2)(1L << 40, -1));
}
