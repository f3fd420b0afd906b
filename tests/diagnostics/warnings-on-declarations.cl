// clang's warnings that go by declarations and their attributes, and beside each what comes near and gets none.
void use(int);

//--- array-parameters
// options: -Wall
void longer(int a[4]);
void longer(int a[5]) {} //~ -Warray-parameter
void same(int n, int a[4], int b[]);
void same(int n, int a[0x4], int *b) {}
void lost(int a[4]);
void lost(int a[]) {} //~ -Warray-parameter
void computed(int a[2 * 2]);
void computed(int a[4]) {}

//--- inline
// options: -cl-std=CL2.0
static int hidden(void) { return 1; }
inline int counter(void) {
    static global int count; //~ -Wstatic-local-in-inline
    static const global int step = 1;
    return count += step + hidden();
}
static inline int own_counter(void) {
    static global int count;
    return count++;
}

//--- file-scope
// options: -cl-std=CL2.0
global int unsized[]; //~ -Wtentative-definition-array
global int later[];
global int later[3];
extern global int elsewhere[];
global int main; //~ -Wmain

//--- typedefs
#include <stdint.h>
typedef int number;
typedef int number; //~ -Wtypedef-redefinition
typedef unsigned int uint;
typedef int int32_t;
void f(void) {
    typedef int number;
    typedef float real;
    typedef float real; //~ -Wtypedef-redefinition
}

//--- only-measured
// options: -Wall
static int measured(void) { return 1; } //~ -Wunneeded-internal-declaration
static int called(void) { return 1; }
static constant int table[2] = {1, 2}; //~ -Wunneeded-internal-declaration
static constant int read[2] = {1, 2};
void f(int i) { use(sizeof(measured()) + sizeof(called()) + called() + sizeof table + sizeof read + read[i]); }

//--- unset-constants
struct Fixed { const int a; };
void f(void) {
    const int a; //~ -Wdefault-const-init-var-unsafe
    struct Fixed b; //~ -Wdefault-const-init-field-unsafe
    struct Fixed c = {1};
    const global int *d;
    const global int *e[2];
}

//--- deprecated
// options: -cl-std=CL2.0
global int old __attribute__((deprecated));
typedef int old_type __attribute__((deprecated));
enum { OLD __attribute__((deprecated)), NEW };
struct Holder { int old; };
void f(struct Holder holder) {
    use(old); //~ -Wdeprecated-declarations
    old_type a = 1; //~ -Wdeprecated-declarations
    use(OLD); //~ -Wdeprecated-declarations
    use(NEW + holder.old);
}
void hides(int old) { use(old); }
__attribute__((deprecated)) void also_old(void) { use(old); }

//--- nonnull
void both(global int *, global int *) __attribute__((nonnull));
void second(global int *, global int *) __attribute__((nonnull(2)));
void counted(global int *, int) __attribute__((nonnull));
void f(global int *p) {
    both(p, 0); //~ -Wnonnull
    second(0, p);
    second(p, 0); //~ -Wnonnull
    counted(p, 0);
    if (0) both(0, 0);
}
__attribute__((returns_nonnull)) global int *never(void) { return 0; } //~ -Wnonnull

//--- noreturn
__attribute__((noreturn)) void spins(void) { for (;;) {} }
__attribute__((noreturn)) void passes_on(void) { spins(); }
__attribute__((noreturn)) void ends(void) { use(1); } //~ -Winvalid-noreturn
__attribute__((noreturn)) void returns(int a) {
    if (a) return; //~ -Winvalid-noreturn
    spins();
}

//--- calls of noreturn functions
// options: -Wsometimes-uninitialized
_Noreturn void by_keyword(void);
[[noreturn]] int by_brackets(void);
void later(void);
__attribute__((noreturn)) void later(void);
__attribute__((noreturn)) void passes_on(void) { by_keyword(); }
int first(int a) { if (a) return 1; by_keyword(); }
int second(int a) { if (a) return 1; (void)by_brackets(); }
int third(int a) { a ? later() : by_keyword(); }
int in_a_block(void) { _Noreturn void own(void); own(); }
int one_arm(int a) { a ? later() : (void)0; } //~ -Wreturn-type
int one_branch(int a) { if (a) later(); } //~ -Wreturn-type
int set_or_stopped(int a) { int b; if (a) b = 1; else later(); return b; }

//--- memory-orders
// options: -cl-std=CL2.0
void f(global int *p, global atomic_int *a, int old) {
    use(__atomic_load_n(p, __ATOMIC_RELEASE)); //~ -Watomic-memory-ordering
    use(__atomic_load_n(p, __ATOMIC_ACQUIRE));
    __atomic_store_n(p, 2, __ATOMIC_ACQUIRE); //~ -Watomic-memory-ordering
    __atomic_store_n(p, 2, __ATOMIC_RELEASE);
    __atomic_compare_exchange_n(p, &old, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELEASE); //~ -Watomic-memory-ordering
    __atomic_compare_exchange_n(p, &old, 1, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    use(__opencl_atomic_load(a, memory_order_release, memory_scope_device)); //~ -Watomic-memory-ordering
    use(__opencl_atomic_load(a, memory_order_acquire, memory_scope_all_svm_devices));
    use(__scoped_atomic_load_n(p, __ATOMIC_RELAXED, __MEMORY_SCOPE_WVFRNT));
    __scoped_atomic_store_n(p, 2, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
    __scoped_atomic_store_n(p, 2, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_SYSTEM); //~ -Watomic-memory-ordering
    __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
}

//--- pointers
enum Kind { FIRST };
void f(global int *p, global void *v, global enum Kind *kind, bool flag) {
    *kind = (enum Kind)p; //~ -Wpointer-to-enum-cast
    *kind = (enum Kind)v; //~ -Wvoid-pointer-to-enum-cast
    (void)*v; //~ -Wvoid-ptr-dereference
    v = &*v;
    switch (flag) { default: break; } //~ -Wswitch-bool
    switch ((int)flag) { default: break; }
}

//--- conversions
// options: -Wconversion
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
enum Kind { FIRST, SECOND, THIRD };
struct Bits { uint one : 1, two : 2; };
void f(enum Kind kind, struct Bits *bits, float x, char c, int i, global char2 *pair) {
    bits->one = kind; //~ -Wbitfield-enum-conversion
    bits->two = kind;
    x = x + SECOND; //~ -Wenum-float-conversion
    x = x + (float)kind;
    if (x) use(1); //~ -Wfloat-conversion
    if (x != 0) use(1);
    c = -c; //~ -Wimplicit-int-conversion-on-negation
    c = 0xE4;
    *pair = (char2)(0xFA, 1);
    i = c ? get_global_id(0) : i; //~ -Wshorten-64-to-32
}
