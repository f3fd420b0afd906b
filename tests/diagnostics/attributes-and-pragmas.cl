// What would change a value or a layout, and cannot be honoured, is an error.

//--- attributes
struct __attribute__((ms_struct)) Bits { int a; }; //~ error: `ms_struct` is not supported
union __attribute__((transparent_union)) Either { int a; }; //~ error: `transparent_union`
int pick(int n) __attribute__((overloadable, enable_if(n > 0, ""))); //~ error: `enable_if`
int hidden(void) __attribute__((internal_linkage)); //~ error: `internal_linkage`
struct Point { int x; } __attribute__((ext_vector_type(2))); //~ error: cannot stand here
int placed(void) __attribute__((opencl_local)); //~ error: cannot stand here
extern int (__attribute__((opencl_global)) *constant nested); //~ error: cannot stand here
void both(local __attribute__((opencl_global)) int *p); //~ error: both
void copied(struct Bits bits __attribute__((aligned(64)))); //~ error: passed by value
typedef enum Early Early;
enum __attribute__((packed)) Early { EARLY }; //~ error: named before its definition

//--- names
extern constant int answer __asm("other"); //~ error: only a function
int late(void);
int late(void) __asm("later"); //~ error: first declaration
__attribute__((overloadable)) int twice(int);
int user(void) {
  __attribute__((overloadable)) int twice(float); //~ error: at file scope
  __attribute__((overloadable)) int twice(int);
  return 0;
}

//--- pragmas
#pragma ms_struct on //~ error: not supported
#pragma options align=mac68k //~ error: not supported
#pragma redefine_extname old new //~ error: not supported
#pragma weak alias = target //~ error: not supported
#pragma STDC FENV_ROUND FE_UPWARD //~ -Wignored-pragmas
#pragma OPENCL SELECT_ROUNDING_MODE rtz //~ error: not supported
#pragma clang fp eval_method(double) //~ error: eval_method(double)
#pragma clang attribute push(__attribute__((overloadable)), apply_to = function) //~ error: `overloadable`
#pragma GCC error "no such build" //~ error: no such build
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#pragma clang fp reassociate(off) contract(fast)
#pragma float_control(precise, on)
#pragma STDC FENV_ROUND FE_TONEAREST

//--- relaxed
// options: -cl-fast-relaxed-math
#pragma clang fp reassociate(off) //~ error: cannot be honoured
#pragma float_control(precise, on, push) //~ error: cannot be honoured
#pragma float_control(precise, off)
#pragma clang fp reassociate(on)

//--- cpp
// options: -cl-std=clc++2021
struct [[clang::trivial_abi]] Handle { ~Handle(); }; //~ error: `trivial_abi`
struct [[gnu::ms_struct]] Bits {}; //~ error: `ms_struct`
struct __attribute__((packed)) Later; //~ error: only on the definition
template <class T> struct [[gnu::aligned(16)]] Box; //~ error: only on the definition
struct alignas(16) Standard;
enum __attribute__((aligned(8))) Wide {}; //~ error: alignment
struct [[packed]] Plain {}; //~ warning: unknown attribute
