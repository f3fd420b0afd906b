//! Variables in blocks, with the statements that initialize and destroy them.

use crate::check::cpp::{Checkpoint, Init};
use crate::check::scopes::{Meaning, NamedPlace};
use crate::check::{Checker, Declaration, Storage};
use crate::diagnostic::errors;
use crate::scope::cpp::{ClassTraits, Traits};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{
    Constant, Expr, ExprId, ExprKind, Initializer, LocalId, Object, Static, StaticId, StmtId, StmtKind,
    is_immutable,
};
use crate::types::{AddressSpace, Opaque, Qualifiers, Type};

/// A variable whose initializer comes next.
pub(crate) struct PendingLocal {
    name: Option<Symbol>,
    at: TokenIndex,
    ty: Type,
    is_static: bool,
    is_constexpr: bool,
    alignment: Option<u64>,
    /// The variable, unless its type is still to be deduced.
    stored: Option<ExprId>,
    start: Checkpoint,
}

impl PendingLocal {
    pub fn with_storage(self, storage: Option<Storage>) -> Self {
        Self { is_static: storage == Some(Storage::Static), ..self }
    }
}

impl Checker<'_> {
    /// Declares a variable, whose scope begins before its initializer.
    pub fn begin_local(&mut self, declaration: &Declaration) -> PendingLocal {
        let Declaration { name, at, storage, attributes, .. } = *declaration;
        self.check_variable(declaration, false);
        if declaration.traits.intersects(!Traits::CONSTEXPR) {
            self.log.error(at, errors::local_variable_specifier());
        }
        let mut pending = PendingLocal {
            is_constexpr: declaration.traits.contains(Traits::CONSTEXPR),
            alignment: attributes.alignment,
            ..self.hidden_local(name, declaration.object_type(), at).with_storage(storage)
        };
        if let Some(name) = name
            && self.is_indexing()
            && pending.ty.is_dependent()
            && !pending.ty.is_deduced()
        {
            self.noting(|notes| notes.variable(name, Some(pending.ty), at));
        }
        if !pending.ty.is_deduced() && !matches!(pending.ty.as_array(), Some((_, None))) {
            self.place_local(&mut pending);
            self.allocate(&mut pending);
        }
        pending
    }

    /// One that the program does not declare by itself.
    pub(super) fn hidden_local(&self, name: Option<Symbol>, ty: Type, at: TokenIndex) -> PendingLocal {
        let start = self.checkpoint();
        PendingLocal {
            name,
            at,
            ty,
            is_static: false,
            is_constexpr: false,
            alignment: None,
            stored: None,
            start,
        }
    }

    pub fn for_bindings(
        &mut self,
        pending: PendingLocal,
        declaration: &Declaration,
        init: &mut Init,
    ) -> PendingLocal {
        if declaration.bindings.is_empty() {
            return pending;
        }
        PendingLocal { ty: self.type_for_bindings(pending.ty, init), ..pending }
    }

    /// `auto [a, b] = array` has a copy of the array, and not a pointer to it.
    pub fn type_for_bindings(&mut self, declared: Type, init: &mut Init) -> Type {
        let first = init.operands().first().map(|&first| {
            self.tree.list_values(first).and_then(|values| values.first().copied()).unwrap_or(first)
        });
        let is_copy = declared.as_reference().is_none();
        let Some(array) = first.filter(|&array| is_copy && self.tree[array].ty.is_array()) else {
            return declared;
        };
        *init = Init::Copy(self.copy_of_array(array));
        self.tree[array].ty.without_space().qualified_like(declared)
    }

    fn place_local(&mut self, pending: &mut PendingLocal) {
        let (ty, at) = (pending.ty, pending.at);
        // An error in its instantiation is then put down to the variable.
        ty.innermost().as_class().and_then(|class| self.unit().class(class, at));
        pending.ty = match ty {
            _ if ty.as_reference().is_some() => ty,
            _ if pending.is_static => self.placed(ty, at),
            _ => {
                let ty = if self.env.frame.is_templated { ty.without_incidental_space() } else { ty };
                self.place_variable(&Declaration::of(ty, at), false)
                    .unwrap_or(Type::ERROR)
                    .or_in_space(AddressSpace::Private)
            }
        };
    }

    fn allocate(&mut self, pending: &mut PendingLocal) {
        let PendingLocal { name, at, ty, .. } = *pending;
        let stored_type = if pending.is_static {
            self.stored_variable_type(ty)
        } else {
            ty.stored().or_in_space(AddressSpace::Private)
        };
        let alignment =
            self.layout(stored_type).map_or(1, |layout| layout.alignment).max(pending.alignment.unwrap_or(1));
        let kind = if stored_type.space() == Some(AddressSpace::Private) {
            let local = self.add_local(name, stored_type, at);
            self.tree[local].alignment = alignment;
            ExprKind::Local(local)
        } else {
            let value = (stored_type.space() != Some(AddressSpace::Local))
                .then(|| self.zero_constant(stored_type, at));
            let id = self.tree.add(Static { name, ty: stored_type, alignment, value, variable: None, at });
            self.function.open_statics.push(id);
            ExprKind::Static(id)
        };
        let stored = self.tree.node(kind, stored_type, at);
        pending.stored = Some(stored);
        if let Some(name) = name {
            let place = self.place_of(stored, ty);
            self.declare_local(name, Meaning::Place(place), at);
        }
    }

    pub(super) fn place_of(&mut self, stored: ExprId, declared: Type) -> NamedPlace {
        let expr = if declared.as_reference().is_some() { self.referent(stored, false) } else { stored };
        NamedPlace::new(expr, declared)
    }

    /// Adds the statements that the variable needs, and gives it.
    pub fn end_local(
        &mut self,
        mut pending: PendingLocal,
        init: &Init,
        statements: &mut Vec<StmtId>,
    ) -> NamedPlace {
        let at = pending.at;
        if pending.stored.is_none() {
            if pending.ty.is_deduced() {
                pending.ty = self.deduced_type(pending.ty, init, at);
                self.types().require_half_arithmetic(pending.ty, at, "a `half` variable");
            }
            self.place_local(&mut pending);
        }
        let value;
        (pending.ty, value) = match (pending.ty.space(), init) {
            // All the work-items of a group share it, so none of them constructs it.
            (Some(AddressSpace::Local), _) => {
                self.require_layout(pending.ty, at, "this variable");
                if !matches!(init, Init::Default) {
                    self.report_local_memory_initializer(at);
                }
                let class = pending.ty.innermost().as_class().and_then(|class| self.unit().class(class, at));
                if class.is_some_and(|class| class.is(ClassTraits::HOLDS_REFERENCE)) {
                    self.log.error(at, errors::local_memory_reference()).help("use a pointer");
                }
                (pending.ty, None)
            }
            _ => self.initial_value(pending.ty, init, at),
        };
        if pending.stored.is_none() {
            self.allocate(&mut pending);
        }
        let stored = pending.stored.expect("it has just been allocated");
        let mut place = self.place_of(stored, pending.ty);
        let known = match self.tree[stored].kind {
            ExprKind::Local(local) => self.initialize_automatic(&pending, local, value, statements),
            ExprKind::Static(id) => {
                let known = value.and_then(|value| self.initialize_static(&pending, id, value, statements));
                self.function.open_statics.retain(|&open| open != id);
                // An initializer at program scope may call the function, and can change only what is at file scope.
                let is_called = self.scopes.function().is_some_and(|function| !function.is_kernel());
                let is_constant = value.is_none() || known.is_some();
                if is_called && is_constant && pending.name.is_some() && !is_immutable(self.tree[id].ty) {
                    self.shared_static(id);
                }
                known
            }
            _ => None,
        };
        let has_bits =
            pending.ty.underlying().as_scalar().is_some() || pending.ty.as_opaque() == Some(Opaque::Sampler);
        let is_scalar = has_bits && is_immutable(pending.ty);
        place.bits = known.filter(|_| is_scalar).and_then(|value| value.bits());
        if let Some(name) = pending.name.filter(|_| place.bits.is_some()) {
            self.scopes.names.bind(name, Meaning::Place(place), at);
        }
        place
    }

    /// Gives the variable's value, if it is a constant.
    fn initialize_automatic(
        &mut self,
        pending: &PendingLocal,
        local: LocalId,
        value: Option<ExprId>,
        statements: &mut Vec<StmtId>,
    ) -> Option<Constant> {
        let PendingLocal { ty, at, start, .. } = *pending;
        let full = value.map(|value| self.variable_initializer(start, value, ty));
        let value = full.as_ref().map(|full| full.value);
        let known = value.and_then(|value| match () {
            _ if pending.is_constexpr => {
                self.require_constant(value, None, "the initializer of this `constexpr` variable")
            }
            _ if !is_immutable(ty) || ty.is_aggregate() || ty.is_pointer() => None,
            _ if ty.underlying().is_integer() => self.constant_value(value).ok(),
            _ => self.evaluate(value),
        });
        if pending.is_constexpr
            && self.unit().needs_destruction(ty, at)
            && self.unit().is_pinned(ty.innermost(), at)
        {
            self.log.error(at, errors::constexpr_with_destructor(ty.bare()));
        }
        let initializer = match (&known, value) {
            (Some(known), _) if !known.holds_address() && !ty.is_vector() => {
                self.discard_since(start);
                Some(match known.bits().filter(|_| !ty.is_aggregate()) {
                    Some(bits) => Initializer::Value(self.tree.constant(ty.stored().bare(), bits, at)),
                    None => Initializer::Constant(known.clone()),
                })
            }
            _ => value.map(Initializer::Value),
        };
        self.tree.constant_locals.extend(known.clone().map(|known| (local, known)));
        let kind = match initializer {
            Some(Initializer::Value(value)) if let ExprKind::Object(parts) = self.tree[value].kind => {
                Some(StmtKind::Initialize(local, parts))
            }
            Some(initializer) => Some(StmtKind::Initialize(local, self.tree.add(initializer))),
            // Deferred code must be in a block with something else, or it would count as the enclosing block's.
            None => {
                self.unit().needs_destruction(ty, at).then(|| StmtKind::Block(self.tree.nodes.add_stmts(&[])))
            }
        };
        statements.extend(kind.map(|kind| self.tree.statement(kind, at)));
        let variable = pending.stored.expect("it has been allocated");
        for destruction in full.into_iter().flat_map(|full| full.destructions) {
            statements.push(self.tree.statement(StmtKind::Defer(destruction), at));
        }
        let own_destruction = self.destruction(variable, at).map(|destruction| {
            self.flow().note_evaluation(destruction);
            self.tree.statement(StmtKind::Defer(destruction), at)
        });
        statements.extend(own_destruction);
        if self.scopes.depth() == self.function.outermost_block && self.unit().is_pinned(ty, at) {
            self.function.outermost_objects.push((local, own_destruction));
        }
        known
    }

    fn initialize_static(
        &mut self,
        pending: &PendingLocal,
        id: StaticId,
        value: ExprId,
        statements: &mut Vec<StmtId>,
    ) -> Option<Constant> {
        let PendingLocal { ty, at, start, .. } = *pending;
        let extension = self.extension(value, ty);
        let value = self.variable_initializer(start, value, ty).value;
        let failure = match self.run(value, Some(Object::Static(id)), false) {
            Ok(known) => {
                self.effects.forget_all_but_objects(start, &known);
                self.tree[id].value = Some(known.clone());
                return Some(known);
            }
            Err(failure) => failure,
        };
        if pending.is_constexpr || ty.space() == Some(AddressSpace::Constant) {
            self.report_not_constant(value, "this initializer", failure);
            return None;
        }
        if !self.make_lasting(extension) {
            self.log.error(at, errors::static_reference_to_temporary()).help("make the variable an object");
            return None;
        }
        // It is initialized by whichever work-item first comes by, and so cannot be read-only.
        let Expr { ty: stored, .. } = self.tree[pending.stored?];
        let writable = stored.without(Qualifiers::CONST);
        self.tree[id].ty = writable;
        let object = self.tree.node(ExprKind::Static(id), writable, at);
        let built = self.tree.emplace(object, value, at);
        statements.extend(self.once(built, at));
        None
    }
}
