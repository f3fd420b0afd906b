// A square filter over an image, whose edges are repeated.
#define RADIUS 3
#define SIDE (2 * RADIUS + 1)

kernel void convolution(global float *result, global const float *image, constant float *weights, int width,
                        int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float sum = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        const int row = clamp(y + dy, 0, height - 1);
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            const int column = clamp(x + dx, 0, width - 1);
            sum += image[row * width + column] * weights[(dy + RADIUS) * SIDE + dx + RADIUS];
        }
    }
    result[y * width + x] = sum;
}
