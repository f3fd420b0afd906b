//! The rules of the language. The parser hands each construct to the [`Checker`] as soon as it has read it,
//! and gets a node of the checked tree back; there is no other syntax tree.

mod availability;
mod call;
mod closure;
mod conditional;
mod control;
mod conversion;
pub(crate) mod cpp;
mod declaration;
mod derived_type;
mod editor_index;
mod enqueue;
mod enumeration;
mod evaluate;
mod function;
mod initializer;
mod literal;
mod names;
mod nominal;
mod operator;
mod place;
mod record_layout;
mod recorder;
mod sampler;
mod tagged;
mod variable;
mod vector;

use std::cell::RefCell;
use std::sync::Arc;

pub(crate) use control::CaseRange;
pub(crate) use declaration::{Attributes, Declaration, FunctionSuffix, Storage, VectorAttribute};
pub(crate) use derived_type::{Derivation, TypeQualifiers};
pub(crate) use enumeration::EnumBuilder;
pub(crate) use initializer::{Draft, ListCursor};
pub(crate) use names::Meaning;
pub(crate) use operator::{Infix, Prefix};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use tagged::RecordBuilder;
pub(crate) use variable::PendingVariable;

use self::closure::OpenClosure;
use self::control::Control;
use self::names::{Blocks, OuterName};
use self::recorder::Recorder;
use crate::constant::{Constant, fold};
use crate::diagnostic::{Diagnostic, Message, errors};
use crate::dialect::{Dialect, Feature};
use crate::index::IndexBuilder;
use crate::scope::cpp::Job;
use crate::scope::{Answer, ForwardDeclarations, Header, Host, Question, ScopeBuilder, Tag};
use crate::syntax::{Item, Symbol, TokenIndex};
use crate::tree::{Checked, Content, Expr, ExprId, ExprKind, LocalId, StaticId, Tree};
use crate::types::{Layout, Record, RecordId, RecordOwner, Type};

/// What surrounds the tokens that are being checked.
pub(crate) enum Context<'a> {
    /// They are an item's head, and add to the file scope.
    Head(&'a mut ScopeBuilder),
    /// They are the body or initializer of a definition, and can only ask about the file scope.
    Body(&'a Header, &'a dyn Host),
    /// They are C++, whose scopes [`Checker::cpp`] keeps. A definition has its header.
    Cpp(Option<&'a Header>),
}

pub(crate) struct Checker<'a> {
    pub dialect: Dialect,
    pub tree: Tree,
    pub diagnostics: Vec<Diagnostic>,
    item: &'a Item,
    context: Context<'a>,
    recorder: Recorder,
    records: FxHashMap<RecordId, Arc<Record>>,
    /// How many records the body has declared.
    record_count: u32,
    enum_count: u32,
    /// Those of the body. The file scope has its own.
    forward_declarations: ForwardDeclarations,
    names: Blocks<Meaning>,
    tags: Blocks<Tag>,
    /// What the names outside the blocks have turned out to mean, so that each is looked for once.
    outer_names: FxHashMap<Symbol, OuterName>,
    /// The undeclared names that have had their error.
    reported_names: FxHashSet<Symbol>,
    constant_locals: FxHashMap<LocalId, Constant>,
    /// The objects that are string literals, in ascending order.
    strings: Vec<StaticId>,
    /// How many values range designators have repeated.
    range_copies: u64,
    /// How many values have been copied out of constant aggregates.
    copied_values: u64,
    control: Control,
    /// The block literals whose bodies are being read, from the outermost in.
    closures: Vec<OpenClosure>,
    /// The notes for an editor, if any are wanted.
    index: Option<&'a RefCell<IndexBuilder>>,
    pub cpp: cpp::Extension<'a>,
}

/// An expression that is ready to be an operand: decayed, and read if it is a place.
#[derive(Clone, Copy)]
struct Value {
    id: ExprId,
    /// Unqualified.
    ty: Type,
}

impl<'a> Checker<'a> {
    pub fn new(item: &'a Item, dialect: Dialect, context: Context<'a>) -> Self {
        Self {
            dialect,
            tree: Tree::default(),
            diagnostics: Vec::new(),
            item,
            context,
            recorder: Recorder::default(),
            records: FxHashMap::default(),
            record_count: 0,
            enum_count: 0,
            forward_declarations: ForwardDeclarations::default(),
            names: Blocks::default(),
            tags: Blocks::default(),
            outer_names: FxHashMap::default(),
            reported_names: FxHashSet::default(),
            constant_locals: FxHashMap::default(),
            strings: Vec::new(),
            range_copies: 0,
            copied_values: 0,
            control: Control::default(),
            closures: Vec::new(),
            index: None,
            cpp: cpp::Extension::default(),
        }
    }

    pub fn finish(self, header: Arc<Header>, content: Content, job: Option<Job>) -> Checked {
        let Self { dialect, mut tree, records, recorder, diagnostics, .. } = self;
        let answers = recorder.finish(job);
        tree.exprs.shrink_to_fit();
        Checked { dialect, header, content, tree, records, answers, diagnostics, uses: Box::default() }
    }

    #[inline]
    pub fn is_cpp(&self) -> bool {
        matches!(self.context, Context::Cpp(_))
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.diagnostics.push_mut(diagnostic)
    }

