// C's rules for declarations, and OpenCL C's restrictions on them.

//--- redeclarations
typedef int T;
typedef int T; //~ -Wtypedef-redefinition
typedef float T; //~ error: is `float` here, but was `int`
int f(int);
int f(float); //~ error: but was `int (int)`
int g(void) { return 1; }
int g(void) { return 2; } //~ error: already defined
int h(void);
static int h(void); //~ error: `static` here
constant int v = 1;
constant int v = 2; //~ error: already defined
int v(void); //~ error: not as a function
enum { A, A }; //~ error: already declared
struct s { int a; };
struct s { int b; }; //~ error: already defined
union s *p(void); //~ error: already the tag
void twice(int a, int a); //~ error: already declared

//--- later-declarations-are-not-visible
struct later;
int size(void) { return sizeof(struct later); } //~ error: incomplete type
int value(void) { return LATER; } //~ error: undeclared identifier
struct later { int a; };
enum { LATER };
int now(void) { return sizeof(struct later) + LATER; }

//--- members
struct a { int x, x; }; //~ error: already has a member `x`
struct b { int x; struct { int x; }; }; //~ error: already has a member `x`
struct c { struct c self; }; //~ error: incomplete type
struct d { int open[]; int after; }; //~ error: only the last member
struct e { global int x; }; //~ error: address space
struct f { image2d_t image; }; //~ error: cannot be a member
struct g { event_t event; }; //~ error: cannot be a member
struct h { int x : 3; }; //~ error: bit-fields
struct i { int x __attribute__((aligned(3))); }; //~ error: power of two

//--- derived-types
int (*pointer)(void); //~ error: function pointers
void takes(int callback(void)); //~ error: function pointers
int rows(void)[3]; //~ error: cannot return an array
void images(image2d_t *p); //~ error: no pointers to
image2d_t result(void); //~ error: cannot return an image
global int in_space(void); //~ error: address space
void f(int n) {
  int negative[-1]; //~ error: negative
  int variable[n]; //~ error: must be a constant
  int fraction[1.5f]; //~ error: must be an integer constant
  int unsized[]; //~ error: incomplete type
  void nothing; //~ error: incomplete type
  char huge[1L << 60]; //~ error: too large
  int restrict plain; //~ error: only a pointer
  global local int *both; //~ error: cannot be both
  read_only int access; //~ error: only an image
  long double wide; //~ error: no `long double`
  register int fast; //~ error: no `register`
  long long longer; //~ warning: 128 bits
}

//--- functions
int main(void) { return 0; } //~ error: cannot be called `main`
int sum(int count, ...); //~ error: variadic
static kernel void hidden(void) {} //~ error: cannot be `static`
void parameter(global int x); //~ error: always private
void nothing(void x); //~ error: cannot be `void`
inline constant int variable = 1; //~ error: only a function
__attribute__((reqd_work_group_size(1, 1, 0))) kernel void empty(void) {} //~ error: positive
__attribute__((vec_type_hint(bool))) kernel void hinted(void) {} //~ error: vectorized
__attribute__((mystery(1, 2))) void odd(void) {} //~ warning: unknown attribute

//--- kernel-arguments
typedef size_t Index;
struct flags { bool on; };
struct nested { struct { ptrdiff_t offsets[2]; } inner; };
struct view { global int *data; };
kernel void a(int *p) {} //~ error: must point to `global`
kernel void b(global int *global *p) {} //~ error: pointer to a pointer
kernel void c(Index i) {} //~ error: size_t
kernel void d(struct flags f) {} //~ error: which holds `bool`
kernel void e(struct nested n) {} //~ error: size_t
kernel void f(struct view v) {} //~ error: holds a pointer
kernel void g(event_t e) {} //~ error: event_t
kernel void h(read_write image2d_t i) {} //~ error: OpenCL C 2.0
kernel void fine(global size_t *p, global struct flags *f, local bool *b, constant int a[]) {}

//--- kernel-arguments-in-20
// options: -cl-std=CL2.0
struct view { global int *data; };
kernel void fine(global int *global *p, struct view v, read_write image2d_t i) {}
kernel void generic_pointer(int *p) {} //~ error: must point to `global`

