// The types that operators and conversions take.
typedef struct { int x; const int fixed; } Pair;

//--- assignment
constant int table[2] = {1, 2};
void f(const int c, Pair p, int4 v, sampler_t s) {
  int a[2];
  c = 1; //~ error: `const`
  table[0] = 1; //~ error: constant address space
  a = a; //~ error: an array
  p = p; //~ error: a `const` member
  p.x + 1 = 2; //~ error: a value
  (int)p.x = 2; //~ error: a value
  (1 ? p.x : p.x) = 2; //~ error: a value
  +p.x = 2; //~ error: a value
  v.xyx = 1; //~ error: twice
  s = s; //~ error: sampler
  &v.x; //~ error: component
  &1; //~ error: a value
}

//--- operands
void f(Pair p, float x, float4 v, int4 i, global int *g, event_t e) {
  p + 1; //~ error: cannot apply `+` to `Pair` and `int`
  x % 2; //~ error: cannot apply `%`
  ~x; //~ error: cannot apply `~`
  x <<= 1; //~ error: cannot apply `<<=`
  g * 2; //~ error: cannot apply `*`
  g + g; //~ error: cannot apply `+`
  v++; //~ error: cannot apply `++`
  1 << i; //~ error: cannot apply `<<`
  x += v; //~ error: cannot apply `+=`
  e == e; //~ error: cannot apply `==`
  *x; //~ error: cannot dereference
  x[0]; //~ error: cannot index
  g[x]; //~ error: must be an integer
  x(1); //~ error: not a function
  p->x; //~ error: needs a pointer
  x ? 1 : 2; //~ error: cannot be `float`
  0 < x < 1; //~ warning: comparison before it
}

//--- vectors
void f(float4 v, int4 i, char4 c, float2 w) {
  v * 2.0; //~ error: greater rank
  i + 1u; //~ error: greater rank
  v + i; //~ error: cannot combine
  v = i; //~ error: expected `float4`, found `int4`
  (int4)v; //~ error: cannot cast
  (int)c; //~ error: cannot cast
  (int4)(w, w); //~ error: expected `int2`
  w.z; //~ error: no component `z`
  v.xs0; //~ error: no component
  v.xyzwx; //~ error: 5 components
  v.x.x; //~ error: has no member
  if (i) {} //~ error: must be a scalar
  c ? v : v; //~ error: differ in number or width
}

//--- pointers
void f(global int *g, local int *l, const global int *c, global float *r, global int **gg) {
  int **pp = gg; //~ error: another address space
  l = g; //~ error: another address space
  (local int *)g; //~ error: another address space
  g == l; //~ error: different address spaces
  g - l; //~ error: cannot apply `-`
  g = r; //~ warning: expected `global int *`, found `global float *`
  g = c; //~ warning: qualifiers are lost
  g = 4; //~ warning: without a cast
  g = NULL;
  l = 0;
  (float)g; //~ error: cannot cast
}

//--- generic-pointers
// options: -cl-std=CL2.0
void f(global int *g, constant int *c, int *any, global atomic_int *a) {
  any = g;
  g = (global int *)any;
  g = any; //~ error: another address space
  any = c; //~ error: another address space
  *a + 1; //~ error: cannot be read directly
  *a = 1; //~ error: atomic_store
}

//--- calls
int two(int a, int b);
__attribute__((overloadable)) int pick(float x);
__attribute__((overloadable)) int pick(long x);
void f(Pair p) {
  two(1); //~ error: takes 2 arguments, not 1
  two(p, 1); //~ error: expected `int`, found `Pair`
  (two)(1, 2);
  two; //~ error: can only be called
  pick(1); //~ error: more than one overload
  pick(p); //~ error: no overload
  sqrt(p); //~ error: sqrt
  ctz(1); //~ error: undeclared function `ctz`
}

//--- prototypes-of-builtins-mean-the-builtins
// output: program
int printf(constant char *format, ...);
size_t get_global_id(uint dimension);
kernel void k(void) { printf("%d\n", (int)get_global_id(0)); }

//--- recursion
// output: program
int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); }
int odd(int n) { return n != 0 && even(n - 1); } //~ error: even
kernel void k(global int *out) { *out = even(*out); }
