// `?:` can choose between samplers.
// compile-only: it needs an image
const sampler_t nearest = CLK_FILTER_NEAREST;
kernel void sample(read_only image2d_t image, sampler_t given, global float4 *out, int is_given) {
  *out = read_imagef(image, is_given ? given : nearest, (float2)0.5f);
}
kernel void test(global int *out) {}
