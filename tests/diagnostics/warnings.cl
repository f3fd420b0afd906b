// Each of clang's warnings on expressions and statements, and beside it what comes near and gets none.
int g(int);
void use(int);

//--- conditions
#define IS(a, b) (a == b)
#define NOTHING
void f(int a, int b) {
    if (a = b) use(1); //~ -Wparentheses
    while (a |= b) use(1); //~ -Wparentheses
    for (; a = b;) use(1); //~ -Wparentheses
    do use(1); while (a = b); //~ -Wparentheses
    if ((a = b)) use(1);
    if (a += b) use(1);
    if ((a == b)) use(1); //~ -Wparentheses-equality
    if ((a + 1 == b)) use(1);
    if ((a) == (b)) use(1);
    if (IS(a, b)) use(1);
    if (a) if (b) use(1); else use(2); //~ -Wdangling-else
    if (a) for (int i = 0; i < b; i++) if (i) use(1); else use(2); //~ -Wdangling-else
    if (a) { if (b) use(1); else use(2); }
    if (a) if (b) use(1); else use(2); else use(3);
    switch (a < b) { case 0: use(1); } //~ -Wswitch-bool
    switch ((int)(a < b)) { case 0: use(1); }
}

//--- empty-bodies
#define NOTHING
void f(int a, int b) {
    if (a > 3); //~ -Wempty-body
    if (a > 3) NOTHING;
    if (a > 3)
        ;
    if (a > 3) {}
    for (a = 0; a < b; a++); //~ -Wempty-body
    { use(a); }
    while (g(a)); //~ -Wempty-body
        use(a);
    while (g(a));
    use(a);
    switch (a); //~ -Wempty-body
}

//--- precedence
// options: -Wall
#define EITHER(a, b, c) a && b || c
void f(int a, int b, int c, global int *p) {
    use(a & 1 == 0); //~ -Wparentheses
    use(a != b | c); //~ -Wparentheses
    use(a & (b == 0));
    use(a == b & b == c);
    use(a + (b > c) ? 1 : 2); //~ -Wparentheses
    use(a + b ? 1 : 2);
    use((a + (b > c)) ? 1 : 2);
    use(a | (b > c) ? 1 : 2); //~ -Wbitwise-conditional-parentheses
    use(a << b + 1); //~ -Wshift-op-parentheses
    use(a - 1 >> b); //~ -Wshift-op-parentheses
    use(1 << 2 + 3); //~ -Wshift-op-parentheses
    use(a << (b + 1));
    use(a << b * 2);
    use(a & b | c); //~ -Wbitwise-op-parentheses
    use(a | b ^ c); //~ -Wbitwise-op-parentheses
    use((a & b) | c | a);
    use(a && b || c); //~ -Wlogical-op-parentheses
    use(a || (b && c));
    use(EITHER(a, b, c));
    use(!a == 2); //~ -Wlogical-not-parentheses //~ -Wtautological-constant-out-of-range-compare
    use(!a < b); //~ -Wlogical-not-parentheses
    use(!a & b); //~ -Wlogical-not-parentheses
    use((!a) == b);
    use(!a == !b);
    use(!(a < b) == c);
}

//--- operators
// options: -Wall
#define FLAG 4
#define BOTH(a, b) (a && b)
void f(int a, int b, bool t, char c, uchar u, global int *p) {
    use(a && 4); //~ -Wconstant-logical-operand
    use(a || FLAG); //~ -Wconstant-logical-operand
    use(a && 1);
    use(t && 4);
    use(BOTH(a, 4));
    use(2 ^ 8); //~ -Wxor-used-as-pow
    use(10 ^ 3); //~ -Wxor-used-as-pow
    use(0x2 ^ 8);
    use(2 ^ FLAG); //~ -Wxor-used-as-pow
    use(2 ^ a);
    use(3 ^ 8);
    use(a / 0); //~ -Wdivision-by-zero
    a %= FLAG - 4; //~ -Wdivision-by-zero
    use(FLAG > 4 ? a / 0 : a);
    use(sizeof(a / 0));
    use(a / 0.0f);
    use(2147483647 + 1); //~ -Winteger-overflow
    use(65536 * 65536); //~ -Winteger-overflow
    use(2147483647u + 1 > a);
    use(a << 40);
    use(~t); //~ -Wbool-operation
    use(~(a < b)); //~ -Wbool-operation
    use(~a);
    use((g(a) > 0) & (g(b) > 0)); //~ -Wbitwise-instead-of-logical
    use((a > 0) & (b > 0));
    if (a << b) use(1); //~ -Wint-in-bool-context
    if (1u << b) use(1);
    use(p[c]); //~ -Wchar-subscripts
    use(p[u] + p[(int)c] + p['a']);
    a = a; //~ -Wself-assign
    a = +a;
    a += a;
}

