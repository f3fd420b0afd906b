/* A layer that makes the driver below it look like a worse one, in the way that $FAULT names. It prints the options of
 * each build. It needs no OpenCL headers: a dispatch table is an array of functions, in an order that never changes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GET_PLATFORM_INFO = 1, GET_DEVICE_INFO = 3 };
enum { CREATE_PROGRAM_WITH_BINARY = 27, BUILD_PROGRAM = 30, CREATE_PROGRAM_WITH_IL = 138, ENTRIES };
enum { INVALID_VALUE = -30, INVALID_BINARY = -42 };
enum { PLATFORM_NAME = 0x0902, DRIVER_VERSION = 0x102D, IL_VERSION = 0x105B, LAYER_API_VERSION = 0x4240 };

static void *ours[ENTRIES], *const *next;

#define NEXT(entry, like) ((__typeof__(like) *)next[entry])

static int has(const char *fault) { return !strcmp(getenv("FAULT"), fault); }

static int answer(const void *bytes, size_t length, void *value, size_t *size) {
    if (value) memcpy(value, bytes, length);
    if (size) *size = length;
    return 0;
}

static int get_platform_info(void *platform, unsigned name, size_t room, void *value, size_t *size) {
    if (name == PLATFORM_NAME && has("another platform")) return answer("other", 6, value, size);
    return NEXT(GET_PLATFORM_INFO, get_platform_info)(platform, name, room, value, size);
}

static int get_device_info(void *device, unsigned name, size_t room, void *value, size_t *size) {
    if (name == IL_VERSION && has("no SPIR-V")) return answer("", 1, value, size);
    if (name == DRIVER_VERSION && has("another version")) return answer("0.1", 4, value, size);
    return NEXT(GET_DEVICE_INFO, get_device_info)(device, name, room, value, size);
}

static void *with_il(void *context, const void *module, size_t size, int *status) {
    if (!has("refuses modules")) return NEXT(CREATE_PROGRAM_WITH_IL, with_il)(context, module, size, status);
    *status = INVALID_VALUE;
    return NULL;
}

static void *with_binary(void *context, unsigned count, void *devices, void *sizes, void *binaries, int *each, int *status) {
    if (!has("refuses binaries"))
        return NEXT(CREATE_PROGRAM_WITH_BINARY, with_binary)(context, count, devices, sizes, binaries, each, status);
    *status = INVALID_BINARY;
    return NULL;
}

static int build(void *program, unsigned count, void *devices, const char *options, void *done, void *data) {
    if (has("takes any option")) {
        printf("options: %s\n", options);
        fflush(stdout);
        options = "";
    }
    return NEXT(BUILD_PROGRAM, build)(program, count, devices, options, done, data);
}

int clGetLayerInfo(unsigned name, size_t room, void *value, size_t *size) {
    return name == LAYER_API_VERSION ? answer(&(unsigned){100}, sizeof(unsigned), value, size) : INVALID_VALUE;
}

int clInitLayer(unsigned count, void *const *target, unsigned *our_count, void ***table) {
    next = target;
    ours[GET_PLATFORM_INFO] = get_platform_info;
    ours[GET_DEVICE_INFO] = get_device_info;
    ours[CREATE_PROGRAM_WITH_BINARY] = with_binary;
    ours[BUILD_PROGRAM] = build;
    ours[CREATE_PROGRAM_WITH_IL] = with_il;
    *table = ours;
    *our_count = ENTRIES;
    return 0;
}

int clInitLayerWithProperties(unsigned count, void *const *target, unsigned *our_count, void ***table, void *properties) {
    return clInitLayer(count, target, our_count, table);
}
