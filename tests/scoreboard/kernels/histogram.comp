#version 460
// histogram.cl as a compute shader.
layout(local_size_x_id = 0) in;
layout(binding = 0) restrict buffer Bins { uint bins[]; };
layout(binding = 1) restrict readonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Sizes { uint count; };

const uint BINS = 256;
shared uint counts[BINS];

uint brightness(uint pixel) {
    return (77 * (pixel & 255) + 150 * (pixel >> 8 & 255) + 29 * (pixel >> 16 & 255)) >> 8;
}

void main() {
    for (uint i = gl_LocalInvocationID.x; i < BINS; i += gl_WorkGroupSize.x)
        counts[i] = 0;
    barrier();

    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        atomicAdd(counts[brightness(pixels[i])], 1);
    barrier();

    for (uint i = gl_LocalInvocationID.x; i < BINS; i += gl_WorkGroupSize.x)
        if (counts[i] != 0)
            atomicAdd(bins[i], counts[i]);
}