//--- shifts-in-c
// options: -x c
void f(int a, long l) {
    use(a << -1); //~ -Wshift-count-negative
    use(a >> 32); //~ -Wshift-count-overflow
    a <<= 40; //~ -Wshift-count-overflow
    use(l >> 32);
    use(-1 << 2); //~ -Wshift-negative-value
    use(-1 >> 2);
    use(4 << 30); //~ -Wshift-overflow
    use(1 << 31);
}

//--- comparisons
// options: -Wall
#define SAME(a, b) (a == b)
typedef struct { int x, y; } Pair;
void f(int a, int b, uchar u, char c, bool t, float x, Pair s, global int *p) {
    int first[2] = {0}, second[2] = {0};
    use(a == a); //~ -Wtautological-compare
    use(s.x < s.x); //~ -Wtautological-compare
    use(p[a] != p[a]); //~ -Wtautological-compare
    use(s.x < s.y);
    use(x != x);
    use(SAME(a, a));
    use(first == second); //~ -Wtautological-compare
    use(&first[0] == &second[0]);
    use(u == 256); //~ -Wtautological-constant-out-of-range-compare
    use(c < 200); //~ -Wtautological-constant-out-of-range-compare
    use(u == -1); //~ -Wtautological-constant-out-of-range-compare
    use(a > 0x100000000L); //~ -Wtautological-constant-out-of-range-compare
    use(u <= 255);
    use(a == 0xFFFFFFFF);
    use((int)u == 256);
    use(t > 1); //~ -Wtautological-constant-compare
    use(t == 1);
    use((a & 4) == 3); //~ -Wtautological-bitwise-compare
    use((a | 4) != 3); //~ -Wtautological-bitwise-compare
    use((a & 7) == 3);
    if (a | 4) use(1); //~ -Wtautological-bitwise-compare
    if (a & 4) use(1);
    if (a > 5 && a < 3) use(1); //~ -Wtautological-overlap-compare
    if (a != 1 || a != 2) use(1); //~ -Wtautological-overlap-compare
    if (a > 3 && a < 5) use(1);
    if (a > 5 && b < 3) use(1);
    if (a || !a) use(1); //~ -Wtautological-negation-compare
    if (a || !b) use(1);
    use(x == 0.1); //~ -Wliteral-range
    use(x == 0.5 || x == 0.1f || x < 0.1);
}

//--- signs
// options: -Wextra
void f(int a, uint m, uchar u, ushort s, size_t n, uint4 v) {
    use(a < m); //~ -Wsign-compare
    use(n == a); //~ -Wsign-compare
    use(m == -1); //~ -Wsign-compare
    use(m < 5 || u < m || (a & 7) < m || s + 1 == a || (uint)a < m || (a > 0) == m);
    use(any(v > 1));
}

//--- constants
// options: -cl-std=CL2.0
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
constant uchar table[] = {1, 255, 256}; //~ -Wconstant-conversion
void take(short);
void f(global float *o, int a) {
    uchar c = 300; //~ -Wconstant-conversion
    char d = 200; //~ -Wconstant-conversion
    take(1 << 20); //~ -Wconstant-conversion
    int wide = 0x100000000L; //~ -Wconstant-conversion
    uchar list[2] = {1, 1000}; //~ -Wconstant-conversion
    char bytes[2] = {200, 1};
    c = -1, d = 0xC8, c = (uchar)300, a = 0xFFFFFFFF;
    if (sizeof c > 1) c = 300;
    int t = 0.5f; //~ -Wliteral-conversion
    t = -1e20f; //~ -Wliteral-conversion
    t = 2.0f, t = (int)0.5f, t = 1.0f / 4;
    *o = 16777217; //~ -Wimplicit-const-int-float-conversion
    *o = *o / 2147483647; //~ -Wimplicit-const-int-float-conversion
    *o = 16777216, *o = (float)16777217;
    *o = 1e-60f; //~ -Wliteral-range
    *o = 0e-60f + 1e-40f;
    struct { int flag : 1; uint small : 3; } bits;
    bits.small = 9; //~ -Wbitfield-constant-conversion
    bits.flag = 1; //~ -Wsingle-bit-bitfield-constant-conversion
    bits.small = 7, bits.flag = -1, bits.small = -1;
}

