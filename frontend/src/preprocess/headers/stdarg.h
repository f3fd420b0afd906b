/* Variable arguments (C11 7.16). SPIR-V has none, so `va_list` can be named but not used. */

#ifndef __SPVC_STDARG_H
#define __SPVC_STDARG_H

typedef void *va_list;

#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, type) (*(__typeof__(type) *)__builtin_va_arg(list))
#define va_copy(copy, list) __builtin_va_copy(copy, list)
#define va_end(list) __builtin_va_end(list)

#endif
