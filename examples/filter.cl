// Image filters that weigh each pixel's 3 x 3 neighbourhood.
#include "common.h"

// Past the border, the nearest pixel repeats.
constant sampler_t repeat_border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

constant float binomial[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
constant float laplacian[3][3] = {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}};

static float4 convolve(read_only image2d_t image, int2 centre, constant float weights[3][3]) {
  float4 sum = 0.0f;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++)
      sum += weights[y + 1][x + 1] * read_imagef(image, repeat_border, centre + (int2)(x, y));
  return sum;
}

kernel void blur(read_only image2d_t source, write_only image2d_t result) {
  write_imagef(result, position(), convolve(source, position(), binomial) / 16.0f);
}

// Subtracting the curvature makes edges steeper.
kernel void sharpen(read_only image2d_t source, write_only image2d_t result) {
  const float4 pixel = read_imagef(source, repeat_border, position());
  write_imagef(result, position(), pixel - convolve(source, position(), laplacian));
}
