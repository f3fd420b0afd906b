// Kernels that read and write images, with samplers from the host and from the source.

constant sampler_t wrapping = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
const sampler_t mirroring = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;

float red(read_only image2d_t image, sampler_t sampler, float x, float y) {
  return read_imagef(image, sampler, (float2)(x, y)).x;
}

kernel void samplers(read_only image2d_t image, sampler_t from_host, global float *out) {
  const sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  sampler_t edged = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  out[0] = red(image, from_host, 1.0f, 1.0f);
  out[1] = red(image, wrapping, 1.375f, 0.25f);
  out[2] = red(image, mirroring, 1.375f, 0.25f);
  out[3] = red(image, bordered, 9.0f, 0.0f);
  out[4] = read_imagef(image, edged, (int2)(9, 9)).x;
  out[5] = read_imagef(image, (int2)(2, 1)).w;
}

kernel void integer_pixels(image2d_t signed_source, read_only image2d_t unsigned_source,
                           write_only image2d_t signed_result, write_only image2d_t unsigned_result) {
  const int2 at = (int2)(get_global_id(0), 0);
  write_imagei(signed_result, at, read_imagei(signed_source, at).wzyx * 2);
  write_imageui(unsigned_result, at, read_imageui(unsigned_source, at) * 2);
}

kernel void queries(read_only image2d_t image, global int *out) {
  vstore4((int4)(get_image_width(image), get_image_height(image), get_image_dim(image)), 0, out);
  out[4] = get_image_channel_order(image) == CLK_RGBA;
  out[5] = get_image_channel_data_type(image);
}
