// The sub-groups that a block would run in can be asked for.
// not-as-cpp: C++ for OpenCL has no blocks, though clang takes them
// options: -cl-std=CL3.0
// not-on-vulkan: device-side enqueue
// compile-only: Intel's runtime hangs on these queries, in the translator's module too
void (^nothing)(void) = ^{};

kernel void test(global int *out) {
  ndrange_t range = ndrange_1D(64, 32);
  out[0] = get_kernel_sub_group_count_for_ndrange(range, nothing) * get_kernel_max_sub_group_size_for_ndrange(range, nothing) >= 32;
}
