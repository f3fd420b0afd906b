// A builtin is refused where its feature is off, even in a function that no kernel calls.
// options: -cl-std=CL3.0 -cl-ext=-cl_khr_fp64,-cl_khr_fp16,-cl_khr_local_int32_base_atomics
// options: -cl-ext=-cl_khr_int64_extended_atomics,-cl_intel_subgroups_short,-cl_intel_subgroup_local_block_io

//--- types in names
float wide(int x) { return convert_double(x); } //~ error: needs `cl_khr_fp64`
float narrow(short2 x) { return as_half2(x).x; } //~ error: needs `cl_khr_fp16`
_Float16 own; //~ error: needs `cl_khr_fp16`

//--- atomics
void count(local int *near, global int *far, global long *wide) {
  atom_inc(near); //~ error: needs `cl_khr_local_int32_base_atomics`
  atom_or(near, 1), atom_inc(far), atomic_inc(near), __sync_fetch_and_add(wide, 1);
  __sync_fetch_and_or(wide, 1); //~ error: needs `cl_khr_int64_extended_atomics`
}

//--- blocks
void read(global ushort *shorts, local uint *near) {
  intel_sub_group_block_read_us(shorts); //~ error: undeclared function
  intel_sub_group_block_read(near); //~ error: has no overload
}
