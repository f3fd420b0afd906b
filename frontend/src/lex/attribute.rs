//! The attributes that spvc knows, by name. It has all of clang's that can change a value or a layout, so that none
//! of those is passed over as unknown.

use crate::types::AddressSpace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attribute {
    Aligned,
    Packed,
    NoUniqueAddress,
    Space(AddressSpace),
    Overloadable,
    AlwaysInline,
    NoInline,
    GnuInline,
    NoThrow,
    RequiredWorkGroupSize,
    WorkGroupSizeHint,
    VectorTypeHint,
    RequiredSubGroupSize,
    VectorLanes,
    VectorBytes,
    UnrollHint,
    /// A promise or a hint that nothing here depends on.
    Harmless,
    /// It would change what the program means, so passing over it would give wrong code.
    Unsupported,
}

impl Attribute {
    /// The `name` of `__attribute__((name))`.
    pub fn gnu(name: &str) -> Option<Self> {
        Some(match without_underscores(name) {
            "aligned" => Self::Aligned,
            "packed" => Self::Packed,
            "opencl_private" => Self::Space(AddressSpace::Private),
            // The two parts of global memory only say who allocated it.
            "opencl_global" | "opencl_global_device" | "opencl_global_host" => Self::Space(AddressSpace::Global),
            "opencl_constant" => Self::Space(AddressSpace::Constant),
            "opencl_local" => Self::Space(AddressSpace::Local),
            "opencl_generic" => Self::Space(AddressSpace::Generic),
            "overloadable" => Self::Overloadable,
            "always_inline" => Self::AlwaysInline,
            "noinline" => Self::NoInline,
            "gnu_inline" => Self::GnuInline,
            "nothrow" => Self::NoThrow,
            "reqd_work_group_size" => Self::RequiredWorkGroupSize,
            "work_group_size_hint" => Self::WorkGroupSizeHint,
            "vec_type_hint" => Self::VectorTypeHint,
            "intel_reqd_sub_group_size" => Self::RequiredSubGroupSize,
            "ext_vector_type" => Self::VectorLanes,
            "vector_size" => Self::VectorBytes,
            "opencl_unroll_hint" => Self::UnrollHint,
            // Where `weak` would matter, linking fails.
            "align_value" | "annotate" | "artificial" | "assume_aligned" | "cold" | "const" | "convergent"
            | "deprecated" | "endian" | "enum_extensibility" | "fallthrough" | "flag_enum" | "flatten" | "format"
            | "gcc_struct" | "hot" | "intel_vec_len_hint" | "leaf" | "lifetimebound" | "loader_uninitialized"
            | "malloc" | "may_alias"
            | "maybe_unused" | "minsize" | "no_destroy" | "nodebug" | "noduplicate" | "noescape" | "nomerge"
            | "nonnull" | "noreturn" | "nosvm" | "optnone" | "pure" | "retain" | "returns_nonnull"
            | "uninitialized" | "unused" | "used" | "visibility" | "warn_unused_result" | "weak" => Self::Harmless,
            // Types and layouts.
            "address_space" | "arm_sve_vector_bits" | "matrix_type" | "mode" | "ms_struct" | "neon_polyvector_type"
            | "neon_vector_type" | "riscv_rvv_vector_bits" | "scalar_storage_order" | "transparent_union"
            // What a name means.
            | "abi_tag" | "alias" | "builtin_alias" | "clang_builtin_alias" | "cpu_dispatch" | "cpu_specific"
            | "enable_if" | "ifunc" | "internal_linkage" | "weakref"
            // What runs, and when.
            | "amdgpu_kernel" | "blocks" | "cleanup" | "constructor" | "destructor" | "device_kernel"
            | "init_priority" | "naked" | "nvptx_kernel" | "pass_dynamic_object_size" | "pass_object_size"
            | "trivial_abi" => Self::Unsupported,
            _ => return None,
        })
    }

    /// `[[vendor::name]]`, or `[[name]]`. As in clang, each vendor has only its own.
    pub fn scoped(vendor: Option<&str>, name: &str) -> Option<Self> {
        use Attribute::*;
        match vendor.map(without_underscores) {
            None => (without_underscores(name) == "no_unique_address").then_some(NoUniqueAddress),
            Some(vendor) => Self::gnu(name).filter(|attribute| match attribute {
                Aligned | Packed | GnuInline | NoThrow | VectorBytes => vendor == "gnu",
                Space(_) | Overloadable | VectorLanes => matches!(vendor, "clang" | "_Clang"),
                _ => matches!(vendor, "gnu" | "clang" | "_Clang"),
            }),
        }
    }

    /// Whether a program could mean something else without it.
    pub fn changes_meaning(self) -> bool {
        use Attribute::*;
        !matches!(self, Harmless | AlwaysInline | NoInline | WorkGroupSizeHint | VectorTypeHint | UnrollHint)
    }

    /// Of a harmless one, whose operands are otherwise passed over.
    pub fn takes_no_operands(name: &str) -> bool {
        matches!(
            without_underscores(name),
            "artificial"
                | "cold"
                | "const"
                | "convergent"
                | "flatten"
                | "hot"
                | "leaf"
                | "may_alias"
                | "minsize"
                | "nodebug"
                | "noduplicate"
                | "noreturn"
                | "nosvm"
                | "optnone"
                | "pure"
                | "unused"
                | "used"
                | "weak"
        )
    }

    /// What `__has_attribute` and its kin say.
    pub fn is_supported(self) -> bool {
        self != Self::Unsupported
    }
}

bitflags::bitflags! {
    /// The harmless attributes that can make a use of a name worth a warning.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct CallCautions: u16 {
        const DEPRECATED = 1 << 0;
        const RESULT_IS_NEEDED = 1 << 1;
        const HAS_NO_EFFECTS = 1 << 2;
        const NEVER_RETURNS = 1 << 3;
        const RESULT_IS_NOT_NULL = 1 << 4;
        /// A bit for each of the first ten arguments, and one for all the later ones.
        const ARGUMENTS_ARE_NOT_NULL = !0 << 5;
    }
}

impl CallCautions {
    pub fn of_attribute(name: &str) -> Self {
        match without_underscores(name) {
            "deprecated" => Self::DEPRECATED,
            "warn_unused_result" | "nodiscard" => Self::RESULT_IS_NEEDED,
            "noreturn" => Self::NEVER_RETURNS,
            "returns_nonnull" => Self::RESULT_IS_NOT_NULL,
            "nonnull" => Self::ARGUMENTS_ARE_NOT_NULL,
            "const" | "pure" => Self::HAS_NO_EFFECTS,
            _ => Self::empty(),
        }
    }

    /// That the argument at a position, from 0, is not null.
    pub fn not_null(position: usize) -> Self {
        Self::from_bits_retain(1 << position.saturating_add(5).min(15))
    }
}

fn without_underscores(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}
