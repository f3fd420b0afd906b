// Long structs, and those that point to structs, are declared once for all functions unless they need padding. Each kind
// is read, copied, initialized, and held by another.
// expect: 16 7 40 3 120 9 5 64 13 21 2 16 7 16
#define SIXTEEN(T) T a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
typedef struct { SIXTEEN(int); } Plain;
typedef struct { char tag; Plain plain[2]; float3 direction; long last; } Outer;
typedef struct { SIXTEEN(char); int late __attribute__((aligned(32))); Plain plain; } Padded;
typedef struct __attribute__((aligned(64))) { SIXTEEN(int); } Strict;
typedef struct { char tag; Strict strict; } HoldsStrict;
typedef struct Linked { Plain plain; struct Linked *next; } Linked;

constant Outer table = {1, {{.p = 16}, {.c = 7}}, (float3)(1, 2, 3), 40};
typedef struct { int weight; constant Plain *choices[2][1]; constant int *number; } Menu;
typedef struct { Menu menu; constant Outer **indirect; int **deep; } Deep;

int only_points(constant Outer *outer) { return outer != 0; }
int last_of(constant Plain *plain) { return plain->p; }
Plain doubled(Plain plain) { plain.o *= 2; return plain; }
int next_of(Linked *linked) { return linked->next->plain.b; }

kernel void test(global int *out) {
  int z = out[1023];
  out[0] = last_of(&table.plain[z]);
  out[1] = table.plain[1 + z].c;
  Outer copy = table;
  out[2] = copy.last + z;
  out[3] = copy.direction.z * only_points(&table);
  Plain full[2] = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 60, 16}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}};
  out[4] = doubled(full[z]).o;
  Padded padded[2] = {{.late = 9}, {.plain = {.e = 5}}};
  out[5] = ((int *)padded)[8 + z];
  out[6] = padded[1 + z].plain.e;
  HoldsStrict holders[2] = {{0}};
  out[7] = (char *)&holders[z].strict - (char *)holders;
  out[8] = full[1 + z].m;
  Linked second = {{.b = 21}}, first = {{0}, &second};
  out[9] = next_of(&first);
  global Plain *mine = (global Plain *)(out + 16);
  mine[1 + z] = full[z];
  out[10] = out[33];
  constant Menu menus[2] = {{1, {{&table.plain[0]}, {&table.plain[1]}}, &table.plain[0].p}, {2}};
  out[11] = menus[z].choices[z][0]->p;
  Deep deep = {menus[z]};
  out[12] = deep.menu.choices[1 + z][0]->c + (deep.deep != 0);
  out[13] = *deep.menu.number;
}
