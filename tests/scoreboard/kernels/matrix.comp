#version 460
// matrix.cl as a compute shader.
#extension GL_EXT_control_flow_attributes : require
#define TILE 16
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(binding = 0) restrict writeonly buffer C { float c[]; };
layout(binding = 1) restrict readonly buffer A { float a[]; };
layout(binding = 2) restrict readonly buffer B { float b[]; };
layout(push_constant) uniform Sizes { uint n; };

shared float a_tile[TILE][TILE], b_tile[TILE][TILE];

void main() {
    const uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    const uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;

    float sum = 0.0;
    for (uint t = 0; t < n; t += TILE) {
        a_tile[y][x] = a[row * n + t + x];
        b_tile[y][x] = b[(t + y) * n + column];
        barrier();
        [[unroll]] for (uint k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier();
    }
    c[row * n + column] = sum;
}
