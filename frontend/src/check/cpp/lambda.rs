//! Lambdas (C++17 8.1.5). A lambda is a local class, whose `operator()` is a definition of its own. So what it
//! captures is decided from the names among its tokens, before its body is checked.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Declaration, Ending, Init, Named, Place, Templated, Wanted};
use crate::check::{Attributes, Checker, Declared, Draft};
use crate::scope::cpp::{Entity, Frame, Function, Layer, Sort, Subject, Traits, Visibility};
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Path, Pattern, ReferenceKind, Segment, TemplateArgument, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CaptureMode {
    Copy,
    Reference,
}

/// A variable, a pack, `this`, or with `*this` the object.
pub(crate) struct Capture {
    pub name: Symbol,
    pub at: TokenIndex,
    pub mode: CaptureMode,
    pub init: Option<Init>,
}

/// What a lambda holds of one name: the type and the value of each field.
pub(crate) struct Captured {
    name: Symbol,
    fields: Vec<(Type, ExprId)>,
    is_pack: bool,
}

/// The names among some tokens that an unqualified lookup might be made for, each once.
fn free_names(tokens: &[Token]) -> Vec<Symbol> {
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
    /// The frame of a lambda or a local class with these tokens.
    pub fn local_frame(&mut self, tokens: &[Token], captured: &[Captured], at: TokenIndex) -> Frame {
        let type_of = |captured: &Captured| {
            (captured.name, Entity::Uncaptured(captured.fields.first().map_or(Type::ERROR, |field| field.0)))
        };
        let mut names: Vec<_> = captured.iter().filter(|captured| !captured.is_pack).map(type_of).collect();
        let is_within_pattern = !tokens.iter().any(|token| token.symbol() == sym::ELLIPSIS);
        for name in free_names(tokens).into_iter().chain([sym::USING_DIRECTIVE]) {
            let named = match self.in_blocks(name, Wanted::Anything) {
                None if is_within_pattern && self.cpp.frame.has_packs => self
                    .look_up(name, Wanted::NonMember, at)
                    .map(|found| found.named)
                    .filter(|named| matches!(named, Named::Entity(Entity::Pack(..)))),
                named => named,
            };
            let entity = match named
                .map(|named| if is_within_pattern { self.without_pack(named, at) } else { named })
            {
                None => continue,
                Some(Named::Entity(entity)) => entity,
                Some(Named::Place(Place { declared, bits: Some(bits), .. })) => {
                    Entity::Constant(declared, bits)
                }
                Some(Named::Place(place)) => Entity::Uncaptured(place.declared),
                Some(Named::Places(places)) => Entity::Pack(
                    Sort::Value,
                    places.iter().map(|place| TemplateArgument::Type(place.declared)).collect(),
                ),
            };
            names.push((name, entity));
        }
        self.cpp.frame.with(Layer::Locals(names.into()))
    }

    /// `tokens` begin after the list of captures. `hidden` are the lambda's parameters.
    pub fn captures(
        &mut self,
        mut written: Vec<Capture>,
        default: Option<CaptureMode>,
        tokens: &[Token],
        hidden: &[Symbol],
        at: TokenIndex,
    ) -> Vec<Captured> {
        for name in free_names(tokens).into_iter().filter(|name| !hidden.contains(name)) {
            let implied = match self.in_blocks(name, Wanted::Anything) {
                Some(Named::Place(place)) if place.bits.is_some() => None,
                // It needs no capture in C++, but it belongs to the enclosing function's tree.
                Some(Named::Place(place)) if self.is_static_place(place.expr) => {
                    Some((name, CaptureMode::Reference))
                }
                // Nor does a constant object.
                Some(Named::Place(place))
                    if default.is_none()
                        && matches!(self.tree[place.expr].kind, ExprKind::Local(local) if self.constant_locals.contains_key(&local) && self.tree[local].ty.is_aggregate()) =>
                {
                    Some((name, CaptureMode::Copy))
                }
                Some(Named::Place(_) | Named::Places(_)) => default.map(|mode| (name, mode)),
                None if default.is_some() && self.needs_this(name, at) => {
                    Some((sym::THIS, CaptureMode::Reference))
                }
                _ => None,
            };
            if let Some((name, mode)) =
                implied.filter(|(name, _)| written.iter().all(|capture| capture.name != *name))
            {
                written.push(Capture { name, at, mode, init: None });
            }
        }
        let is_within_pattern = !tokens.iter().any(|token| token.symbol() == sym::ELLIPSIS);
        written.into_iter().filter_map(|capture| self.capture_one(capture, is_within_pattern)).collect()
    }

    fn is_static_place(&self, place: ExprId) -> bool {
        let is_static_capture = self.cpp.static_captures.contains(&place);
        is_static_capture || matches!(self.tree[place].kind, ExprKind::Static(_))
    }

    fn needs_this(&mut self, name: Symbol, at: TokenIndex) -> bool {
        let Some(class) = self.cpp.this.and_then(|this| self.tree[this].ty.pointee()?.as_class()) else {
            return false;
        };
        let checkpoint = self.checkpoint();
        let found = self.in_class(class, name, Wanted::Anything, true, at);
        self.roll_back(checkpoint);
        let is_of_object = |entity: &Entity| {
            matches!(entity, Entity::Field(..)) || entity.functions().iter().any(|f| f.receiver.is_some())
        };
        name == sym::THIS || found.as_ref().and_then(|found| found.entity()).is_some_and(is_of_object)
    }

    fn capture_one(
        &mut self,
        Capture { name, at, mode, init }: Capture,
        is_within_pattern: bool,
    ) -> Option<Captured> {
        let one = |field| Some(Captured { name, fields: vec![field], is_pack: false });
        if let Some(init) = init {
            let auto = Type::pattern(Pattern::Auto);
            let declared =
                if mode == CaptureMode::Copy { auto } else { Type::reference(auto, ReferenceKind::Lvalue) };
            let ty = self.deduced_type(declared, &init, at);
            return one((ty, self.initialize(ty, &init, at)?));
        }
        if name == sym::THIS {
            let this = self.this(at);
            let object = self.referent(this, false);
            return one(self.captured_field(object, mode, at));
        }
        let named = self.in_blocks(name, Wanted::Anything);
        let (places, is_pack) =
            match named.map(|named| if is_within_pattern { self.without_pack(named, at) } else { named }) {
                Some(Named::Place(place)) => (vec![place], false),
                Some(Named::Places(places)) => (places.to_vec(), true),
                Some(Named::Entity(Entity::Dependent(..))) => return None,
                _ => {
                    self.error(
                    at,
                    format!(
                        "`{name}` cannot be captured, since it is not a variable of the enclosing function"
                    ),
                );
                    return None;
                }
            };
        let field = |place: Place| {
            let variable = self.use_place(place, at);
            self.captured_field(variable, mode, at)
        };
        Some(Captured { name, fields: places.into_iter().map(field).collect(), is_pack })
    }

    fn captured_field(&mut self, variable: ExprId, mode: CaptureMode, at: TokenIndex) -> (Type, ExprId) {
        let ty = self.classify(variable).0;
        if let Some(opaque) = ty.as_opaque().filter(|opaque| !opaque.is_first_class()) {
            self.error(at, format!("a lambda cannot capture {}", opaque.noun()))
                .help("pass it as an argument");
            return (Type::ERROR, self.error_node(at));
        }
        match mode {
            _ if ty.holds_error() => (Type::ERROR, variable),
            CaptureMode::Reference => {
                let ty = Type::reference(
                    ty.or_in_space(crate::types::AddressSpace::Private),
                    ReferenceKind::Lvalue,
                );
                (ty, self.copy_initialize(ty, variable))
            }
            CaptureMode::Copy if ty.is_array() => (ty.without_space(), self.copy_of_array(variable)),
            CaptureMode::Copy => (ty.without_space(), self.direct_initialize(ty.bare(), &[variable], at)),
        }
    }

    /// Defines the class and makes its object. The current frame is the lambda's.
    pub fn closure(
        &mut self,
        captured: Vec<Captured>,
        declaration: &Declaration,
        templated: Option<&Templated>,
        body: TokenIndex,
    ) -> ExprId {
        let (path, at) = (self.next_local_scope().child(Segment::Closure), declaration.plain.at);
        let ending = Ending::Body { item: self.cpp.item, shift: 0, start: body };
        let (outer_frame, outer_class, blocks) =
            (self.cpp.frame.clone(), self.cpp.class.take(), self.hide_blocks());
        let call = self.function_in(path, declaration, templated, ending);
        let call =
            Arc::new(Function { implementation: self.implementation_of(&call, declaration, ending), ..call });

        self.noting(|this| this.note_function(&call, &call, declaration, call.implementation.clone()));
        self.begin_class(path, Visibility::Public, None, at);
        self.set_member(Some(path), sym::CALL_OPERATOR, Entity::Functions([call.clone()].into()), at);
        let mut values = Vec::new();
        for Captured { name, fields, is_pack } in captured {
            let entity = Entity::Captured {
                first: values.len() as u32,
                count: is_pack.then_some(fields.len() as u32),
            };
            self.add_member(Some(path), name, entity, at);
            for (ty, value) in fields {
                let name = Some(Symbol::intern(&format!("capture {}", values.len())));
                self.add_data_member(
                    &Declaration::of(Declared { name, ..Declared::of(ty, at) }, Traits::empty()),
                    None,
                    None,
                );
                values.push((values.len() as u64, Draft::Value(value)));
            }
        }
        let class = self.end_class(Attributes::default(), false);
        (self.cpp.frame, self.cpp.class) = (outer_frame, outer_class);
        self.restore_blocks(blocks);
        self.publish_class(class);
        // Its body is checked even if nothing calls it.
        if call.head.is_none() {
            self.note_use(Subject::Function(call), at);
        }
        self.object_of(path.ty(), Draft::Parts(values), at)
    }

    /// Names the fields of the closure, and puts its captured `this` in place of its own.
    pub(super) fn bind_captures(&mut self, closure: Path, at: TokenIndex) {
        let (Some(class), Some(this)) = (self.class(closure, at), self.cpp.this.take()) else { return };
        let object = self.referent(this, false);
        let mut members: Vec<_> = class.members.iter().collect();
        members.sort_by_key(|(name, _)| name.as_str());
        for (&name, member) in members {
            let Entity::Captured { first, count } = member.entity else { continue };
            let place = |field: u32| {
                let expr = self.data_member(object, field, at);
                Place { expr, declared: class.subobject_type(field).referent(), bits: None }
            };
            let places: Vec<Place> = (first..first + count.unwrap_or(1)).map(place).collect();
            let is_shared = |place: &&Place| {
                place.declared.space().is_some_and(|space| {
                    !matches!(
                        space,
                        crate::types::AddressSpace::Private | crate::types::AddressSpace::Generic
                    )
                })
            };
            self.cpp.static_captures.extend(places.iter().filter(is_shared).map(|place| place.expr));
            match count {
                Some(_) => self.declare_local(name, Named::Places(places.into()), at),
                None if name == sym::THIS => self.cpp.this = Some(self.address(places[0].expr)),
                None => self.declare_local(name, Named::Place(places[0]), at),
            }
        }
    }
}
