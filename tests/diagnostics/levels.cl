//--- all-and-one-off
// options: -Wall -Wno-unused-value
void f(int a) { int b; a + 1; } //~ warning: `b` is never used

//--- one-error
// options: -Werror=unused-variable
void f(int a) { int b; a + 1; } //~ error: `b` is never used //~ warning: value is never used

//--- all-errors-but-one
// options: -Werror -Wunused -Wno-error=unused-value
void f(int a) { int b; a + 1; } //~ error: `b` is never used //~ warning: value is never used

//--- silence-wins
// options: -Wall -w
#pragma clang diagnostic error "-Wunused-value"
void f(int a) { int b; a + 1; }

//--- pragmas
void f(int a) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-value"
    a + 1;
#pragma clang diagnostic pop
    a + 2; //~ warning: never used
}
#pragma GCC diagnostic error "-Wunused-parameter"
void g(int a) {} //~ error: parameter `a`
_Pragma("GCC diagnostic warning \"-Wunused-parameter\"")
void h(int a) {} //~ warning: parameter `a`
#pragma clang diagnostic ignored "-Wonly-another-compiler-has-this"
#pragma clang diagnostic sideways //~ warning: expected `push`

//--- pragmas-between-directives
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-W#warnings"
#warning hidden
#pragma clang diagnostic pop
#warning shown //~ warning: shown
