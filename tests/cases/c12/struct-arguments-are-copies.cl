// A callee's changes to a struct argument, and the caller's changes during the call, stay apart.
// expect: 204 309 8 1 58
typedef struct { int values[40]; char tag; } Big;
constant Big original = {{1, 2, 3}, 4};

int consume(Big big, int index) { return big.values[index] += 100; }
int aliased(Big big, Big *same) { same->values[0] = 50; return big.values[0]; }

kernel void test(global int *out) {
  int z = out[1023];
  local Big shared;
  global Big *outside = (global Big *)(out + 100);
  Big own = *outside = shared = original;
  out[0] = consume(own, 1 + z) + consume(own, 1 + z);
  out[1] = consume(original, 2 + z) + consume(shared, 2 + z) + consume(*outside, 2 + z);
  out[2] = own.values[1] + shared.values[2] + out[102];
  out[3] = aliased(own, &own);
  out[4] = own.values[z] + own.tag + out[140] % 256;
}
