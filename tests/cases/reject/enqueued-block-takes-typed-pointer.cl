// The parameters of an enqueued block must be pointers to local void.
// options: -cl-std=CL2.0
// reject: 6
// kind: enqueued-block-parameter
kernel void test(global int *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^(local float *scratch) { scratch[0] = 0; }, 16u);
}
