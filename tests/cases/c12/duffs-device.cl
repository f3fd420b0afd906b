// Case labels enter the middle of a loop, and of the branches of an if.
// expect: 1 2 3 4 5 6 7 0 10 200 10 200
void copy(global int *to, constant int *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { *to++ = *from++;
  case 3:      *to++ = *from++;
  case 2:      *to++ = *from++;
  case 1:      *to++ = *from++;
          } while (--rounds > 0);
  }
}

int into_branches(int v) {
  int trace = 0;
  switch (v)
  default:
    if (v > 5)
    case 1: trace += 10;
    else
    case 9: trace += 200;
  return trace;
}

constant int source[] = {1, 2, 3, 4, 5, 6, 7, 8};

kernel void test(global int *out) {
  int z = out[1023];
  copy(out, source, 7 + z);
  out[8] = into_branches(1 + z);
  out[9] = into_branches(9 + z);
  out[10] = into_branches(6 + z);
  out[11] = into_branches(z);
}
