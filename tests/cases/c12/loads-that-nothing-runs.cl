// A load behind a failed test, or after a loop's last turn, may have any address. lavapipe would run it.
// expect: 1 2 3 4 7 6 7 8 9
constant int table[4] = {1, 2, 3, 4};
int has(global int *p) { return p != 0; }
int load_if(int is_wanted, global int *p) { return is_wanted ? *p : 3; }

kernel void test(global int *out) {
  const uint zero = out[100], before = zero - 1;
  const long far = (1L << 40) + zero;
  out[0] = before < 16 ? out[before] : 1;
  global int *absent = zero ? out : 0;
  out[1] = has(absent) ? *absent : 2;
  out[2] = load_if(zero, 0);
  out[3] = before < 4 ? table[before] : 4;
  out[101] = 7;
  int sum = 0;
  for (long i = 0; i <= zero; i++)
    sum += out[101 + i * far];
  out[4] = sum;
  out[5] = zero ? ((volatile global int *)out)[far] : 6;
  out[6] = zero ? vload4(far, out).w : 7;
  const uint neighbour = get_global_id(0) - 1;
  out[7] = neighbour < 16 ? out[neighbour] : 8;
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  global int *nowhere = (global int *)(size_t)zero;
  int total = 9;
  for (int i = 0; i < zero; i++)
    total += nowhere[place.y + i];
  out[8] = total;
}
