// `get_fence` takes a pointer to any type, and gives flags that a fence accepts.
// options: -cl-std=CL2.0
// expect: 1 1 1 1
typedef struct { char c; long l; } S;
#define IS_VALID(pointer) !(get_fence(pointer) & ~(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))

kernel void test(global int *out) {
  local float4 shared;
  const S own = {1, 2};
  volatile short *either = out[1023] ? (short *)&shared : (short *)out;
  out[0] = IS_VALID(out);
  out[1] = IS_VALID(&shared);
  out[2] = IS_VALID(&own);
  out[3] = IS_VALID(either);
}
