// The nine freestanding headers, with the C11 features that they name.
// options: -std=c11
// expect: 201112 32 3 4 39 1 245 9 32894
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

_Static_assert(sizeof(uintptr_t) == sizeof(void *) and SIZE_MAX == (size_t)-1, "sizes");
_Static_assert(INT64_MIN < 0 and UINT32_MAX + 1 == 0 and LLONG_MAX == INT64_MAX, "limits");

int log_line(const char *format, ...);
int log_list(const char *format, va_list arguments);
noreturn void halt(void);

typedef struct { bool done; alignas(16) uint8_t bytes[3]; } Block;

void run(int *out) {
  long long big = INT64_C(1) << 40;
  long double third = 1.0L / 3;
  const wchar_t wide[] = L"é" "x";
  out[0] = __STDC_VERSION__;
  out[1] = offsetof(Block, bytes) + alignof(Block);
  out[2] = (bool)big + (true xor false) + not NULL;
  out[3] = big >> 38;
  out[4] = third ? FLT_MANT_DIG + DBL_DIG : 0;
  out[5] = 1.0f + FLT_EPSILON > 1.0f;
  out[6] = sizeof wide + wide[0];
  out[7] = sizeof u"😀" + (u"😀"[1] == 0xDE00) + sizeof u'a';
  out[8] = UINT8_MAX + CHAR_MIN + INT_LEAST16_MAX;
}