//--- variables
global int counter; //~ error: constant address space
sampler_t changing = 0; //~ error: must be `const` or `constant`
constant event_t event = 0; //~ error: private memory
void helper(void) {
  local int shared; //~ error: outermost block of a kernel
  constant int table = 1; //~ error: outermost block of a kernel
  global int everywhere; //~ error: cannot be `global`
  static int kept; //~ error: constant address space
  static constant int allowed = 1;
  image2d_t image; //~ error: only be a parameter
  extern constant int elsewhere = 1; //~ error: cannot have an initializer
}
kernel void k(int n) {
  constant int varying = n; //~ error: not a compile-time constant
  local sampler_t sampler; //~ error: global or local memory
  sampler_t computed = n; //~ error: only a constant
}

//--- variables-in-20
// options: -cl-std=CL2.0
int counter;
int counter = 1;
local int shared; //~ error: `global` or `constant`
int copy = counter; //~ error: not a compile-time constant
int *address = &counter;

//--- storage-classes-in-11
// options: -cl-std=CL1.1
static void f(void) {} //~ error: OpenCL C 1.2

//--- half-is-storage-until-enabled
void f(global half *p) {
  half value; //~ error: cl_khr_fp16
  float read = p[0]; //~ error: cl_khr_fp16
  p[1] = 1.0f; //~ error: cl_khr_fp16
  read = vload_half(0, p + 1) + sizeof *p;
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
  half allowed = p[0] * 2.0h;
}
half still(half h) { return h; }

//--- initializers
typedef struct { int x, y; } Point;
void f(Point p) {
  int over[2] = {1, 2, 3}; //~ warning: more initializers
  char text[2] = "abc"; //~ warning: more initializers
  int outside[2] = {[2] = 1}; //~ error: outside `int[2]`
  Point unknown = {.z = 1}; //~ error: no member `z`
  Point indexed = {[0] = 1}; //~ error: no elements
  int bare[2] = 1; //~ error: needs braces
  float4 few = {1, 2}; //~ error: has 4 components, but 2
  int scalar = p; //~ error: expected `int`, found `Point`
  _Static_assert(sizeof(Point) == 4, "too wide"); //~ error: too wide
}

//--- nested-ranges
constant char square[30000][30000] = {[0 ... 29999] = {[0 ... 29999] = 1}}; //~ error: ranges can repeat at most

//--- written-enum-types
enum Real : float { REAL }; //~ error: must be an integer
enum Small : uchar { LAST = 255, BEYOND }; //~ error: does not fit in the enum's type

//--- half-members
typedef struct { half value; } Stored;
float get(global Stored *stored) { return stored->value; } //~ error: cl_khr_fp16
void set(global Stored *stored) { stored->value = 1; } //~ error: cl_khr_fp16

//--- static-twice-in-brackets
int first(int values[static static 2]); //~ error: expected an expression

//--- initializers-that-would-lose-effects
typedef struct { int x, y; } Point;
void overridden(Point point, int n) {
  Point points[2] = {[0] = point, [0].y = 1}; //~ error: replaces a part of this value
  Point stepped[2] = {[0 ... 1] = {n++}}; //~ error: must be constant
}

//--- flexible-array-with-elements
constant struct { int count; int values[]; } list = {2, {5, 6}}; //~ error: cannot be given elements

//--- kernel-with-too-many-parameters
#define FOUR(n) int n##0, int n##1, int n##2, int n##3
#define SIXTEEN(n) FOUR(n##0), FOUR(n##1), FOUR(n##2), FOUR(n##3)
#define MANY(n) SIXTEEN(n##0), SIXTEEN(n##1), SIXTEEN(n##2), SIXTEEN(n##3)
kernel void k(MANY(a), MANY(b), MANY(c), MANY(d)) {} //~ error: a kernel can have at most 255 parameters

//--- the language's own type names
// options: -cl-std=CL2.0
typedef unsigned int uint;
typedef float float4 __attribute__((ext_vector_type(4)));
typedef unsigned int int4 __attribute__((ext_vector_type(4))); //~ error: is a type of the language
typedef enum { relaxed } memory_order; //~ error: is a type of the language
void hides(void) { typedef char ushort; ushort small = sizeof small; }

//--- bit-precise integers
constant _BitInt(65) too_wide = 0; //~ error: from 1 to 64 bits
constant _BitInt(1) only_a_sign = 0; //~ error: type
constant long _BitInt(8) modified = 0; //~ error: type
constant unsigned _BitInt(1) bit = 1;

//--- a sampler with no addressing mode
void sample(sampler_t sampler);
void f(void) { sample(10); } //~ -Wspir-compat
