// Programs find clang's dialect by clang's macros.
// expect: 1 1 1 1 32 24 1 0
kernel void test(global int *out) {
  out[0] = __clang__;
  out[1] = __clang_major__ * 100 + __clang_minor__ >= 1700 && sizeof __clang_version__ > 4;
  out[2] = __has_builtin(__sync_fetch_and_add) && __has_builtin(__builtin_memmove);
  out[3] = __has_c_attribute(fallthrough) && __has_c_attribute(gnu::packed) && !__has_c_attribute(packed);
  out[4] = __INT_WIDTH__;
  out[5] = __FLT_MANT_DIG__;
  out[6] = __UINT32_MAX__ + 1 == 0 && as_int(__FLT_DENORM_MIN__) == 1;
  out[7] = __has_builtin(__builtin_amdgcn_ds_swizzle);
}
