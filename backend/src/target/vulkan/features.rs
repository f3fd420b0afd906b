//! What a module may need and a device may lack, by Vulkan's names.

use spirv::Capability;

use super::FloatWidths;

macro_rules! features {
    ($($feature:ident $name:literal $(for $capability:ident)?,)*) => {
        /// A feature, a property that is true or false, or a class of sub-group operations.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Feature { $($feature),* }

        impl Feature {
            pub const ALL: &[Self] = &[$(Self::$feature),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$feature => $name),* }
            }

            /// `None` if every device takes the capability, or if it depends on how that is used.
            fn behind(capability: Capability) -> Option<Self> {
                match capability { $($(Capability::$capability => Some(Self::$feature),)?)* _ => None }
            }
        }
    };
}

features! {
    BufferDeviceAddress   "bufferDeviceAddress"                  for PhysicalStorageBufferAddresses,
    Int64                 "shaderInt64"                          for Int64,
    Int16                 "shaderInt16"                          for Int16,
    Int8                  "shaderInt8"                           for Int8,
    Float16               "shaderFloat16"                        for Float16,
    Float64               "shaderFloat64"                        for Float64,
    Storage8              "storageBuffer8BitAccess"              for StorageBuffer8BitAccess,
    Storage16             "storageBuffer16BitAccess"             for StorageBuffer16BitAccess,
    ReadWithoutFormat     "shaderStorageImageReadWithoutFormat"  for StorageImageReadWithoutFormat,
    WriteWithoutFormat    "shaderStorageImageWriteWithoutFormat" for StorageImageWriteWithoutFormat,
    Multisample           "shaderStorageImageMultisample"        for StorageImageMultisample,
    BufferInt64Atomics    "shaderBufferInt64Atomics",
    SharedInt64Atomics    "shaderSharedInt64Atomics",
    SubGroupClock         "shaderSubgroupClock",
    DeviceClock           "shaderDeviceClock",
    SubGroupExtendedTypes "shaderSubgroupExtendedTypes",
    DynamicBroadcast      "subgroupBroadcastDynamicId",
    SubGroupBasics        "VK_SUBGROUP_FEATURE_BASIC_BIT"            for GroupNonUniform,
    SubGroupVote          "VK_SUBGROUP_FEATURE_VOTE_BIT"             for GroupNonUniformVote,
    SubGroupArithmetic    "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"       for GroupNonUniformArithmetic,
    SubGroupBallot        "VK_SUBGROUP_FEATURE_BALLOT_BIT"           for GroupNonUniformBallot,
    SubGroupShuffle       "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"          for GroupNonUniformShuffle,
    RelativeShuffle       "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT" for GroupNonUniformShuffleRelative,
    SubGroupClusters      "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"        for GroupNonUniformClustered,
    Specials16            "shaderSignedZeroInfNanPreserveFloat16",
    Specials32            "shaderSignedZeroInfNanPreserveFloat32",
    Specials64            "shaderSignedZeroInfNanPreserveFloat64",
    Denormals16           "shaderDenormPreserveFloat16",
    Denormals32           "shaderDenormPreserveFloat32",
    Denormals64           "shaderDenormPreserveFloat64",
    Flush16               "shaderDenormFlushToZeroFloat16",
    Flush32               "shaderDenormFlushToZeroFloat32",
    Flush64               "shaderDenormFlushToZeroFloat64",
    RoundToEven16         "shaderRoundingModeRTEFloat16",
    RoundToEven32         "shaderRoundingModeRTEFloat32",
    RoundToEven64         "shaderRoundingModeRTEFloat64",
}

impl Feature {
    pub const OF_EVERY_MODULE: [Self; 2] = [Self::BufferDeviceAddress, Self::Int64];
}

/// An execution mode for floating point, which a device has or lacks for each width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatControl {
    PreserveSpecials,
    PreserveDenormals,
    FlushDenormals,
    RoundToEven,
}

impl FloatControl {
    pub fn feature(self, width: FloatWidths) -> Feature {
        use Feature::*;
        let [half, float, double] = match self {
            Self::PreserveSpecials => [Specials16, Specials32, Specials64],
            Self::PreserveDenormals => [Denormals16, Denormals32, Denormals64],
            Self::FlushDenormals => [Flush16, Flush32, Flush64],
            Self::RoundToEven => [RoundToEven16, RoundToEven32, RoundToEven64],
        };
        match width {
            FloatWidths::HALF => half,
            FloatWidths::FLOAT => float,
            _ => double,
        }
    }
}

/// What code asks of its module and its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    Capability(Capability),
    Feature(Feature),
}

impl Need {
    pub fn feature(self) -> Option<Feature> {
        match self {
            Self::Capability(capability) => Feature::behind(capability),
            Self::Feature(feature) => Some(feature),
        }
    }
}

impl From<Capability> for Need {
    fn from(capability: Capability) -> Self {
        Self::Capability(capability)
    }
}

impl From<Feature> for Need {
    fn from(feature: Feature) -> Self {
        Self::Feature(feature)
    }
}
