//! The names of `overloadable` functions, by the Itanium C++ ABI (5.1) with SPIR's address spaces.

use crate::syntax::Symbol;
use crate::types::{Access, AddressSpace, Opaque, Qualifiers, RecordName, Scalar, Type, TypeKind};

pub(super) fn mangle(name: Symbol, function: Type) -> Symbol {
    let signature = function.as_function().expect("a function type");
    let mut mangler = Mangler { text: format!("_Z{}", source_name(name.as_str())), seen: Vec::new() };
    if signature.parameters.is_empty() {
        mangler.ty(Type::VOID);
    }
    signature.parameters.iter().for_each(|&parameter| mangler.ty(parameter));
    Symbol::intern(&mangler.text)
}

struct Mangler {
    text: String,
    /// The types that a later mention abbreviates, in the order in which they were finished.
    seen: Vec<Type>,
}

impl Mangler {
    fn ty(&mut self, ty: Type) {
        let bare = ty.unqualified();
        let ty = bare.qualified_like(ty);
        if let Some(position) = self.seen.iter().position(|&seen| seen == ty) {
            return self.text += &substitution(position);
        }
        match *ty.kind() {
            TypeKind::Array(_, length) => {
                self.text += &format!("A{}_", length.map(|length| length.to_string()).unwrap_or_default());
                self.ty(ty.as_array().expect("an array").0);
            }
            _ if ty != bare => {
                self.qualifiers(ty);
                self.ty(bare);
            }
            // These are never abbreviated.
            TypeKind::Void
            | TypeKind::Error
            | TypeKind::Function(_)
            | TypeKind::Reference(..)
            | TypeKind::Enum(..)
            | TypeKind::NullPointer(_)
            | TypeKind::Pattern(_) => return self.text += "v",
            TypeKind::Scalar(scalar) => return self.text += scalar_code(scalar),
            TypeKind::Vector(element, lanes) => self.text += &format!("Dv{lanes}_{}", scalar_code(element)),
            TypeKind::Atomic(value) => self.text += &format!("U7_Atomic{}", scalar_code(value)),
            TypeKind::Opaque(opaque) => self.text += &source_name(&opaque_name(opaque)),
            TypeKind::Record(id) => {
                self.text += &match id.name() {
                    RecordName::Tag(name) | RecordName::Declarator(name) => source_name(name.as_str()),
                    RecordName::Ordinal(ordinal) => source_name(&format!("$_{ordinal}")),
                }
            }
            TypeKind::Pointer(pointee) => {
                self.text += "P";
                self.ty(pointee);
            }
        }
        self.seen.push(ty);
    }

    fn qualifiers(&mut self, ty: Type) {
        self.text += match ty.space() {
            None | Some(AddressSpace::Private) => "",
            Some(AddressSpace::Global) => "U3AS1",
            Some(AddressSpace::Constant) => "U3AS2",
            Some(AddressSpace::Local) => "U3AS3",
            Some(AddressSpace::Generic) => "U3AS4",
        };
        let codes = [(Qualifiers::RESTRICT, 'r'), (Qualifiers::VOLATILE, 'V'), (Qualifiers::CONST, 'K')];
        self.text
            .extend(codes.iter().filter(|(flag, _)| ty.qualifiers().contains(*flag)).map(|&(_, code)| code));
    }
}

fn source_name(name: &str) -> String {
    format!("{}{name}", name.len())
}

/// `S_`, then `S0_`, `S1_` and so on in base 36.
fn substitution(position: usize) -> String {
    let numbers =
        std::iter::successors(position.checked_sub(1), |&number| (number >= 36).then_some(number / 36));
    let digits: Vec<char> = numbers.filter_map(|number| char::from_digit(number as u32 % 36, 36)).collect();
    format!("S{}_", digits.iter().rev().collect::<String>().to_uppercase())
}

fn scalar_code(scalar: Scalar) -> &'static str {
    ["b", "c", "h", "s", "t", "i", "j", "l", "m", "Dh", "f", "d"][scalar as usize]
}

fn opaque_name(opaque: Opaque) -> String {
    match opaque {
        Opaque::Sampler => "ocl_sampler".into(),
        Opaque::Event => "ocl_event".into(),
        Opaque::Pipe(..) => "ocl_pipe".into(),
        Opaque::Reservation => "ocl_reserveid".into(),
        Opaque::Queue => "ocl_queue".into(),
        Opaque::DeviceEvent => "ocl_clkevent".into(),
        Opaque::NdRange => "ndrange_t".into(),
        Opaque::Block(_) => unreachable!("a block is never a parameter"),
        Opaque::Image(shape, access) => {
            let access = match access {
                Access::ReadOnly => "ro",
                Access::WriteOnly => "wo",
                Access::ReadWrite => "rw",
            };
            format!("ocl_{}_{access}", shape.name().trim_end_matches("_t"))
        }
    }
}
