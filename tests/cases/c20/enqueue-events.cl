// Events, user events and markers order enqueued blocks.
// not-as-cpp: C++ for OpenCL has no blocks, though clang takes them
// options: -cl-std=CL2.0
// not-on-vulkan: device-side enqueue
// device-queue: yes
// expect: 123 1 0 1 0 1
kernel void test(global int *out) {
  queue_t queue = get_default_queue();
  size_t one[2] = {1, 1};
  clk_event_t start = create_user_event(), events[2], marker, none = CLK_NULL_EVENT;
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &start, &events[0], ^{ out[0] = out[0] * 10 + 2; });
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(one), 0, NULL, &events[1], ^{ out[5] = 1; });
  out[4] = enqueue_marker(queue, 2, events, &marker);
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &marker, NULL, ^{ out[0] = out[0] * 10 + 3; });
  capture_event_profiling_info(events[0], CLK_PROFILING_COMMAND_EXEC_TIME, &out[100]);
  out[0] = 1;
  out[1] = is_valid_event(start);
  out[2] = is_valid_event(none);
  out[3] = queue != CLK_NULL_QUEUE && none == CLK_NULL_EVENT && start != none;
  retain_event(start);
  set_user_event_status(start, CL_COMPLETE);
  release_event(start);
  release_event(start);
  release_event(events[0]);
  release_event(events[1]);
  release_event(marker);
}
