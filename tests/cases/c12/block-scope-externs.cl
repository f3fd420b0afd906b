// An extern in a block names the file's object, even one defined later or hidden by a local.
// expect: 3 100 25
constant int early = 3;

int through_block(int z) {
  extern constant int later[];
  int defined_later(int);
  return later[1 + z] + defined_later(z);
}

kernel void test(global int *out) {
  int z = out[1023], early = 100;
  {
    extern constant int early;
    out[0] = early;
  }
  out[1] = early;
  out[2] = through_block(z);
}

constant int later[] = {10, 20, 30};
int defined_later(int v) { return v + 5; }
