// `cl_khr_extended_async_copies` copies rectangles and boxes, and nothing if they are empty.
// items: 2
// expect: 5 6 9 10 0 1 4 5 16 17 20 21 0
kernel void test(global int *out) {
  global int *grid = out + 64;
  local int tile[12];
  for (int i = get_local_id(0); i < 32; i += 2) grid[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  event_t event = async_work_group_copy_2D2D(tile, 0, grid, 5, sizeof(int), 2, 2, 4, 2, 0);
  event = async_work_group_copy_3D3D(tile, 4, grid, 0, sizeof(int), 2, 2, 2, 4, 16, 2, 4, event);
  wait_group_events(1, &event);
  event = async_work_group_copy_2D2D(out, 0, tile, 0, sizeof(int), 3, 4, 3, 3, 0);
  event = async_work_group_copy_2D2D(out, 12, tile, 0, sizeof(int), 1, grid[0], 1, 1, event);
  wait_group_events(1, &event);
}
