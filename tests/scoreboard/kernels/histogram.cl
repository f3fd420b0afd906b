// Counts pixels by brightness, first within a work-group and then across them.
#define BINS 256

static uint brightness(uchar4 pixel) {
    return (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}

kernel void histogram(global uint *bins, global const uchar4 *pixels, int count) {
    local uint counts[BINS];
    for (int i = get_local_id(0); i < BINS; i += get_local_size(0))
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&counts[brightness(pixels[i])]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_local_id(0); i < BINS; i += get_local_size(0))
        if (counts[i])
            atomic_add(&bins[i], counts[i]);
}
