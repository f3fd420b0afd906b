// A multisampled image need not be `read_only`.
// options: -cl-std=CL2.0
// compile-only: it needs images
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
kernel void sample(read_write image2d_msaa_t one, read_write image2d_array_msaa_t many, global float4 *out) {
  *out = read_imagef(one, (int2)0, 1) + read_imagef(many, (int4)0, get_image_num_samples(many) - 1);
}
kernel void test(global int *out) {}
