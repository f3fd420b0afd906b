//! Looks names up and resolves calls, with types written as a program would write them.

use super::signature::Binding;
use super::*;
use crate::dialect::{CodeOptions, Feature, Target, Version};
use crate::types::{AddressSpace, Qualifiers};
use Version::{Cl12, Cl20};

fn dialect(version: Version) -> Dialect {
    Dialect { version, ..Dialect::default() }
}

/// `0`, a type's name, or a space, qualifiers and a name followed by ` *`.
fn argument(text: &str) -> Argument {
    let (mut ty, mut space, mut qualifiers) = (Type::INT, AddressSpace::Private, Qualifiers::empty());
    for word in text.split(' ') {
        match word {
            "0" => {}
            "void" => ty = Type::VOID,
            "bool" => ty = Type::BOOL,
            "const" => qualifiers = Qualifiers::CONST,
            "global" => space = AddressSpace::Global,
            "constant" => space = AddressSpace::Constant,
            "generic" => space = AddressSpace::Generic,
            "*" => ty = Type::pointer(ty.qualified(qualifiers).in_space(space)),
            name => match lookup(Symbol::intern(name), &dialect(Version::Cl30)) {
                Some(Builtin::Type(named)) => ty = named.unqualified(),
                other => panic!("`{name}` is {other:?}"),
            },
        }
    }
    Argument { is_constant: text == "0", is_null: text == "0", ..Argument::of_type(ty) }
}

#[track_caller]
fn check(version: Version, call: &str, expected: &str) {
    let (name, arguments) = call.trim_end_matches(')').split_once('(').unwrap_or((call, ""));
    let arguments: Vec<_> = arguments.split(", ").filter(|text| !text.is_empty()).map(argument).collect();
    let actual = match lookup(Symbol::intern(name), &dialect(version)) {
        None => "undeclared".into(),
        Some(Builtin::Type(ty)) => ty.to_string(),
        Some(Builtin::Constant(ty, value)) => format!("{ty} {value}"),
        Some(Builtin::Unavailable(reason)) => reason,
        Some(Builtin::Function(function)) => match resolve(function, &arguments, &dialect(version)) {
            Ok(overload) => format!("{:?} {:?}", overload.result, overload.parameters).replace('`', ""),
            Err(mismatch) => [mismatch.message.text.into()]
                .iter()
                .chain(mismatch.help.first())
                .cloned()
                .collect::<Vec<_>>()
                .join("; "),
        },
    };
    assert_eq!(actual, expected);
}

#[test]
fn names_depend_on_the_version() {
    check(Cl12, "uchar16", "uchar16");
    check(Cl12, "float5", "undeclared");
    check(Cl12, "float4x4", "`float4x4` is reserved for a future type of OpenCL C");
    check(Cl12, "ctz(int)", "`ctz` needs `-cl-std=CL2.0` or later");
    check(Cl12, "sub_group_all(int)", "int [int]");
    check(
        Version::Cl11,
        "sub_group_all(int)",
        "`sub_group_all` needs `-cl-std=CL1.2` or later, for `cl_khr_subgroups`",
    );
    check(Cl12, "memory_scope_sub_group", "`memory_scope_sub_group` needs `-cl-std=CL2.0` or later");
    check(Cl20, "memory_order_seq_cst", "int 5");
    check(Cl12, "queue_t", "`queue_t` needs `-cl-std=CL2.0` or later, for `__opencl_c_device_enqueue`");
    check(Cl20, "atomic_size_t", "atomic_ulong");
}

#[test]
fn names_carry_types_and_modes() {
    check(Cl12, "convert_uchar4_sat_rte(float4)", "uchar4 [float4]");
    check(Cl12, "convert_float(bool)", "float [int]");
    check(Cl12, "convert_float_sat(int)", "undeclared");
    check(Cl12, "vload3(int, constant short *)", "short3 [ulong, constant const short *]");
    check(Cl12, "vload4_rte(int, float *)", "undeclared");
    check(Cl12, "vstore_half2_rtz(double2, 0, global half *)", "void [double2, ulong, global half *]");
    check(Cl12, "as_float4(int3)", "float4 [int3]");
    check(Cl12, "as_size_t(global int *)", "ulong [global int *]");
    check(Cl12, "as_float(short)", "`as_float` needs an operand of the same size as `float`, not `short`");
    check(Cl12, "intel_sub_group_block_read_us16(global ushort *)", "ushort16 [global const ushort *]");
    check(Cl12, "intel_sub_group_block_read_ul16(global ulong *)", "undeclared");
    check(Cl12, "__builtin_fabsf(double)", "float [float]");
    check(Cl12, "__builtin_modf(float, double *)", "double [double, private double *]");
}

