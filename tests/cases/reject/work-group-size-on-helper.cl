// A required work-group size belongs on a kernel.
// reject: 4
// kind: kernel-attribute-on-function
__attribute__((reqd_work_group_size(64, 1, 1))) void step_one(global int *out) { out[0] = 1; }
kernel void test(global int *out) { step_one(out); }
