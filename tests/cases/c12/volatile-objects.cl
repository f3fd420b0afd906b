// Volatile scalars, vectors, members and whole structs are read and written like any others.
// expect: 6 41 14 0 8 9
typedef struct { volatile int count; int2 pair; } State;

kernel void test(global int *out) {
  volatile int counter = out[1023];
  for (volatile int i = 0; i < 4; i++)
    counter += i;
  counter;
  out[0] = counter++;
  volatile int4 lanes = (int4)(1, 2, 3, 4);
  lanes.yz = lanes.wx;
  out[1] = 10 * lanes.y + lanes.z;
  volatile State state = {counter, (int2)(5, 6)};
  State copy = state;
  copy.count++;
  state = copy;
  out[2] = state.count + state.pair.y;
  local volatile uchar flag;
  flag = 255;
  out[3] = ++flag;
  volatile global int *volatile cursor = out + 4;
  *cursor++ = 8;
  *cursor = cursor[-1] + 1;
}
