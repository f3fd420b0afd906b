// A `_BitInt` is never promoted, and wraps at its own width.
// expect: 4 -2048 15 0 1 -1 4095 8 349525 2 8 4 7 30 1 -3 5 1 16 3 9 12
typedef unsigned _BitInt(4) nibble;
constant int table[] = {10, 20, 30, 35};
constant nibble wrapped = table[3];
struct Packed { _BitInt(12) low; unsigned _BitInt(40) high; };

nibble next(nibble value) { return ++value; }

kernel void test(global int *out) {
  int zero = out[1023];
  nibble ten = 10 + zero, max = -1 + zero;
  _BitInt(12) minus_one = zero - 1;
  out[0] = ten + ten;
  out[1] = (_BitInt(12))(2048 + zero);
  out[2] = max;
  out[3] = next(max);
  out[4] = minus_one == (unsigned _BitInt(12))4095;
  out[5] = minus_one + zero;
  out[6] = zero ? (unsigned _BitInt(12))1 : minus_one;
  out[7] = (_BitInt(12))1 << (99 + zero);
  _BitInt(24) quotient = minus_one / (unsigned _BitInt(20))3;
  out[8] = quotient;
  out[9] = sizeof(minus_one * ten);
  out[10] = sizeof((_BitInt(33))1 + zero);
  out[11] = sizeof(ten + (char)1);
  nibble counter = 3;
  counter -= 12;
  out[12] = counter;
  out[13] = table[(nibble)(18 + zero)];
  out[14] = ten && !(nibble)(16 + zero);
  out[15] = (_BitInt(5))(-3.5f + zero);
  out[16] = ~ten;
  switch (max) { case (nibble)31: out[17] = 1; }
  out[18] = sizeof(struct Packed);
  out[19] = wrapped;
  out[20] = _Generic(ten * max, nibble: 9, default: 0);
  out[21] = (int)(ten * 1.25f);
}
