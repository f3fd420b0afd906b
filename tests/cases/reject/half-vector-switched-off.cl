// Only the scalar `half` exists without its extension.
// options: -cl-ext=-cl_khr_fp16
// reject: 5
// kind: missing-feature
kernel void test(global half4 *values) {}
