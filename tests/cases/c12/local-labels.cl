// `__label__` confines a label to its block, so a macro that has one can be used twice.
// expect: 2 -1 7 1
#define FIND(values, wanted) ({ \
  __label__ done, again; \
  int i = 0; \
  again: if (values[i] == (wanted)) goto done; \
  if (++i < 3) goto again; \
  i = -1; \
  done: i; \
})

kernel void test(global int *out) {
  int values[3] = {5, 6, 7 + out[1023]};
  out[0] = FIND(values, 7);
  out[1] = FIND(values, 8);
  {
    __label__ done;
    { goto done; }
    out[2] = 100;
  done:
    out[2] += 7;
  }
  goto done;
  out[3] = 100;
done:
  out[3]++;
}
