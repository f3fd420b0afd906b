//! What a driver learns of a kernel besides its code: its attributes, and its parameters' types as text.

use smallvec::smallvec;
use spvc_backend::Kernel;
use spvc_backend::spirv::ExecutionMode;

use super::types::shape;
use crate::scope::{KernelAttributes, Parameter};
use crate::syntax::Symbol;
use crate::types::{AddressSpace, Opaque, Qualifiers, Type};

pub(super) fn entry_point(name: Symbol, parameters: &[Parameter], attributes: &KernelAttributes) -> Kernel {
    let modes = [
        (ExecutionMode::LocalSize, attributes.required_work_group_size.map(Into::into)),
        (ExecutionMode::LocalSizeHint, attributes.work_group_size_hint.map(Into::into)),
        (ExecutionMode::VecTypeHint, attributes.vector_type_hint.map(|ty| smallvec![vector_hint(ty)])),
        (ExecutionMode::SubgroupSize, attributes.required_sub_group_size.map(|size| smallvec![size])),
    ];
    let list = |key: &str, describe: fn(Type) -> String| {
        parameters
            .iter()
            .fold(format!("{key}.{name}."), |list, parameter| list + &describe(parameter.ty) + ",")
    };
    Kernel {
        modes: modes.into_iter().filter_map(|(mode, literals)| Some((mode, literals?))).collect(),
        strings: vec![
            list("kernel_arg_type", argument_type_name),
            list("kernel_arg_type_qual", argument_qualifiers),
        ],
    }
}

/// The lanes in the high half, with zero for a scalar. The low half counts through the integers and then the
/// floats, by width.
fn vector_hint(ty: Type) -> u32 {
    let (element, lanes) = shape(ty);
    let code = element.bytes().ilog2() + if element.is_float() { 3 } else { 0 };
    if lanes == 1 { code } else { u32::from(lanes) << 16 | code }
}

/// `CL_KERNEL_ARG_TYPE_NAME`.
pub fn argument_type_name(mut ty: Type) -> String {
    let mut stars = String::new();
    while let Some(pointee) = ty.pointee() {
        stars.push('*');
        ty = pointee;
    }
    match ty.as_opaque() {
        Some(Opaque::Image(shape, _)) => shape.name().into(),
        Some(Opaque::Pipe(packet, _)) => packet.to_string(),
        _ => format!("{}{stars}", ty.without_c_enum().unqualified()),
    }
}

/// `CL_KERNEL_ARG_TYPE_QUALIFIER`, which only pointers and pipes have.
pub fn argument_qualifiers(ty: Type) -> String {
    if let Some(Opaque::Pipe(..)) = ty.as_opaque() {
        return "pipe".into();
    }
    let Some(pointee) = ty.pointee() else { return String::new() };
    let words = [
        ("restrict", ty.qualifiers().contains(Qualifiers::RESTRICT)),
        (
            "const",
            pointee.qualifiers().contains(Qualifiers::CONST)
                || pointee.space() == Some(AddressSpace::Constant),
        ),
        ("volatile", pointee.is_volatile()),
    ];
    words.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect::<Vec<_>>().join(" ")
}
