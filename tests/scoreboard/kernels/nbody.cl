// The pull of all bodies on each. A body is its position, with its mass in `w`.
#define SOFTENING 0.01f

static inline float3 pull(float4 on, float4 by) {
    const float3 r = by.xyz - on.xyz;
    const float inverse = rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + SOFTENING);
    return r * (by.w * inverse * inverse * inverse);
}

kernel void nbody(global float4 *accelerations, global const float4 *bodies, local float4 *tile) {
    const int item = get_local_id(0), size = get_local_size(0);
    const float4 body = bodies[get_global_id(0)];

    float3 acceleration = 0.0f;
    for (int t = 0; t < get_num_groups(0); t++) {
        tile[item] = bodies[t * size + item];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (int j = 0; j < size; j++)
            acceleration += pull(body, tile[j]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accelerations[get_global_id(0)] = (float4)(acceleration, 0.0f);
}
