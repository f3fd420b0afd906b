//! What a lambda captures (C++17 8.1.5.2).
//!
//! It captures implicitly only what its body odr-uses, but the body is a definition of its own, which needs the
//! finished class. So the body is first checked on trial, in a class that has every variable that its tokens name.
//! Nothing of the trial is kept but which of those fields it used.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::lambda::free_names;
use crate::check::Checker;
use crate::check::cpp::{Checkpoint, Environment, Init, Reread, Wanted};
use crate::check::scopes::{Meaning, NamedPlace};
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::scope::cpp::{Function, Job, Subject};
use crate::stack::with_deep_room;
use crate::syntax::{Symbol, Token, TokenIndex, sym};
use crate::tree::{Constant, ExprId, ExprKind};
use crate::types::{AddressSpace, Path, PathSegment, Pattern, ReferenceKind, Type};

/// Of lambdas with implicit captures within each other. Each is tried once for itself and once for each around it.
const MOST_TRIALS: u32 = 256;

/// Marks the ordinal of a class that is only for a trial.
const ON_TRIAL: u32 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CaptureMode {
    Copy,
    Reference,
}

/// As it is written: a variable, a pack, `this`, or with `*this` the object.
pub(crate) struct Capture {
    pub name: Symbol,
    pub at: TokenIndex,
    pub mode: CaptureMode,
    pub init: Option<Init>,
}

/// What a lambda holds of one name.
#[derive(Clone)]
pub(crate) struct Captured {
    pub name: Symbol,
    /// The type of each field, and its value once that is known to be needed.
    pub fields: Vec<(Type, Option<ExprId>)>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Variable,
    Pack,
    /// It needs no capture in C++, but it cannot leave the enclosing function's tree, as one in local memory.
    Static,
    Initializer,
}

/// What a lambda may capture, with where it is.
pub(crate) struct Capturable {
    pub captured: Captured,
    /// None for `this`.
    places: Vec<NamedPlace>,
}

/// What the trial of a lambda's body has found.
#[derive(Default)]
pub(crate) struct Trial {
    /// The closure, of which the captures are members.
    pub object: Option<ExprId>,
    /// The fields that are odr-used, once for each use.
    used: Vec<u32>,
    /// The fields of the constants that the open full-expressions name.
    pub constants: Vec<u32>,
    depth: u32,
    is_too_deep: bool,
}

pub(crate) enum TrialOutcome {
    /// The fields that the body uses, in order, and its result's type.
    Uses(Vec<u32>, Type),
    /// The body is wrong, so any field may be used.
    Unknown,
    TooDeep,
}

/// The class to try a body in, given the real one.
pub(super) fn trial_class(closure: Path) -> Path {
    let scope = closure.parent();
    let PathSegment::Local { tokens, ordinal } = scope.segment() else {
        unreachable!("a lambda's class is local")
    };
    scope.parent().child(PathSegment::Local { tokens, ordinal: ordinal | ON_TRIAL }).child(closure.segment())
}

/// Whether a pack among these tokens stands for one element, since the lambda is within its expansion.
pub(super) fn is_within_pattern(tokens: &[Token]) -> bool {
    !tokens.iter().any(|token| token.symbol() == sym::ELLIPSIS)
}

