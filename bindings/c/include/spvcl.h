/* spvc as a library: OpenCL C, C++ for OpenCL or C in, SPIR-V out. For C99 and C++.
 *
 * Any thread may call any function. Arguments are borrowed only for the call. Strings end with a NUL and are
 * UTF-8, except paths, which are the system's bytes.
 */

#ifndef SPVCL_H
#define SPVCL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spvcl_status {
    SPVCL_SUCCESS = 0,
    /* The source, a file that it includes or an option is wrong. */
    SPVCL_COMPILE_ERROR = 1,
    /* A pointer that is needed is NULL, a size is impossible, or a string is not UTF-8. */
    SPVCL_INVALID_ARGUMENT = 2,
    /* A fault in the compiler. The process and the session can go on. */
    SPVCL_INTERNAL_ERROR = 3
} spvcl_status;

/* What to compile. Only `source` is needed: leave the rest zero. */
typedef struct spvcl_input {
    const char *source;
    /* In bytes. As for clCreateProgramWithSource, 0 means that `source` ends with a NUL. */
    size_t source_size;
    /* The path at which the source is taken to be. Diagnostics show it, `#include "..."` looks beside it, and
     * `.c` or `.clcpp` chooses the language. The default is `<source>`, in the working folder. */
    const char *name;
    /* The command's compile options, one word each. `-c` makes an object, which needs no kernel. */
    const char *const *options;
    size_t option_count;
    /* The device to compile for: the text that the command's `--device-info` reads from a file. */
    const char *device_info;
} spvcl_input;

typedef enum spvcl_severity { SPVCL_WARNING = 0, SPVCL_ERROR = 1, SPVCL_FAULT = 2 } spvcl_severity;

typedef struct spvcl_diagnostic {
    spvcl_severity severity;
    /* Which rule it is about, such as "undeclared-identifier". Match on this, since `message` may be reworded. */
    const char *kind;
    const char *message;
    /* NULL, 0 and 0 if no file is at fault. Lines and columns count from 1, and columns count characters. */
    const char *file;
    unsigned line;
    unsigned column;
} spvcl_diagnostic;

/* Made only by spvcl_compile. It owns all that it points to, and outlives its session. */
typedef struct spvcl_result {
    /* What clCreateProgramWithIL takes, or for Vulkan vkCreateShaderModule. NULL and 0 after a failure. */
    const void *spirv;
    size_t spirv_size;
    /* The options that SPIR-V cannot record, for clBuildProgram. Never NULL. */
    const char *build_options;
    /* The kernels' names, in source order. */
    const char *const *kernels;
    size_t kernel_count;
    /* The JSON that `--reflect json` writes. NULL after a failure, or if the source was SPIR-V itself. */
    const char *reflection;
    const spvcl_diagnostic *diagnostics;
    size_t diagnostic_count;
    /* The diagnostics as the command prints them, with their notes and source lines. Never NULL. */
    const char *log;
    /* How many functions were compiled, since the session had no work that served. */
    size_t functions_compiled;
} spvcl_result;

/* Remembers its work, so that a compile redoes only what changed. Calls on one session take turns. */
typedef struct spvcl_session spvcl_session;

/* Compiles one source. With a NULL `session`, nothing is remembered.
 *
 * Whatever the status, `*result` is set and must be freed, and its log gives the reason for a failure. */
spvcl_status spvcl_compile(spvcl_session *session, const spvcl_input *input, const spvcl_result **result);

/* Does nothing with NULL. */
void spvcl_result_free(const spvcl_result *result);

/* A flag: sources can include only the files that the session is given. */
#define SPVCL_NO_DISK 1u

/* Gives NULL if `flags` has an unknown bit. */
spvcl_session *spvcl_session_new(unsigned flags);

/* Gives a file for sources to include, in place of whatever the disk has. A `size` of 0 means that `text` ends
 * with a NUL. A NULL `text` takes the file away. */
spvcl_status spvcl_session_set_file(spvcl_session *session, const char *path, const char *text, size_t size);

/* No other call on the session may be under way. Does nothing with NULL. */
void spvcl_session_free(spvcl_session *session);

/* Such as "0.1.0". */
const char *spvcl_version(void);

#ifdef __cplusplus
}
#endif

#endif
