/* Common definitions (C11 7.19). */

#ifndef __SPVC_STDDEF_H
#define __SPVC_STDDEF_H

/* OpenCL C has these without a header. */
#if !defined __OPENCL_C_VERSION__ && !defined __cplusplus
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#undef NULL
#define NULL ((void *)0)
#endif

#ifndef __cplusplus
typedef __WCHAR_TYPE__ wchar_t;
#endif
typedef long max_align_t;

#define offsetof(type, member) __builtin_offsetof(type, member)

#endif
