// A diagnostic from each stage, the options that change what is reported, and code that must get none.

//--- error-directive
#error the tile is too large //~ error: the tile is too large

//--- warning-directive
#warning slow path
//~^ warning: slow path
int still_compiled(void) { return 1; }

//--- warnings-as-errors
// options: -Werror
#warning slow path //~ error: slow path

//--- no-warnings
// options: -w
#warning slow path
int still_compiled(void) { return 1; }

//--- missing-include-ends-the-errors
#include "absent.h" //~ error: absent.h
int uses_it(void) { return from_the_header; }

//--- every-function-is-checked
static int unused(void) { return first; } //~ error: first
int both(void) { return second + third; } //~ error: second //~ error: third

//--- a-program-needs-every-definition
// output: program
int elsewhere(void);
kernel void caller(global int *out) { *out = elsewhere(); } //~ error: elsewhere

//--- overloading-a-builtin-keeps-its-own-overloads
typedef struct { int low, high; } Range;
__attribute__((overloadable)) int clamp(int v, Range r) { return clamp(v, r.low, r.high); }
