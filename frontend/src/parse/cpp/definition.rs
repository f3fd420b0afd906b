//! The two ways in: the heads of a unit's items, and one definition.

use std::cell::RefCell;

use super::name::NameRole;
use crate::check::Checker;
use crate::check::cpp::{Answerer, Environment, Evaluation, Init};
use crate::diagnostic::{Diagnostic, errors};
use crate::index::IndexBuilder;
use crate::parse::{Parsed, Parser};
use crate::scope::FileScope;
use crate::scope::cpp::{Body, Frame, Function, Implementation, Job, ParameterList, Program, Subject};
use crate::syntax::{Item, TokenIndex, TokenKind, sym};
use crate::tree::{Content, StmtKind};
use crate::types::Path;

/// Where declarations are: in a namespace, and perhaps under `extern "C"`.
#[derive(Clone, Copy)]
struct Nest {
    namespace: Path,
    has_c_linkage: bool,
    /// The item that opened it.
    item: u32,
}

/// `index` takes the notes for an editor, if any are wanted.
pub fn declare(program: Program, index: Option<&RefCell<IndexBuilder>>) -> FileScope {
    let mut nests = vec![Nest { namespace: Path::ROOT, has_c_linkage: false, item: 0 }];
    let (mut definitions, mut diagnostics) = (Vec::new(), Vec::new());
    for (position, (key, item)) in (0..).zip(program.items()).filter(|(_, (_, item))| !item.is_member) {
        let (answerer, nest) = (Answerer::new(&program, None).with_index(index), nests[nests.len() - 1]);
        let env = Environment::new(*key, Frame::of(nest.namespace));
        let mut checker = Checker::for_cpp(&answerer, item, env, nest.namespace, None);
        checker.declarations.collect_into(definitions);
        checker.declarations.set_c_linkage(nest.has_c_linkage);
        let mut parser = Parser::new(item.head(), 0, &mut checker);
        parser.body_follows = item.has_body();
        parser.cpp_head(&mut nests, position);
        definitions = checker.declarations.take_definitions();
        diagnostics.extend(checker.log.take().into_iter().map(|found| (position, found)));
    }
    diagnostics.extend(
        nests[1..].iter().map(|nest| (nest.item, Diagnostic::new(TokenIndex(0), errors::unclosed_scope()))),
    );
    let answerer = Answerer::new(&program, None).with_index(index);
    let jobs = definitions
        .into_iter()
        .filter_map(|(subject, linkage)| Some((answerer.job(&subject)?, linkage)))
        .collect();
    drop(answerer);
    FileScope::of_program(program, jobs, diagnostics)
}

pub fn definition<'a>(answerer: &'a Answerer<'a>, item: &'a Item, job: &Job, evaluation: Evaluation) -> Body {
    let (outline, implementation, path) = (job.outline(), &*job.implementation, job.subject.path());
    let env = Environment::new(implementation.item, job.frame());
    let mut checker = Checker::for_cpp(answerer, item, env, path, Some(&outline));
    if evaluation == Evaluation::Final {
        checker.scopes.record_questions();
    }
    let mut parser =
        Parser::new(&item.tokens, implementation.body.map_or(0, |body| body.0 as usize), &mut checker);
    if job.is_pattern() {
        parser.pattern(job);
        return checker.finish_pattern(job, &outline);
    }
    match &job.subject {
        Subject::Function(function) => {
            let content = parser.cpp_function(function, implementation);
            checker.finish_function(job, &outline, content)
        }
        Subject::Variable(_) => {
            let init = parser.variable_init(implementation);
            let (ty, value) =
                parser.check.define_program_variable(&job.subject, implementation, init, evaluation);
            checker.finish_variable(job, &outline, ty, value)
        }
    }
}

