// A bit-field keeps only its bits, promotes to int, and takes its place in initializers and constants.
// expect: 7 -3 1 524288 1 11 21 1 5 3 -16 15 -16 1 5 0 -6
typedef struct {
  unsigned small : 3;
  int negative : 5;
  unsigned : 2;
  _Bool flag : 1;
  unsigned long big : 40;
  unsigned whole : 32;
  short after;
} Fields;

static Fields table[2] = {{7, -3, 4, 0x8000000001, 0xFFFFFFFF, 11}, {.flag = 1, .small = 9 - 7}};

static Fields doubled(Fields fields) {
  fields.negative *= 2;
  return fields;
}

void run(int *out) {
  int z = out[1023];
  Fields *first = &table[z], local = {1 + z, -16, 0};
  *out++ = first->small;
  *out++ = first->negative;
  *out++ = first->flag;
  *out++ = first->big >> 20;
  *out++ = first->whole > 0;
  *out++ = first->after;
  *out++ = table[1].small * 10 + table[1].flag;
  *out++ = local.small - 2 < 0;
  *out++ = local.small = 29 + z;
  *out++ = local.small += 6;
  *out++ = local.negative--;
  *out++ = local.negative;
  *out++ = ++local.negative;
  *out++ = local.flag |= 2;
  *out++ = local.small /= -1;
  *out++ = local.big + local.whole + local.after;
  *out++ = doubled(*first).negative;
}
