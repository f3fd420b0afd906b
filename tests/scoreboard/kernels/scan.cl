// Blelloch's exclusive prefix sum of each block, with two elements to a work-item.
kernel void scan(global uint *sums, global const uint *values, local uint *tree) {
    const int item = get_local_id(0), n = 2 * get_local_size(0);
    const size_t first = 2 * get_global_id(0);
    tree[2 * item] = values[first];
    tree[2 * item + 1] = values[first + 1];

    int offset = 1;
    for (int active = n / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            tree[offset * (2 * item + 2) - 1] += tree[offset * (2 * item + 1) - 1];
        offset *= 2;
    }
    if (item == 0)
        tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        offset /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active) {
            const int left = offset * (2 * item + 1) - 1, right = left + offset;
            const uint carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[first] = tree[2 * item];
    sums[first + 1] = tree[2 * item + 1];
}
