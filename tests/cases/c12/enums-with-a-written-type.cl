// `enum tag : type` gives the enum and its enumerators that type.
// expect: 1 1 201 2 -1 3
enum Small : uchar { FIRST = 200, SECOND };
typedef enum : short { BELOW = -1 } Signed;

kernel void test(global int *out) {
  enum Small small = SECOND;
  enum Inner : uchar { ZERO } three[3];
  out[0] = sizeof small;
  out[1] = sizeof FIRST;
  out[2] = small;
  out[3] = sizeof(Signed);
  out[4] = (Signed)0xFFFF;
  out[5] = sizeof three;
}
