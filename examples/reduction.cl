// The sum of each row of a matrix, with one work-group for a row.
#include "common.h"

// Adds up one value from each work-item in log2(size) steps. The work-group's size must be a power of two.
static float group_sum(float value, local float *partial) {
  const size_t id = get_local_id(0);
  partial[id] = value;
  for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active)
      partial[id] += partial[id + active];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return partial[0];
}

// `partial` has room for one float for each work-item of a group.
kernel void row_sums(global const float *matrix, uint width, global float *sums, local float *partial) {
  const size_t row = get_group_id(0);

  // Neighbouring work-items read neighbouring elements, which a GPU fetches together.
  float sum = 0.0f;
  for (size_t column = get_local_id(0); column < width; column += get_local_size(0))
    sum += matrix[row_major(row, column, width)];

  sum = group_sum(sum, partial);
  if (get_local_id(0) == 0)
    sums[row] = sum;
}