#[test]
fn the_nearest_overload_wins() {
    check(Cl12, "pow(float, int)", "float [float, float]");
    check(
        Cl12,
        "min(char, short)",
        "the call of `min` with (char, short) is ambiguous; there is `char min(char, char)`",
    );
    check(Cl12, "mul24(short, uchar)", "int [int, int]");
    check(Cl12, "clamp(float4, int, double)", "float4 [float4, float, float]");
    check(Cl12, "pow(float4, float)", "float4 [float4, float4]");
    check(Cl12, "step(float, float2)", "float2 [float, float2]");
    check(Cl12, "isnan(double2)", "long2 [double2]");
    check(Cl12, "upsample(short2, ushort2)", "int2 [short2, ushort2]");
    check(Cl12, "read_imagef(image3d_t, 0, int4)", "float4 [read_only image3d_t, sampler_t, int4]");
    check(
        Cl12,
        "printf(constant char *, char, half, float2)",
        "int [constant const char *, int, double, float2]",
    );
}

#[test]
fn pointers_keep_their_space_where_they_can() {
    check(Cl12, "atomic_add(global uint *, int)", "uint [global volatile uint *, uint]");
    check(Cl20, "atomic_load(global atomic_int *)", "int [global volatile atomic_int *]");
    check(Cl20, "atomic_load(atomic_int *)", "int [generic volatile atomic_int *]");
    check(Cl20, "to_global(const float *)", "global const float * [generic const float *]");
    check(Cl12, "__builtin_memset(global int *, 0, 0)", "global void * [global void *, int, ulong]");
}

#[test]
fn a_mismatch_says_what_there_is() {
    check(
        Cl12,
        "clamp(float, float)",
        "`clamp` takes 3 arguments, but the call has 2; there is `float clamp(float, float, float)`",
    );
    check(
        Cl12,
        "cross(float2, float4)",
        "`cross` has no overload that takes (float2, float4); there is `float4 cross(float4, float4)`, \
         but argument 1 is `float2`, which does not convert to `float4`",
    );
    check(
        Cl12,
        "printf()",
        "`printf` takes 1 or more arguments, but the call has 0; there is `int printf(constant const char *, int)`",
    );
}

/// Also shows that no two overloads of a name are alike, and that every pattern suits its domain.
#[test]
fn every_overload_resolves_to_itself() {
    // C++ has every overload that C has, and some more.
    let dialect = Dialect {
        language: crate::dialect::Language::Cpp,
        opted_in: Feature::ALL.iter().copied().collect(),
        ..dialect(Version::Cl30)
    };
    for (key, entry) in table::entries() {
        let name = key.replace("<type>", "int4").replace("<n>", "4");
        let function = BuiltinFunction(Symbol::intern(&name));
        let (found, suffix) = function.entry(&dialect);
        assert!(std::ptr::eq(found, entry), "`{name}` is in the table twice");
        let mut seen = std::collections::HashSet::new();
        for signature in entry.signatures {
            signature.domain.for_each(|t| {
                let binding = Binding { t, named: suffix.named, dialect: &dialect };
                let types: Vec<_> = signature.parameter_types(binding, &[]).collect();
                let arguments: Vec<_> = types.iter().map(|&ty| Argument::of_type(ty)).collect();
                let overload = resolve(function, &arguments, &dialect).expect(&name);
                assert_eq!(*overload.parameters, types, "{name}");
                assert!(seen.insert(types), "`{name}` has an overload twice");
            });
        }
    }
}

#[test]
fn a_program_s_overloads_rank_alike() {
    let [float, double, generic, global] =
        ["float", "double", "generic int *", "global const int *"].map(|text| [argument(text).ty]);
    assert_eq!(best_overload(&[&float, &double], &[argument("double")]), Ok(1));
    assert_eq!(best_overload(&[&float, &double], &[argument("int")]), Err(NoBest::Ambiguous));
    assert_eq!(best_overload(&[&generic, &global], &[argument("global int *")]), Ok(1));
    assert_eq!(best_overload(&[&generic, &global], &[argument("constant int *")]), Err(NoBest::NoneViable));
}

#[test]
fn macros_follow_the_dialect() {
    let other = Dialect {
        version: Version::Cl30,
        target: Target::Spirv32,
        code: CodeOptions::FAST_RELAXED_MATH,
        ..Dialect::default()
    };
    let both = |name| [Dialect::default(), other].map(|dialect| predefined_macro(name, &dialect));
    assert_eq!(both("__OPENCL_C_VERSION__"), [Some(" 120"), Some(" 300")]);
    assert_eq!(both("__SIZEOF_POINTER__"), [Some(" 8"), Some(" 4")]);
    assert_eq!(both("__FAST_RELAXED_MATH__"), [None, Some(" 1")]);
    assert_eq!(both("cl_khr_subgroups"), [Some(" 1"), Some(" 1")]);
    assert_eq!(both("cl_khr_mipmap_image"), [None, Some(" 1")]);
    assert_eq!(both("cl_amd_media_ops"), [None, None]);
}
