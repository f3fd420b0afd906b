//! All that a body can learn of the world outside it. Its result holds wherever the answers are the same.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Overloads;
use super::cpp::{Program, Transcript};
use crate::builtins::{Argument, BuiltinFunction, Resolution};
use crate::check::cpp::Inquiry;
use crate::constant::Constant;
use crate::fingerprint::Fingerprint;
use crate::syntax::{Item, Symbol};
use crate::types::{Opaque, Record, RecordId, Signature, Type};

/// The file scope as one definition sees it: what is declared later is not there.
pub trait Environment {
    /// What an ordinary identifier is.
    fn name(&self, name: Symbol) -> Option<&Entity>;

    /// What follows `struct`, `union` or `enum`.
    fn tag(&self, tag: Symbol) -> Option<Tag>;

    fn record(&self, id: RecordId) -> Option<&Arc<Record>>;

    /// [`crate::builtins::resolve`] in the unit's dialect. It depends on no declaration.
    fn builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution;

    /// What answers the questions of C++.
    fn program(&self) -> Option<&Program>;

    /// An item with its current body, by its position in the unit.
    fn item(&self, position: u32) -> Arc<Item>;

    /// A number that changes whenever an item's body may have.
    fn edition(&self) -> u64;
}

/// What an ordinary identifier names at file scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entity {
    Typedef(Type),
    /// An enumerator or a sampler, which has bits but no storage.
    Constant(Type, u64),
    Variable(Variable),
    Function(Function),
    /// Functions with the `overloadable` attribute.
    Overloads(Overloads),
}

impl Entity {
    /// Whether it is a sampler, be it defined or only declared `extern`.
    pub fn is_sampler(&self) -> bool {
        let (Entity::Constant(ty, _) | Entity::Variable(Variable { ty, .. })) = self else { return false };
        ty.as_opaque() == Some(Opaque::Sampler)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub ty: Type,
    pub alignment: u64,
    /// The value, if it cannot change and is not an array.
    pub value: Option<Arc<Constant>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function {
    pub linkage_name: Symbol,
    pub ty: Type,
}

impl Function {
    pub fn signature(&self) -> &'static Signature {
        self.ty.as_function().expect("a function has a function type")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Record(RecordId),
    /// With the integer type that holds its values.
    Enum(Type),
}

/// The questions that one body asked, and what it was told. "Not declared" is an answer too.
#[derive(Debug, Default)]
pub struct Answers {
    pub(crate) names: FxHashMap<Symbol, Option<Entity>>,
    pub(crate) tags: FxHashMap<Symbol, Option<Tag>>,
    pub(crate) records: FxHashMap<RecordId, Option<Fingerprint>>,
    pub(crate) transcript: Option<Box<Transcript>>,
}

impl Answers {
    /// Asks each question again.
    pub fn hold_for(&self, definition: &super::Definition, environment: &dyn Environment) -> bool {
        if let Some((transcript, program)) = self.transcript.as_ref().zip(environment.program()) {
            return definition.job.as_ref() == Some(&transcript.job)
                && Inquiry::new(program, Some(environment)).confirms(transcript);
        }
        self.names.iter().all(|(&name, answer)| environment.name(name) == answer.as_ref())
            && self.tags.iter().all(|(&tag, &answer)| environment.tag(tag) == answer)
            && self
                .records
                .iter()
                .all(|(&id, &answer)| environment.record(id).map(|r| r.fingerprint) == answer)
    }
}
