// A matrix product in tiles. Each work-group copies a tile of each factor into local memory, where its
// work-items use every element TILE times for one read from global memory.
#include "common.h"

#define TILE 8

// product (rows x columns) = left (rows x depth) * right (depth x columns)
__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void matrix_product(global const float *restrict left, global const float *restrict right,
                           global float *restrict product, uint rows, uint depth, uint columns) {
  local float left_tile[TILE][TILE], right_tile[TILE][TILE];
  const uint column = position().x, row = position().y;
  const uint x = get_local_id(0), y = get_local_id(1);

  float sum = 0.0f;
  for (uint start = 0; start < depth; start += TILE) {
    left_tile[y][x] = element_or_zero(left, rows, depth, row, start + x);
    right_tile[y][x] = element_or_zero(right, depth, columns, start + y, column);
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint k = 0; k < TILE; k++)
      sum = fma(left_tile[y][k], right_tile[k][x], sum);
    // No work-item may load the next tile while another still reads this one.
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (row < rows && column < columns)
    product[row_major(row, column, columns)] = sum;
}
