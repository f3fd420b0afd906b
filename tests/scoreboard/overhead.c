/* What the layer adds to an application.
 *
 *   overhead launches        prints the nanoseconds that setting two arguments and launching take, as a median of batches
 *   overhead programs COUNT  builds, launches and releases so many different programs, and prints the resident KiB after each
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { BATCHES = 501, BATCH = 200, DISTINCT_KERNELS = 50 };

static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;

#define CHECK(status) ((status) == CL_SUCCESS ? (void)0 : (fprintf(stderr, "error at line %d\n", __LINE__), exit(1)))

/* Each program has a text and a kernel that no other has. The kernel that is launched recurs, to spare the driver. */
static cl_kernel make(int serial) {
    char text[256];
    const char *source = text;
    cl_int status;
    sprintf(text, "kernel void used(global int *out, int x) { *out = x + %d; }\nkernel void k%d(global int *out) { *out = %d; }",
            serial % DISTINCT_KERNELS, serial, serial);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "used", &status);
    CHECK(status | clReleaseProgram(program));
    return kernel;
}

static void launch(cl_kernel kernel, int x) {
    size_t one = 1;
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) | clSetKernelArg(kernel, 1, sizeof x, &x));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static int compare(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static void launches(void) {
    static double times[BATCHES];
    cl_kernel kernel = make(0);
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = now();
        for (int x = 0; x < BATCH; x++) launch(kernel, x);
        times[batch] = (now() - start) / BATCH;
        CHECK(clFinish(queue));
    }
    qsort(times, BATCHES, sizeof *times, compare);
    printf("%.1f\n", times[BATCHES / 2]);
}

static void programs(int count) {
    for (int serial = 0; serial < count; serial++) {
        int value, pages;
        cl_kernel kernel = make(serial);
        launch(kernel, 1);
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL) | clReleaseKernel(kernel));
        FILE *memory = fopen("/proc/self/statm", "r");
        CHECK(value != 1 + serial % DISTINCT_KERNELS || fscanf(memory, "%*d %d", &pages) != 1);
        fclose(memory);
        printf("%ld\n", pages * sysconf(_SC_PAGESIZE) / 1024);
    }
}

int main(int count, char **words) {
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(int), NULL, NULL);
    count > 2 ? programs(atoi(words[2])) : launches();
}
