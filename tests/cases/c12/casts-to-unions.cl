// A cast to a union initializes the member that has the operand's type.
// expect: 1065353216 5 1073741824 3
typedef struct { short a, b; } Pair;
typedef union { int bits; float real; Pair pair; } Word;
constant Word two = (Word)2.0f;
int bits_of(Word word) { return word.bits; }

kernel void test(global int *out) {
  Pair pair = {2, 3 + out[1023]};
  out[0] = bits_of((Word)(1.0f + out[1023]));
  out[1] = ((Word)5).bits;
  out[2] = (&two)[out[1023]].bits;
  out[3] = ((Word)pair).pair.b;
}