impl Checker<'_> {
    /// `tokens` begin after the list of captures.
    pub fn written_captures(&mut self, written: Vec<Capture>, tokens: &[Token]) -> Vec<Captured> {
        let is_within_pattern = is_within_pattern(tokens);
        let capture = |Capture { name, at, mode, init }| match init {
            Some(init) => self.init_capture(name, mode, &init, at),
            None => {
                let capturable = self.capturable(name, mode, is_within_pattern, at)?;
                Some(self.capture_now(capturable, at))
            }
        };
        written.into_iter().filter_map(capture).collect()
    }

    /// All else that the body might capture, by the names among its tokens.
    pub fn possible_captures(
        &mut self,
        written: &[Captured],
        default: Option<CaptureMode>,
        tokens: &[Token],
        at: TokenIndex,
    ) -> Vec<Capturable> {
        let written: FxHashSet<Symbol> = written.iter().map(|captured| captured.name).collect();
        let (is_within_pattern, mut possible) = (is_within_pattern(tokens), Vec::new());
        for name in free_names(tokens).into_iter().filter(|&name| name != sym::THIS).chain([sym::THIS]) {
            let mode = match self.scopes.in_blocks(name, Wanted::Anything) {
                _ if written.contains(&name) => None,
                Some(Meaning::Place(place)) if self.static_entity(place).is_some() => None,
                Some(Meaning::Place(place)) if self.tree.is_static_place(place.expr) => {
                    Some(CaptureMode::Reference)
                }
                // A constant object needs no capture in C++ either, but an address in it belongs to this tree.
                Some(Meaning::Place(NamedPlace { expr, bits: None, .. }))
                    if self.tree.constant_object(expr).is_some_and(Constant::holds_address) =>
                {
                    default.or(Some(CaptureMode::Copy))
                }
                Some(Meaning::Place(_) | Meaning::Places(_)) => default,
                None if name == sym::THIS && self.env.this.is_some() => {
                    default.and(Some(CaptureMode::Reference))
                }
                _ => None,
            };
            possible.extend(mode.and_then(|mode| self.capturable(name, mode, is_within_pattern, at)));
        }
        possible
    }

    fn init_capture(
        &mut self,
        name: Symbol,
        mode: CaptureMode,
        init: &Init,
        at: TokenIndex,
    ) -> Option<Captured> {
        let auto = Type::pattern(Pattern::Auto);
        let declared =
            if mode == CaptureMode::Copy { auto } else { Type::reference(auto, ReferenceKind::Lvalue) };
        let ty = self.deduced_type(declared, init, at);
        let value = self.initialize(ty, init, at)?;
        Some(Captured { name, fields: vec![(ty, Some(value))], origin: Origin::Initializer })
    }

    fn capturable(
        &mut self,
        name: Symbol,
        mode: CaptureMode,
        is_within_pattern: bool,
        at: TokenIndex,
    ) -> Option<Capturable> {
        let named = self.scopes.in_blocks(name, Wanted::Anything);
        let (places, origin) =
            match named.map(|named| if is_within_pattern { self.without_pack(named, at) } else { named }) {
                _ if name == sym::THIS => (Vec::new(), Origin::Variable),
                Some(Meaning::Place(place)) if self.tree.is_static_place(place.expr) => {
                    (vec![place], Origin::Static)
                }
                Some(Meaning::Place(place)) => (vec![place], Origin::Variable),
                Some(Meaning::Places(places)) => (places.to_vec(), Origin::Pack),
                Some(Meaning::Entity(Entity::Dependent(..))) => return None,
                _ => {
                    self.log.error(at, errors::invalid_capture(name));
                    return None;
                }
            };
        let mut objects: Vec<Type> = places.iter().map(|place| self.tree.classify(place.expr).0).collect();
        if name == sym::THIS {
            objects.push(self.env.this.and_then(|this| self.tree[this].ty.pointee()).unwrap_or(Type::ERROR));
        }
        let field = |ty: Type| match mode {
            _ if ty.holds_error() => (Type::ERROR, None),
            // An image, a sampler or a pipe has no address and cannot change, so a copy does as a reference.
            _ if ty.as_opaque().is_some_and(|opaque| !opaque.is_first_class()) => (ty.bare(), None),
            CaptureMode::Copy => (ty.without_space(), None),
            CaptureMode::Reference => {
                (Type::reference(ty.or_in_space(AddressSpace::Private), ReferenceKind::Lvalue), None)
            }
        };
        let fields = objects.into_iter().map(field).collect();
        Some(Capturable { captured: Captured { name, fields, origin }, places })
    }

    /// Gives the fields their values.
    pub(super) fn capture_now(
        &mut self,
        Capturable { mut captured, places }: Capturable,
        at: TokenIndex,
    ) -> Captured {
        let mut objects: Vec<ExprId> = places.into_iter().map(|place| self.use_place(place, at)).collect();
        if captured.name == sym::THIS {
            let this = self.this(at);
            objects.push(self.referent(this, false));
        }
        for ((ty, value), object) in captured.fields.iter_mut().zip(objects) {
            let object = self.as_place(object);
            *value = Some(match *ty {
                ty if ty.holds_error() => self.tree.error_node(at),
                ty if ty.as_opaque().is_some() => self.plain_value(object),
                ty if ty.as_reference().is_some() => self.copy_initialize(ty, object),
                ty if ty.is_array() => self.copy_of_array(object),
                ty => self.direct_initialize(ty.bare(), &[object], at),
            });
        }
        captured
    }

    /// Whether it matters here what a lambda captures. It does not where no code comes of it: in a template with no
    /// arguments, for an editor, and in what a trial needs only the type of.
    pub(super) fn needs_exact_captures(&self) -> bool {
        let is_on_trial = |path: Path| matches!(path.segment(), PathSegment::Local { ordinal, .. } if ordinal & ON_TRIAL != 0);
        self.trial.is_some()
            || !(self.env.level > 0
                || self.is_indexing()
                || self.declarations.owner.ancestors().any(is_on_trial))
    }

    /// Checks the body of the `operator()` of a trial's class. That of a generic lambda is checked as a template.
    pub(super) fn try_body(&mut self, call: &Arc<Function>, at: TokenIndex) -> TrialOutcome {
        let depth = self.trial.as_ref().map_or(0, |outer| outer.depth) + 1;
        let outcome = match depth > MOST_TRIALS {
            true => TrialOutcome::TooDeep,
            false => with_deep_room(depth, || self.run_trial(call, depth)),
        };
        if let TrialOutcome::TooDeep = outcome {
            self.trial.iter_mut().for_each(|outer| outer.is_too_deep = true);
            self.log.error(at, errors::lambdas_too_deep(MOST_TRIALS));
        }
        outcome
    }

    fn run_trial(&mut self, call: &Arc<Function>, depth: u32) -> TrialOutcome {
        let implementation = call.implementation.clone().expect("a lambda has a body");
        let job = Job { subject: Subject::Function(call.clone()), implementation };
        let (outline, env) = (job.outline(), Environment::new(self.env.item, job.frame()));
        let mut checker = Checker::for_cpp(self.scopes.answerer(), self.item, env, call.path, Some(&outline));
        checker.env.level = self.env.level.max(call.head.is_some().into());
        checker.trial = Some(Trial { depth, ..Trial::default() });
        // The captures rest on the answers that the trial gets.
        if self.scopes.is_recording() {
            checker.scopes.record_questions();
        }
        let is_all_read = checker.lambda_body(call, &job.implementation);
        self.scopes.adopt_questions(&mut checker.scopes);
        let trial = checker.trial.take().expect("it is on trial");
        if trial.is_too_deep {
            TrialOutcome::TooDeep
        } else if !is_all_read || (checker.env.level == 0 && checker.log.has_errors()) {
            TrialOutcome::Unknown
        } else {
            TrialOutcome::Uses(trial.used, checker.function.result)
        }
    }

    /// The field of the closure on trial that a place or `this` is, unless that is in an unevaluated operand.
    fn field_on_trial(&self, mut id: ExprId) -> Option<u32> {
        let closure = self.trial.as_ref().filter(|_| !self.mode.is_unevaluated)?.object?;
        loop {
            id = match self.tree[id].kind {
                ExprKind::Member(whole, field) => return (whole == closure).then_some(field),
                ExprKind::Deref(inner) | ExprKind::Convert(inner) | ExprKind::AddressOf(inner) => inner,
                _ => return None,
            };
        }
    }

    /// Takes note that a variable, or the object of `this`, has to exist here (6.2/3).
    #[inline]
    pub fn note_odr_use(&mut self, id: ExprId) {
        if let Some((field, trial)) = self.field_on_trial(id).zip(self.trial.as_mut()) {
            trial.used.push(field);
        }
    }

    /// Takes note of a variable whose value is known, and which may therefore not be needed.
    pub fn note_constant_use(&mut self, id: ExprId) {
        if let Some((field, trial)) = self.field_on_trial(id).zip(self.trial.as_mut()) {
            trial.constants.push(field);
        }
    }

    /// A generic lambda captures the constants of a full-expression that depends on its parameters (8.1.5.2/7).
    pub fn settle_constants(&mut self, start: Checkpoint, value: ExprId) {
        let is_dependent = self.tree.is_dependent(value);
        if let Some(trial) = &mut self.trial {
            let constants = trial.constants.split_off(start.constants.min(trial.constants.len()));
            trial.used.extend(constants.into_iter().filter(|_| is_dependent));
        }
    }
}
