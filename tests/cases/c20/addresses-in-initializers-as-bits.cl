// An address in an initializer is the real one, however it is read, and an assignment to it lasts.
// options: -cl-std=CL2.0
// items: 16
// expect: 1 1 1 6 7 1 9 10 5
global int numbers[4] = {5, 6, 7, 8};
global int *global second = &numbers[1];
global struct __attribute__((packed)) {
  char before;
  global int *first, *third;
  char after;
} packed = {9, numbers, numbers + 2, 10};

kernel void test(global int *out) {
  if (get_global_id(0) != 0)
    return;
  out[0] = *(global ulong *)&second == (ulong)&numbers[1];
  ulong bits = 0;
  for (int i = 0; i < 8; i++)
    bits |= (ulong)((global uchar *)&second)[i] << 8 * i;
  out[1] = bits == (ulong)&numbers[1];
  out[2] = packed.first == numbers;
  out[3] = *second;
  out[4] = *packed.third;
  out[5] = packed.third - packed.first == 2;
  out[6] = packed.before;
  out[7] = packed.after;
  second -= 1 + out[100];
  out[8] = *second;
}
