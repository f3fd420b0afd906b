//--- constants-that-are-not-known
typedef union { int whole; float other; } U;
constant U one = {1};
constant float punned = one.other; //~ error: not a compile-time constant
constant char beyond = "ab"[3]; //~ error: not a compile-time constant
constant int table[2] = {1, 2};
constant int element = table[2]; //~ error: not a compile-time constant
constant char *constant text = "ab";
constant char *constant same = text; //~ error: not a compile-time constant

//--- copies-of-copies
#define FOUR(T, t, Part, part) typedef struct { Part parts[4]; } T; constant T t = {{part, part, part, part}};
typedef struct { int values[2000]; } A;
constant A a = {{[0 ... 1999] = 1}};
FOUR(B, b, A, a)
FOUR(C, c, B, b)
typedef struct { C parts[3]; } D;
constant D d = {{c, c, c}}; //~ error: not a compile-time constant

//--- local-labels
void f(void) {
  { __label__ inner; inner:; }
  goto inner; //~ error: no label `inner` in this function
  { __label__ outer; goto outer; } //~ error: no label `outer` in this block
outer:;
}

//--- casts-to-unions
union number { int whole; float real; };
void f(union number n) {
  n = (union number)1L; //~ error: cannot cast `long`
  ((union number)1).whole = 2; //~ error: cannot assign to a value
}

//--- extern-samplers
extern constant sampler_t nearest;
extern const sampler_t nearest;
float4 early(image2d_t i) { return read_imagef(i, nearest, (int2)0); } //~ error: defined before it is used
constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
extern constant sampler_t nearest;
float4 late(image2d_t i) {
  extern constant sampler_t nearest;
  return read_imagef(i, nearest, (int2)0);
}
constant sampler_t nearest = CLK_FILTER_LINEAR; //~ error: already declared

//--- builtins
void f(int i, float x) {
  __builtin_trap(); //~ error: __builtin_trap
  __builtin_add_overflow(x, 1, &i); //~ error: no overload
  __builtin_add_overflow(i, 1, &x); //~ error: __builtin_add_overflow
}

//--- asm with instructions
__asm__("nop"); //~ error: inline assembly
void jump(int x) {
  __asm__("nop" : "+r"(x)); //~ error: inline assembly
  __asm__ goto("" : : : : end); //~ error: inline assembly
end:;
}

//--- atomics on narrow objects
void count(global short *narrow) { __sync_fetch_and_add(narrow, 1); } //~ error: has no overload
