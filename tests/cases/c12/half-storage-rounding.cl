// vstore_half rounds as its suffix says: at ties, past the largest half and below the smallest.
// expect: 15360 15360 15361 15360 15362 15361 15362 15361 48129 48128 48128 48129 31744 31743 31744 31743 32768 32768 32768 32769 15361 15360 15361 15360
#define STORE_EACH_WAY(value) \
  vstore_half_rte(value, 0, halves); vstore_half_rtz(value, 1, halves); \
  vstore_half_rtp(value, 2, halves); vstore_half_rtn(value, 3, halves); \
  vstore4(convert_int4(vload4(0, (global ushort *)halves)), row++, out)

kernel void test(global int *out) {
  float zero = out[1023];
  global half *halves = (global half *)(out + 512);
  int row = 0;
  STORE_EACH_WAY(zero + 0x1.002p0f);
  STORE_EACH_WAY(zero + 0x1.006p0f);
  STORE_EACH_WAY(zero - 0x1.003p0f);
  STORE_EACH_WAY(zero + 70000.0f);
  STORE_EACH_WAY(zero - 0x1p-26f);
  // Rounding this double to float first would make it a tie.
  STORE_EACH_WAY(zero + 0x1.00200000001p0);
}
