//! The rules of the language. The parser hands each construct to the [`Checker`] as soon as it has read it,
//! and gets a node of the checked tree back; there is no other syntax tree.

mod atomic_object;
mod bit_int;
mod call;
mod cautions;
mod closure;
mod conditional;
mod control;
mod conversion;
pub mod cpp;
mod declaration;
mod derived_type;
mod diagnostics;
mod editor;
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
mod sampler;
pub mod scopes;
mod tagged;
pub mod tree;
mod type_rules;
mod unit;
mod variable;
mod vector;

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::closure::OpenClosure;
pub(crate) use self::control::CaseRange;
use self::control::Control;
pub(crate) use self::conversion::common_space;
use self::cpp::{Declarations, Effects, Environment, Mode, OpenFunction, Trial};
pub(crate) use self::declaration::{Attributes, Declaration, FunctionSuffix, Storage, VectorAttribute};
pub(crate) use self::derived_type::{Derivation, TypeQualifiers};
use self::diagnostics::Diagnostics;
pub(crate) use self::enumeration::EnumBuilder;
pub(crate) use self::initializer::{Draft, ListCursor};
pub(crate) use self::operator::{Infix, Prefix};
pub(crate) use self::record_layout::LayoutRules;
use self::scopes::{Context, Scopes};
pub(crate) use self::tagged::RecordBuilder;
use self::tree::TreeBuilder;
pub(crate) use self::variable::PendingVariable;
use crate::diagnostic::errors;
use crate::dialect::Dialect;
use crate::index::IndexBuilder;
use crate::scope::cpp::Job;
use crate::scope::{Answer, Checked, Header, Question};
use crate::syntax::{Item, TokenIndex};
use crate::tree::{Content, ExprId};
use crate::types::{Layout, Record, RecordId, RecordOwner, Type};

pub(crate) struct Checker<'a> {
    pub dialect: Dialect,
    item: &'a Item,
    /// The errors and warnings so far.
    pub log: Diagnostics,
    pub tree: TreeBuilder,
    pub scopes: Scopes<'a>,
    pub control: Control,
    /// The structs, unions and classes whose layouts have been needed.
    records: FxHashMap<RecordId, Arc<Record>>,
    /// The block literals whose bodies are being read, from the outermost in.
    closures: Vec<OpenClosure>,
    /// The notes for an editor, if any are wanted.
    index: Option<&'a RefCell<IndexBuilder>>,

    // In C the rest stay empty.
    pub env: Environment,
    pub mode: Mode,
    pub declarations: Declarations,
    effects: Effects,
    pub function: OpenFunction,
    /// If this is the body of a lambda that is checked only to find its captures.
    trial: Option<Trial>,
}

/// An expression that is ready to be an operand: decayed, and read if it is a place.
#[derive(Clone, Copy)]
pub(crate) struct Value {
    id: ExprId,
    /// Unqualified.
    ty: Type,
}

impl<'a> Checker<'a> {
    pub fn new(item: &'a Item, dialect: Dialect, context: Context<'a>) -> Self {
        Self {
            dialect,
            item,
            log: Diagnostics::default(),
            tree: TreeBuilder::default(),
            scopes: Scopes::new(dialect, context),
            control: Control::default(),
            records: FxHashMap::default(),
            closures: Vec::new(),
            index: None,
            env: Environment::default(),
            mode: Mode::default(),
            declarations: Declarations::default(),
            effects: Effects::default(),
            function: OpenFunction::default(),
            trial: None,
        }
    }

    pub fn finish(mut self, header: Arc<Header>, content: Content, job: Option<Job>) -> Checked {
        self.forbid_unexpanded_packs();
        let Self { dialect, tree, records, scopes, mut log, .. } = self;
        let mut tree = tree.nodes;
        // Shrinking in place would free little, whereas this leaves all the room, still in the cache, to the next tree.
        tree.exprs = tree.exprs.to_vec();
        tree.written.shadows = scopes.names.shadows;
        let answers = scopes.recorder.finish(job);
        let diagnostics = log.take();
        Checked { dialect, header, content, tree, records, answers, diagnostics, uses: Box::default() }
    }

    /// The value of an integer constant expression, where `what` has to be one.
    pub fn require_integer(&mut self, id: ExprId, what: &str) -> Option<i128> {
        let id = if self.scopes.is_cpp() { self.folded_integer(id, what) } else { id };
        let value = self.value(id);
        let value = self.without_bit_int(value);
        let mut integer = self.tree.integer(value.id);
        // gcc and clang take whatever they can fold.
        if let Some(scalar) = value.ty.as_scalar().filter(|scalar| scalar.is_integer())
            && integer.is_none()
            && !self.scopes.is_cpp()
        {
            let bits = self.needing_constant(|this| this.constant_scalar(value.id));
            integer = bits.map(|bits| scalar.value_of(bits));
        }
        if integer.is_none() {
            self.log.error_for(&[value.ty], self.tree[id].at, errors::not_an_integer_constant(what));
        }
        integer
    }

    /// The definition of a record, if it is complete here.
    fn record(&mut self, id: RecordId) -> Option<&Arc<Record>> {
        if !self.records.contains_key(&id) {
            let record = match &self.scopes.context {
                Context::Cpp(..) => {
                    let (class, at) = (Type::record(id).as_class()?, self.latest_token());
                    self.unit().complete_class(class, at)?.record.clone()
                }
                Context::Body(..) if matches!(id.owner(), RecordOwner::Body(..)) => None,
                _ => match self.scopes.ask(Question::Record(id)) {
                    Answer::Record(record) => Some(record),
                    _ => None,
                },
            };
            self.keep_record(&record?);
        }
        self.records.get(&id)
    }

    fn keep_record(&mut self, record: &Arc<Record>) {
        if let Entry::Vacant(entry) = self.records.entry(record.id) {
            entry.insert(record.clone());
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
    fn require_layout(&mut self, ty: Type, at: TokenIndex, what: &str) -> Option<Layout> {
        if let Some(class) = ty.innermost().as_class() {
            self.unit().class(class, at);
        }
        let layout = self.layout(ty);
        if layout.is_none() {
            let problem = if ty.as_function().is_some() { "function" } else { "incomplete" };
            self.log.error(at, errors::incomplete_type(what, problem, ty.unqualified()));
        }
        layout
    }
}
