// A function with a builtin's name and other parameters is one more overload of it.
// expect: 5 8 6 7 3 2 4
typedef struct { float2 direction; } Ray;
float length(Ray ray) { return length(ray.direction); }
float2 rotate(float2 point, float factor) { return point * factor; }
int max(int a, int b, int c) { return max(a, max(b, c)); }
void atomic_add(volatile global float *sum, float term) { *sum += term; }
kernel void min(global int *out) { *out = min(out[1], 4); }

kernel void test(global int *out) {
  Ray ray = {(float2)(3, 4)};
  out[0] = round(length(ray));
  out[1] = rotate(out[1023] + 1, 3);
  out[2] = rotate((float2)(1, 2), 3).y;
  out[3] = max(1, 7, 2);
  atomic_add(out + 4, 3);
  global float *sum = (global float *)(out + 100);
  atomic_add(sum, 2);
  out[5] = *sum;
  out[6] = min(out[1], 4);
}
