//! The codes of types.

use std::fmt::Write;

use super::{Component, Mangler, Purpose};
use crate::types::{
    Access, AddressSpace, BitInt, Opaque, Path, Qualifiers, RecordName, ReferenceKind, Scalar, Type, TypeKind,
};

impl Mangler {
    /// `<type>`
    pub(super) fn ty(&mut self, ty: Type) {
        // A function is in no address space, although every pointee is given one.
        let ty = if ty.as_function().is_some() { ty.bare() } else { ty.canonical() };
        let (bare, component) = (ty.bare(), Component::Type(ty));
        match ty.kind() {
            TypeKind::Array(element, length) => self.once(component, |this| {
                _ = write!(this.text, "A{}_", length.map(|length| length.to_string()).unwrap_or_default());
                this.ty(element.qualified_like(ty));
            }),
            _ if ty != bare => self.once(component, |this| {
                // What depends on a parameter may have no address space, which is not the same.
                if ty.space() == Some(AddressSpace::Private) && ty.holds_error() {
                    this.push("U3AS0");
                }
                this.qualifiers(ty);
                this.ty(bare);
            }),
            TypeKind::Error | TypeKind::Function(_) if self.purpose == Purpose::Overloadable => {
                self.push("v")
            }
            TypeKind::Error => self.push("u5error"),
            TypeKind::Void => self.push("v"),
            TypeKind::NullPointer(_) => self.push("Dn"),
            TypeKind::Scalar(scalar) if ty.is_twin() => self.push(twin_code(scalar)),
            TypeKind::Scalar(scalar) => self.push(scalar_code(scalar)),
            TypeKind::Vector(element, lanes) => {
                self.once(component, |this| _ = write!(this.text, "Dv{lanes}_{}", scalar_code(element)));
            }
            TypeKind::BitInt(BitInt { width, is_signed }) => self.once(component, |this| {
                _ = write!(this.text, "D{}{width}_", if is_signed { 'B' } else { 'U' })
            }),
            TypeKind::AtomicPointer(pointer, _) => self.once(component, |this| {
                this.push("U7_Atomic");
                this.ty(pointer);
            }),
            TypeKind::Atomic(value) => {
                self.once(component, |this| _ = write!(this.text, "U7_Atomic{}", scalar_code(value)));
            }
            TypeKind::Opaque(opaque) => self.once(component, |this| this.opaque(opaque)),
            TypeKind::Enum(path, _) => self.named_type(path),
            TypeKind::Record(_) if let Some(path) = ty.as_class() => self.named_type(path),
            TypeKind::Record(id) => self.once(component, |this| match id.name() {
                RecordName::Tag(name) | RecordName::Declarator(name) => this.source_name(&name.text()),
                RecordName::Ordinal(ordinal) => this.source_name(&format!("$_{ordinal}")),
            }),
            TypeKind::MemberPointer { class, member, .. } => self.member_pointer(component, class, member),
            TypeKind::Pointer(pointee) => self.derived(component, "P", pointee),
            TypeKind::Reference(referent, ReferenceKind::Lvalue) => self.derived(component, "R", referent),
            TypeKind::Reference(referent, ReferenceKind::Rvalue) => self.derived(component, "O", referent),
            TypeKind::Function(signature) => self.once(component, |this| {
                let signature = signature.get();
                this.qualifiers(signature.object.applied_to(Type::VOID));
                this.push(if signature.is_noexcept { "DoF" } else { "F" });
                this.ty(signature.result);
                this.parameters(&signature);
                this.push(match signature.object.reference {
                    None => "",
                    Some(ReferenceKind::Lvalue) => "R",
                    Some(ReferenceKind::Rvalue) => "O",
                });
                this.push("E");
            }),
            TypeKind::Pattern(pattern) => self.pattern(ty, pattern),
        }
    }

    fn derived(&mut self, component: Component, code: &str, inner: Type) {
        self.once(component, |this| {
            this.push(code);
            this.ty(inner);
        });
    }

    pub(super) fn member_pointer(&mut self, component: Component, class: Type, member: Type) {
        self.once(component, |this| {
            this.push("M");
            this.ty(class);
            this.ty(member);
        });
    }

    /// A class, an enum or a template.
    pub(super) fn named_type(&mut self, path: Path) {
        self.once(Component::Path(path), |this| this.name(path));
    }

    pub(super) fn qualifiers(&mut self, ty: Type) {
        self.push(match ty.space() {
            None | Some(AddressSpace::Private) => "",
            Some(AddressSpace::Global) => "U3AS1",
            Some(AddressSpace::Constant) => "U3AS2",
            Some(AddressSpace::Local) => "U3AS3",
            Some(AddressSpace::Generic) => "U3AS4",
        });
        let codes = [(Qualifiers::RESTRICT, 'r'), (Qualifiers::VOLATILE, 'V'), (Qualifiers::CONST, 'K')];
        self.text
            .extend(codes.iter().filter(|(flag, _)| ty.qualifiers().contains(*flag)).map(|&(_, code)| code));
    }

    fn opaque(&mut self, opaque: Opaque) {
        match opaque {
            Opaque::Sampler => self.source_name("ocl_sampler"),
            Opaque::Event => self.source_name("ocl_event"),
            Opaque::Pipe(..) if self.purpose == Purpose::Overloadable => self.source_name("ocl_pipe"),
            Opaque::Pipe(packet, access) => {
                self.source_name(&format!("ocl_pipe_{}", access_code(access)));
                self.push("I");
                self.ty(packet);
                self.push("E");
            }
            Opaque::Reservation => self.source_name("ocl_reserveid"),
            Opaque::Queue => self.source_name("ocl_queue"),
            Opaque::DeviceEvent => self.source_name("ocl_clkevent"),
            Opaque::NdRange => self.source_name("ndrange_t"),
            Opaque::Block(function) => {
                self.push("U13block_pointer");
                self.ty(function);
            }
            Opaque::Image(shape, access) => {
                self.source_name(&format!(
                    "ocl_{}_{}",
                    shape.name().trim_end_matches("_t"),
                    access_code(access)
                ));
            }
        }
    }
}

fn scalar_code(scalar: Scalar) -> &'static str {
    ["b", "c", "h", "s", "t", "i", "j", "l", "m", "DF16b", "Dh", "f", "d"][scalar as usize]
}

fn twin_code(scalar: Scalar) -> &'static str {
    ["b", "a", "h", "s", "Ds", "w", "Di", "x", "y", "DF16b", "DF16_", "f", "e"][scalar as usize]
}

fn access_code(access: Access) -> &'static str {
    match access {
        Access::ReadOnly => "ro",
        Access::WriteOnly => "wo",
        Access::ReadWrite => "rw",
    }
}