    #[cold]
    pub fn error(&mut self, at: TokenIndex, message: Message) -> &mut Diagnostic {
        debug_assert!(message.warning().is_none());
        self.report(Diagnostic::new(at, message))
    }

    #[cold]
    pub fn warn(&mut self, at: TokenIndex, message: Message) -> &mut Diagnostic {
        debug_assert!(message.warning().is_some());
        self.report(Diagnostic::new(at, message))
    }

    /// Reports an error, and gives the expression that stands in for what was wrong.
    #[cold]
    pub fn invalid(&mut self, at: TokenIndex, message: Message) -> ExprId {
        self.error(at, message);
        self.error_node(at)
    }

    /// The same, but silent where one of the types comes from an earlier error.
    #[cold]
    pub fn invalid_for(&mut self, types: &[Type], at: TokenIndex, message: Message) -> ExprId {
        if types.iter().any(|ty| ty.holds_error()) { self.error_node(at) } else { self.invalid(at, message) }
    }

    pub fn error_node(&mut self, at: TokenIndex) -> ExprId {
        self.node(ExprKind::Error, Type::ERROR, at)
    }

    #[inline]
    pub fn node(&mut self, kind: ExprKind, ty: Type, at: TokenIndex) -> ExprId {
        self.tree.add(Expr { kind, ty, at })
    }

    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64, at: TokenIndex) -> ExprId {
        self.node(ExprKind::Constant(bits), ty, at)
    }

    #[inline]
    pub fn bits(&self, id: ExprId) -> Option<u64> {
        if let ExprKind::Constant(bits) = self.tree[id].kind { Some(bits) } else { None }
    }

    /// The value of an integer constant.
    fn integer(&self, id: ExprId) -> Option<i128> {
        let scalar = self.tree[id].ty.as_scalar().filter(|scalar| scalar.is_integer())?;
        Some(fold::integer(scalar, self.bits(id)?))
    }

    /// The value of an integer constant expression, where `what` has to be one.
    pub fn require_integer(&mut self, id: ExprId, what: &str) -> Option<i128> {
        let id = if let Context::Cpp(_) = self.context { self.folded_integer(id, what) } else { id };
        let value = self.value(id);
        let integer = self.integer(value.id);
        if integer.is_none() {
            self.invalid_for(&[value.ty], self.tree[id].at, errors::not_an_integer_constant(what));
        }
        integer
    }

    /// The definition of a record, if it is complete here.
    fn record(&mut self, id: RecordId) -> Option<&Arc<Record>> {
        if !self.records.contains_key(&id) {
            let record = match &self.context {
                Context::Cpp(_) => {
                    let (class, at) = (Type::record(id).as_class()?, self.latest_token());
                    self.complete_class(class, at)?.record.clone()
                }
                Context::Body(..) if matches!(id.owner(), RecordOwner::Body(..)) => None,
                _ => match self.ask(Question::Record(id), TokenIndex(0)) {
                    Answer::Record(record) => Some(record),
                    _ => None,
                },
            };
            self.keep_record(&record?);
        }
        self.records.get(&id)
    }

    fn keep_record(&mut self, record: &Arc<Record>) {
        if self.records.insert(record.id, record.clone()).is_none() {
            record.nested.iter().for_each(|nested| self.keep_record(nested));
        }
    }

    /// `None` for an incomplete type. Lowering can ask for the layout of any type that has passed through here.
    pub fn layout(&mut self, ty: Type) -> Option<Layout> {
        if let Some(id) = ty.innermost().as_record() {
            self.record(id)?;
        }
        ty.layout(self.dialect.target, &self.records)
    }

    /// The layout of a type that has to be complete, since `what` has it.
    pub fn require_layout(&mut self, ty: Type, at: TokenIndex, what: &str) -> Option<Layout> {
        if let Some(class) = ty.innermost().as_class() {
            self.class(class, at);
        }
        let layout = self.layout(ty);
        if layout.is_none() {
            let problem = if ty.as_function().is_some() { "function" } else { "incomplete" };
            self.error(at, errors::incomplete_type(what, problem, ty.unqualified()));
        }
        layout
    }

    /// `half` is only a storage format until its extension is enabled.
    fn require_half_arithmetic(&mut self, ty: Type, at: TokenIndex, what: &str) {
        if ty.unqualified() == Type::HALF && !self.item.pragmas_at(at).half_enabled {
            if let Some(lack) = self.dialect.lack_of(Feature::Fp16) {
                self.error(at, errors::half_needs_feature(what, &lack));
                return;
            }
            self.error(at, errors::half_not_enabled(what)).help(
                "add `#pragma OPENCL EXTENSION cl_khr_fp16 : enable`, or use `vload_half` and `vstore_half`",
            );
        }
    }

    /// The file scope, for a declaration that is outside every block.
    fn builder(&mut self) -> &mut ScopeBuilder {
        let Context::Head(builder) = &mut self.context else { unreachable!("a body is inside a block") };
        builder
    }

    /// The function whose body this is.
    fn function(&self) -> Option<&'a Header> {
        match self.context {
            Context::Body(header, _) | Context::Cpp(Some(header)) if header.is_function() => Some(header),
            _ => None,
        }
    }
}
