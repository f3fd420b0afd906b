// Later declarations complete an array's size and a struct, and array parameters are pointers.
// expect: 20 2 13 7
extern constant int table[];
struct Late;
int read(const struct Late *);
int first(int values[]);
int first(int values[7]);
int first(int values[static 2]) { return values[1] + sizeof(&values[0]); }
constant int table[5] = {1, 2};
extern constant int table[];
struct Late { int a, b; };
int read(const struct Late *const p) { return p->b; }
typedef int Same;
typedef int Same;

kernel void test(global int *out) {
  Same z = out[1023], values[2] = {4, 5 + z};
  out[0] = sizeof table;
  out[1] = table[1 + z] + table[4 + z];
  out[2] = first(values);
  struct Late late = {6, 7 + z};
  out[3] = read(&late);
}
