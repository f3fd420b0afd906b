// One mistake gets one error, and what comes after it is still checked.

//--- missing-semicolons
int first(int a) {
  int b = a //~ error: expected `;`
  return b;
}
int second(int a) {
  a++;
  return c; //~ error: undeclared identifier `c`
}

//--- missing-semicolon-between-declarations
constant int a = 1 //~ error: expected `;`
int f(void) { return a; }

//--- missing-semicolon-after-a-prototype
int declared(int) //~ error: expected `;`
int defined(int v) { return declared(v); }

//--- unbalanced-parentheses
int f(int a) {
  if (a > (1) { return 1; } //~ error: expected `)`
  for (int i = 0; i < ; i++) { a += i; } //~ error: expected an expression
  return missing; //~ error: missing
}

//--- missing-brace
int open(int a) { //~ error: never closed
  if (a) {
    return 1;
  return 2;
}
int after(void) { return open(1) + missing; } //~ error: missing

//--- unknown-types
flaot scale(flaot x, Vector *v) { //~ error: unknown type `flaot` //~ error: unknown type `Vector`
  uint32_t n = 2; //~ error: unknown type `uint32_t`
  return x * n + v->length;
}
float user(void) { return scale(1, 0); }

//--- names-are-reported-once
int f(void) { return width * width + width; } //~ error: width

//--- keywords-as-names
void f(void) {
  int kernel = 1; //~ error: expected a name
  int half; //~ error: do not make a type
}

//--- stray-characters
int a(void) { return 1 @ 2; } //~ error: stray `@`
int b(void) { return “x”; } //~ error: curly quote
int c(void) { return 2 − 1; } //~ error: stray dash

//--- literals
int a = 1; //~ error: constant address space
void f(void) {
  08; //~ error: octal
  1.5q; //~ error: invalid suffix `q`
  1e+; //~ error: exponent
  0x1.8; //~ error: needs an exponent
  0x; //~ error: no digits
  1lul; //~ error: invalid suffix
  18446744073709551616; //~ error: does not fit
  1e99f; //~ warning: too large
  'ab'; //~ warning: more than one character
  '\q'; //~ warning: unknown escape
  "\x100"; //~ error: not a valid escape
  L"wide"; //~ error: no wide strings
}

//--- statements
void f(int a) {
  break; //~ error: not inside a loop or a switch
  switch (a) { case 1: continue; } //~ error: not inside a loop
  case 2:; //~ error: not inside a switch
  switch (a) { default:; default:; } //~ error: already has a `default`
  switch (a) { case 1 ... 5: case 3:; } //~ error: already has a case for 3
  switch (a) { case a:; } //~ error: must be an integer constant
  switch (1.5f) { case 1:; } //~ error: needs an integer
  again: again:; //~ error: defined twice
  goto nowhere; //~ error: no label `nowhere`
  goto inside; //~ error: into a statement expression
  a = ({ inside: 1; });
  asm("nop"); //~ error: inline assembly
#pragma unroll
  a++; //~^ warning: not followed by a loop
}

//--- returns
void nothing(void) { return 1; } //~ error: returns `void`
void passes_void_on(void) { return nothing(); }
int something(void) { return; } //~ error: must return a value
int sometimes(int a) {
  if (a) return 1;
} //~ warning: without returning a value
int breaks_out(int a) {
  while (1) { if (a) break; }
} //~ warning: without returning a value
int endless(int a) { for (;;) if (a++) return a; }
int both_ways(int a) { if (a) return 1; else if (a > 1) return 2; else return 3; }
int every_case(int a) { switch (a) { case 0: return 1; default: return 2; } }
int once(int a) { do { return a; } while (0); }
