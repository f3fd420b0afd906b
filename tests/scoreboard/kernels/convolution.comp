#version 460
// convolution.cl as a compute shader.
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) restrict writeonly buffer Result { float result[]; };
layout(binding = 1) restrict readonly buffer Image { float image[]; };
layout(binding = 2) restrict readonly buffer Weights { float weights[]; };
layout(push_constant) uniform Sizes { int width, height; };

const int RADIUS = 3;
const int SIDE = 2 * RADIUS + 1;

void main() {
    const int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
    if (x >= width || y >= height)
        return;

    float sum = 0.0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        const int row = clamp(y + dy, 0, height - 1);
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            const int column = clamp(x + dx, 0, width - 1);
            sum += image[row * width + column] * weights[(dy + RADIUS) * SIDE + dx + RADIUS];
        }
    }
    result[y * width + x] = sum;
}
