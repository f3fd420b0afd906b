//! Constant expressions (C++17 8.20). What does not fold as it is built is run by the interpreter.

use std::sync::Arc;

use super::member_pointer::null_member;
use crate::check::Checker;
use crate::check::tree::Category;
use crate::diagnostic::{errors, reasons};
use crate::interpret::{DefinitionSource, Failure, Rules, interpret};
use crate::scope::cpp::{Subject, Traits, Use};
use crate::scope::{Answer, Checked, Question};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Constant, Content, Expr, ExprId, ExprKind, Initializer, Object, fold};
use crate::types::{TemplateArgument, Type};

/// Gives the interpreter the definitions that it meets.
struct Definitions<'c, 'a> {
    checker: &'c mut Checker<'a>,
    at: TokenIndex,
    /// Whether functions that are not `constexpr` may run.
    is_start_up: bool,
    /// Their values may hold addresses of what they use.
    visited: Vec<Arc<Checked>>,
}

impl DefinitionSource for Definitions<'_, '_> {
    fn definition(&mut self, user: Option<&Checked>, name: Symbol) -> Result<Arc<Checked>, String> {
        let subject = self.subject(user, name).ok_or_else(|| reasons::unknown_name(name))?;
        let path = subject.path();
        let is_constant = match &subject {
            Subject::Function(function) => {
                function.is(Traits::CONSTEXPR | Traits::DEFAULTED | Traits::LAMBDA)
            }
            Subject::Variable(_) => {
                !self.is_start_up
                    || self.checker.unit().ask(Question::StartUp(subject.clone()), self.at) == Answer::No
            }
        };
        let question = match () {
            _ if is_constant => Question::Body(subject),
            _ if self.is_start_up => Question::StartUp(subject),
            _ => return Err(reasons::not_declared_constexpr(path)),
        };
        match self.checker.unit().ask(question, self.at) {
            Answer::Body(body) if body.checked.has_errors() => Err(reasons::has_errors(path)),
            Answer::Body(body) if !body.is_constant => Err(reasons::unknown_value(path)),
            Answer::Body(body) => Ok(self.visited.push_mut(body.checked).clone()),
            _ => Err(reasons::not_defined_yet(path)),
        }
    }
}

impl Definitions<'_, '_> {
    fn subject(&self, user: Option<&Checked>, name: Symbol) -> Option<Subject> {
        let own = user.map_or(&self.checker.effects.uses[..], |user| &user.uses);
        let others = self.visited.iter().flat_map(|checked| &checked.uses);
        let all = own.iter().rev().chain(others).chain(&self.checker.effects.uses);
        all.chain(&self.checker.effects.shared_statics)
            .find(|used: &&Use| used.linkage_name == name)
            .map(|used| used.subject.clone())
    }

    /// The variables whose addresses a value holds have to exist.
    fn need_objects(&mut self, value: &Constant) {
        match value {
            Constant::Aggregate(parts) => parts.iter().for_each(|(_, part)| self.need_objects(part)),
            Constant::Address(address) if let Object::Global(name, ty) = address.object => {
                self.checker.layout(ty);
                if let Some(subject) = self.subject(None, name) {
                    self.checker.note_use(subject, self.at);
                }
            }
            _ => {}
        }
    }
}

