// OpenCL's keywords, types, functions and macros are ordinary identifiers in C.
// expect: 12 -2 9 0
typedef struct { int local, constant; } half;
typedef short uint, float4;
enum bool { false, true, generic };
static int global = 3, NULL = 4, INT_MAX = 5;

static int min(int kernel, int *private) { return kernel + *private; }
static int vec_step(int read_only) { return -read_only; }

void run(int *out) {
  half pipe = {.constant = 2};
  uint size_t = sizeof(uint) + sizeof(float4);
  out[0] = min(global, &NULL) + INT_MAX;
  out[1] = vec_step(pipe.constant) + pipe.local;
  out[2] = size_t * generic + true;
#if defined __OPENCL_C_VERSION__ || defined __OPENCL_VERSION__ || defined cl_khr_fp64 || defined M_PI
  out[3] = 1;
#endif
}
