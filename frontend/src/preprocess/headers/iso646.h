/* Alternative spellings of operators (C11 7.9). */

#ifndef __SPVC_ISO646_H
#define __SPVC_ISO646_H

#ifndef __cplusplus
#define and &&
#define and_eq &=
#define bitand &
#define bitor |
#define compl ~
#define not !
#define not_eq !=
#define or ||
#define or_eq |=
#define xor ^
#define xor_eq ^=
#endif

#endif
