//! Lambdas (C++17 8.1.5). A lambda is a local class, whose `operator()` is a definition of its own.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::capture::{Capturable, Captured, Origin, TrialOutcome, is_within_pattern, trial_class};
use crate::check::cpp::declarations::function::implementation_of;
use crate::check::cpp::{Ending, LocalName, Templated, Wanted};
use crate::check::scopes::{Meaning, NamedPlace};
use crate::check::{Attributes, Checker, Declaration, Draft};
use crate::scope::Entity;
use crate::scope::cpp::{Frame, Function, Layer, Publication, Sort, Subject, Visibility};
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::ExprId;
use crate::types::{Path, PathSegment, Signature, TemplateArgument, Type};

/// A lambda from its parameters on.
pub(crate) struct Lambda {
    /// That of its `operator()`.
    pub declaration: Declaration,
    pub templated: Templated,
    pub body: TokenIndex,
}

/// The names among some tokens that an unqualified lookup might be made for, each once.
pub(super) fn free_names(tokens: &[Token]) -> Vec<Symbol> {
    let mut seen = FxHashSet::default();
    let is_free = |pair: &&[Token; 2]| {
        pair[1].kind() == TokenKind::Identifier
            && !matches!(pair[0].symbol(), sym::DOT | sym::ARROW | sym::COLON_COLON)
    };
    tokens
        .array_windows()
        .filter(is_free)
        .map(|pair| pair[1].symbol())
        .filter(|&name| seen.insert(name))
        .collect()
}

