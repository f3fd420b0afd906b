#version 460
// reduction.cl as a compute shader.
layout(local_size_x_id = 0) in;
layout(binding = 0) restrict writeonly buffer Sums { float sums[]; };
layout(binding = 1) restrict readonly buffer Values { float values[]; };
layout(push_constant) uniform Sizes { uint count; };

shared float partial[gl_WorkGroupSize.x];

void main() {
    const uint item = gl_LocalInvocationID.x;

    float sum = 0.0;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        sum += values[i];
    partial[item] = sum;

    for (uint stride = gl_WorkGroupSize.x / 2; stride > 0; stride >>= 1) {
        barrier();
        if (item < stride)
            partial[item] += partial[item + stride];
    }
    if (item == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}
