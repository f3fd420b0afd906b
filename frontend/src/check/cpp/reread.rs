//! The one way from the checker back to the parser.
//!
//! A template keeps tokens and no tree, and so do default arguments, default member initializers and conditions of
//! `noexcept`. Using any of them means parsing it, in the frame that it was written in, with any parameters bound.

use std::sync::Arc;

use super::{Answerer, Evaluation};
use crate::check::Declaration;
use crate::scope::cpp::{Body, Class, DataMember, Function, Head, Implementation, Job, Postponed};
use crate::syntax::{Item, TokenIndex};
use crate::tree::ExprId;
use crate::types::{Arguments, Path, Receiver, TemplateArgument, Type};

/// The parser implements it for the checker. `at` is the token that needs the result, and `None` follows an error.
pub(crate) trait Reread<'a> {
    /// A function's body or a variable's initializer, with a checker of its own.
    fn definition(answerer: &'a Answerer<'a>, item: &'a Item, job: &Job, evaluation: Evaluation) -> Body;

    fn default_argument(&mut self, default: &Postponed, ty: Type, at: TokenIndex) -> ExprId;

    fn default_member_initializer(
        &mut self,
        class: &Class,
        member: DataMember,
        this: ExprId,
        at: TokenIndex,
    ) -> ExprId;

    /// The value of a function's condition, which can name its parameters and `this`.
    fn noexcept_condition(
        &mut self,
        parameters: &Postponed,
        receiver: Option<Receiver>,
        at: TokenIndex,
    ) -> Option<bool>;

    /// Checks the body of a lambda of the current item. Gives whether no syntax error made it skip tokens.
    fn lambda_body(&mut self, call: &Function, implementation: &Implementation) -> bool;

    fn default_template_argument(
        &mut self,
        source: Postponed,
        is_reference: bool,
        at: TokenIndex,
    ) -> Option<TemplateArgument>;

    /// A parameter that expands a pack of types has one type for each `element`.
    fn template_parameter_type(&mut self, source: Postponed, element: Option<usize>, at: TokenIndex) -> Type;

    fn template_arguments_again(&mut self, list: Postponed, head: &Head, at: TokenIndex)
    -> Option<Arguments>;

    fn aliased_type(&mut self, source: Postponed, at: TokenIndex) -> Type;

    /// The specifiers and the declarator of a function or a variable in the current item.
    fn declaration_again(&mut self, start: TokenIndex, kind: Replayed) -> Option<Declaration>;

    /// A class of the current item, whose key is at `start` and whose name ends before `rest`.
    fn class_again(
        &mut self,
        path: Path,
        start: TokenIndex,
        rest: TokenIndex,
        bindings: Option<Arguments>,
    ) -> Option<Arc<Class>>;

    /// The definition of a member outside its class template, for the instance that has these arguments.
    fn member_again(&mut self, start: TokenIndex, bindings: &[Arguments]);
}

/// What a declaration that is read again is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Replayed {
    Function,
    Lambda,
    Variable,
}
