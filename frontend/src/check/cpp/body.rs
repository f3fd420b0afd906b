//! A function's body from outside: its object and parameters, what a constructor or destructor adds to it,
//! and its result.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::special::copies;
use super::{Checkpoint, Init, Name, Named, Place, Suffix};
use crate::check::Checker;
use crate::constant::Constant;
use crate::diagnostic::Diagnostic;
use crate::scope::cpp::{Body, Class, Entity, Function, Job, Subject, Traits, Transcript};
use crate::scope::{Header, Parameter, Role};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{Content, ExprId, ExprKind, LocalId, StmtId, StmtKind, Tree};
use crate::types::{Qualifiers, ReferenceKind, Signature, Type};

#[derive(Default)]
pub(super) struct OpenFunction {
    /// It holds `auto` until the first `return`.
    pub result: Type,
    declared_result: Type,
    pub is_constexpr: bool,
    is_defaulted: bool,
    /// As the tree has them.
    parameters: Vec<Parameter>,
    /// The objects of the parameters that are passed by their addresses.
    pub pinned_parameters: Vec<ExprId>,
    /// The depth of the body's own block.
    pub outermost_block: usize,
    /// The variables of that block that could be built as the result, with what destroys each.
    pub outermost_objects: Vec<(LocalId, Option<StmtId>)>,
    /// Each `return`, with the variable that it names.
    returns: Vec<(StmtId, Option<LocalId>)>,
}

/// The latest expression that was a name, or a member by its name, outside parentheses.
#[derive(Clone, Copy)]
pub(crate) struct LastName {
    pub expr: ExprId,
    pub declared: Type,
    /// The automatic variable that it is.
    pub variable: Option<ExprId>,
}

/// What a constructor's initializer is for.
pub(crate) enum Subobject {
    /// The fields that lead to it.
    Part(Arc<[u32]>),
    /// The constructor delegates to another.
    Whole,
}

impl Job {
    /// The header as far as it is known before the definition is checked.
    pub(crate) fn outline(&self) -> Header {
        let implementation = &self.implementation;
        let (ty, role) = match &self.subject {
            Subject::Function(function) => {
                let kernel = implementation.traits.contains(Traits::KERNEL).then_some(implementation.kernel);
                (
                    function.ty,
                    Role::Function { parameters: Box::default(), kernel, inlining: implementation.inlining },
                )
            }
            Subject::Variable(_) => (implementation.ty, Role::Variable { alignment: 1 }),
        };
        let path = self.subject.path();
        let name = match path.name() {
            Some(sym::CONSTRUCTOR | sym::DESTRUCTOR | sym::CONVERSION) | None => {
                Symbol::intern(&path.shown_alone())
            }
            Some(name) => name,
        };
        Header {
            name,
            linkage_name: self.subject.linkage_name(),
            ty,
            at: implementation.at,
            body: implementation.body,
            role,
        }
    }
}

