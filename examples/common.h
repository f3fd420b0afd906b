// What the example kernels share. spvc compiles each of these functions once for all that include it.
#pragma once

// Where an element lies in a matrix that is stored row by row.
inline size_t row_major(size_t row, size_t column, size_t width) { return row * width + column; }

// An element of such a matrix, or zero outside it, so that sizes need not be multiples of a work-group's.
inline float element_or_zero(global const float *matrix, uint height, uint width, size_t row, size_t column) {
  return row < height && column < width ? matrix[row_major(row, column, width)] : 0.0f;
}

// This work-item's place in a two-dimensional launch.
inline int2 position(void) { return (int2)(get_global_id(0), get_global_id(1)); }