//--- conversions
// options: -Wconversion
void f(int a, uint m, long l, float x, double d, uchar u, short s) {
    u = a; //~ -Wimplicit-int-conversion
    u = u + u, u = a & 255, u = m >> 24, u = m % 200, u = (uchar)a, u += 1;
    a = l; //~ -Wshorten-64-to-32
    a = get_global_id(0); //~ -Wshorten-64-to-32
    l = a, l = m;
    m = a; //~ -Wsign-conversion
    a = m; //~ -Wsign-conversion
    m = -1; //~ -Wsign-conversion
    m = m + a; //~ -Wsign-conversion
    m = 1, m = u, m = a & 1, m = a < 1;
    a = x; //~ -Wfloat-conversion
    a += x; //~ -Wfloat-conversion
    a = 1e10f * 1e10f; //~ -Wfloat-overflow-conversion
    a = 1.0f / 4; //~ -Wfloat-zero-conversion
    x = d; //~ -Wimplicit-float-conversion
    x = 0.1; //~ -Wimplicit-float-conversion
    x = 0.5, d = x;
    x = a; //~ -Wimplicit-int-float-conversion
    x = s, d = a, x = 3;
    bool text = "yes"; //~ -Wstring-conversion
}

//--- pointers
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
private int *escape(int a) {
    int own[2];
    if (a) return own; //~ -Wreturn-stack-address
    if (a > 1) return &own[1]; //~ -Wreturn-stack-address
    return &a; //~ -Wreturn-stack-address
}
private int *pass(private int *p) { return &p[1]; }
void f(int a, global int *p, global uint *q, global float *r, global Packed *packed, global void *raw, char c) {
    int list[2];
    if (list) use(1); //~ -Wpointer-bool-conversion
    if (!&a) use(1); //~ -Wpointer-bool-conversion
    if (p) use(1);
    use(list == 0); //~ -Wtautological-pointer-compare
    use(&a != 0); //~ -Wtautological-pointer-compare
    use(p != 0);
    use(*(global int *)0); //~ -Wnull-dereference
    use(*(volatile global int *)0 + sizeof *(global int *)0);
    p = q; //~ -Wpointer-sign
    use(p == r); //~ -Wcompare-distinct-pointer-types
    use(p == a); //~ -Wpointer-integer-compare
    raw = a ? p : r; //~ -Wpointer-type-mismatch
    p = a ? p : a; //~ -Wconditional-type-mismatch
    use(p == '\0'); //~ -Wpointer-compare
    p = 1 - 1; //~ -Wnon-literal-null-conversion
    p = 0, p = NULL;
    use((int)p); //~ -Wpointer-to-int-cast
    use((int)raw); //~ -Wvoid-pointer-to-int-cast
    p = (global int *)a; //~ -Wint-to-pointer-cast
    raw = (global void *)a; //~ -Wint-to-void-pointer-cast
    use((int)(size_t)p + (bool)p), p = (global int *)(size_t)a, p = (global int *)16;
    p = &packed->value; //~ -Waddress-of-packed-member
    raw = &packed->value, raw = &packed->tag;
}

//--- null-arithmetic
// options: -Wextra
long f(global int *p, int a) {
    p = (global int *)0 + a; //~ -Wnull-pointer-arithmetic
    return p - (global int *)0; //~ -Wnull-pointer-subtraction
}