impl Checker<'_> {
    pub fn record_steps(&mut self) {
        self.cpp.steps = Some(Vec::new());
    }

    /// Declares the parameters, which are the first locals. `suffix` has their names.
    pub fn begin_cpp_function(&mut self, function: &Function, suffix: &Suffix, at: TokenIndex) {
        // Reading the parameters' types may have left nodes behind.
        (self.tree, self.strings) = (Tree::default(), Vec::new());
        let state = &mut *self.cpp;
        (state.expiring, state.const_values, state.latent, state.lists, state.last_name) = Default::default();
        let result = function.signature().result;
        let result = if result.as_class().is_some() { result.bare() } else { result };
        let is_constexpr = function.is(Traits::CONSTEXPR);
        state.function = OpenFunction {
            result,
            declared_result: result,
            is_constexpr,
            is_defaulted: function.is(Traits::DEFAULTED),
            ..OpenFunction::default()
        };

        let this = function
            .receiver
            .map(|receiver| self.add_parameter(Parameter { name: None, ty: Type::pointer(receiver.ty), at }));
        let places: Vec<Place> =
            suffix.parameters.iter().map(|&parameter| self.add_parameter(parameter)).collect();
        self.cpp.this = this.map(|this| this.expr);
        if function.is(Traits::LAMBDA) {
            self.open_block();
            self.bind_captures(function.path.owner(), at);
        }
        self.open_block();
        self.cpp.function.outermost_block = self.names.depth();
        let reported = self.diagnostics.len();
        self.bind_parameters(suffix, &places);
        self.diagnostics.truncate(reported);
        if result.as_record().is_some() {
            self.require_layout(result, at, "the result");
        }
    }

    fn add_parameter(&mut self, Parameter { name, ty, at }: Parameter) -> Place {
        self.require_layout(ty, at, "this parameter");
        let passed = self.passed_type(ty, at);
        self.cpp.function.parameters.push(Parameter { name, ty: passed, at });
        let local = self.add_local(name, passed, at);
        let stored = self.node(ExprKind::Local(local), self.tree[local].ty, at);
        if !self.is_pinned(ty, at) {
            return self.place_of(stored, if ty.as_reference().is_some() { ty } else { self.tree[local].ty });
        }
        let declared = ty.in_space(crate::types::AddressSpace::Private);
        let expr = self.node(ExprKind::Deref(stored), declared, at);
        self.cpp.function.pinned_parameters.push(expr);
        Place { expr, declared, bits: None }
    }

    /// Names the parameters, given a place for each.
    pub(super) fn bind_parameters(&mut self, suffix: &Suffix, places: &[Place]) {
        for (name, at, elements) in &suffix.packs {
            self.declare_local(*name, Named::Places(places[elements.clone()].into()), *at);
        }
        for (index, (parameter, &place)) in suffix.parameters.iter().zip(places).enumerate() {
            if let Some(name) =
                parameter.name.filter(|_| !suffix.packs.iter().any(|(.., pack)| pack.contains(&index)))
            {
                self.declare_local(name, Named::Place(place), parameter.at);
            }
        }
    }

    /// A parameter as the rest of its declarator sees it, in `decltype` and `sizeof`.
    pub fn unevaluated_parameter(&mut self, Parameter { ty, at, .. }: Parameter) -> Place {
        if ty.is_dependent() {
            return Place {
                expr: self.node(ExprKind::Error, ty.referent().bare(), at),
                declared: ty,
                bits: None,
            };
        }
        let object = ty.referent().or_in_space(crate::types::AddressSpace::Private);
        let expr = self.stand_in(Type::reference(object, ReferenceKind::Lvalue), at);
        Place { expr, declared: if ty.as_reference().is_some() { ty } else { object }, bits: None }
    }

    /// `this`, as the end of a member's declarator sees it.
    pub fn unevaluated_this(&mut self, class: Type, at: TokenIndex) -> ExprId {
        self.stand_in(Type::pointer(class.or_in_space(self.dialect.default_pointee_space())), at)
    }

    pub fn own_class(&mut self, at: TokenIndex) -> Option<Arc<Class>> {
        self.class(self.cpp.owner.owner(), at)
    }

    /// What a name in a constructor's list of initializers stands for.
    pub fn initialized_subobject(&mut self, class: &Class, name: &Name) -> Option<Subobject> {
        let own = name.qualifier.is_none().then(|| class.members.get(&name.id)).flatten();
        if let Some(Entity::Field(_, route)) = own.map(|member| &member.entity) {
            self.noting(|this| this.note_initialized(class.path, name));
            return Some(Subobject::Part(route.clone()));
        }
        let ty = name.as_type().map(Type::bare);
        let base = class.bases.iter().position(|base| Some(base.class.ty()) == ty);
        let part = base
            .map(|base| Subobject::Part([base as u32].into()))
            .or((ty == Some(class.path.ty())).then_some(Subobject::Whole));
        if part.is_none() && !ty.is_some_and(Type::is_dependent) {
            self.error(
                name.at,
                format!("`{}` is neither a data member nor a direct base of `{}`", name.id, class.path),
            );
        }
        part
    }

    /// One of a constructor's initializers, as a full-expression.
    pub fn initialize_subobject(
        &mut self,
        part: &Subobject,
        init: &Init,
        start: Checkpoint,
        at: TokenIndex,
    ) -> ExprId {
        let this = self.this(at);
        let mut place = self.referent(this, false);
        let mut ty = self.tree[place].ty;
        for &field in if let Subobject::Part(route) = part { &route[..] } else { &[] } {
            ty = ty
                .as_class()
                .and_then(|path| self.class(path, at))
                .map_or(Type::ERROR, |class| class.subobject_type(field));
            place = self.subobject(place, field, at);
        }
        let value =
            self.initialize(self.subobject_type(ty, place), init, at).unwrap_or_else(|| self.error_node(at));
        if ty.as_reference().is_some() && self.is_temporary_address(value) {
            self.error(at, "this reference would be bound to a temporary that ends with its initializer");
        }
        let built = self.node(ExprKind::Emplace(place, value), Type::VOID, at);
        self.full_expression(start, built)
    }

    fn is_temporary_address(&self, id: ExprId) -> bool {
        match self.tree[id].kind {
            ExprKind::Convert(inner) | ExprKind::AddressOf(inner) => self.is_temporary_address(inner),
            kind => matches!(kind, ExprKind::Temporary(..)),
        }
    }

    /// The type to initialize a subobject as, so that a constructor for its address space is chosen.
    fn subobject_type(&self, declared: Type, place: ExprId) -> Type {
        if declared.as_reference().is_some() {
            declared
        } else {
            declared.qualified_like(self.tree[place].ty)
        }
    }

    /// All that a constructor does before its body, given the initializers that it has.
    pub fn ordered_initializers(
        &mut self,
        class: &Class,
        written: Vec<(ExprId, Subobject, TokenIndex)>,
        at: TokenIndex,
    ) -> Vec<ExprId> {
        let (mut given, mut seen, count) = (Vec::new(), rustc_hash::FxHashSet::default(), written.len());
        for (effect, part, at) in written {
            let problem = match part {
                Subobject::Whole if count == 1 => return vec![effect],
                Subobject::Whole => "a constructor that delegates can have no other initializer",
                Subobject::Part(route) if !seen.insert(route.clone()) => "this is initialized twice",
                Subobject::Part(route)
                    if class.is_union() && given.iter().any(|&(other, _)| other != route[0]) =>
                {
                    "only one member of a union can be initialized"
                }
                Subobject::Part(route) => {
                    given.push((route[0], effect));
                    continue;
                }
            };
            self.error(at, problem);
        }
        let this = self.this(at);
        self.initialize_subobjects(class, this, given, at)
    }

    /// Initializes each subobject in the order of their declarations (15.6.2). `given` has the constructor's
    /// own initializers, by field.
    pub fn initialize_subobjects(
        &mut self,
        class: &Class,
        this: ExprId,
        mut given: Vec<(u32, ExprId)>,
        at: TokenIndex,
    ) -> Vec<ExprId> {
        given.sort_by_key(|&(field, _)| field);
        let has_active_member = class.is_union() && !given.is_empty();
        let (mut given, mut effects) = (given.into_iter().peekable(), Vec::new());
        for field in 0..class.subobject_count() {
            let written = effects.len();
            effects.extend(
                std::iter::from_fn(|| given.next_if(|&(other, _)| other == field)).map(|(_, effect)| effect),
            );
            if effects.len() > written || has_active_member {
                continue;
            }
            let (start, object) = (self.checkpoint(), self.referent(this, false));
            let (place, ty) = (self.subobject(object, field, at), class.subobject_type(field));
            let value = match class.data_member(field) {
                Some(&member) if member.initializer.is_some() => {
                    Some(self.default_member_initializer(class, member, this, at))
                }
                _ if class.is_union() => None,
                // The members of an anonymous union are left alone by a constructor that the program writes.
                Some(member)
                    if member.name.is_none()
                        && !self.cpp.function.is_defaulted
                        && !self.has_default_initializer(ty, at) =>
                {
                    None
                }
                member => {
                    let is_reference = ty.as_reference().is_some();
                    let value = if is_reference {
                        None
                    } else {
                        self.default_initialize(self.subobject_type(ty, place), at)
                    };
                    let is_const =
                        ty.qualifiers().contains(Qualifiers::CONST) && ty.innermost().as_class().is_none();
                    if let Some(name) = member
                        .and_then(|member| member.name)
                        .filter(|_| value.is_none() && (is_const || is_reference))
                    {
                        self.error(
                            at,
                            format!("`{name}` is `const` or a reference, so it must be initialized"),
                        );
                    }
                    value
                }
            };
            let built = value.map(|value| self.node(ExprKind::Emplace(place, value), Type::VOID, at));
            effects.extend(built.map(|built| self.full_expression(start, built)));
        }
        effects
    }

    fn has_default_initializer(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.as_class().and_then(|path| self.class(path, at));
        class.is_some_and(|class| {
            !class.is_union() || class.data.iter().any(|member| member.initializer.is_some())
        })
    }

    /// What a destructor does after its body, as statements to go before that.
    pub fn destroy_subobjects(&mut self, at: TokenIndex) -> Vec<StmtId> {
        let (Some(class), this) = (self.own_class(at).filter(|class| !class.is_union()), self.this(at))
        else {
            return Vec::new();
        };
        let object = self.referent(this, false);
        let mut statements = vec![];
        for field in (0..class.subobject_count())
            .filter(|&field| class.data_member(field).is_none_or(|member| member.name.is_some()))
        {
            let part = self.subobject(object, field, at);
            statements.extend(
                self.destruction(part, at)
                    .map(|destruction| self.statement(StmtKind::Defer(destruction), at)),
            );
        }
        statements
    }

    /// The statements of a function that is `= default`.
    pub fn defaulted_body(&mut self, function: &Function, at: TokenIndex) -> Vec<StmtId> {
        let parameters = function.signature().parameters.iter().map(|&ty| Parameter { name: None, ty, at });
        self.begin_cpp_function(
            function,
            &Suffix { parameters: parameters.collect(), ..Suffix::default() },
            at,
        );
        let (Some(class), this) = (self.own_class(at), self.this(at)) else { return Vec::new() };
        if class.is_union() && copies(function).is_none() {
            self.require_trivial_variants(&class, function.name(), at);
        }
        let effects = match function.name() {
            sym::DESTRUCTOR => return self.destroy_subobjects(at),
            _ if copies(function).is_some() => {
                let pointer = self.node(ExprKind::Local(LocalId(1)), self.tree[LocalId(1)].ty, at);
                let source = self.referent(pointer, false);
                self.memberwise(function, &class, this, source, at)
            }
            _ => self.initialize_subobjects(&class, this, Vec::new(), at),
        };
        let mut statements: Vec<StmtId> =
            effects.into_iter().map(|effect| self.statement(StmtKind::Expr(effect), at)).collect();
        if function.name() == sym::ASSIGN_OPERATOR {
            let object = self.referent(this, false);
            statements.push(self.cpp_return(Some(object), self.checkpoint(), at));
        }
        statements
    }

    pub fn cpp_return(&mut self, value: Option<ExprId>, start: Checkpoint, at: TokenIndex) -> StmtId {
        let OpenFunction { declared_result, result: earlier, .. } = self.cpp.function;
        if declared_result.is_deduced() {
            let deduced =
                value.map_or(Type::VOID, |value| self.deduced_type(declared_result, &Init::Copy(value), at));
            let deduced = if deduced.as_reference().is_some() { deduced } else { deduced.bare() };
            if earlier.is_deduced() {
                self.cpp.function.result = deduced;
            } else if earlier != deduced {
                self.invalid_for(
                    &[earlier, deduced],
                    at,
                    format!("this returns `{deduced}`, but an earlier `return` gave `{earlier}`"),
                );
            }
        }
        let result = self.cpp.function.result;
        let variable =
            self.cpp.last_name.filter(|name| Some(name.expr) == value).and_then(|name| name.variable);
        let name = self.function().map_or(sym::EMPTY, |header| header.name);
        let returned = match value {
            Some(value) if !result.is_void() => Some(self.returned_value(result, value, variable.is_some())),
            Some(value) if self.tree[value].ty.is_void() && !self.cpp.lists.contains_key(&value) => {
                Some(value)
            }
            Some(value) => Some(self.invalid_for(
                &[self.tree[value].ty],
                at,
                format!("`{name}` returns `void`, not a value"),
            )),
            None if result.is_void() => None,
            None => Some(self.invalid_for(&[result], at, format!("`{name}` must return a value"))),
        };
        let returned = returned.map(|value| self.full_expression(start, value));
        self.set_reachable(false);
        let statement = self.statement(StmtKind::Return(returned), at);
        let local = variable.and_then(|variable| match self.tree[variable].kind {
            ExprKind::Local(local) if self.tree[local].ty.bare() == result => Some(local),
            _ => None,
        });
        self.cpp.function.returns.push((statement, local));
        statement
    }

    /// The `return`s until [`Self::resume_returns`] have no say in the result.
    pub fn suspend_returns(&mut self) -> (Type, usize) {
        let function = &mut self.cpp.function;
        (std::mem::replace(&mut function.result, function.declared_result), function.returns.len())
    }

    pub fn resume_returns(&mut self, (result, count): (Type, usize)) {
        self.cpp.function.result = result;
        self.cpp.function.returns.truncate(count);
    }

    /// An automatic variable is moved from, if it can be (15.8.3).
    fn returned_value(&mut self, result: Type, value: ExprId, is_automatic: bool) -> ExprId {
        if is_automatic && result.as_class().is_some() && self.tree[value].ty.as_class().is_some() {
            let moved = self.repeated(value, self.tree[value].at);
            let moved = self.with_category(moved, true);
            if self.is_possible(|this| this.copy_initialize(result, moved)) {
                return self.copy_initialize(result, moved);
            }
        }
        self.copy_initialize(result, value)
    }

    /// `end` is the closing brace, if there is one.
    pub fn end_cpp_function(&mut self, body: StmtId, end: Option<TokenIndex>) -> Content {
        if self.cpp.function.result.is_deduced() {
            self.cpp.function.result = Type::VOID;
        }
        end.into_iter().for_each(|end| self.end_function(self.cpp.function.result, end));
        self.check_jumps(body);
        Content::Function {
            body,
            named_result: self.named_result(),
            contraction_off: self.item.turns_contraction_off(),
        }
    }

    /// The variable that every `return` names, which then needs no copy.
    fn named_result(&mut self) -> Option<LocalId> {
        let OpenFunction { returns, outermost_objects, .. } = &self.cpp.function;
        let local =
            returns.first()?.1.filter(|&first| returns.iter().all(|&(_, other)| other == Some(first)))?;
        let &(_, destruction) = outermost_objects.iter().find(|&&(other, _)| other == local)?;
        let returns: Vec<StmtId> = returns.iter().map(|&(statement, _)| statement).collect();
        for statement in returns {
            self.tree.stmts[statement.0 as usize].kind = StmtKind::Return(None);
        }
        if let Some(destruction) = destruction {
            self.tree.stmts[destruction.0 as usize].kind = StmtKind::Block(self.tree.add_stmts(&[]));
        }
        Some(local)
    }

    pub fn finish_function(mut self, job: &Job, outline: &Header, content: Content) -> Body {
        let OpenFunction { result, parameters, .. } = std::mem::take(&mut self.cpp.function);
        self.layout(result);
        // A kernel's description has the classes that it points to, whether or not it needs them itself.
        let errors = self.cpp.hard_errors.len();
        for parameter in parameters.iter().filter(|_| outline.is_kernel()) {
            self.layout(parameter.ty.derivations().last().unwrap_or(parameter.ty));
        }
        self.cpp.hard_errors.truncate(errors);
        let types = parameters.iter().map(|parameter| parameter.ty.unqualified()).collect();
        let ty = Type::function(Signature { result: result.stored(), parameters: types, variadic: false });
        let Role::Function { kernel, inlining, .. } = outline.role else {
            unreachable!("it is a function's")
        };
        let role = Role::Function { parameters: parameters.into(), kernel, inlining };
        self.into_body(job, Header { ty, role, ..*outline }, content, result, true)
    }

    pub fn finish_variable(mut self, job: &Job, outline: &Header, ty: Type, value: Option<Constant>) -> Body {
        let stored = self.stored_variable_type(ty);
        let alignment = self
            .layout(stored)
            .map_or(1, |layout| layout.alignment)
            .max(job.implementation.alignment.unwrap_or(1));
        let (header, is_constant) =
            (Header { ty: stored, role: Role::Variable { alignment }, ..*outline }, value.is_some());
        self.into_body(job, header, Content::Variable(value.unwrap_or(Constant::Zero)), ty, is_constant)
    }

    pub(super) fn into_body(
        mut self,
        job: &Job,
        header: Header,
        content: Content,
        ty: Type,
        is_constant: bool,
    ) -> Body {
        self.diagnostics = self.take_diagnostics();
        let changes = std::mem::take(&mut self.cpp.changes);
        let is_own = |found: &Diagnostic| found.item == Some(job.implementation.item);
        self.diagnostics.iter_mut().filter(|found| is_own(found)).for_each(|found| found.item = None);
        let (mut uses, mut positions) = (Vec::new(), FxHashMap::default());
        for used in std::mem::take(&mut self.cpp.uses) {
            match *positions.entry(used.linkage_name).or_insert(uses.len()) {
                position if position == uses.len() => uses.push(used),
                position if used.is_needed && !uses[position].is_needed => uses[position] = used,
                _ => {}
            }
        }
        self.answers.transcript =
            self.cpp.steps.take().map(|steps| Box::new(Transcript { job: job.clone(), steps }));
        let checked = crate::tree::Checked { uses: uses.into(), ..self.finish(Arc::new(header), content) };
        Body { checked: Arc::new(checked), ty, is_constant, changes }
    }
}
