//! The name that a class has in a module. Linking merges structs by name, and a class's spelling may be that of
//! others: it leaves out deep arguments, and does not tell lambdas or local classes apart.

use rustc_hash::FxHashMap;

use crate::fingerprint::Fingerprint;
use crate::stack::with_room;
use crate::types::{Arguments, Path, RecordName, Segment, TemplateArgument, Type, TypeKind};

pub(super) fn class_name(class: Path) -> String {
    let is_spelled_out = class.ancestors().all(|path| {
        matches!(
            path.segment(),
            Segment::Root | Segment::Namespace(Some(_)) | Segment::Type(_, RecordName::Tag(_))
        )
    });
    if is_spelled_out {
        return format!("class.{class}");
    }
    format!("class.{class}.{:016x}", Digests::default().of_path(class).to_bits() as u64)
}

/// Hashes that are the same in every process. Paths share their parts, so each is hashed once.
#[derive(Default)]
struct Digests {
    known: FxHashMap<Path, Fingerprint>,
    depth: u32,
}

impl Digests {
    fn of_path(&mut self, path: Path) -> Fingerprint {
        if let Some(&known) = self.known.get(&path) {
            return known;
        }
        self.depth += 1;
        let digest = with_room(self.depth, || match path {
            Path::ROOT => Fingerprint::default(),
            _ => self.of_path(path.parent()).then(self.of_segment(path)),
        });
        self.depth -= 1;
        self.known.insert(path, digest);
        digest
    }

    fn of_segment(&mut self, path: Path) -> Fingerprint {
        let segment = path.segment();
        let head =
            Fingerprint::of(&(std::mem::discriminant(&segment), path.name().map(|name| name.as_str())));
        match segment {
            Segment::Type(_, RecordName::Ordinal(ordinal)) | Segment::Local { ordinal, .. } => {
                head.then(Fingerprint::of(&ordinal))
            }
            Segment::Type(_, name) => head.then(Fingerprint::of(&std::mem::discriminant(&name))),
            Segment::Instance(arguments) => head.then(self.of_arguments(arguments)),
            Segment::Function(function) => {
                let receiver =
                    function.receiver.map(|receiver| (self.of_type(receiver.ty), receiver.reference));
                let template = function.template.map(|parameters| self.of_arguments(parameters));
                Fingerprint::of(&(head, self.of_type(function.ty), receiver, template))
            }
            Segment::Root | Segment::Namespace(_) | Segment::Closure | Segment::Named(_) => head,
        }
    }

    fn of_arguments(&mut self, arguments: Arguments) -> Fingerprint {
        arguments.iter().fold(Fingerprint::default(), |digest, &argument| {
            digest.then(match argument {
                TemplateArgument::Type(ty) => self.of_type(ty),
                TemplateArgument::Value(ty, bits) => Fingerprint::of(&(self.of_type(ty), bits)),
                TemplateArgument::Template(path) => self.of_path(path),
                TemplateArgument::Pack(pack) => self.of_arguments(pack),
            })
        })
    }

    fn of_type(&mut self, ty: Type) -> Fingerprint {
        ty.derivations().fold(Fingerprint::default(), |digest, ty| {
            let own = match *ty.kind() {
                TypeKind::Pointer(_) => Fingerprint::default(),
                TypeKind::Array(_, length) => Fingerprint::of(&length),
                TypeKind::Reference(_, kind) => Fingerprint::of(&kind),
                TypeKind::Function(ref signature) => {
                    let parts = signature.parameters.iter().chain([&signature.result]);
                    parts
                        .fold(Fingerprint::of(&signature.variadic), |all, &part| all.then(self.of_type(part)))
                }
                _ if let Some(path) = ty.as_class().or(ty.as_enum()) => self.of_path(path),
                _ => Fingerprint::of(&ty.to_string()),
            };
            Fingerprint::of(&(digest, std::mem::discriminant(ty.kind()), ty.qualifiers(), ty.space(), own))
        })
    }
}
