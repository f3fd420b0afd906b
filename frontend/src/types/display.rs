//! Types spelled as OpenCL C spells them.

use std::fmt;

use super::{Opaque, Qualifiers, ReferenceKind, Scalar, Type, TypeKind};

impl Type {
    /// The declaration of `declarator` with this type. C's declarators read from the inside out.
    pub(crate) fn declare(self, declarator: String) -> String {
        let base = match self.kind() {
            TypeKind::Pointer(pointee) | TypeKind::Reference(pointee, _) => {
                let sign = self.as_reference().map_or("*", |(_, kind)| kind.sign());
                let pointer = format!("{sign}{}{declarator}", self.qualifier_words());
                let pointer = pointer.trim_end();
                return pointee.declare_through(pointer);
            }
            TypeKind::Array(element, length) => {
                let length = length.map(|length| length.to_string()).unwrap_or_default();
                return element.qualified_like(self).declare(format!("{declarator}[{length}]"));
            }
            TypeKind::Function(signature) => {
                let signature = signature.get();
                let mut parameters: Vec<String> = signature.parameters.iter().map(Type::to_string).collect();
                parameters.extend(signature.variadic.then(|| "...".into()));
                let noexcept = if signature.is_noexcept { " noexcept" } else { "" };
                let qualifiers = signature.object.applied_to(Type::VOID).qualifier_words();
                let reference = signature.object.reference.map_or("", ReferenceKind::sign);
                let list = format!("{declarator}({}) {qualifiers}{reference}", parameters.join(", "));
                return signature.result.declare(format!("{}{noexcept}", list.trim_end()));
            }
            TypeKind::MemberPointer { class, member, .. } => {
                let pointer = format!("{class}::*{}{declarator}", self.qualifier_words());
                let pointer = pointer.trim_end();
                return member.declare_through(pointer);
            }
            TypeKind::Error => "{unknown}".into(),
            TypeKind::Void => "void".into(),
            TypeKind::Scalar(scalar) if self.is_twin() => scalar.twin_name().into(),
            TypeKind::Enum(path, _) => path.to_string(),
            TypeKind::NullPointer(_) => "nullptr_t".into(),
            TypeKind::Pattern(pattern) => pattern.to_string(),
            TypeKind::Scalar(scalar) => scalar.name().into(),
            TypeKind::BitInt(integer) => integer.to_string(),
            TypeKind::Vector(Scalar::BFloat, lanes) => {
                format!("__bf16 __attribute__((ext_vector_type({lanes})))")
            }
            TypeKind::Vector(element, lanes) => format!("{}{lanes}", element.name()),
            TypeKind::Record(id) => id.to_string(),
            TypeKind::AtomicPointer(pointer, _) => format!("_Atomic({pointer})"),
            TypeKind::Atomic(value) => format!("atomic_{}", value.name()),
            TypeKind::Opaque(Opaque::Image(shape, access)) => format!("{} {}", access.name(), shape.name()),
            TypeKind::Opaque(Opaque::Sampler) => "sampler_t".into(),
            TypeKind::Opaque(Opaque::Event) => "event_t".into(),
            TypeKind::Opaque(Opaque::Pipe(packet, access)) => format!("{} pipe {packet}", access.name()),
            TypeKind::Opaque(Opaque::Reservation) => "reserve_id_t".into(),
            TypeKind::Opaque(Opaque::Queue) => "queue_t".into(),
            TypeKind::Opaque(Opaque::DeviceEvent) => "clk_event_t".into(),
            TypeKind::Opaque(Opaque::NdRange) => "ndrange_t".into(),
            TypeKind::Opaque(Opaque::Block(function)) => return function.declare(format!("(^{declarator})")),
        };
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{base}{gap}{declarator}", self.qualifier_words())
    }

    /// A suffix binds more tightly than the `*` or `&` that `pointer` begins with.
    fn declare_through(self, pointer: &str) -> String {
        let has_suffix = matches!(self.kind(), TypeKind::Array(..) | TypeKind::Function(_));
        self.declare(if has_suffix { format!("({pointer})") } else { pointer.into() })
    }

    /// Each is followed by a space.
    fn qualifier_words(self) -> String {
        const WORDS: [(Qualifiers, &str); 3] = [
            (Qualifiers::CONST, "const"),
            (Qualifiers::VOLATILE, "volatile"),
            (Qualifiers::RESTRICT, "restrict"),
        ];
        let qualifiers =
            WORDS.iter().filter(|(flag, _)| self.qualifiers().contains(*flag)).map(|&(_, word)| word);
        self.space()
            .map(|space| space.name())
            .into_iter()
            .chain(qualifiers)
            .flat_map(|word| [word, " "])
            .collect()
    }
}

impl ReferenceKind {
    fn sign(self) -> &'static str {
        match self {
            ReferenceKind::Lvalue => "&",
            ReferenceKind::Rvalue => "&&",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.declare(String::new()))
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{self}`")
    }
}
