//--- unused
// options: -Wall -Wextra
static int lonely(void) { return 1; } //~ warning: function `lonely`
static inline int helper(void) { return 1; } //~ warning: function `helper`
__attribute__((unused)) static int spare(void) { return 1; }
static int called(void) { return 1; }
int f(int a, int b, int c __attribute__((unused))) { //~ warning: parameter `b`
    int x; //~ warning: variable `x`
    int y __attribute__((unused)), measured, dropped;
    int prototype(int named);
    (void)dropped;
    return a + sizeof measured + called();
}

//--- unused-values
#define CHECK(x) 0
int g(void);
void f(int a, volatile global int *p) {
    a == 1; //~ warning: never used
    for (int i = 0; i < a; i + 1) {} //~ warning: never used
    CHECK(a);
    *p;
    g();
    a && g();
    (void)a;
    a = ({ a + 1; });
}

//--- uninitialized
// options: -Wuninitialized
void set(int *p);
int f(int n) {
    int never, sum, maybe, previous, through, measured, chosen;
    float2 lanes;
    if (n) maybe = 1; //~ warning: whenever this condition is false
    switch (1) { case 1: { chosen = 1; break; } }
    n += chosen;
    set(&through);
    lanes.x = 1;
    for (int i = 0; i < n; i++) {
        sum += i; //~ warning: `sum` is read before
        if (i) n -= previous;
        previous = i;
    }
    return never + maybe + through + sizeof measured + lanes.x; //~ warning: `never` is read before
}

//--- bounds
typedef struct { int count; int rest[1]; } List;
int f(global List *list) {
    int a[4] = {0}, *end = &a[4];
    a[4] = 1; //~ warning: index 4 is outside
    a[-1] = 1; //~ warning: index -1 is outside
    if (sizeof a > 64) a[16] = 1;
    switch (2) { case 2: a[2] = 1; break; case 9: a[9] = 1; }
    if (sizeof a < 64) return a[3] + sizeof a[9] + list->rest[5] + end[-1];
    return a[16];
}

//--- formats
// options: -Wformat-pedantic
void f(int i, long l, float x, float4 v, uchar2 b, size_t n, global int *p) {
    printf("%d %5.2f %lu %c %s %p 100%%\n", i, x, l, 'a', "text", p);
    printf("%2.2v4hlf %v4f %#v2hhx", v, v, b);
    printf("%d", x); //~ warning: `%d` cannot print `float`
    printf("%d", l); //~ warning: `%d` cannot print `long`
    printf("%s", i); //~ warning: `%s` cannot print `int`
    printf("%v2hlf", v); //~ warning: cannot print `float4`
    printf("%v2hx", b); //~ warning: cannot print `uchar2`
    printf("%d %d", i); //~ warning: has no argument
    printf("%d", i, i); //~ warning: no conversion for this
    printf("%y", i); //~ warning: `%y` is not a conversion
    printf("%zu", n); //~ warning: needs OpenCL C 3.1
}

//--- formats-in-3-1
// options: -Wformat-pedantic -cl-std=CL3.1
void f(size_t n, ptrdiff_t d) {
    printf("%zu %td", n, d);
    printf("%zu", 1); //~ warning: cannot print `int`
}

//--- aligned-packed-struct
typedef struct __attribute__((packed, aligned(4))) { int first; char tag; int second; } Pair;
global int *first(global Pair *pair) { return &pair->first; }
global int *second(global Pair *pair) { return &pair->second; } //~ warning: `second`

//--- task-with-local-memory
kernel void sum(global int *values, int count) {
    local int total;
    total = 0;
    for (int i = 0; i < count; i++) total += values[i];
    values[0] = total;
}
