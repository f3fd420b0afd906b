// Samplers that are chosen at run time: within a function, and between a caller's and the function's own.

constant sampler_t wrapping = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t mirroring = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;

float red(read_only image2d_t image, sampler_t sampler) {
  return read_imagef(image, sampler, (float2)(1.375f, 0.25f)).x;
}

float red_or_wrapped(read_only image2d_t image, sampler_t sampler, int is_kept) {
  return red(image, is_kept ? sampler : wrapping);
}

kernel void chosen(read_only image2d_t image, sampler_t first, sampler_t second, global float *out) {
  for (int i = 0; i < 3; i++)
    out[i] = red(image, i == 0 ? first : i == 1 ? wrapping : mirroring);
  out[3] = red_or_wrapped(image, second, out[0] > 0);
  out[4] = red_or_wrapped(image, second, out[0] < 0);
}
