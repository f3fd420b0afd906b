//! A function's body from outside: its object, its parameters and its result.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::check::cpp::{Checkpoint, Init};
use crate::check::scopes::{Meaning, NamedPlace};
use crate::check::tree::TreeBuilder;
use crate::diagnostic::errors;
use crate::scope::cpp::{Body, Function, Job, ParameterList, Traits};
use crate::scope::{Header, Parameter, Role};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{Constant, Content, ExprId, ExprKind, LocalId, StaticId, StmtId, StmtKind};
use crate::types::{AddressSpace, ReferenceKind, Signature, Type};

/// An item's length says little of a body's, which may be a lambda in it or may expand packs.
const USUAL_TOKENS: usize = 64;

#[derive(Default)]
pub(crate) struct OpenFunction {
    /// It holds `auto` until the first `return`.
    pub result: Type,
    declared_result: Type,
    pub is_constexpr: bool,
    pub is_defaulted: bool,
    /// Whether it has code from another item, such as a default argument, that must not be contracted.
    pub borrows_uncontracted_code: bool,
    /// As the tree has them.
    parameters: Vec<Parameter>,
    /// The objects of the parameters that are passed by their addresses.
    pub pinned_parameters: Vec<ExprId>,
    /// The depth of the body's own block.
    pub outermost_block: usize,
    /// The variables of that block that could be built as the result, with what destroys each.
    pub outermost_objects: Vec<(LocalId, Option<StmtId>)>,
    /// The `static` variables whose initializers are being read.
    pub open_statics: Vec<StaticId>,
    /// Each `return`, with the variable that it names.
    returns: Vec<(StmtId, Option<LocalId>)>,
}

impl OpenFunction {
    /// The `return`s until [`Self::resume_returns`] have no say in the result.
    pub fn suspend_returns(&mut self) -> (Type, usize) {
        (std::mem::replace(&mut self.result, self.declared_result), self.returns.len())
    }

    pub fn resume_returns(&mut self, (result, count): (Type, usize)) {
        self.result = result;
        self.returns.truncate(count);
    }
}

