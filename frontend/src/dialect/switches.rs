//! Switching features off: sets of them, how they depend on each other, and what each stands for in SPIR-V.

use spirv::Capability;
use spvc_backend::{DeviceFeature, FloatAtomic, VulkanFeature};

use super::Feature::{self, *};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FeatureSet([u64; Feature::ALL.len().div_ceil(64)]);

impl FeatureSet {
    #[inline]
    pub fn contains(self, feature: Feature) -> bool {
        self.0[feature as usize / 64] >> (feature as usize % 64) & 1 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn set(&mut self, feature: Feature, is_member: bool) {
        let (word, bit) = (&mut self.0[feature as usize / 64], 1 << (feature as usize % 64));
        *word = if is_member { *word | bit } else { *word & !bit };
    }
}

impl FromIterator<Feature> for FeatureSet {
    fn from_iter<Features: IntoIterator<Item = Feature>>(features: Features) -> Self {
        let mut set = Self::default();
        features.into_iter().for_each(|feature| set.set(feature, true));
        set
    }
}

/// An extension, and the feature of OpenCL C 3.0 that a device has exactly when it has the extension.
const TWINS: &[[Feature; 2]] = &[[Fp64, CoreFp64], [Image3dWrites, CoreImage3dWrites]];

/// A feature, and how the names of those that cannot do without it begin.
const DEPENDENTS: &[(Feature, &[&str])] = &[
    (Fp16, &["__opencl_c_ext_fp16_"]),
    (Fp64, &["__opencl_c_ext_fp64_"]),
    (FloatAtomics, &["__opencl_c_ext_fp"]),
    (IntegerDotProduct, &["__opencl_c_integer_dot_product_"]),
    (KernelClock, &["__opencl_c_kernel_clock_"]),
    (GenericAddressSpace, &["__opencl_c_pipes", "__opencl_c_device_enqueue"]),
    (IntelSubGroups, &["cl_intel_subgroups_", "cl_intel_subgroup_"]),
    (MipmapImages, &["cl_khr_mipmap_image_writes"]),
    (ProgramScopeGlobalVariables, &["__opencl_c_device_enqueue"]),
    (
        Images,
        &[
            "__opencl_c_read_write_images",
            "__opencl_c_3d_image_writes",
            "__opencl_c_ext_image_",
            "cl_khr_3d_image_writes",
            "cl_khr_depth_images",
            "cl_khr_gl_msaa_sharing",
            "cl_khr_mipmap_image",
            "cl_khr_srgb_image_writes",
        ],
    ),
];

impl Feature {
    /// Its other name, if it has one.
    pub fn twin(self) -> Option<Feature> {
        TWINS.iter().find(|twins| twins.contains(&self))?.iter().copied().find(|&twin| twin != self)
    }

    /// The features that it cannot do without.
    pub fn prerequisites(self) -> impl Iterator<Item = Feature> {
        let rows = DEPENDENTS.iter();
        rows.filter(move |(_, names)| names.iter().any(|name| self.name().starts_with(name))).map(|row| row.0)
    }

    /// Whether a device lists it among its extensions, and not among its features.
    pub fn is_extension(self) -> bool {
        self.name().starts_with("cl_")
    }

    /// Whether it is an optional part of the language, and neither an extension nor a part of one.
    pub fn is_core(self) -> bool {
        !self.is_extension() && self.twin().is_none() && !self.prerequisites().any(Feature::is_extension)
    }

    /// The features of which a device needs one to take a capability. It is empty if every device does.
    pub fn behind(capability: Capability) -> &'static [Feature] {
        match capability {
            Capability::Float16 => &[Fp16],
            Capability::Float64 => &[Fp64],
            Capability::Int64Atomics => &[Int64BaseAtomics, Int64ExtendedAtomics],
            Capability::GenericPointer => &[GenericAddressSpace],
            Capability::ImageBasic => &[Images],
            Capability::ImageReadWrite => &[ReadWriteImages],
            Capability::ImageMipmap => &[MipmapImages],
            Capability::Groups => &[WorkGroupCollectives, SubGroups, CoreSubGroups, IntelSubGroups],
            Capability::Pipes => &[Pipes],
            Capability::DeviceEnqueue => &[DeviceEnqueue],
            Capability::SubgroupShuffleINTEL
            | Capability::SubgroupBufferBlockIOINTEL
            | Capability::SubgroupImageBlockIOINTEL => &[IntelSubGroups],
            Capability::SubgroupBufferPrefetchINTEL => &[IntelBlockPrefetch],
            Capability::BFloat16ConversionINTEL => &[IntelBfloat16Conversions],
            Capability::SubgroupDispatch => &[SubGroups, CoreSubGroups, IntelSubGroups],
            Capability::GroupUniformArithmeticKHR => &[WorkGroupUniformArithmetic],
            Capability::GroupNonUniformVote => &[SubGroupVote],
            Capability::GroupNonUniformBallot => &[SubGroupBallot],
            Capability::GroupNonUniformArithmetic => &[SubGroupArithmetic],
            Capability::GroupNonUniformShuffle => &[SubGroupShuffle],
            Capability::GroupNonUniformShuffleRelative => &[SubGroupRelativeShuffle],
            Capability::GroupNonUniformClustered => &[SubGroupClusteredReduce],
            Capability::GroupNonUniformRotateKHR => &[SubGroupRotate],
            Capability::BitInstructions => &[ExtendedBitOperations],
            Capability::DotProduct => &[IntegerDotProduct],
            Capability::DotProductInput4x8Bit => &[DotProductOfVectors],
            Capability::DotProductInput4x8BitPacked => &[DotProductOfPacked],
            Capability::ShaderClockKHR => &[KernelClock],
            Capability::AtomicFloat16AddEXT
            | Capability::AtomicFloat32AddEXT
            | Capability::AtomicFloat64AddEXT
            | Capability::AtomicFloat16MinMaxEXT
            | Capability::AtomicFloat32MinMaxEXT
            | Capability::AtomicFloat64MinMaxEXT => &[FloatAtomics],
            _ => &[],
        }
    }

