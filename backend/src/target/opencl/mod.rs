//! SPIR-V for OpenCL's drivers: the `Kernel` dialect, with physical addresses.
//!
//! [`emit`] runs the [`passes`] over a definition, and encodes what they leave as a [`Fragment`]. The rules for what
//! code asks of a device are here too, and the linker applies them to other compilers' modules as well.

pub(crate) mod capabilities;
mod contraction;
mod emit;
mod entry_point;
mod features;
pub(crate) mod fragment;
pub(crate) mod passes;
mod requirements;
mod view;
pub(crate) mod words;

pub(crate) use contraction::Contraction;
pub use emit::{emit, emit_with_lines};
pub use features::{DeviceFeature, FloatAtomic};
pub use fragment::Fragment;
pub use passes::share_struct;
pub use requirements::Requirement;
use spirv::StorageClass;
pub(crate) use view::InModule;

use crate::ir::AddressSpace;

pub(crate) fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Private => StorageClass::Function,
        AddressSpace::Global => StorageClass::CrossWorkgroup,
        AddressSpace::Constant => StorageClass::UniformConstant,
        AddressSpace::Local => StorageClass::Workgroup,
        AddressSpace::Generic => StorageClass::Generic,
        AddressSpace::Builtin => StorageClass::Input,
        AddressSpace::Storage(class) => class,
    }
}
