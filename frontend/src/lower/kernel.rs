//! What a driver learns of a kernel besides its code: its attributes, and its parameters' types as text.

use spvc_backend::{Kernel, KernelArgument, VectorHint};

use super::types::shape;
use crate::scope::{KernelAttributes, Parameter};
use crate::types::{AddressSpace, Opaque, Qualifiers, Type};

pub(super) fn describe(parameters: &[Parameter], attributes: &KernelAttributes) -> Kernel {
    let argument = |parameter: &Parameter| KernelArgument {
        type_name: argument_type_name(parameter.ty),
        qualifiers: argument_qualifiers(parameter.ty),
    };
    let vector_hint = attributes.vector_type_hint.map(shape).map(|(element, lanes)| VectorHint {
        is_float: element.is_float(),
        bits: 8 * element.bytes() as u32,
        lanes: lanes.into(),
    });
    Kernel {
        work_group_size: attributes.required_work_group_size,
        work_group_size_hint: attributes.work_group_size_hint,
        vector_hint,
        sub_group_size: attributes.required_sub_group_size,
        arguments: Some(parameters.iter().map(argument).collect()),
    }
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
