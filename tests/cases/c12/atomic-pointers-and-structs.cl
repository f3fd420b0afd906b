// The atomic builtins of gcc and clang take pointers, and structs that are as aligned as they are large.
// expect: 1 1 2 1 0 3 1 5 6 1 7 2 1
typedef struct __attribute__((aligned(4))) { short low, high; } Pair;

kernel void test(global int *out) {
  local Pair shared;
  global int *volatile cell = out, *expected = out;
  __atomic_store_n(&cell, out + 1, __ATOMIC_RELAXED);
  out[0] = __atomic_load_n(&cell, __ATOMIC_RELAXED) - out;
  out[1] = __atomic_exchange_n(&cell, out + 2, __ATOMIC_RELAXED) - out;
  out[2] = __atomic_fetch_add(&cell, sizeof(int), __ATOMIC_RELAXED) - out;
  out[3] = cell == out + 3;
  out[4] = __atomic_compare_exchange_n(&cell, &expected, out, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  out[5] = expected - out;
  out[6] = __sync_bool_compare_and_swap(&cell, out + 3, 0) && !cell;
  Pair first = {5, 6}, second = {7, 2}, seen;
  __atomic_store(&shared, &first, __ATOMIC_RELAXED);
  __atomic_load(&shared, &seen, __ATOMIC_RELAXED);
  out[7] = seen.low;
  out[8] = seen.high;
  out[9] = __atomic_compare_exchange(&shared, &seen, &second, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  __atomic_exchange(&shared, &first, &seen, __ATOMIC_RELAXED);
  out[10] = seen.low;
  out[11] = seen.high;
  cell = out;
  __atomic_store_n(&cell, 0, __ATOMIC_RELAXED);
  out[12] = !cell;
}
