// A source may define for itself the types that a device lacks.
// options: -cl-ext=-cl_khr_fp16,-cl_khr_fp64
// expect: 16 8
typedef float4 half4;
typedef float2 double2;

kernel void test(global int *out) {
  out[0] = sizeof(half4);
  out[1] = sizeof(double2);
}
