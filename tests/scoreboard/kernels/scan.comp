#version 460
// scan.cl as a compute shader.
layout(local_size_x_id = 0) in;
layout(binding = 0) restrict writeonly buffer Sums { uint sums[]; };
layout(binding = 1) restrict readonly buffer Values { uint values[]; };

const uint n = 2 * gl_WorkGroupSize.x;
shared uint tree[n];

void main() {
    const uint item = gl_LocalInvocationID.x, first = 2 * gl_GlobalInvocationID.x;
    tree[2 * item] = values[first];
    tree[2 * item + 1] = values[first + 1];

    uint offset = 1;
    for (uint busy = n / 2; busy > 0; busy /= 2) {
        barrier();
        if (item < busy)
            tree[offset * (2 * item + 2) - 1] += tree[offset * (2 * item + 1) - 1];
        offset *= 2;
    }
    if (item == 0)
        tree[n - 1] = 0;
    for (uint busy = 1; busy < n; busy *= 2) {
        offset /= 2;
        barrier();
        if (item < busy) {
            const uint left = offset * (2 * item + 1) - 1, right = left + offset;
            const uint carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier();
    sums[first] = tree[2 * item];
    sums[first + 1] = tree[2 * item + 1];
}