//--- strings
void f(int a, constant char *s) {
    use(s == "text"); //~ -Wstring-compare
    use(s == 0);
    s = "text" + a; //~ -Wstring-plus-int
    s = &"text"[a];
    s = s + 'a'; //~ -Wstring-plus-char
    s = s + 1;
    printf("%llu", 1ul); //~ -Wformat
    printf("%d %d", a); //~ -Wformat-insufficient-args
    printf("%d", a, a); //~ -Wformat-extra-args
    printf("%y"); //~ -Wformat-invalid-specifier
    printf(s); //~ -Wformat-security
    printf(s, a);
}

//--- sizes
void f(int given[8], global int *p, int a) {
    int own[8];
    short rows[4][2];
    use(sizeof given); //~ -Wsizeof-array-argument
    use(sizeof(own + 1)); //~ -Wsizeof-array-decay
    use(sizeof p / sizeof *p); //~ -Wsizeof-pointer-div
    use(sizeof(p) / sizeof(int)); //~ -Wsizeof-pointer-div
    use(sizeof(own) / sizeof(short)); //~ -Wsizeof-array-div
    use(sizeof(own) / (sizeof(short)));
    use(sizeof own / sizeof own[0] + sizeof rows / sizeof(short) + sizeof p + sizeof given[0]);
    use(sizeof(a++)); //~ -Wunevaluated-expression
    use(sizeof g(a));
}

//--- sequence
void two(int, int);
void f(int i, int j, global int *p) {
    i = i++; //~ -Wunsequenced
    p[i] = i++; //~ -Wunsequenced
    two(i++, i++); //~ -Wunsequenced
    j = (i = 1) + i; //~ -Wunsequenced
    i = i + 1;
    i = g(i++);
    p[i++] = j++;
    j = i++ && i;
    j = i++ ? i : i++;
    j = (i++, i);
    for (i = 0, j = i; i < j; i++, j -= i) use(i);
}

//--- dropped-values
#define LAST(b) (0, b)
void f(int a, int b, float x, global float4 *o, global float *p) {
    float4 v = (1.0f, 2.0f, 3.0f, 4.0f); //~ warning: lacks its type
    *o = (float4)(1.0f, 2.0f, 3.0f, 4.0f);
    a = (a, b); //~ -Wunused-value
    a = (g(a), b);
    a = LAST(b);
    a = ((void)a, b);
    (float)a; //~ -Wunused-value
    a < 1 && b; //~ -Wunused-value
    a ? b : 1; //~ -Wunused-value
    a ? g(1) : 0;
    sin(x); //~ -Wunused-value
    fract(x, p);
    a != b; //~ -Wunused-comparison
}

//--- loops
// options: -Wall
void f(int n, global int *p) {
    for (int i = 0, j = 0; i < n; j++) use(j); //~ -Wfor-loop-analysis
    for (int i = 0; i < n;) use(i++);
    for (int i = 0; i < n;) if (g(0)) break;
    for (int i = 0; i < *p;) use(0);
    for (int i = 0; i < n; i++) { use(i); i++; } //~ -Wfor-loop-analysis
    for (int i = 0; i < n; i++) { if (g(i)) continue; i++; }
}

//--- enums
typedef enum { RED, GREEN, BLUE } Colour;
enum Shape { ROUND, SQUARE };
enum { LOOSE = 1 };
void f(Colour c, enum Shape s, int a) {
    switch (c) { case RED: case GREEN: use(1); } //~ -Wswitch
    switch (c) { case RED: case GREEN: case BLUE: use(1); }
    switch (c) { case RED: use(1); default: use(2); }
    switch (c) { case 7: use(1); default: use(2); } //~ -Wswitch
    switch ((int)c) { case RED: use(1); }
    use(c == s); //~ -Wenum-compare
    use(c == SQUARE); //~ -Wenum-compare
    use(c == RED || c == LOOSE || c == a || c == (Colour)s);
    c = s; //~ -Wimplicit-enum-enum-cast
    c = SQUARE; //~ -Wimplicit-enum-enum-cast
    c = BLUE, c = a, c = (Colour)s, a = s;
}

