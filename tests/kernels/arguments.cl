// Kernels that take each kind of argument from the host.

typedef struct { char tag; int3 position; short weights[3]; double scale; } Body;
typedef struct __attribute__((packed)) { uchar kind; uint length; ushort port; } Packet;
typedef union { uint word; uchar bytes[4]; } Word;

int heaviest(Body body) { return max(max(body.weights[0], body.weights[1]), body.weights[2]); }

// Each work-item has a copy of its own, so none sees another's change to `body`.
kernel void structs(char before, Body body, Packet packet, Word word, int after, global int *out) {
  body.position.y += get_global_id(0) + 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  int8 fields = (int8)(body.tag, body.position, heaviest(body), (int)(body.scale * 4), before, after);
  vstore16((int16)(fields, packet.kind, packet.length, packet.port, word.bytes[2], (int4)0), get_global_id(0), out);
}

kernel void values(char a, ushort b, long c, float d, double e, uchar2 f, float3 g, long4 h, constant int *table,
                   global long *out) {
  vstore8((long8)(a, b, c, (long)(d * 2), (long)(e * 4), f.y, (long)g.z, h.w + table[1]), 0, out);
}

// Two local arguments and a local variable must not overlap.
kernel void locals(local int *first, global int *out, local long *second) {
  local int third[4];
  const int id = get_local_id(0), base = 10 * get_group_id(0);
  first[id] = base + id;
  second[id] = 100 * id;
  third[id] = 1000 * id;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = first[3 - id] + second[(id + 1) % 4] + third[(id + 2) % 4];
}

__attribute__((reqd_work_group_size(4, 2, 1))) __attribute__((work_group_size_hint(4, 2, 1)))
__attribute__((vec_type_hint(float4)))
kernel void fixed_group(global int *out) {
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
      1000 * get_group_id(1) + 100 * get_group_id(0) + 10 * get_local_id(1) + get_local_id(0);
}
