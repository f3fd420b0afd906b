// Every order, and every pair of them, gives a valid module: also those that C11 leaves undefined for the operation.
// options: -cl-std=CL3.0
// expect: 50 25 5 5
#define EACH(F, ...) \
  F(__VA_ARGS__, memory_order_relaxed) F(__VA_ARGS__, memory_order_acquire) F(__VA_ARGS__, memory_order_release) \
  F(__VA_ARGS__, memory_order_acq_rel) F(__VA_ARGS__, memory_order_seq_cst)
#define PAIRS(F) \
  EACH(F, memory_order_relaxed) EACH(F, memory_order_acquire) EACH(F, memory_order_release) \
  EACH(F, memory_order_acq_rel) EACH(F, memory_order_seq_cst)

// The first attempt fails, and learns the value.
#define EXCHANGE(success, failure) \
  expected = -1; \
  out[1] += !atomic_compare_exchange_strong_explicit(cell, &expected, 0, success, failure); \
  atomic_compare_exchange_strong_explicit(cell, &expected, expected + 1, success, failure); \
  expected++; \
  atomic_compare_exchange_strong_explicit(cell, &expected, expected + 1, success + zero, failure + zero);

#define ALONE(unused, order) \
  atomic_store_explicit(cell + 2, atomic_load_explicit(cell + 2, order) + 1, order); \
  out[3] += !atomic_flag_test_and_set_explicit(flag, order); \
  atomic_flag_clear_explicit(flag, order); \
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, memory_scope_work_group);

kernel void test(global int *out) {
  global atomic_int *cell = (global atomic_int *)out;
  global atomic_flag *flag = (global atomic_flag *)(out + 4);
  int expected, zero = out[1023];
  PAIRS(EXCHANGE)
  EACH(ALONE, 0)
}
