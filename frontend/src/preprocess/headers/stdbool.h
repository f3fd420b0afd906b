/* The boolean type and its values (C11 7.18). */

#ifndef __SPVC_STDBOOL_H
#define __SPVC_STDBOOL_H

/* OpenCL C has these without a header. */
#if !defined __OPENCL_C_VERSION__ && !defined __cplusplus
#define bool _Bool
#define true 1
#define false 0
#endif

#define __bool_true_false_are_defined 1

#endif