    /// The features that go if a device for Vulkan lacks one of its own.
    pub fn resting_on(feature: VulkanFeature) -> &'static [Feature] {
        match feature {
            VulkanFeature::Float16 => &[Fp16],
            VulkanFeature::Float64 => &[Fp64, CoreFp64],
            VulkanFeature::BufferInt64Atomics => {
                &[Int64BaseAtomics, Int64ExtendedAtomics, GlobalDoubleAtomicAdd, GlobalDoubleAtomicMinMax]
            }
            VulkanFeature::SharedInt64Atomics => &[LocalDoubleAtomicAdd, LocalDoubleAtomicMinMax],
            VulkanFeature::SubGroupClock => &[SubGroupClock],
            VulkanFeature::DeviceClock => &[DeviceClock, WorkGroupClock],
            VulkanFeature::SubGroupExtendedTypes => {
                &[SubGroupExtendedTypes, IntelChars, IntelShorts, IntelLongs]
            }
            VulkanFeature::SubGroupBasics => &[SubGroups, CoreSubGroups, IntelSubGroups],
            VulkanFeature::SubGroupVote => &[SubGroupVote],
            VulkanFeature::SubGroupArithmetic => &[SubGroupArithmetic],
            VulkanFeature::SubGroupBallot => &[SubGroupBallot],
            VulkanFeature::SubGroupShuffle => &[SubGroupShuffle, SubGroupRotate, IntelSubGroups],
            VulkanFeature::RelativeShuffle => &[SubGroupRelativeShuffle],
            VulkanFeature::SubGroupClusters => &[SubGroupClusteredReduce],
            _ => &[],
        }
    }

    /// As [`Self::behind`], for what no capability stands for.
    pub fn providing(needed: DeviceFeature) -> &'static [Feature] {
        match needed {
            DeviceFeature::Image3dWrites => &[Image3dWrites, CoreImage3dWrites],
            DeviceFeature::DepthImages => &[DepthImages],
            DeviceFeature::MultisampledImages => &[MultisampledImages],
            DeviceFeature::MipmapImages => &[MipmapImages],
            DeviceFeature::MipmapImageWrites => &[MipmapImageWrites],
            DeviceFeature::ProgramScopeVariables => &[ProgramScopeGlobalVariables],
            DeviceFeature::AcquireReleaseOrder => &[AcquireReleaseOrder],
            DeviceFeature::SequentialOrder => &[SequentialOrder],
            DeviceFeature::DeviceScope => &[DeviceScope],
            DeviceFeature::AllDevicesScope => &[AllDevicesScope],
            DeviceFeature::WorkGroupCollectives => &[WorkGroupCollectives],
            DeviceFeature::SubGroups => &[SubGroups, CoreSubGroups, IntelSubGroups],
            DeviceFeature::SubGroupExtendedTypes => &[SubGroupExtendedTypes],
            DeviceFeature::CharCollectives => &[SubGroupExtendedTypes, IntelChars],
            DeviceFeature::ShortCollectives => &[SubGroupExtendedTypes, IntelShorts],
            DeviceFeature::IntelChars => &[IntelChars],
            DeviceFeature::IntelShorts => &[IntelShorts],
            DeviceFeature::IntelLongs => &[IntelLongs],
            DeviceFeature::IntelLocalBlocks => &[IntelLocalBlocks],
            DeviceFeature::SubGroupVote => &[SubGroupVote],
            DeviceFeature::DeviceClock => &[DeviceClock],
            DeviceFeature::WorkGroupClock => &[WorkGroupClock],
            DeviceFeature::SubGroupClock => &[SubGroupClock],
            DeviceFeature::FloatAtomic { operation, bits, is_local } => {
                let in_global_and_local: &[Feature; 2] = match (operation, bits) {
                    (FloatAtomic::Access, 16) => &[GlobalHalfAtomicAccess, LocalHalfAtomicAccess],
                    (FloatAtomic::Add, 16) => &[GlobalHalfAtomicAdd, LocalHalfAtomicAdd],
                    (FloatAtomic::Add, 32) => &[GlobalFloatAtomicAdd, LocalFloatAtomicAdd],
                    (FloatAtomic::Add, 64) => &[GlobalDoubleAtomicAdd, LocalDoubleAtomicAdd],
                    (FloatAtomic::MinMax, 16) => &[GlobalHalfAtomicMinMax, LocalHalfAtomicMinMax],
                    (FloatAtomic::MinMax, 32) => &[GlobalFloatAtomicMinMax, LocalFloatAtomicMinMax],
                    (FloatAtomic::MinMax, 64) => &[GlobalDoubleAtomicMinMax, LocalDoubleAtomicMinMax],
                    _ => return &[],
                };
                std::slice::from_ref(&in_global_and_local[usize::from(is_local)])
            }
        }
    }
}