impl Checker<'_> {
    pub fn constant_value(&mut self, id: ExprId) -> Result<Constant, Failure> {
        self.run(id, None, false)
    }

    /// `object` is the variable that the value is for, if that outlives a call.
    pub fn run(
        &mut self,
        id: ExprId,
        object: Option<Object>,
        is_start_up: bool,
    ) -> Result<Constant, Failure> {
        let at = self.tree[id].at;
        match self.tree[id].kind {
            ExprKind::Constant(bits) => return Ok(Constant::from_bits(bits)),
            ExprKind::Object(initializer) if let Initializer::Constant(value) = &self.tree[initializer] => {
                return Ok(value.clone());
            }
            _ if self.tree.is_dependent(id) => {
                return Err(Failure { at, reason: reasons::dependent(), is_error_node: false });
            }
            _ => {}
        }
        // The interpreter starts a static object with all its bits cleared.
        let ty = self.tree[id].ty;
        let id = match object.is_some() && ty.is_aggregate() && self.unit().holds_member_pointer(ty, at) {
            true => self.zeroed_and_built(ty, Type::VOID, at, |this, pointer| {
                let object = this.referent(pointer, false);
                this.tree.emplace(object, id, at)
            }),
            false => id,
        };
        let rules = if is_start_up { Rules::StartUp } else { Rules::Constexpr };
        let (outcome, visited) = self.with_root_tree(rules, object, |checker, root| {
            let mut definitions = Definitions { checker, at, is_start_up, visited: Vec::new() };
            (interpret(root, id, &mut definitions), definitions.visited)
        });
        let outcome = outcome?;
        let mut definitions = Definitions { checker: self, at, is_start_up, visited };
        for (name, value) in outcome.changes {
            definitions.need_objects(&value);
            let changed = definitions.subject(None, name).map(|subject| (subject, value));
            definitions.checker.effects.changes.extend(changed);
        }
        definitions.need_objects(&outcome.value);
        for mut object in outcome.statics {
            object.value.iter().for_each(|value| definitions.need_objects(value));
            definitions.checker.layout(object.ty);
            object.at = at;
            definitions.checker.tree.nodes.statics.push(object);
        }
        Ok(outcome.value)
    }

    /// Takes over the value of another check of the same variable.
    pub fn adopt_value(&mut self, other: &Arc<Checked>, at: TokenIndex) -> Constant {
        let Content::Variable(value) = &other.content else { unreachable!("it is a variable") };
        let mut definitions =
            Definitions { checker: self, at, is_start_up: true, visited: vec![other.clone()] };
        definitions.need_objects(value);
        definitions.checker.tree.nodes.statics.clone_from(&other.tree.statics);
        for object in &other.tree.statics {
            object.value.iter().for_each(|value| definitions.need_objects(value));
            definitions.checker.layout(object.ty);
        }
        value.clone()
    }

    /// The value of what has to be constant, since it is `what`.
    pub fn require_constant(&mut self, id: ExprId, object: Option<Object>, what: &str) -> Option<Constant> {
        let outcome = self.run(id, object, false);
        outcome.map_err(|failure| self.report_not_constant(id, what, failure)).ok()
    }

    #[cold]
    pub fn report_not_constant(&mut self, id: ExprId, what: &str, failure: Failure) {
        let Expr { ty, at, .. } = self.tree[id];
        let is_echo = failure.is_error_node && self.log.has_errors();
        if !ty.holds_error() && !is_echo && self.log.hard_errors.is_empty() {
            self.log.error(at, errors::not_constant(what, &failure.reason));
        }
    }

    /// An integer or an enum as a constant node of its integer type. Anything else stays as it is.
    pub fn folded_integer(&mut self, id: ExprId, what: &str) -> ExprId {
        let operand = self.builtin_operand(id);
        let Expr { ty, at, .. } = self.tree[operand];
        if !ty.underlying().is_integer() {
            return operand;
        }
        match self.require_constant(operand, None, what).and_then(|value| value.bits()) {
            Some(bits) => self.tree.constant(ty.underlying().bare(), bits, at),
            None => self.tree.error_node(at),
        }
    }

    /// The condition of `static_assert` or `if constexpr`. `None` if it is dependent or wrong.
    pub fn constant_condition(&mut self, id: ExprId, what: &str) -> Option<bool> {
        let condition = self.cpp_condition(id);
        Some(self.require_constant(condition, None, what)?.bits()? != 0)
    }

    /// An expression as a template's argument. `None` if it is dependent or wrong. A constant is given by its value,
    /// unless the template `takes_references`.
    pub fn value_argument(
        &mut self,
        id: ExprId,
        takes_references: &dyn Fn() -> bool,
    ) -> Option<TemplateArgument> {
        if self.tree.classify(id).1 == Category::Lvalue
            && takes_references()
            && let Some(variable) = self.variable_argument(id)
        {
            return Some(variable);
        }
        let natural = self.natural_type(id);
        let value = natural.map_or(id, |natural| self.copy_initialize(natural.referent().bare(), id));
        let (ty, at) = (self.tree[value].ty.bare(), self.tree[value].at);
        let outcome = (ty.underlying().is_integer() || ty.is_pointer()).then(|| self.constant_value(value));
        if let Some(Ok(known)) = outcome {
            let bits = known.bits().filter(|&bits| bits == 0 || !ty.is_pointer());
            if let Some(member) = bits.and_then(|offset| self.member_at(ty, offset, at)) {
                return Some(TemplateArgument::Address(ty, member));
            }
            let argument = bits
                .map(|bits| TemplateArgument::Value(ty, bits))
                .or_else(|| self.address_argument(ty, &known));
            if argument.is_none() {
                self.log.error(at, errors::template_argument_address());
            }
            return argument;
        }
        let variable = (!ty.holds_error()).then(|| self.variable_argument(id))?;
        match outcome {
            _ if variable.is_some() => {}
            Some(Err(failure)) => self.report_not_constant(value, "this template argument", failure),
            _ => self.log.reject(at, errors::template_argument_type(ty)),
        }
        variable
    }

    /// A value as the argument for a parameter of a type, to which it must convert without narrowing.
    pub fn converted_argument(
        &mut self,
        from: Type,
        bits: u64,
        to: Type,
        at: TokenIndex,
    ) -> Option<TemplateArgument> {
        let to = if to.is_deduced() { from } else { to.bare() };
        if from == to || to.is_dependent() {
            return Some(TemplateArgument::Value(from, bits));
        }
        let has_one_class = self.unit().member_pointer_distance(from, to, at) == Some(0);
        if has_one_class {
            return Some(TemplateArgument::Value(to, bits));
        }
        if from.is_null_pointer() && to.as_member_pointer().is_some() {
            return Some(TemplateArgument::Value(to, null_member(to)));
        }
        let scalars = from
            .underlying()
            .as_scalar()
            .filter(|_| from.as_member_pointer().is_none())
            .zip(to.as_scalar().filter(|scalar| scalar.is_integer()));
        let problem = match scalars
            .filter(|_| !from.is_null_pointer() && !self.unit().is_scoped_enum(from, at))
        {
            Some((from, into)) if into.value_of(fold::convert(from, into, bits)) == from.value_of(bits) => {
                return Some(TemplateArgument::Value(to, fold::convert(from, into, bits)));
            }
            Some(_) => errors::template_argument_range(TemplateArgument::Value(from, bits), to),
            None if to.is_pointer() && from.is_null_pointer() => return Some(TemplateArgument::Value(to, 0)),
            None => errors::template_argument_mismatch(to, from),
        };
        self.log.error(at, problem);
        None
    }
}
