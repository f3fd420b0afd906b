// Generic pointers are stored in structs and arrays, change type and space in one cast, and may be null.
// options: -cl-std=CL2.0
// expect: 123 2 256 7 9 2 3
typedef struct Node { struct Node *next; int *value; } Node;
int *pick(int *a, int *b) { return a != NULL ? a : b; }

kernel void test(global int *out) {
  int z = out[1023], own = 3;
  local int shared;
  local Node middle;
  shared = 2;
  Node last = {NULL, &own}, first = {&middle, out + 9};
  middle = (Node){&last, &shared};
  out[9] = 1;
  for (Node *n = &first; n; n = n->next)
    out[0] = 10 * out[0] + *n->value;
  int *table[3] = {0, &shared, out};
  out[1] = *pick(table[z], table[1 + z]);
  char *bytes = (char *)(out + 2);
  bytes[1 + z] = 1;
  ((global short *)bytes)[2] = 7;
  int **indirect = &table[2 + z];
  (*indirect)[4] = first.value - *indirect;
  out[5] = *(z ? out : table[1]);
  out[6] = *(private int *)last.value;
}
