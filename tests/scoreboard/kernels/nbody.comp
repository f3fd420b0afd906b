#version 460
// nbody.cl as a compute shader.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_control_flow_attributes2 : require
layout(local_size_x_id = 0) in;
layout(binding = 0) restrict writeonly buffer Accelerations { vec4 accelerations[]; };
layout(binding = 1) restrict readonly buffer Bodies { vec4 bodies[]; };

const float SOFTENING = 0.01;
shared vec4 tile[gl_WorkGroupSize.x];

vec3 pull(vec4 on, vec4 by) {
    const vec3 r = by.xyz - on.xyz;
    const float inverse = inversesqrt(dot(r, r) + SOFTENING);
    return r * (by.w * inverse * inverse * inverse);
}

void main() {
    const uint item = gl_LocalInvocationID.x, size = gl_WorkGroupSize.x;
    const vec4 body = bodies[gl_GlobalInvocationID.x];

    vec3 acceleration = vec3(0.0);
    for (uint t = 0; t < gl_NumWorkGroups.x; t++) {
        tile[item] = bodies[t * size + item];
        barrier();
        [[partial_count(4)]] for (uint j = 0; j < size; j++)
            acceleration += pull(body, tile[j]);
        barrier();
    }
    accelerations[gl_GlobalInvocationID.x] = vec4(acceleration, 0.0);
}
