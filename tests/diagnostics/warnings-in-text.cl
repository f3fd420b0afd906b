// Each of clang's warnings on a file's text and its directives, and beside it what comes near and gets none.
void use(int);

//--- comments
// options: -Wall
/* one /* two */ //~ -Wcomment
/* a path/ and a * star */
// goes on \
   here
//~^^ -Wcontinued-comment
// goes on \
// harmlessly
#if 0
/* one /* two */
#endif

//--- splices
#define SPACED 1 + \ 
    2
//~^^ -Wbackslash-newline-escape
#define PLAIN 1 + \
    2
constant char text[] = "what??!"; //~ -Wtrigraphs
constant char calm[] = "what?!"; // what??!
int spaced(void); //~ -Wunicode-whitespace

//--- indentation
// options: -Wall
#define TWICE use(1); use(2)
void f(int a) {
    if (a)
        use(1);
        use(2); //~ -Wmisleading-indentation
    for (; a; a--)
        use(1);
        use(2); //~ -Wmisleading-indentation
    if (a) use(1);
    else
        use(2);
        use(3); //~ -Wmisleading-indentation
    if (a)
        use(1); use(2); //~ -Wmisleading-indentation
    if (a) use(1); use(2);
    if (a)
        use(1);
    use(2);
    if (a)
    use(1);
    use(2);
    if (a)
        TWICE;
#if 0
    if (a)
        use(1);
        use(2);
#endif
}

//--- directives
#ifdef A
#else A //~ -Wextra-tokens
#endif A //~ -Wextra-tokens
#ifdef A
#else // A
#endif /* A */
#define HAS_A defined(A)
#if HAS_A //~ -Wexpansion-to-defined
#endif
#if defined(A)
#endif
#undef __LINE__ //~ -Wbuiltin-macro-redefined
#define __FILE__ "a" //~ -Wbuiltin-macro-redefined
#undef __OPENCL_VERSION__

//--- pragmas
// options: -Wall
#pragma once //~ -Wpragma-once-outside-header
#pragma GCC system_header //~ -Wpragma-system-header-outside-header
#pragma message("hello") //~ -W#pragma-messages
#pragma GCC warning "hello" //~ -W#pragma-messages
#pragma unrol //~ -Wunknown-pragmas
#pragma OPENCL EXTENSON cl_khr_fp64 : enable //~ -Wunknown-pragmas
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma STDC FP_CONTRACT ON
#pragma region one
#pragma endregion

//--- look-alikes
void f(int ǃa) { //~ -Wunicode-homoglyph
    int b‍c = 1; //~ -Wunicode-zero-width
    printf("ǃ‍");
}

//--- skipped-directives
#if 0
#elseif 1 //~ -Wunknown-directives
#whatever
#endif

//--- unclosed-quotes
#define REMARK don't //~ -Winvalid-pp-token
#define CLOSED '"' "'"

//--- unmatched-pack
#pragma pack(push, 1) //~ -Wpragma-pack

//--- halves of a statement expression
// options: -Wall
#define BLOCK { 1; }
#define WRAP(x) (x)
#define WHOLE(x) ({ x; })
#define PASS(x) x
int split(void) { return (BLOCK); } //~ -Wcompound-token-split-by-macro //~ -Wcompound-token-split-by-macro
int whole(void) { return ({ 1; }) + WHOLE(2) + WRAP(({ 3; })) + PASS(WHOLE(4)); }
