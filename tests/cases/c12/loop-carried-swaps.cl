// Variables that trade values around a loop, and are read after it, keep the values of the right round.
// expect: 231 45 12 11 33
kernel void test(global int *out) {
  int z = out[1023], a = 1, b = 2, c = 3;
  for (int i = z; i < 4; i++) {
    int t = a;
    a = b, b = c, c = t;
  }
  out[0] = 100 * a + 10 * b + c;
  int now = z, before;
  do before = now++; while (now < 5);
  out[1] = 10 * before + now;
  int i = z, sum = 0;
  do {
    if (i & 1) continue;
    sum += i;
  } while (++i < 7 && sum < 100);
  out[2] = sum;
  int sometimes;
  for (int k = z; k < 3; k++) {
    if (k > 0) out[3] += sometimes;
    sometimes = k + 5;
  }
  int late = z;
  for (int k = z; k < 3; k++) {
    out[4] += late++;
    int *alias = &late;
    *alias += 10;
  }
}
