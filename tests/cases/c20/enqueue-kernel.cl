// Enqueued blocks get their captures, their ND-range and their local memory, and can enqueue more.
// not-on-vulkan: device-side enqueue
// options: -cl-std=CL2.0 -cl-ext=+cl_khr_device_enqueue_local_arg_types
// device-queue: yes
// expect: 0 0 0 33 24 1 7 8 10 321 1
typedef struct { char tag; long weight; } Parcel;

void count_down(global int *digits, int level) {
  *digits = *digits * 10 + level;
  if (level > 1)
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ count_down(digits, level - 1); });
}

kernel void test(global int *out) {
  queue_t queue = get_default_queue();
  Parcel parcel = {3 + out[1023], 30};
  out[0] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ out[3] = parcel.tag + parcel.weight; });

  size_t offset[3] = {7, 8, 0}, items[3] = {2, 3, 4}, group[3] = {1, 1, 2};
  void (^count)(void) = ^{
    if (atomic_inc(&out[4]) == 0) {
      out[5] = get_local_size(2) == 2;
      out[6] = get_global_offset(0);
      out[7] = get_global_offset(1);
    }
  };
  ndrange_t box = ndrange_3D(offset, items, group);
  out[1] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, box, count);

  out[2] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4, 4), ^(local void *first, local int *second) {
    size_t id = get_local_id(0);
    ((local int *)first)[id] = id;
    second[id] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[8], ((local int *)first)[3 - id] + second[3 - id]);
  }, 4 * sizeof(int), 16u);

  count_down(&out[9], 3);
  out[10] = get_kernel_work_group_size(count) >= get_kernel_preferred_work_group_size_multiple(^{});
}