impl Parser<'_, '_> {
    /// `head: namespace-head | extern string { | } | declaration`
    fn cpp_head(&mut self, nests: &mut Vec<Nest>, item: u32) {
        let opens =
            !self.body_follows && self.tokens.last().is_some_and(|last| last.symbol() == sym::L_BRACE);
        match (self.symbol(), self.ahead(1)) {
            (sym::R_BRACE, _) if nests.len() > 1 => return nests.truncate(nests.len() - 1),
            (sym::NAMESPACE | sym::INLINE, _) if opens => _ = self.namespace_head(),
            (sym::EXTERN, next) if opens && next.kind() == TokenKind::String => _ = self.language_linkage(),
            _ => return self.head(),
        }
        nests.push(Nest {
            namespace: self.check.env.frame().namespace,
            has_c_linkage: self.check.declarations.has_c_linkage(),
            item,
        });
    }

    fn pattern(&mut self, job: &Job) {
        self.check.env.replace_level(1);
        match &job.subject {
            Subject::Function(function) => _ = self.cpp_function(function, &job.implementation),
            Subject::Variable(_) => {
                self.check.check_class_pattern(job.subject.path().parent(), job.implementation.at)
            }
        }
    }

    fn variable_init(&mut self, implementation: &Implementation) -> Init {
        if implementation.body.is_none() {
            return Init::Default;
        }
        let init = self.init().and_then(|init| {
            if self.is(sym::COMMA) || self.at_end() {
                Ok(init)
            } else {
                self.expect_semicolon().map(|()| init)
            }
        });
        self.check.forbid_unexpanded_packs();
        init.unwrap_or_else(|_| Init::Copy(self.check.tree.error_node(self.here())))
    }

    /// `(: initializer (, initializer)*)? { block-item* }`, for the parameters that the declarator names.
    pub(super) fn cpp_function(&mut self, function: &Function, implementation: &Implementation) -> Content {
        let at = implementation.at;
        let Some((parameters, body)) = implementation.parameters.zip(implementation.body) else {
            self.pending_stmts = self.check.defaulted_body(function, at);
            return self.check.end_cpp_function(&self.pending_stmts, at, None);
        };
        let known = function.parameters_of(implementation).filter(|_| !self.check.is_indexing());
        let parameters = known.unwrap_or_else(|| self.parameters_again(parameters));
        self.check.begin_cpp_function(function, &parameters, at);
        self.seek(body.0 as usize);
        match function.name() {
            sym::CONSTRUCTOR if self.initializers(at).is_err() => {
                return self.check.end_cpp_function(&self.pending_stmts, at, None);
            }
            sym::DESTRUCTOR => self.pending_stmts = self.check.destroy_subobjects(at),
            _ => {}
        }
        let end = self.braces().ok();
        self.check.end_cpp_function(&self.pending_stmts, body, end)
    }

    fn parameters_again(&mut self, start: TokenIndex) -> ParameterList {
        self.seek(start.0 as usize);
        if !self.is(sym::L_PAREN) || self.ahead(1).symbol() == sym::R_PAREN {
            return ParameterList::default();
        }
        self.check.scopes.open_block();
        let checkpoint = self.check.checkpoint();
        let suffix = self.parameter_list().unwrap_or_default();
        // The declaration has had these errors.
        self.check.roll_back(checkpoint);
        self.check.scopes.close_block();
        suffix.into_list()
    }

    /// `(: name init ...? (, name init ...?)*)?`, onto the pending statements with all that is not mentioned.
    fn initializers(&mut self, at: TokenIndex) -> Parsed<()> {
        let Some(class) = self.check.unit().own_class(at) else { return Ok(()) };
        let mut written = Vec::new();
        let initializer = |parser: &mut Self| {
            let (start, name) = (parser.check.checkpoint(), parser.qualified_name(NameRole::Use)?);
            if !matches!(parser.symbol(), sym::L_PAREN | sym::L_BRACE) {
                return Err(parser.expected("`(` or `{`"));
            }
            let (part, init) = (parser.check.initialized_subobject(&class, &name), parser.init()?);
            Ok(part
                .map(|part| (parser.check.initialize_subobject(&part, &init, start, name.at), part, name.at)))
        };
        if self.eat(sym::COLON) {
            self.comma_separated(|parser| {
                parser.expandable(initializer, |_, element| written.extend(element.value))
            })?;
        }
        let effects = self.check.ordered_initializers(&class, written, at);
        for effect in effects {
            self.pending_stmts.push(self.check.tree.statement(StmtKind::Expr(effect), at));
        }
        Ok(())
    }
}
