// Arrays of bytes that follow a single byte are still aligned for words, in a table and where their addresses are stored.
// expect: 67305985 67305985 9
constant uchar one[1] = {9}, table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
struct Both { char *tag, *bytes; };
kernel void test(global int *out) {
  int z = out[1023];
  out[2] = one[z];
  char tag[1] = {0}, bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  struct Both both[2] = {{tag, bytes}, {bytes, tag}};
  out[0] = *(int *)both[z].bytes;
  out[1] = ((constant int *)table)[z];
}
