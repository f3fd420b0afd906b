/* Calls every function and reads every field, so that the header cannot drift from the library. */

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <spvcl.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define EQUAL(first, second) (strcmp(first, second) == 0)

static const char FILL[] = "kernel void fill(global int *out) { *out = 1; }";
static const char USES_HEADER[] = "#include \"value.h\"\nkernel void fill(global int *out) { *out = value(); }";

static void fail(int line, const char *condition) {
    fprintf(stderr, "line %d: %s\n", line, condition);
    exit(1);
}

static const spvcl_result *compile(spvcl_session *session, spvcl_input input, spvcl_status expected) {
    const spvcl_result *result = NULL;
    spvcl_status status = spvcl_compile(session, &input, &result);
    if (status != expected) {
        fprintf(stderr, "status %d and not %d, with this log:\n%s", status, expected, result->log);
        exit(1);
    }
    CHECK((result->spirv != NULL) == (status == SPVCL_SUCCESS));
    return result;
}

static void refuses(spvcl_session *session, spvcl_input input, spvcl_status status, const char *kind, const char *why) {
    const spvcl_result *result = compile(session, input, status);
    CHECK(EQUAL(result->diagnostics[0].kind, kind) && strstr(result->log, why));
    CHECK(!result->spirv_size && !result->kernel_count && !result->reflection && EQUAL(result->build_options, ""));
    spvcl_result_free(result);
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void gives_a_module(void) {
    const char *options[] = {"-cl-std=CL2.0", "-D", "VALUE=7", "-cl-opt-disable"};
    const char source[] = "#warning slow\nkernel void fill(global int *out) { *out = VALUE; } kernel void idle() {} @";
    spvcl_input input = {source, sizeof source - 2, "fill.cl", options, 4, NULL};
    const spvcl_result *result = compile(NULL, input, SPVCL_SUCCESS);
    CHECK(result->kernel_count == 2 && EQUAL(result->kernels[0], "fill") && EQUAL(result->kernels[1], "idle"));
    CHECK(EQUAL(result->build_options, "-cl-std=CL2.0 -cl-opt-disable"));
    CHECK(strstr(result->reflection, "\"name\": \"out\""));
    CHECK(result->diagnostic_count == 1 && result->diagnostics[0].severity == SPVCL_WARNING);
    CHECK(strstr(result->log, "fill.cl:1:"));
    write_file("fill.spv", result->spirv, result->spirv_size);
    spvcl_result_free(result);
}

static void compiles_for_vulkan(void) {
    const char *options[] = {"-target", "vulkan", "-cl-std=CL2.0"};
    spvcl_input input = {"kernel void fill(global int *out) { *out = 7; }", 0, NULL, options, 3, NULL};
    const spvcl_result *result = compile(NULL, input, SPVCL_SUCCESS);
    CHECK(strstr(result->reflection, "\"kind\": \"pointer_push_constant\"") && EQUAL(result->build_options, ""));
    CHECK((size_t)result->spirv % 4 == 0);
    spvcl_result_free(result);
}

static void reads_text_as_it_is_saved(void) {
#define SAVED(text) {.source = text, .source_size = sizeof text - 1}
    const spvcl_input saved[] = {
        SAVED("\xef\xbb\xbfkernel void fill(global int *out) { *out = 1; }"),
        SAVED("#define ONE \\\r\n 1\r\nkernel void fill(global int *out) { *out = ONE; }\r\n"),
        SAVED("/* caf\xe9 */ kernel void fill(global int *out) { *out = 1; }"),
        {.source = FILL, .source_size = sizeof FILL, .name = ""},
        {.source = FILL, .name = "caf\xe9.cl"},
    };
    const spvcl_result *plain = compile(NULL, (spvcl_input){.source = FILL}, SPVCL_SUCCESS);
    for (size_t index = 0; index < sizeof saved / sizeof *saved; index++) {
        const spvcl_result *result = compile(NULL, saved[index], SPVCL_SUCCESS);
        CHECK(result->spirv_size == plain->spirv_size && memcmp(result->spirv, plain->spirv, plain->spirv_size) == 0);
        spvcl_result_free(result);
    }
    spvcl_result_free(plain);
}

static void locates_an_error(void) {
    spvcl_input input = {.source = "kernel void fill(global int *out) {\n  *out = nothing;\n}"};
    const spvcl_result *result = compile(NULL, input, SPVCL_COMPILE_ERROR);
    const spvcl_diagnostic *error = result->diagnostics;
    CHECK(result->diagnostic_count == 1 && error->severity == SPVCL_ERROR);
    CHECK(EQUAL(error->kind, "undeclared-identifier") && strstr(error->message, "nothing"));
    CHECK(EQUAL(error->file, "<source>") && error->line == 2 && error->column == 10);
    CHECK(strstr(result->log, "*out = nothing;"));
    spvcl_result_free(result);
}

static void refuses_what_cannot_be_compiled(void) {
    const char *unknown = "-cl-sdt=CL2.0";
    spvcl_input with_doubles = {.source = "kernel void fill(global double *out) { *out = 1; }"};
    spvcl_result_free(compile(NULL, with_doubles, SPVCL_SUCCESS));
    with_doubles.device_info = "CL_DEVICE_EXTENSIONS=cl_khr_fp16";
    spvcl_result_free(compile(NULL, with_doubles, SPVCL_COMPILE_ERROR));
    refuses(NULL, (spvcl_input){.source = ""}, SPVCL_COMPILE_ERROR, "no-kernel", "-c");
    refuses(NULL, (spvcl_input){FILL, 0, NULL, &unknown, 1, NULL}, SPVCL_COMPILE_ERROR, "invalid-option", "-cl-std=");
}

static void refuses_bad_arguments(void) {
    const char *null = NULL, *latin1 = "-DCAF\xe9";
    const struct {
        spvcl_input input;
        const char *why;
    } cases[] = {
        {{.source = NULL}, "`source` is NULL"},
        {{.source = FILL, .source_size = SIZE_MAX}, "negative"},
        {{.source = FILL, .option_count = 1}, "`options` is NULL"},
        {{.source = FILL, .options = &null, .option_count = 1}, "an option is NULL"},
        {{.source = FILL, .options = &latin1, .option_count = 1}, "not UTF-8"},
        {{.source = FILL, .options = &latin1, .option_count = SIZE_MAX}, "negative"},
        {{.source = FILL, .device_info = latin1}, "`device_info` is not UTF-8"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++)
        refuses(NULL, cases[index].input, SPVCL_INVALID_ARGUMENT, "invalid-argument", cases[index].why);

    const spvcl_result *result;
    CHECK(spvcl_compile(NULL, NULL, &result) == SPVCL_INVALID_ARGUMENT && strstr(result->log, "`input` is NULL"));
    spvcl_result_free(result);
    CHECK(spvcl_compile(NULL, &(spvcl_input){.source = FILL}, NULL) == SPVCL_INVALID_ARGUMENT);

    spvcl_session *session = spvcl_session_new(0);
    CHECK(spvcl_session_new(2) == NULL);
    CHECK(spvcl_session_set_file(NULL, "a.h", "", 0) == SPVCL_INVALID_ARGUMENT);
    CHECK(spvcl_session_set_file(session, NULL, "", 0) == SPVCL_INVALID_ARGUMENT);
    CHECK(spvcl_session_set_file(session, "a.h", "", SIZE_MAX) == SPVCL_INVALID_ARGUMENT);
    spvcl_session_free(session);
    spvcl_session_free(NULL);
    spvcl_result_free(NULL);
}

static void compiles_only_what_changed(void) {
    const char on_disk[] = "int value(void) { return 0; }";
    spvcl_input input = {.source = USES_HEADER};
    spvcl_session *session = spvcl_session_new(SPVCL_NO_DISK);
    CHECK(spvcl_session_set_file(session, "value.h", "int value(void) { return 1; }", 0) == SPVCL_SUCCESS);
    const spvcl_result *first = compile(session, input, SPVCL_SUCCESS);
    CHECK(spvcl_session_set_file(session, "value.h", "int value(void) { return 2; }@", 29) == SPVCL_SUCCESS);
    const spvcl_result *second = compile(session, input, SPVCL_SUCCESS);

    write_file("value.h", on_disk, strlen(on_disk));
    spvcl_result_free(compile(NULL, input, SPVCL_SUCCESS));
    CHECK(spvcl_session_set_file(session, "value.h", NULL, 0) == SPVCL_SUCCESS);
    refuses(session, input, SPVCL_COMPILE_ERROR, "missing-include", "value.h");
    spvcl_session_free(session);

    CHECK(first->functions_compiled == 2 && second->functions_compiled == 1);
    CHECK(first->spirv_size == second->spirv_size && memcmp(first->spirv, second->spirv, first->spirv_size));
    spvcl_result_free(first);
    spvcl_result_free(second);
}

static void *compile_many(void *session) {
    for (int round = 0; round < 20; round++) {
        char name[64], source[128];
        snprintf(name, sizeof name, "k%lx_%d", (unsigned long)(uintptr_t)name, round);
        snprintf(source, sizeof source, "kernel void %s(global int *out) { *out = 1; }", name);
        const spvcl_result *result = compile(round % 2 ? session : NULL, (spvcl_input){.source = source}, SPVCL_SUCCESS);
        CHECK(EQUAL(result->kernels[0], name));
        spvcl_result_free(result);
    }
    return NULL;
}

static void serves_threads_with_small_stacks(void) {
    spvcl_session *session = spvcl_session_new(0);
    pthread_t threads[4];
    pthread_attr_t small;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
    for (int index = 0; index < 4; index++) CHECK(pthread_create(&threads[index], &small, compile_many, session) == 0);
    for (int index = 0; index < 4; index++) CHECK(pthread_join(threads[index], NULL) == 0);
    spvcl_session_free(session);
}

static void outlives_a_fault(void) {
    spvcl_session *session = spvcl_session_new(0);
    const spvcl_result *result = compile(session, (spvcl_input){.source = FILL}, SPVCL_INTERNAL_ERROR);
    CHECK(result->diagnostics[0].severity == SPVCL_FAULT && strstr(result->log, "internal compiler error"));
    spvcl_result_free(result);
    spvcl_result_free(compile(session, (spvcl_input){.source = "kernel void other() {}"}, SPVCL_SUCCESS));
    spvcl_session_free(session);
}

int main(int count, char **arguments) {
    if (count > 1 && EQUAL(arguments[1], "fault")) {
        outlives_a_fault();
        return 0;
    }
    CHECK(EQUAL(spvcl_version(), VERSION));
    gives_a_module();
    compiles_for_vulkan();
    reads_text_as_it_is_saved();
    locates_an_error();
    refuses_what_cannot_be_compiled();
    refuses_bad_arguments();
    compiles_only_what_changed();
    serves_threads_with_small_stacks();
    return 0;
}
