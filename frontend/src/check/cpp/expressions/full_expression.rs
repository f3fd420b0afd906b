//! Full-expressions, and how long their temporaries live (C++17 15.2).
//!
//! Each temporary defers its destruction at the point where it has been built. So they end in the reverse of the
//! order in which they really were made, whatever order the checker met them in, and also on a jump out of a
//! statement expression.

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::check::cpp::{Checkpoint, PackCursor, listed_type};
use crate::check::tree::TreeBuilder;
use crate::diagnostic::errors;
use crate::syntax::TokenIndex;
use crate::tree::{Expr, ExprId, ExprKind, Initializer, InitializerId, StmtKind};
use crate::types::{AddressSpace, Type};

/// A variable's initializer, as a full-expression.
pub(crate) struct VariableInitializer {
    pub value: ExprId,
    /// What destroys the temporaries that live as long as the variable, in the order in which they are made.
    pub destructions: Vec<ExprId>,
}

/// A temporary that a reference in a variable is bound to.
#[derive(Clone, Copy)]
struct Extended {
    temporary: ExprId,
    /// Whether it is in an arm of `?:`.
    is_conditional: bool,
}

/// The temporaries that live as long as a variable.
#[derive(Default)]
pub(crate) struct Extension {
    /// In the order of their making.
    temporaries: Vec<Extended>,
    /// The places and pointers on the way to them whose types say that they are in private memory.
    private_nodes: Vec<ExprId>,
    /// Whether one of those has to stay so, since it is a private reference or leads to an automatic variable.
    needs_private_memory: bool,
}

/// What an expression is to the variable whose temporaries are being looked for.
#[derive(Clone, Copy)]
enum Relation {
    /// The variable or a part of it.
    Value,
    /// The pointer that stands for a reference.
    Address,
    /// What a reference is bound to, or the whole of which that is a part.
    Referent,
    /// A temporary whose own parts have been seen.
    Made,
}

/// The `bool`s that say which objects exist, since one may be made in only one arm of a condition. Where it is
/// not, lowering folds its flag away.
#[derive(Default)]
struct Flags(Vec<ExprId>);

impl TreeBuilder {
    /// Only a statement expression can hold one.
    fn has_jump_since(&self, start: Checkpoint) -> bool {
        self.nodes.stmts.iter().skip(start.statements).any(|statement| {
            matches!(
                statement.kind,
                StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_)
            )
        })
    }

    fn take_parts(&mut self, id: InitializerId) -> Option<Box<[(u64, Initializer)]>> {
        match &mut self[id] {
            Initializer::Aggregate(parts) => Some(std::mem::take(parts)),
            _ => None,
        }
    }

    fn setting(&mut self, flags: &[ExprId], truth: bool, at: TokenIndex) -> ExprId {
        let truth = self.constant(Type::BOOL, truth.into(), at);
        let assign = |&flag: &ExprId| self.node(ExprKind::Assign(flag, truth), Type::BOOL, at);
        let assignments: Vec<ExprId> = flags.iter().map(assign).collect();
        self.all_of(assignments, at)
    }

    fn then_setting(&mut self, value: ExprId, flags: &[ExprId], truth: bool) -> ExprId {
        if flags.is_empty() {
            return value;
        }
        let Expr { ty, at, .. } = self[value];
        let setting = self.setting(flags, truth, at);
        self.node(ExprKind::Finally(value, setting), ty.bare(), at)
    }

    /// A value that sets its flag, and is destroyed with the full-expression if that is still set then.
    fn deferring(&mut self, value: ExprId, flag: ExprId, destruction: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self[value];
        let (value, cleanup) = (self.then_setting(value, &[flag], true), self.only_if(flag, destruction));
        self.node(ExprKind::Defer(value, cleanup), ty.bare(), at)
    }
}

