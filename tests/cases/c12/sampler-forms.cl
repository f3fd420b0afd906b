// Samplers are declared at file scope and in kernels, folded from macros, and passed with every kind of image.
// compile-only: it needs images from the host
enum { NEAREST = CLK_FILTER_NEAREST };
constant sampler_t at_file_scope = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
static const sampler_t never_used = CLK_ADDRESS_NONE | NEAREST;
typedef sampler_t Sampler;

float4 fetch(read_only image3d_t image, Sampler sampler) { return read_imagef(image, sampler, (float4)0.5f); }

kernel void test(global float4 *out, image1d_t line, image1d_array_t lines, image1d_buffer_t buffer,
                 image2d_array_t planes, image3d_t volume, write_only image2d_array_t result, sampler_t given) {
  const sampler_t inside = CLK_ADDRESS_CLAMP | NEAREST;
  out[0] = fetch(volume, at_file_scope) + fetch(volume, inside) + fetch(volume, given);
  out[1] = read_imagef(line, inside, 1) + read_imagef(line, given, 0.5f) + read_imagef(buffer, 2);
  out[2] = read_imagef(lines, CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR, (float2)(0.5f, 1));
  out[3] = convert_float4(get_image_dim(volume)) + get_image_array_size(planes) + get_image_width(lines);
  write_imageui(result, (int4)0, read_imageui(planes, inside, (int4)1));
}
