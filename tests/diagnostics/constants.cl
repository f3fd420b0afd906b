// What the interpreter can run for C++, but is no constant in C.
// options: -cl-std=CL2.0
typedef struct { int one, pair[2]; } S;
constant S s = {1, {2, 3}};
constant int table[] = {7, 8}, other[] = {9};
global int variable;

//--- effects
int one(void) { return 1; }
constant int called = one(); //~ error: not a compile-time constant
constant int counted = clz(8); //~ error: not a compile-time constant
constant int assigned = (variable = 1); //~ error: not a compile-time constant
kernel void k(void) { constant int stated = ({ 1; }); } //~ error: not a compile-time constant

//--- reads
constant union { int first, second; } either = {.second = 1};
volatile constant int changing = 1;
constant int inactive = either.first; //~ error: not a compile-time constant
constant int beyond = s.pair[2]; //~ error: not a compile-time constant
constant int discarded = (changing, 1); //~ error: not a compile-time constant
constant int punned = *(constant float *)&s; //~ error: not a compile-time constant
constant int divided = 1 / (s.one - 1); //~ error: not a compile-time constant
constant int past = table[2]; //~ error: not a compile-time constant
constant int before = *(table - 1); //~ error: not a compile-time constant
constant int misread = *(constant short *)table; //~ error: not a compile-time constant
constant int circular[2] = {1, circular[0]}; //~ error: not a compile-time constant
global int open[] = {1};
constant int changed = open[0]; //~ error: not a compile-time constant

//--- addresses
constant int adjacent = table + 2 == other; //~ error: not a compile-time constant
constant int ordered = table > (constant int *)0; //~ error: not a compile-time constant
constant int apart = table - other; //~ error: not a compile-time constant
constant int narrowed = (int)(size_t)table; //~ error: not a compile-time constant
constant size_t masked = (size_t)table & 3; //~ error: not a compile-time constant
kernel void k(void) { local int shared; local int *constant fixed = &shared; } //~ error: not a compile-time constant
