// A case may cover a range, even a negative or a huge one, and labels convert to the selector's promoted type.
// expect: 1 1 2 2 3 30 0 5 1 2 3 2
int classify(int v) {
  switch (v) {
  case INT_MIN ... -10: return 1;
  case -9 ... 2: return 2;
  case '0' ... '9': v = 30;
  case 3 ... 3: return v;
  case 1000 ... INT_MAX: return 5;
  }
  return 0;
}

int wide(ulong v) {
  switch (v) {
  case 0x7fffffffffffff00 ... 0x8000000000000100: return 1;
  case -1: return 2;
  default: return 3;
  }
}

kernel void test(global int *out) {
  int z = out[1023];
  int values[8] = {INT_MIN, -10, -9, 2, 3, '9', 999, INT_MAX};
  for (int i = z; i < 8; i++)
    out[i] = classify(values[i]);
  out[8] = wide(0x8000000000000000 + z);
  out[9] = wide(z - 1);
  out[10] = wide(0xffffffffu + z);
  switch ((char)(z + 200)) {
  case 200: out[11] = 1; break;
  case -56: out[11] = 2; break;
  }
}
