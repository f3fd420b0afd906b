// A sum for each work-group: every item strides over the input, and a tree adds up the items.
kernel void reduction(global float *sums, global const float *values, uint count, local float *partial) {
    const uint item = get_local_id(0);

    float sum = 0.0f;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        sum += values[i];
    partial[item] = sum;

    for (uint stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < stride)
            partial[item] += partial[item + stride];
    }
    if (item == 0)
        sums[get_group_id(0)] = partial[0];
}
