//! The extensions and optional features.

use super::Version;

macro_rules! features {
    ($($feature:ident $name:tt $since:ident)*) => {
        /// An extension, or an optional feature of OpenCL C 3.0. Unless it is switched off, each is on in every
        /// version that can have it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Feature { $($feature),* }

        impl Feature {
            pub const ALL: &[Feature] = &[$(Feature::$feature),*];

            /// The name of its macro.
            pub fn name(self) -> &'static str {
                match self { $(Feature::$feature => $name),* }
            }

            /// The extension that `#pragma OPENCL EXTENSION` names, or the feature that a macro stands for.
            pub fn from_name(name: &str) -> Option<Feature> {
                match name { $($name => Some(Feature::$feature),)* _ => None }
            }

            pub(crate) fn since(self) -> Version {
                match self { $(Feature::$feature => Version::$since),* }
            }
        }
    };
}

features! {
    ByteAddressableStore        "cl_khr_byte_addressable_store"                      Cl10
    Fp16                        "cl_khr_fp16"                                        Cl10
    Fp64                        "cl_khr_fp64"                                        Cl10
    GlobalInt32BaseAtomics      "cl_khr_global_int32_base_atomics"                   Cl10
    GlobalInt32ExtendedAtomics  "cl_khr_global_int32_extended_atomics"               Cl10
    LocalInt32BaseAtomics       "cl_khr_local_int32_base_atomics"                    Cl10
    LocalInt32ExtendedAtomics   "cl_khr_local_int32_extended_atomics"                Cl10
    Int64BaseAtomics            "cl_khr_int64_base_atomics"                          Cl10
    Int64ExtendedAtomics        "cl_khr_int64_extended_atomics"                      Cl10
    Image3dWrites               "cl_khr_3d_image_writes"                             Cl10
    DepthImages                 "cl_khr_depth_images"                                Cl12
    MultisampledImages          "cl_khr_gl_msaa_sharing"                             Cl12
    MipmapImages                "cl_khr_mipmap_image"                                Cl20
    MipmapImageWrites           "cl_khr_mipmap_image_writes"                         Cl20
    PackedAlphaImages           "__opencl_c_ext_image_unorm_int_2_101010"            Cl12
    PaddedImages                "__opencl_c_ext_image_unsigned_10x6_12x4_14x2"       Cl12
    SrgbImageWrites             "cl_khr_srgb_image_writes"                           Cl20
    ExtendedBitOperations       "cl_khr_extended_bit_ops"                            Cl12
    IntegerDotProduct           "cl_khr_integer_dot_product"                         Cl12
    KernelClock                 "cl_khr_kernel_clock"                                Cl12
    SubGroups                   "cl_khr_subgroups"                                   Cl12
    SubGroupExtendedTypes       "cl_khr_subgroup_extended_types"                     Cl12
    SubGroupVote                "cl_khr_subgroup_non_uniform_vote"                   Cl12
    SubGroupBallot              "cl_khr_subgroup_ballot"                             Cl12
    SubGroupArithmetic          "cl_khr_subgroup_non_uniform_arithmetic"             Cl12
    SubGroupShuffle             "cl_khr_subgroup_shuffle"                            Cl12
    SubGroupRelativeShuffle     "cl_khr_subgroup_shuffle_relative"                   Cl12
    SubGroupClusteredReduce     "cl_khr_subgroup_clustered_reduce"                   Cl12
    SubGroupRotate              "cl_khr_subgroup_rotate"                             Cl12
    WorkGroupUniformArithmetic  "cl_khr_work_group_uniform_arithmetic"               Cl20
    FloatAtomics                "cl_ext_float_atomics"                               Cl12
    ExtendedAsyncCopies         "cl_khr_extended_async_copies"                       Cl10
    TypedLocalArguments         "cl_khr_device_enqueue_local_arg_types"              Cl20
    IntelSubGroups              "cl_intel_subgroups"                                 Cl12
    IntelChars                  "cl_intel_subgroups_char"                            Cl12
    IntelShorts                 "cl_intel_subgroups_short"                           Cl12
    IntelLongs                  "cl_intel_subgroups_long"                            Cl12
    IntelLocalBlocks            "cl_intel_subgroup_local_block_io"                   Cl12
    IntelBlockPrefetch          "cl_intel_subgroup_buffer_prefetch"                  Cl12
    IntelRequiredSize           "cl_intel_required_subgroup_size"                    Cl12
    IntelBfloat16Conversions    "cl_intel_bfloat16_conversions"                      Cl10
    ExpectAssume                "cl_khr_expect_assume"                               Cl10

    // OpenCL C 2.0 has most of 3.0's optional features as part of the language.
    GenericAddressSpace         "__opencl_c_generic_address_space"                   Cl20
    ProgramScopeGlobalVariables "__opencl_c_program_scope_global_variables"          Cl20
    Images                      "__opencl_c_images"                                  Cl20
    ReadWriteImages             "__opencl_c_read_write_images"                       Cl20
    WorkGroupCollectives        "__opencl_c_work_group_collective_functions"         Cl20
    AcquireReleaseOrder         "__opencl_c_atomic_order_acq_rel"                    Cl20
    SequentialOrder             "__opencl_c_atomic_order_seq_cst"                    Cl20
    DeviceScope                 "__opencl_c_atomic_scope_device"                     Cl20
    AllDevicesScope             "__opencl_c_atomic_scope_all_devices"                Cl20
    Pipes                       "__opencl_c_pipes"                                   Cl20
    DeviceEnqueue               "__opencl_c_device_enqueue"                          Cl20
    CoreImage3dWrites           "__opencl_c_3d_image_writes"                         Cl30
    CoreFp64                    "__opencl_c_fp64"                                    Cl30
    CoreInt64                   "__opencl_c_int64"                                   Cl10
    CoreSubGroups               "__opencl_c_subgroups"                               Cl30

    // The parts of extensions that a device may leave out.
    DotProductOfVectors         "__opencl_c_integer_dot_product_input_4x8bit"        Cl12
    DotProductOfPacked          "__opencl_c_integer_dot_product_input_4x8bit_packed" Cl12
    DeviceClock                 "__opencl_c_kernel_clock_scope_device"               Cl12
    WorkGroupClock              "__opencl_c_kernel_clock_scope_work_group"           Cl12
    SubGroupClock               "__opencl_c_kernel_clock_scope_sub_group"            Cl12
    GlobalHalfAtomicAccess      "__opencl_c_ext_fp16_global_atomic_load_store"       Cl20
    LocalHalfAtomicAccess       "__opencl_c_ext_fp16_local_atomic_load_store"        Cl20
    GlobalHalfAtomicAdd         "__opencl_c_ext_fp16_global_atomic_add"              Cl20
    LocalHalfAtomicAdd          "__opencl_c_ext_fp16_local_atomic_add"               Cl20
    GlobalHalfAtomicMinMax      "__opencl_c_ext_fp16_global_atomic_min_max"          Cl20
    LocalHalfAtomicMinMax       "__opencl_c_ext_fp16_local_atomic_min_max"           Cl20
    GlobalFloatAtomicAdd        "__opencl_c_ext_fp32_global_atomic_add"              Cl20
    LocalFloatAtomicAdd         "__opencl_c_ext_fp32_local_atomic_add"               Cl20
    GlobalFloatAtomicMinMax     "__opencl_c_ext_fp32_global_atomic_min_max"          Cl20
    LocalFloatAtomicMinMax      "__opencl_c_ext_fp32_local_atomic_min_max"           Cl20
    GlobalDoubleAtomicAdd       "__opencl_c_ext_fp64_global_atomic_add"              Cl20
    LocalDoubleAtomicAdd        "__opencl_c_ext_fp64_local_atomic_add"               Cl20
    GlobalDoubleAtomicMinMax    "__opencl_c_ext_fp64_global_atomic_min_max"          Cl20
    LocalDoubleAtomicMinMax     "__opencl_c_ext_fp64_local_atomic_min_max"           Cl20
}

impl Feature {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|feature| feature.name())
    }

    /// Whether plain C cannot do without it.
    pub fn is_part_of_c(self) -> bool {
        use Feature::*;
        matches!(self, GenericAddressSpace | ProgramScopeGlobalVariables | Fp64 | CoreFp64 | CoreInt64)
    }

    /// Whether it is off until it is asked for. `spirv-val` refuses the modules that write to a mipmap's level, and
    /// clang lacks the extension that lets an enqueued block take typed pointers.
    pub fn is_opt_in(self) -> bool {
        matches!(self, Feature::MipmapImageWrites | Feature::TypedLocalArguments)
    }

    pub fn exists_in(self, version: Version) -> bool {
        version >= self.since()
    }
}