impl Checker<'_> {
    /// The frame of a local class with these tokens.
    pub fn local_frame(&mut self, tokens: &[Token], at: TokenIndex) -> Frame {
        let names = self.enclosing_names(tokens, false, at);
        self.env.frame.with(Layer::Locals(names.into()))
    }

    /// The same for a lambda. `copies_as_const` is whether it would capture a variable as a `const` copy.
    pub fn lambda_frame(
        &mut self,
        tokens: &[Token],
        written: &[Captured],
        copies_as_const: bool,
        at: TokenIndex,
    ) -> Frame {
        let own = written.iter().filter(|captured| captured.origin == Origin::Initializer);
        let mut names: Vec<_> =
            own.map(|captured| (captured.name, Entity::uncaptured(captured.fields[0].0))).collect();
        names.extend(self.env.this.map(|this| (sym::THIS, Entity::uncaptured(self.tree[this].ty.bare()))));
        names.extend(self.enclosing_names(tokens, copies_as_const, at));
        self.env.frame.with(Layer::Locals(names.into()))
    }

    /// What some tokens may see of the blocks around them.
    fn enclosing_names(
        &mut self,
        tokens: &[Token],
        copies_as_const: bool,
        at: TokenIndex,
    ) -> Vec<(Symbol, Entity)> {
        let (is_within_pattern, mut names) = (is_within_pattern(tokens), Vec::new());
        for name in free_names(tokens).into_iter().chain([sym::USING_DIRECTIVE]) {
            let named = match self.scopes.in_blocks(name, Wanted::Anything) {
                None if is_within_pattern && self.env.frame.has_packs => self
                    .lookup()
                    .unqualified(name, Wanted::NonMember, at)
                    .map(|found| found.named)
                    .filter(|named| matches!(named, Meaning::Entity(Entity::Pack(..)))),
                named => named,
            };
            let entity = match named
                .map(|named| if is_within_pattern { self.without_pack(named, at) } else { named })
            {
                Some(Meaning::Entity(entity)) => entity,
                Some(Meaning::Place(place)) if let Some(shared) = self.static_entity(place) => shared,
                Some(Meaning::Place(NamedPlace { declared, bits: Some(bits), .. })) => {
                    Entity::Constant(declared, bits)
                }
                Some(Meaning::Place(NamedPlace { declared, expr, .. })) => {
                    let is_const = copies_as_const && !self.tree.is_static_place(expr);
                    let value = self.tree.constant_object(expr).filter(|value| !value.holds_address());
                    Entity::Uncaptured { declared, is_const, value: value.cloned().map(Arc::new) }
                }
                Some(Meaning::Places(places)) => Entity::Pack(
                    Sort::Value,
                    places.iter().map(|place| TemplateArgument::Type(place.declared)).collect(),
                ),
                _ => continue,
            };
            names.push((name, entity));
        }
        names
    }

    /// Defines the class and makes its object. The current frame is the lambda's.
    pub fn closure(
        &mut self,
        mut captured: Vec<Captured>,
        possible: Vec<Capturable>,
        lambda: &Lambda,
    ) -> ExprId {
        let Declaration { ty, at, .. } = lambda.declaration;
        let Some(signature) = ty.as_function() else { return self.tree.error_node(at) };
        let parameters =
            Type::function(Signature { result: Type::VOID, is_noexcept: false, ..signature.clone() });
        let path =
            self.next_local_scope(LocalName::Closure(parameters)).child(PathSegment::Closure(parameters));
        let (is_exact, mut implied, mut result) = (self.needs_exact_captures(), possible, None);
        if is_exact && !implied.is_empty() {
            let all: Vec<Captured> =
                captured.iter().chain(implied.iter().map(|it| &it.captured)).cloned().collect();
            let start = self.checkpoint();
            let call = self.closure_class(trial_class(path), &all, lambda, None);
            self.roll_back(start);
            match self.try_body(&call, at) {
                TrialOutcome::Uses(fields, deduced) => {
                    implied = by_first_use(implied, &captured, &fields);
                    // Or else a call of it, in the trial of a lambda around it, would check it once more.
                    result = Some(deduced).filter(|ty| self.trial.is_some() && !ty.is_dependent());
                }
                TrialOutcome::Unknown => {}
                TrialOutcome::TooDeep => return self.tree.error_node(at),
            }
        }
        let reported = self.log.count();
        captured.extend(implied.into_iter().map(|capturable| self.capture_now(capturable, at)));
        if !is_exact {
            self.log.truncate(reported);
        }

        // Its class depends on the parameters of the generic lambda around it, which is on trial.
        if self.trial.is_some() && self.env.level > 0 {
            return self.tree.error_node(at);
        }
        let call = self.closure_class(path, &captured, lambda, result);
        // Its body is checked even if nothing calls it.
        if call.head.is_none() {
            self.note_use(Subject::Function(call), at);
        }
        let values = captured.iter().flat_map(|captured| &captured.fields).filter_map(|&(_, value)| value);
        self.object_of(path.ty(), Draft::Parts((0..).zip(values.map(Draft::Value)).collect()), at)
    }

    /// Gives its `operator()`. `result` is that one's, if it is known already.
    fn closure_class(
        &mut self,
        path: Path,
        captured: &[Captured],
        lambda: &Lambda,
        result: Option<Type>,
    ) -> Arc<Function> {
        let (declaration, at) = (&lambda.declaration, lambda.declaration.at);
        let ending = Ending::Body { item: self.env.item, shift: 0, start: lambda.body };
        let outside = self.enter_class_scope(self.env.frame.clone());
        let mut call = self.function_in(path, declaration, Some(&lambda.templated), ending);
        if let Some(result) = result.filter(|_| call.head.is_none()) {
            call.signature.result = result;
            call.ty = Type::function(call.signature.clone());
        }
        call.implementation = implementation_of(&call, declaration, ending).map(Arc::new);
        let call = Arc::new(call);

        self.noting(|notes| {
            notes.function(&call, &call, declaration, call.implementation.as_deref().cloned())
        });
        self.begin_class(path, Visibility::Public, None, at);
        self.set_member(Some(path), sym::CALL_OPERATOR, Entity::Functions([call.clone()].into()), at);
        let mut field_count = 0;
        for Captured { name, fields, origin } in captured {
            let count = (*origin == Origin::Pack).then_some(fields.len() as u32);
            let entity = Entity::Captured { first: field_count, count, is_static: *origin == Origin::Static };
            self.add_member(Some(path), *name, entity, at);
            for &(ty, _) in fields {
                let name = Some(Symbol::intern(&format!("capture {field_count}")));
                self.add_data_member(&Declaration { name, ..Declaration::of(ty, at) }, None, None);
                field_count += 1;
            }
        }
        let class = self.end_class(Attributes::default(), false);
        self.leave_class_scope(outside);
        self.scopes.publish(Publication::Class(class));
        call
    }

    /// Names the fields of the closure, and puts its captured `this` in place of its own.
    pub fn bind_captures(&mut self, closure: Path, at: TokenIndex) {
        let (Some(class), Some(this)) = (self.unit().class(closure, at), self.env.this.take()) else {
            return;
        };
        let object = self.referent(this, false);
        self.trial.iter_mut().for_each(|trial| trial.object = Some(object));
        let frame = self.env.frame.clone();
        let own = frame
            .layers()
            .find_map(|layer| if let Layer::Locals(names) = layer { Some(names) } else { None });
        let originals: FxHashMap<Symbol, &Entity> =
            own.into_iter().flatten().rev().map(|(name, entity)| (*name, entity)).collect();
        let mut members: Vec<_> = class.members.iter().collect();
        members.sort_by_key(|(name, _)| name.text());
        for (&name, member) in members {
            let Entity::Captured { first, count, is_static } = member.entity else { continue };
            // `decltype` and constant expressions still see the variable itself.
            let place = |field: u32| {
                let (declared, bits) = match originals.get(&name) {
                    Some(&&Entity::Constant(declared, bits)) => (declared, Some(bits)),
                    Some(&&Entity::Uncaptured { declared, .. }) => (declared, None),
                    Some(Entity::Pack(_, types))
                        if let Some(TemplateArgument::Type(declared)) =
                            types.get((field - first) as usize) =>
                    {
                        (declared, None)
                    }
                    _ => (class.subobject_type(field).referent(), None),
                };
                NamedPlace { expr: self.data_member(object, field, at), declared, bits }
            };
            let places: Vec<NamedPlace> = (first..first + count.unwrap_or(1)).map(place).collect();
            if is_static {
                self.tree.static_captures.insert(places[0].expr);
            }
            match count {
                Some(_) => self.declare_local(name, Meaning::Places(places.into()), at),
                None if name == sym::THIS => self.env.this = Some(self.address(places[0].expr)),
                None => self.declare_local(name, Meaning::Place(places[0]), at),
            }
        }
    }
}

/// Those that have a field among `used`. Their fields are numbered after those of the written captures.
fn by_first_use(possible: Vec<Capturable>, written: &[Captured], used: &[u32]) -> Vec<Capturable> {
    let mut holders: Vec<Option<usize>> = written.iter().flat_map(|it| &it.fields).map(|_| None).collect();
    for (position, capturable) in possible.iter().enumerate() {
        holders.extend(capturable.captured.fields.iter().map(|_| Some(position)));
    }
    let mut possible: Vec<Option<Capturable>> = possible.into_iter().map(Some).collect();
    used.iter().filter_map(|&field| possible[holders[field as usize]?].take()).collect()
}
