// -D takes a bare name, a value, an empty value or parameters, and acts in order with -U.
// options: -DBARE -D SPACED=2+3 -DEMPTY= -DTWICE(x)=((x)*2) -DGONE=1 -UGONE
// expect: 1 8 7 10 1
kernel void test(global int *out) {
  out[0] = BARE;
  out[1] = SPACED * 2;
  out[2] = EMPTY 7 EMPTY;
  out[3] = TWICE(SPACED);
#ifndef GONE
  out[4] = 1;
#endif
}
