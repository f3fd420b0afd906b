//! The grammar, by recursive descent. Each function reads one rule, which is its comment, and hands what it
//! has read to the checker. C cannot be parsed without knowing its typedefs, so the two run in one pass.
//!
//! C++ is more cases of these rules, each behind `is_cpp`. The rules that C lacks altogether are in [`cpp`].

mod assembly;
mod attribute;
mod block;
mod cpp;
mod cursor;
mod declaration;
mod declarator;
mod expression;
mod index;
mod initializer;
mod intrinsic;
mod primary;
mod specifier;
mod statement;
mod tagged;

use std::sync::Arc;

use crate::check::Checker;
use crate::check::cpp::{Answerer, Evaluation, Reread};
use crate::check::scopes::{Context, ReadTable};
use crate::dialect::{Dialect, Language};
use crate::scope::cpp::Program;
use crate::scope::{Checked, Definition, FileScope, Header, Host, Prefix, Role, ScopeBuilder};
use crate::syntax::{Item, Keywords, Token};
use crate::tree::{Constant, Content, StmtId};
use crate::types::RecordId;

/// Reads the heads of a unit's items, in order.
pub fn declare<'a>(items: impl IntoIterator<Item = &'a Arc<Item>>, dialect: Dialect) -> FileScope {
    if dialect.language == Language::Cpp {
        return cpp::declare(Program::new(items.into_iter().cloned(), dialect), None);
    }
    read_heads(ScopeBuilder::new(dialect), items, dialect).finish()
}

/// The same for a unit of C that begins with a prefix. `items` are all of the unit's.
pub fn declare_after(prefix: &Prefix, items: &[&Arc<Item>], dialect: Dialect) -> FileScope {
    let (builder, rest) = prefix.resume(items);
    read_heads(builder, rest.iter().copied(), dialect).finish()
}

/// The prefix that has these first items of a unit of C. An `earlier` one has some of them already.
pub fn declare_prefix(earlier: Option<&Prefix>, items: &[&Arc<Item>], dialect: Dialect) -> Prefix {
    let (builder, rest) =
        earlier.map_or_else(|| (ScopeBuilder::new(dialect), items), |prefix| prefix.resume(items));
    read_heads(builder, rest.iter().copied(), dialect).pause()
}

fn read_heads<'a>(
    mut builder: ScopeBuilder,
    items: impl IntoIterator<Item = &'a Arc<Item>>,
    dialect: Dialect,
) -> ScopeBuilder {
    for item in items {
        builder.begin_item(item);
        let mut checker = Checker::new(item, dialect, Context::Head(&mut builder));
        head(&mut checker);
        let diagnostics = checker.log.take();
        builder.end_item(diagnostics);
    }
    builder
}

fn head(checker: &mut Checker) {
    let item = checker.item();
    let mut parser = Parser::new(item.head(), 0, checker);
    parser.body_follows = item.has_body();
    parser.head();
}

/// Parses and checks the body or initializer of a definition, which lies in `item`.
pub fn check(item: &Item, definition: &Definition, dialect: Dialect, host: &dyn Host) -> Checked {
    if let Some((job, program)) = definition.job.as_ref().zip(host.view().program()) {
        let body = Checker::definition(&Answerer::new(program, Some(host)), item, job, Evaluation::Final);
        return Arc::into_inner(body.checked).expect("nothing else has it");
    }
    check_in_c(item, &definition.header, dialect, host)
}

/// The whole of which [`Checked::outline`] has kept a part.
pub fn check_again(item: &Item, outline: &Checked) -> Checked {
    check_in_c(item, &outline.header, outline.dialect, &outline.scope_of_answers().view(0))
}

fn check_in_c(item: &Item, header: &Arc<Header>, dialect: Dialect, host: &dyn Host) -> Checked {
    let mut checker = Checker::new(item, dialect, Context::Body(header, host));
    checker.scopes.record_questions();
    checker.tree.reserve(item.tokens.len() - item.head().len());
    let content = body(&item.tokens, header, &mut checker);
    checker.finish(header.clone(), content, None)
}

impl ReadTable for Checker<'_> {
    fn read_table(item: &Item, definition: &Definition, dialect: Dialect, host: &dyn Host) -> Checked {
        check(item, definition, dialect, host)
    }
}

/// `tokens` are the item's, or a beginning of them.
fn body<'a>(tokens: &'a [Token], header: &Header, checker: &mut Checker<'a>) -> Content {
    let mut parser = Parser::new(tokens, header.body.map_or(0, |body| body.0 as usize), checker);
    parser.check.layout(header.ty);
    match &header.role {
        Role::Function { parameters, .. } => Content::Function {
            body: parser.function_body(header.signature().result, parameters),
            named_result: None,
            contraction_off: parser.check.item().turns_contraction_off(),
        },
        Role::Variable { .. } if header.body.is_none() => Content::Variable(Constant::Zero),
        Role::Variable { .. } => parser.variable_initializer(header.ty),
    }
}

struct Parser<'c, 'a> {
    tokens: &'a [Token],
    position: usize,
    /// The token at `position`.
    token: Token,
    keywords: Keywords,
    is_cpp: bool,
    /// Whether the tokens are a head that stops short of a body.
    body_follows: bool,
    /// How many rules are open within each other.
    depth: u32,
    /// The depth at which a `>` closes a template's arguments.
    angle_depth: u32,
    /// Where the last syntax error was. One token gets one error, however many rules give up on it.
    last_error: Option<usize>,
    /// The structs and unions whose members are being read.
    open_records: Vec<RecordId>,
    /// The statements of the open blocks, each block's on top of those of the one around it.
    pending_stmts: Vec<StmtId>,
    cpp: cpp::State,
    check: &'c mut Checker<'a>,
}

/// A syntax error that has been reported. It unwinds to the nearest statement, member or item.
struct Abandoned;

type Parsed<T> = Result<T, Abandoned>;

impl<'c, 'a> Parser<'c, 'a> {
    fn new(tokens: &'a [Token], position: usize, check: &'c mut Checker<'a>) -> Self {
        let mut parser = Self {
            tokens,
            position,
            token: Token::END,
            keywords: check.dialect.keywords(),
            is_cpp: check.scopes.is_cpp(),
            angle_depth: u32::MAX,
            cpp: cpp::State::default(),
            body_follows: false,
            depth: 0,
            last_error: None,
            open_records: Vec::new(),
            pending_stmts: Vec::new(),
            check,
        };
        parser.seek(position);
        parser
    }
}