impl Checker<'_> {
    /// Ends a full-expression that began at `start`.
    pub fn full_expression(&mut self, start: Checkpoint, value: ExprId) -> ExprId {
        self.forbid_unexpanded_packs();
        self.settle_constants(start, value);
        self.with_cleanups(start, value, &[]).value
    }

    /// The same for a variable's initializer, where a temporary that a reference is bound to lives on.
    pub fn variable_initializer(
        &mut self,
        start: Checkpoint,
        value: ExprId,
        ty: Type,
    ) -> VariableInitializer {
        self.forbid_unexpanded_packs();
        self.settle_constants(start, value);
        let has_temporaries = self.effects.temporaries.len() > start.temporaries;
        let extended = if has_temporaries { self.extension(value, ty).temporaries } else { Vec::new() };
        self.with_cleanups(start, value, &extended)
    }

    /// Puts the temporaries of a `static` variable in global memory. Returns whether it could.
    pub fn make_lasting(&mut self, extension: Extension) -> bool {
        if extension.temporaries.is_empty() || extension.needs_private_memory {
            return extension.temporaries.is_empty();
        }
        for id in extension.private_nodes {
            let ty = self.tree[id].ty;
            self.tree[id].ty = match ty.pointee().filter(|_| ty.space().is_none()) {
                Some(pointee) => Type::pointer(pointee.in_space(AddressSpace::Global)),
                None => ty.in_space(AddressSpace::Global),
            };
        }
        for Extended { temporary, .. } in extension.temporaries {
            let Expr { kind: ExprKind::Temporary(local, initializer), ty, at } = self.tree[temporary] else {
                continue;
            };
            let value = match self.tree[initializer] {
                Initializer::Value(value) => value,
                _ => self.tree.node(ExprKind::Object(initializer), ty.bare(), at),
            };
            let alignment = self.tree[local].alignment;
            let object = self.tree.hidden_static(ty.bare(), alignment, at);
            let built = self.tree.emplace(object, value, at);
            let address = self.tree.node(ExprKind::AddressOf(object), Type::pointer(ty), at);
            self.tree[temporary].kind = ExprKind::Deref(self.tree.sequence(built, address));
        }
        true
    }

    /// Checks the destruction of the temporaries since `start`, for an operand that never runs.
    pub(super) fn end_unevaluated(&mut self, start: Checkpoint, value: ExprId) {
        self.with_cleanups(start, value, &[]);
    }

    pub fn forbid_unexpanded_packs(&mut self) {
        if self.env.packs.cursor() == PackCursor::Outside
            && let Some(&(_, at)) = self.env.packs.take_named(0).first()
        {
            self.log
                .error(at, errors::unexpanded_pack())
                .help("add `...` after the pattern that holds it")
                .is_certain = true;
        }
    }

    /// Takes note of an aggregate in braces, whose parts a jump may leave behind.
    pub fn note_aggregate(&mut self, object: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.tree[object];
        if self.unit().needs_destruction(ty, at) {
            self.effects.temporaries.push(object);
        }
        object
    }

    fn with_cleanups(
        &mut self,
        start: Checkpoint,
        value: ExprId,
        extended: &[Extended],
    ) -> VariableInitializer {
        let pending = self.effects.temporaries.split_off(start.temporaries);
        if pending.is_empty() {
            return VariableInitializer { value, destructions: Vec::new() };
        }
        let positions: FxHashMap<ExprId, usize> = extended.iter().map(|it| it.temporary).zip(0..).collect();
        let may_jump = self.tree.has_jump_since(start);
        let (mut flags, mut handed_over) = (Flags::default(), Vec::new());
        let mut destructions = vec![None; extended.len()];
        for id in pending {
            let Expr { kind, ty, at } = self.tree[id];
            let (local, initializer) = match kind {
                ExprKind::Temporary(local, initializer) => (local, initializer),
                ExprKind::Object(parts) if may_jump => {
                    self.guard_parts(parts, ty, at, &mut flags);
                    continue;
                }
                _ => continue,
            };
            let object = self.tree.node(ExprKind::Local(local), ty, at);
            let Initializer::Value(mut made) = self.tree[initializer] else { continue };
            let Some(destruction) = self.destruction(object, at) else { continue };
            let position = positions.get(&id).copied();
            if position.is_none() || may_jump {
                let flag = self.new_flag(&mut flags, at);
                made = self.tree.deferring(made, flag, destruction);
                handed_over.extend(position.map(|_| flag));
            }
            if let Some(position) = position {
                let mut destruction = destruction;
                if extended[position].is_conditional {
                    let flag = self.new_flag(&mut flags, at);
                    made = self.tree.then_setting(made, &[flag], true);
                    destruction = self.tree.only_if(flag, destruction);
                }
                destructions[position] = Some(destruction);
            }
            self.tree[initializer] = Initializer::Value(made);
        }
        let destructions = destructions.into_iter().flatten().collect();
        if flags.0.is_empty() {
            return VariableInitializer { value, destructions };
        }
        let Expr { ty, at, .. } = self.tree[value];
        let (resets, value) =
            (self.tree.setting(&flags.0, false, at), self.tree.then_setting(value, &handed_over, false));
        let value = self.tree.node(ExprKind::FullExpression(value), ty.bare(), at);
        VariableInitializer { value: self.tree.sequence(resets, value), destructions }
    }

    /// Has each part of an aggregate destroyed if a jump comes before the last one is built.
    fn guard_parts(&mut self, id: InitializerId, ty: Type, at: TokenIndex, flags: &mut Flags) {
        let Some(parts) = self.tree.take_parts(id) else { return };
        let (count, mut guarded, mut own_flags) = (parts.len(), Vec::new(), Vec::new());
        for (index, part) in parts {
            let ty = self.unit().declared_part(ty, index, at).stored().bare();
            let mut value = match part {
                Initializer::Value(value) => value,
                nested => {
                    let nested = self.tree.add(nested);
                    self.guard_parts(nested, ty, at, flags);
                    self.tree.node(ExprKind::Object(nested), ty, at)
                }
            };
            if guarded.len() + 1 == count {
                value = self.tree.then_setting(value, &own_flags, false);
            } else if self.unit().needs_destruction(ty, at) {
                let mut destruction = None;
                value = self.build_in_place(ty, Type::VOID, at, |this, pointer| {
                    let part = this.referent(pointer, false);
                    destruction = this.destruction(part, at);
                    value
                });
                if let Some(destruction) = destruction {
                    let flag = *own_flags.push_mut(self.new_flag(flags, at));
                    value = self.tree.deferring(value, flag, destruction);
                }
            }
            guarded.push((index, Initializer::Value(value)));
        }
        self.tree[id] = Initializer::Aggregate(guarded.into());
    }

    fn new_flag(&mut self, flags: &mut Flags, at: TokenIndex) -> ExprId {
        let flag = self.add_local(None, Type::BOOL, at);
        *flags.0.push_mut(self.tree.local_place(flag, at))
    }

    /// The temporaries that a reference, or an aggregate of references, is bound to.
    pub fn extension(&mut self, value: ExprId, ty: Type) -> Extension {
        let role = if ty.as_reference().is_some() { Relation::Address } else { Relation::Value };
        let (mut pending, mut extension) = (vec![(value, role, false)], Extension::default());
        extension.needs_private_memory = ty.as_reference().is_some() && self.is_private(value, role);
        while let Some((id, role, is_conditional)) = pending.pop() {
            let Expr { kind, ty, at } = self.tree[id];
            let is_private = self.is_private(id, role);
            extension.private_nodes.extend(is_private.then_some(id));
            let mut follow = |id, role| pending.push((id, role, is_conditional));
            match (role, kind) {
                (Relation::Made, _) => extension.temporaries.push(Extended { temporary: id, is_conditional }),
                (Relation::Value | Relation::Address, ExprKind::Conditional(_, then, otherwise)) => {
                    pending.extend([(otherwise, role, true), (then, role, true)])
                }
                (_, ExprKind::Comma(_, inner))
                | (Relation::Value, ExprKind::Construct(_, inner))
                | (Relation::Address, ExprKind::Convert(inner) | ExprKind::Offset(_, inner, _))
                | (Relation::Referent, ExprKind::Member(inner, _)) => follow(inner, role),
                (Relation::Address, ExprKind::AddressOf(place) | ExprKind::Decay(place)) => {
                    follow(place, Relation::Referent)
                }
                (Relation::Referent, ExprKind::Deref(pointer)) => follow(pointer, Relation::Address),
                (Relation::Referent, ExprKind::Temporary(_, initializer)) => {
                    follow(id, Relation::Made);
                    if let Initializer::Value(held) = self.tree[initializer] {
                        follow(held, Relation::Value);
                    }
                }
                (Relation::Value, ExprKind::Object(initializer)) => {
                    let Some(parts) = self.tree.take_parts(initializer) else { continue };
                    let mut inner = Vec::new();
                    self.each_part_backwards(&parts, ty, at, &mut |part, role| inner.push((part, role)));
                    for (part, role) in inner {
                        extension.needs_private_memory |= self.is_private(part, role);
                        follow(part, role);
                    }
                    self.tree[initializer] = Initializer::Aggregate(parts);
                }
                _ => extension.needs_private_memory |= is_private,
            }
        }
        extension
    }

    fn is_private(&self, id: ExprId, role: Relation) -> bool {
        let object = match role {
            Relation::Address => self.tree[id].ty.pointee(),
            Relation::Referent => Some(self.tree[id].ty),
            Relation::Value | Relation::Made => None,
        };
        object.and_then(Type::space) == Some(AddressSpace::Private)
    }

    fn each_part_backwards(
        &mut self,
        parts: &[(u64, Initializer)],
        whole: Type,
        at: TokenIndex,
        visit: &mut impl FnMut(ExprId, Relation),
    ) {
        for (index, part) in parts.iter().rev() {
            let ty = self.unit().declared_part(whole, *index, at);
            let is_address = ty.as_reference().is_some() || listed_type(whole).is_some();
            match *part {
                Initializer::Value(value) => {
                    visit(value, if is_address { Relation::Address } else { Relation::Value })
                }
                Initializer::Aggregate(ref inner) => self.each_part_backwards(inner, ty, at, visit),
                Initializer::Constant(_) => {}
            }
        }
    }
}
