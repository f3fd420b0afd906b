//! Which definitions other units may have too (C++17 6.2/6). A program has each of their variables once.

use rustc_hash::FxHashSet;

use crate::check::cpp::Answerer;
use crate::scope::cpp::{Job, Program, Subject, Traits};
use crate::scope::{Answer, Entity, Host, Question};
use crate::syntax::Symbol;
use crate::types::{Arguments, Opaque, Path, PathSegment, RecordName, TemplateArgument, Type, TypeKind};

/// An initializer that runs as the program starts, and writes to a variable that other units may have.
pub struct Change {
    pub variable: Symbol,
    /// The variable that it initializes, if other units may have that too.
    pub changer: Option<Symbol>,
}

impl Program {
    pub fn is_shared(&self, job: &Job, host: &dyn Host) -> bool {
        let (path, traits) = (job.subject.path(), job.subject.traits() | job.implementation.traits);
        let may_be_repeated = traits.contains(Traits::INLINE) || path.is_in_instance() || path.is_local();
        may_be_repeated
            && !traits.intersects(Traits::INTERNAL | Traits::KERNEL)
            && !self.names_anything_internal(path, host)
    }

    /// In the order in which they happen.
    pub fn changes_at_start_up(&self, host: &dyn Host) -> Vec<Change> {
        let answerer = Answerer::new(self, Some(host));
        let shared = |subject: &Subject| {
            answerer.job(subject).filter(|job| self.is_shared(job, host)).map(|_| subject.linkage_name())
        };
        let change =
            |(changer, variable)| Some(Change { variable: shared(&variable)?, changer: shared(&changer) });
        answerer.changes_at_start_up(host).into_iter().filter_map(change).collect()
    }

    /// Whether a name is made of something that is this unit's own, though another unit may spell one of its own alike.
    fn names_anything_internal(&self, whole: Path, host: &dyn Host) -> bool {
        let mut parts = Parts::default();
        parts.open_path(whole);
        while let Some(part) = parts.pending.pop() {
            match part {
                Part::Path(path) if self.is_internal(path, host) => return true,
                Part::Path(path) => parts.open_path(path),
                Part::Type(ty) => parts.open_type(ty),
            }
        }
        false
    }

    /// By its own declaration. What encloses it is not looked at.
    fn is_internal(&self, path: Path, host: &dyn Host) -> bool {
        let is_internal_variable = |entity| match entity {
            Some(Entity::Variable(variable)) => variable.traits.contains(Traits::INTERNAL),
            Some(_) => false,
            None => true,
        };
        match path.segment() {
            PathSegment::Namespace(name) => name.is_none(),
            // Outside a class, each unit may give a function other defaults.
            PathSegment::DefaultArgument(_) => path.parent().owner().is_namespace(),
            _ if !path.owner().is_namespace() => false,
            PathSegment::Type(_, RecordName::Ordinal(_)) => true,
            // A class with no tag goes by the typedef or the variable that is declared with it.
            PathSegment::Type(_, RecordName::Declarator(name)) | PathSegment::Named(name) => {
                is_internal_variable(self.name(path.parent(), name, None))
            }
            PathSegment::Instance(arguments) if matches!(path.parent().segment(), PathSegment::Named(_)) => {
                let answerer = Answerer::new(self, Some(host));
                match answerer.answer(&Question::Apply(path.parent(), arguments)).without_errors() {
                    Answer::Entity(entity) => is_internal_variable(Some(entity.clone())),
                    _ => true,
                }
            }
            PathSegment::Function(_) => {
                self.implementation(path).is_some_and(|own| own.traits.contains(Traits::INTERNAL))
            }
            _ => false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Path(Path),
    Type(Type),
}

/// Each is visited once, since a name may hold one part exponentially often.
#[derive(Default)]
struct Parts {
    seen: FxHashSet<Part>,
    pending: Vec<Part>,
}

impl Parts {
    fn add(&mut self, part: Part) {
        if self.seen.insert(part) {
            self.pending.push(part);
        }
    }

    fn add_path(&mut self, path: Path) {
        self.add(Part::Path(path));
    }

    fn add_type(&mut self, ty: Type) {
        self.add(Part::Type(ty));
    }

    fn add_arguments(&mut self, arguments: Arguments) {
        for argument in arguments.iter() {
            match argument {
                TemplateArgument::Type(ty) | TemplateArgument::Value(ty, _) => self.add_type(ty),
                TemplateArgument::Address(_, path) | TemplateArgument::Template(path) => self.add_path(path),
                TemplateArgument::Pack(pack) => self.add_arguments(pack),
            }
        }
    }

    fn open_path(&mut self, path: Path) {
        self.add_path(path.parent());
        match path.segment() {
            PathSegment::Instance(arguments) => self.add_arguments(arguments),
            PathSegment::Function(function) => self.add_type(function.ty),
            _ => {}
        }
    }

    fn open_type(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Pointer(inner)
            | TypeKind::AtomicPointer(inner, _)
            | TypeKind::Reference(inner, _)
            | TypeKind::Array(inner, _)
            | TypeKind::Opaque(Opaque::Pipe(inner, _)) => self.add_type(inner),
            TypeKind::MemberPointer { class, member, .. } => {
                [class, member].into_iter().for_each(|ty| self.add_type(ty))
            }
            TypeKind::Function(signature) => {
                signature.get().parts().for_each(|ty| self.add_type(ty));
            }
            _ => ty.as_class().or(ty.as_enum()).into_iter().for_each(|path| self.add_path(path)),
        }
    }
}