//--- unused
// options: -Wall -Wextra
static constant int spare = 1; //~ -Wunused-variable
static constant const int fixed = 1; //~ -Wunused-const-variable
static constant int needed = 1;
constant int shared = 1;
static inline int lonely(void) { return 1; } //~ -Wunused-function
static int measured(void) { return 1; }
int f(int a, int b) { //~ -Wunused-but-set-parameter
    typedef int Spare; //~ -Wunused-local-typedef
    typedef int Used;
    Used set = 0; //~ -Wunused-but-set-variable
    int counted = 0; //~ -Wunused-but-set-variable
    int read, chained, lanes[2];
    b = 1, a++;
    set = 1;
    counted++;
    counted += 2;
    read = 1;
    a = chained = 2;
    lanes[0] = 1;
    b = 2;
idle: //~ -Wunused-label
    if (a) goto end;
end:
    return read + needed + measured();
}

//--- uninitialized
// options: -Wall
void look(private const int *);
int f(int a, int b) {
    int x, y, z, both, guarded, looped, unset;
    if (a) x = 1; //~ -Wsometimes-uninitialized
    use(x);
    switch (b) { case 0: y = 1; break; default: break; } //~ -Wsometimes-uninitialized
    use(y);
    if (a) both = 1; else both = 2;
    if (a) guarded = 1;
    if (a) use(guarded);
    while (g(a)) { looped = 1; }
    use(looped);
    int2 lanes;
    if (a) lanes.x = 1;
    use(lanes.x);
    int self = self + 1; //~ -Wuninitialized
    look(&unset); //~ -Wuninitialized-const-pointer
    if (a) goto end;
    z = 1;
    use(z);
end:
    return both;
}

//--- shadows
// options: -Wshadow
constant int limit = 4;
void f(int a) {
    int b = 0;
    { int a = 1; } //~ -Wshadow
    for (int b = 0; b < 2; b++) {} //~ -Wshadow
    for (int i = 0; i < 2; i++) {}
    for (int i = 0; i < 2; i++) {}
    int limit = 1; //~ -Wshadow
    int g = 1, later = 2, min = 3;
    void prototype(int b);
}
constant int later = 1;

//--- initializers
// options: -Wall -Wextra -Wno-unused
typedef struct { int x, y; } Pair;
void f(void) {
    int flat[2][2] = {1, 2, 3, 4}; //~ -Wmissing-braces
    int zero[2][2] = {0}, full[2][2] = {{1, 2}, {3, 4}};
    Pair part = {1}; //~ -Wmissing-field-initializers
    Pair none = {0}, named = {.x = 1}, whole = {1, 2};
    Pair twice = {.x = 1, .y = 2, .x = 3}; //~ -Winitializer-overrides
    int braced[2] = {{1}, 2}; //~ -Wbraced-scalar-init
    int deep = {{1}}; //~ -Wmany-braces-around-scalar-init
    int plain = {1};
    char exact[3] = "abc"; //~ -Wunterminated-string-initialization
    char roomy[4] = "abc";
    constant char *words[] = {"one", "two" "three", "four"}; //~ -Wstring-concatenation
    constant char *meant[] = {"one", ("two" "three"), "four"};
}

//--- declarations
// options: -Wextra -Wno-unused-parameter
const int result(void); //~ -Wignored-qualifiers
const global int *pointer(void);
void f(void) {
    const const int twice = 1; //~ -Wduplicate-decl-specifier
    typedef const int Fixed;
    const Fixed once = 1;
}
extern constant int defined = 1; //~ -Wextern-initializer

//--- attributes
__attribute__((deprecated)) int old(void);
__attribute__((warn_unused_result)) int status(void);
__attribute__((const)) int square(int);
void f(void) {
    use(old()); //~ -Wdeprecated-declarations
    status(); //~ -Wunused-result
    square(2); //~ -Wunused-value
    use(status());
    (void)status();
    g(2);
}

//--- components
// options: -cl-std=CL1.2
void f(global float4 *o) {
    o->r = o->x + o->s1; //~ -Wopencl-unsupported-rgba
}

//--- components-in-3-0
// options: -cl-std=CL3.0
void f(global float4 *o) { o->r = 1; }

//--- relaxed-math
// options: -cl-finite-math-only
void f(global float *o) {
    *o = INFINITY; //~ -Wnan-infinity-disabled
    *o = MAXFLOAT;
}
