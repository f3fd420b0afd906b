// The numeric builtins that Vulkan lacks or computes too loosely, within the error limits of OpenCL's full profile.
//
// `__spvc_NAME_TYPE` is the instruction NAME of OpenCL.std on scalars of f32, f64, i32 or i64. A second result is the
// `.y` of a pair. The code touches no memory, and assumes only this much of a device:
// - `+`, `-`, `*` and casts are correctly rounded, and keep NaNs, infinities and signed zeros;
// - `mad` may or may not be fused;
// - denormals may or may not be flushed;
// - in float, `sqrt` is within 3 ULP, and `/` is within 2.5 ULP for divisors from 2^-126 to 2^126;
// - in double, `sqrt` and `/` are correctly rounded.

#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "polynomials.cl"
#include "format.cl"

#define PICK(narrow, wide) narrow
#include "generic.cl"
#undef PICK

// Most kernels call nothing with `f64` or `i64` in its name.
#ifndef NARROW_ONLY
#define PICK(narrow, wide) wide
#include "generic.cl"
#undef PICK
#endif

#include "exact.cl"
#include "conversion.cl"
