// A contracted product and sum keep their signs, their types and their effects, and so does a zero.
// expect: 11 1 -1 -14 -1 11 -7 1 0 21 3
kernel void test(global int *out) {
  float a = 2 + out[1023], b = a + 1, c = a + b, d = c;
  out[0] = a * b + c;
  out[1] = a * b - c;
  out[2] = c - a * b;
  out[3] = a * b - c * (a + 2);
  out[4] = d -= a * b;
  int whole = 5;
  out[5] = whole += a * b;
  float3 v = c;
  v.zx -= (float2)(a, b) * 4;
  out[6] = v.x;
  float zero = a - a;
  out[7] = signbit(-zero - zero * a);
  out[8] = signbit(zero * a - zero);
  double wide = 15;
  out[9] = wide + a++ * b;
  out[10] = a;
}
