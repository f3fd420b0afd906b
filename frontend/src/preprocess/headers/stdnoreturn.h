/* `_Noreturn` (C11 7.23). */

#ifndef __SPVC_STDNORETURN_H
#define __SPVC_STDNORETURN_H

#define noreturn _Noreturn

#endif
