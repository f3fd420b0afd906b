// A switch may be empty, have only a default, declare before its first label, or share targets with a phi.
// expect: 13 5 1112111 6 1
int shared_targets(int v) {
  int result = 1;
  switch (v) {
  case 0: case 1: case 2: break;
  case 3: result = 2;
  case 4: case 5: default: break;
  }
  return result;
}

kernel void test(global int *out) {
  int z = out[1023], n = z;
  switch (n++) {}
  switch (n++);
  switch (n++) default: n += 10;
  out[0] = n;
  switch (z) {
    int skipped;
    out[1] = 99;
  case 0:
    skipped = 4;
    switch (skipped) { case 0: skipped = 50; case 4: skipped++; break; }
    out[1] += skipped;
  }
  for (int i = z; i < 7; i++)
    out[2] = 10 * out[2] + shared_targets(i);
  switch (2) { case 1: out[3] += 1; case 2: out[3] += 2; case 3: out[3] += 4; }
  switch (z == 0) { case true: out[4] = 1; }
}
