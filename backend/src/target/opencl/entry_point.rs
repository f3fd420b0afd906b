//! A kernel's attributes and parameters, in the forms that OpenCL's drivers read them in.

use smallvec::{SmallVec, smallvec};
use spirv::ExecutionMode;

use crate::ir::{Kernel, KernelArgument, VectorHint};

#[derive(Clone, Debug, Hash)]
pub(crate) struct EntryPoint {
    pub modes: Vec<(ExecutionMode, SmallVec<[u32; 3]>)>,
    /// SPIR-V has no place for the names of types, so drivers look for them in `OpString`s.
    pub strings: Vec<String>,
}

impl EntryPoint {
    pub fn new(name: &str, kernel: &Kernel) -> Self {
        let modes = [
            (ExecutionMode::LocalSize, kernel.work_group_size.map(Into::into)),
            (ExecutionMode::LocalSizeHint, kernel.work_group_size_hint.map(Into::into)),
            (ExecutionMode::VecTypeHint, kernel.vector_hint.map(|hint| smallvec![hint_word(hint)])),
            (ExecutionMode::SubgroupSize, kernel.sub_group_size.map(|size| smallvec![size])),
        ];
        let list = |key: &str, field: fn(&KernelArgument) -> &str| {
            let arguments = kernel.arguments.as_ref()?.iter();
            Some(arguments.fold(format!("{key}.{name}."), |list, argument| list + field(argument) + ","))
        };
        let strings = [
            list("kernel_arg_type", |argument| &argument.type_name),
            list("kernel_arg_type_qual", |argument| &argument.qualifiers),
        ];
        Self {
            modes: modes.into_iter().filter_map(|(mode, literals)| Some((mode, literals?))).collect(),
            strings: strings.into_iter().flatten().collect(),
        }
    }
}

/// The lanes in the high half, with zero for a scalar. The low half counts through the integers and then the
/// floats, by width.
fn hint_word(VectorHint { is_float, bits, lanes }: VectorHint) -> u32 {
    let code = (bits / 8).ilog2() + if is_float { 3 } else { 0 };
    if lanes == 1 { code } else { lanes << 16 | code }
}
