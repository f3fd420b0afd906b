//! The parser's side of [`Reread`].

use std::sync::Arc;

use super::class::ClassHead;
use crate::check::cpp::{Answerer, Evaluation, PackCursor, Replayed, Reread};
use crate::check::{Attributes, Checker, Declaration};
use crate::diagnostic::errors;
use crate::parse::declarator::Naming;
use crate::parse::{Parsed, Parser};
use crate::scope::cpp::{Body, Class, DataMember, Function, Head, Implementation, Job, Postponed};
use crate::stack::with_deep_room;
use crate::syntax::{Item, TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{Arguments, Path, PathSegment, Receiver, TemplateArgument, Type};

impl<'a> Checker<'a> {
    /// Reads a rule from a token of the current item. A syntax error has been reported.
    fn parse_from<T>(
        &mut self,
        start: TokenIndex,
        rule: impl FnOnce(&mut Parser<'_, 'a>) -> Parsed<T>,
    ) -> Option<T> {
        rule(&mut Parser::new(&self.item().tokens, start.0 as usize, self)).ok()
    }

    fn parse_elsewhere<T>(
        &mut self,
        Postponed { start, frame }: Postponed,
        at: TokenIndex,
        rule: impl FnOnce(&mut Parser<'_, 'a>) -> Parsed<T>,
    ) -> Option<T> {
        self.elsewhere(start, frame, at, |this| this.parse_from(start.token, rule))
    }

    /// The same for an expression, which may lead to itself without asking any question.
    fn expression_elsewhere(
        &mut self,
        source: Postponed,
        at: TokenIndex,
        rule: impl FnOnce(&mut Parser<'_, 'a>) -> Parsed<ExprId>,
    ) -> ExprId {
        let Some(depth) = self.mode.open_default(source.clone()) else {
            return self.invalid(at, errors::recursive_default_initializer());
        };
        let value = with_deep_room(depth, || self.parse_elsewhere(source, at, rule));
        self.mode.close_default();
        value.unwrap_or_else(|| self.tree.error_node(at))
    }
}

impl<'a> Reread<'a> for Checker<'a> {
    fn definition(answerer: &'a Answerer<'a>, item: &'a Item, job: &Job, evaluation: Evaluation) -> Body {
        super::definition::definition(answerer, item, job, evaluation)
    }

    fn default_argument(&mut self, default: &Postponed, ty: Type, at: TokenIndex) -> ExprId {
        self.expression_elsewhere(default.clone(), at, |parser| {
            parser.initializer_clause().map(|value| parser.check.copy_initialize(ty, value))
        })
    }

    fn default_member_initializer(
        &mut self,
        class: &Class,
        member: DataMember,
        this: ExprId,
        at: TokenIndex,
    ) -> ExprId {
        let start = member.initializer.expect("the member has an initializer");
        let this = self.this_of_initializer(class.path, this);
        let check = |checker: &mut Self| {
            let source = Postponed { frame: class.frame.clone(), start: class.at.with(start) };
            checker.expression_elsewhere(source, at, |parser| {
                parser.check.env.replace_this(Some(this));
                let init = parser.init()?;
                Ok(parser.check.initialize(member.ty, &init, start).expect("there is an initializer"))
            })
        };
        match member.name.filter(|_| self.tree[this].ty.bare() == self.plain_this_type(class.path)) {
            Some(name) => self.with_local_types_of(class.path.child(PathSegment::Named(name)), check),
            // A lambda that captures another type of `this` is another class.
            None => check(self),
        }
    }

    fn noexcept_condition(
        &mut self,
        parameters: &Postponed,
        receiver: Option<Receiver>,
        at: TokenIndex,
    ) -> Option<bool> {
        self.parse_elsewhere(parameters.clone(), at, |parser| {
            parser.check.scopes.open_block();
            if parser.is(sym::L_PAREN) {
                parser.parameter_list()?;
            }
            let this = receiver.map(|receiver| parser.check.unevaluated_this(receiver.ty, at));
            parser.check.env.replace_this(this);
            parser.skip_to(&[sym::NOEXCEPT]);
            parser.advance();
            parser.noexcept_condition()
        })?
    }

    fn lambda_body(&mut self, call: &Function, implementation: &Implementation) -> bool {
        let read = |parser: &mut Parser| {
            parser.cpp_function(call, implementation);
            Ok(parser.last_error.is_none())
        };
        self.parse_from(implementation.at, read) == Some(true)
    }

    fn default_template_argument(
        &mut self,
        source: Postponed,
        is_reference: bool,
        at: TokenIndex,
    ) -> Option<TemplateArgument> {
        self.parse_elsewhere(source, at, |parser| {
            parser.angle_depth = parser.depth;
            parser.template_argument(&|| is_reference)
        })
    }

    fn template_parameter_type(&mut self, source: Postponed, element: Option<usize>, at: TokenIndex) -> Type {
        self.parse_elsewhere(source, at, |parser| {
            if let Some(index) = element {
                parser.check.env.packs().move_to(PackCursor::Element(index));
            }
            parser.value_parameter()
        })
        .map_or(Type::ERROR, |declaration| declaration.ty)
    }

    fn template_arguments_again(
        &mut self,
        list: Postponed,
        head: &Head,
        at: TokenIndex,
    ) -> Option<Arguments> {
        self.parse_elsewhere(list, at, |parser| parser.template_arguments(&|| head.takes_references()))
    }

    fn aliased_type(&mut self, source: Postponed, at: TokenIndex) -> Type {
        // As in clang, an alias template's `aligned` has no effect.
        let aliased = self.parse_elsewhere(source, at, |parser| parser.aliased(Parser::type_name));
        aliased.map_or(Type::ERROR, |(ty, _)| ty)
    }

    fn declaration_again(&mut self, start: TokenIndex, kind: Replayed) -> Option<Declaration> {
        self.parse_from(start, |parser| {
            if kind == Replayed::Lambda {
                return parser.lambda_declaration();
            }
            let specifiers = parser.specifiers_where(true)?;
            parser.cpp.is_function = kind == Replayed::Function;
            parser.declared(&specifiers, Naming::Required)
        })
    }

    fn class_again(
        &mut self,
        path: Path,
        start: TokenIndex,
        rest: TokenIndex,
        bindings: Option<Arguments>,
    ) -> Option<Arc<Class>> {
        self.parse_from(start, |parser| {
            let mut head = ClassHead {
                key: parser.symbol(),
                start: parser.advance(),
                attributes: Attributes::default(),
                name: None,
            };
            parser.attributes(&mut head.attributes)?;
            let at = parser.here();
            parser.seek(rest.0 as usize);
            parser.class_body(path, &head, bindings, at)
        })?
    }

    fn member_again(&mut self, start: TokenIndex, bindings: &[Arguments]) {
        self.parse_from(start, |parser| parser.template_declaration(bindings));
    }
}