impl Checker<'_> {
    /// Declares the parameters, which are the first locals.
    pub fn begin_cpp_function(&mut self, function: &Function, list: &ParameterList, at: TokenIndex) {
        // Reading the parameters' types may have left nodes behind.
        self.tree = TreeBuilder::default();
        self.tree.reserve(USUAL_TOKENS);
        let result = function.signature().result;
        let result = if result.as_class().is_some() { result.bare() } else { result };
        let is_constexpr = function.is(Traits::CONSTEXPR);
        self.function = OpenFunction {
            result,
            declared_result: result,
            is_constexpr,
            is_defaulted: function.is(Traits::DEFAULTED),
            parameters: Vec::with_capacity(usize::from(function.receiver.is_some()) + list.parameters.len()),
            ..OpenFunction::default()
        };

        let this = function
            .receiver
            .map(|receiver| self.add_parameter(Parameter { name: None, ty: Type::pointer(receiver.ty), at }));
        let places: SmallVec<[NamedPlace; 8]> =
            list.parameters.iter().map(|&parameter| self.add_parameter(parameter)).collect();
        self.env.this = this.map(|this| this.expr);
        if function.is(Traits::LAMBDA) {
            self.scopes.open_block();
            self.bind_captures(function.path.owner(), at);
        }
        self.scopes.open_block();
        self.function.outermost_block = self.scopes.depth();
        let reported = self.log.count();
        self.bind_parameters(list, &places);
        self.log.truncate(reported);
        if result.as_record().is_some() {
            self.require_layout(result, at, "the result");
        }
    }

    fn add_parameter(&mut self, Parameter { name, ty, at }: Parameter) -> NamedPlace {
        self.require_layout(ty, at, "this parameter");
        let passed = self.unit().passed_type(ty, at);
        self.function.parameters.push(Parameter { name, ty: passed, at });
        let local = self.add_local(name, passed, at);
        let stored = self.tree.local_place(local, at);
        if !self.unit().is_pinned(ty, at) {
            return self.place_of(stored, if ty.as_reference().is_some() { ty } else { self.tree[local].ty });
        }
        let declared = ty.in_space(AddressSpace::Private);
        let expr = self.tree.node(ExprKind::Deref(stored), declared, at);
        self.function.pinned_parameters.push(expr);
        NamedPlace::new(expr, declared)
    }

    /// Names the parameters, given a place for each.
    fn bind_parameters(&mut self, list: &ParameterList, places: &[NamedPlace]) {
        for (name, at, elements) in &list.packs {
            self.declare_local(*name, Meaning::Places(places[elements.clone()].into()), *at);
        }
        for (index, (parameter, &place)) in list.parameters.iter().zip(places).enumerate() {
            if let Some(name) =
                parameter.name.filter(|_| !list.packs.iter().any(|(.., pack)| pack.contains(&index)))
            {
                self.declare_local(name, Meaning::Place(place), parameter.at);
            }
        }
    }

    /// A parameter as the rest of its declarator sees it, in `decltype` and `sizeof`.
    pub fn unevaluated_parameter(&mut self, Parameter { ty, at, .. }: Parameter) -> NamedPlace {
        if ty.is_dependent() {
            return NamedPlace::new(self.tree.node(ExprKind::Error, ty.referent().bare(), at), ty);
        }
        let object = ty.referent().or_in_space(AddressSpace::Private);
        let expr = self.stand_in(Type::reference(object, ReferenceKind::Lvalue), at);
        NamedPlace::new(expr, if ty.as_reference().is_some() { ty } else { object })
    }

    /// `this`, as the end of a member's declarator sees it.
    pub fn unevaluated_this(&mut self, class: Type, at: TokenIndex) -> ExprId {
        self.stand_in(Type::pointer(class.or_in_space(self.dialect.default_pointee_space())), at)
    }

    pub fn cpp_return(&mut self, value: Option<ExprId>, start: Checkpoint, at: TokenIndex) -> StmtId {
        let OpenFunction { declared_result, result: earlier, .. } = self.function;
        if declared_result.is_deduced() {
            let deduced =
                value.map_or(Type::VOID, |value| self.deduced_type(declared_result, &Init::Copy(value), at));
            let deduced = if deduced.as_reference().is_some() { deduced } else { deduced.bare() };
            if earlier.is_deduced() {
                self.function.result = deduced;
            } else if earlier != deduced {
                self.log.error_for(&[earlier, deduced], at, errors::result_mismatch(deduced, earlier));
            }
        }
        let result = self.function.result;
        let variable = value.and_then(|value| self.tree.as_name(value)?.variable);
        let name = self.scopes.function().map_or(sym::EMPTY, |header| header.name);
        let returned = match value {
            Some(value) if !result.is_void() => Some(self.returned_value(result, value, variable.is_some())),
            Some(value) if self.tree[value].ty.is_void() && !self.tree.is_list(value) => Some(value),
            Some(value) => {
                Some(self.invalid_for(&[self.tree[value].ty], at, errors::named_returns_void(name)))
            }
            None if result.is_void() => None,
            None => Some(self.invalid_for(&[result], at, errors::named_must_return(name))),
        };
        let returned = returned.map(|value| self.full_expression(start, value));
        self.control.set_reachable(false);
        let statement = self.tree.statement(StmtKind::Return(returned), at);
        let local = variable.and_then(|variable| match self.tree[variable].kind {
            ExprKind::Local(local) if self.tree[local].ty.bare() == result => Some(local),
            _ => None,
        });
        self.function.returns.push((statement, local));
        statement
    }

    /// An automatic variable is moved from, if it can be (15.8.3).
    fn returned_value(&mut self, result: Type, value: ExprId, is_automatic: bool) -> ExprId {
        if is_automatic && result.as_class().is_some() && self.tree[value].ty.as_class().is_some() {
            let moved = self.tree.repeated(value, self.tree[value].at);
            let moved = self.tree.with_category(moved, true);
            if self.is_possible(|this| this.copy_initialize(result, moved)) {
                return self.copy_initialize(result, moved);
            }
        }
        self.copy_initialize(result, value)
    }

    /// `end` is the closing brace, if there is one.
    pub fn end_cpp_function(
        &mut self,
        statements: &[StmtId],
        at: TokenIndex,
        end: Option<TokenIndex>,
    ) -> Content {
        // Always a block, since deferred code needs one.
        let body = self.tree.block(statements, at);
        if self.function.result.is_deduced() {
            self.function.result = Type::VOID;
        }
        end.into_iter().for_each(|end| self.end_function(self.function.result, end));
        self.check_jumps();
        Content::Function {
            body,
            named_result: self.named_result(),
            contraction_off: self.item.turns_contraction_off() || self.function.borrows_uncontracted_code,
        }
    }

    /// The variable that every `return` names, which then needs no copy.
    fn named_result(&mut self) -> Option<LocalId> {
        let OpenFunction { returns, outermost_objects, .. } = &self.function;
        let local =
            returns.first()?.1.filter(|&first| returns.iter().all(|&(_, other)| other == Some(first)))?;
        let &(_, destruction) = outermost_objects.iter().find(|&&(other, _)| other == local)?;
        // It would be made again, and so has to be destroyed.
        if destruction.is_some_and(|destruction| self.tree.is_jumped_back_over(destruction)) {
            return None;
        }
        let returns: Vec<StmtId> = returns.iter().map(|&(statement, _)| statement).collect();
        for statement in returns {
            self.tree[statement].kind = StmtKind::Return(None);
        }
        if let Some(destruction) = destruction {
            self.tree[destruction].kind = StmtKind::Block(self.tree.nodes.add_stmts(&[]));
        }
        Some(local)
    }

    pub fn finish_function(mut self, job: &Job, outline: &Header, content: Content) -> Body {
        let OpenFunction { result, parameters, .. } = std::mem::take(&mut self.function);
        self.layout(result);
        // A kernel's description has the classes that it points to, whether or not it needs them itself.
        let errors = self.log.hard_errors.len();
        for parameter in parameters.iter().filter(|_| outline.is_kernel()) {
            self.layout(parameter.ty.derivations().last().unwrap_or(parameter.ty));
        }
        self.log.hard_errors.truncate(errors);
        let types = parameters.iter().map(|parameter| parameter.ty.unqualified()).collect();
        let ty = Type::function(Signature {
            result: result.stored(),
            parameters: types,
            variadic: false,
            is_noexcept: false,
            object: Default::default(),
        });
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

    pub fn into_body(
        mut self,
        job: &Job,
        header: Header,
        content: Content,
        ty: Type,
        is_constant: bool,
    ) -> Body {
        let (changes, is_final) = (std::mem::take(&mut self.effects.changes), self.scopes.is_recording());

        self.effects.uses.append(&mut self.effects.shared_statics);
        let mut uses = Vec::with_capacity(self.effects.uses.len());
        let mut positions = FxHashMap::with_capacity_and_hasher(uses.capacity(), FxBuildHasher);
        for used in std::mem::take(&mut self.effects.uses) {
            match *positions.entry(used.linkage_name).or_insert(uses.len()) {
                position if position == uses.len() => uses.push(used),
                position if used.is_needed && !uses[position].is_needed => uses[position] = used,
                _ => {}
            }
        }
        let mut checked = self.finish(Arc::new(header), content, Some(job.clone()));
        checked.uses = uses.into();
        for found in &mut checked.diagnostics {
            found.item.take_if(|item| *item == job.implementation.item);
        }
        Body { checked: Arc::new(checked), ty, is_constant, is_final, changes }
    }
}
