//! The rules that C++ adds to those of C. They are more methods of the one [`Checker`], and come down to the
//! same tree: a reference is a pointer there, and a constructor, a destructor or an operator is a call.
//!
//! An expression that depends on a template's parameter is an error node with no diagnostic, so the rules
//! pass over it as they do over a mistake.

mod access;
mod address_argument;
mod aggregate;
mod answerer;
mod atomic;
mod binding;
mod body;
mod call;
mod capture;
mod cast;
mod category;
mod class;
mod conditional;
mod constant;
mod declaration;
mod deduction;
mod describe;
mod editor_index;
mod enumeration;
mod full_expression;
mod function;
mod function_rules;
mod guide;
mod initialize;
mod initializer_list;
mod instance;
mod jumps;
mod lambda;
mod lifetime;
mod local;
mod lookup;
mod member;
mod member_pointer;
mod noexcept;
mod once;
mod operator;
mod overload;
mod partial_order;
mod pattern;
mod ranking;
mod reread;
mod sharing;
mod shortlist;
mod special;
mod start_up;
mod subobjects;
mod template;
mod type_trait;
mod variable;
mod zero;

use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use aggregate::{Designator, ListEntry};
pub(crate) use answerer::Answerer;
pub(crate) use body::LastName;
pub(crate) use capture::{Capture, CaptureMode};
pub(crate) use cast::Cast;
pub(crate) use class::OpenClass;
pub(crate) use declaration::{Name, Qualifier, Templated};
pub(crate) use deduction::vector_pattern;
pub(crate) use function::Ending;
pub(crate) use initialize::Init;
pub(crate) use lambda::Lambda;
pub(crate) use lookup::{Found, Place, Wanted};
pub(crate) use reread::{Replayed, Reread};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use start_up::Evaluation;
pub(crate) use type_trait::TypeTrait;

use self::body::OpenFunction;
use self::capture::Trial;
use self::category::Latent;
use self::declaration::LocalTypes;
use super::names::Blocks;
use super::{Checker, Context, Meaning};
use crate::diagnostic::{Diagnostic, Message, Note, errors};
use crate::scope::cpp::{Frame, Function, ItemKey, Spot, Subject, Use};
use crate::scope::{Header, Linkage, Tag};
use crate::syntax::{Item, TokenIndex};
use crate::tree::ExprId;
use crate::types::Path;

/// The checker's state for C++. It is empty for C, whose rules never ask for it.
#[derive(Default)]
pub(crate) struct Extension<'a>(Option<Box<State<'a>>>);

pub(crate) struct State<'a> {
    pub answerer: &'a Answerer<'a>,
    pub surroundings: Surroundings,
    /// What is being defined. It has its class's access.
    pub owner: Path,
    local_types: LocalTypes,
    /// What the heads define, if they are being read for the first time.
    pub definitions: Option<Vec<(Subject, Linkage)>>,
    /// Whether declarations are under `extern "C"`.
    pub has_c_linkage: bool,
    /// The errors that no failed substitution takes back.
    hard_errors: Vec<Diagnostic>,
    uses: Vec<Use>,
    function: OpenFunction,
    /// The places that are xvalues.
    expiring: FxHashSet<ExprId>,
    /// The prvalues of `const` classes. The tree's values have no qualifiers.
    const_values: FxHashSet<ExprId>,
    latent: FxHashMap<ExprId, Latent>,
    lists: FxHashMap<ExprId, Rc<[ListEntry]>>,
    /// For a list, the types that it has been tried on, and whether it can initialize each.
    list_trials: FxHashMap<ExprId, FxHashMap<crate::types::Type, bool>>,
    /// Those that the open full-expressions have to destroy, and the aggregates whose parts they may have to.
    temporaries: Vec<ExprId>,
    /// The default arguments and member initializers that are being read.
    pub open_defaults: Vec<(Spot, Frame)>,
    /// The other variables that an initializer has changed, with their new values.
    changes: Vec<(Subject, crate::constant::Constant)>,
    /// How many tokens have been read again for the elements of packs.
    pub expanded_tokens: usize,
    /// Whether an error only means that a template does not fit.
    pub is_substituting: bool,
    pub last_name: Option<LastName>,
    /// What the latest `auto` was deduced as.
    pub last_auto: Option<crate::types::Type>,
    /// The depth of the block that holds the variables of the innermost condition or `for`.
    pub condition_block: Option<usize>,
    /// The captures that are of variables with static storage, which every lambda within may use too.
    static_captures: FxHashSet<ExprId>,
    /// If this is the body of a lambda that is checked only to find its captures.
    trial: Option<Trial>,
    /// Whether this is the operand of `sizeof`, `decltype` or `noexcept`.
    pub is_unevaluated: bool,
    /// Whether a conversion is only being tried, in which narrowing does not count.
    is_trial: bool,
    /// The functions that have been called, for `noexcept`. One that is trivial or has been folded counts too.
    calls: Vec<Arc<Function>>,
}

/// What changes when tokens from elsewhere are read in the midst of others.
pub(crate) struct Surroundings {
    pub item: ItemKey,
    pub frame: Frame,
    /// The pointer, inside a member function or a default member initializer.
    pub this: Option<ExprId>,
    /// The class whose members are being declared.
    pub class: Option<OpenClass>,
    /// How many heads of templates around here have no arguments.
    pub level: u8,
    pub packs: Packs,
    /// Whether a template's parameter has been named since this was cleared.
    pub names_parameter: bool,
}

/// The state of expanding packs. A pattern is read once to find its packs, and again for each element.
#[derive(Default)]
pub(crate) struct Packs {
    /// The element that a pack stands for now.
    pub index: Option<usize>,
    /// The length of each pack that has been named and not yet expanded.
    pub named: Vec<(usize, TokenIndex)>,
    /// Whether the element is itself the expansion of a pack that has no arguments yet.
    pub is_open_ended: bool,
}

/// A state to go back to, after something has been tried.
#[derive(Clone, Copy, Default)]
pub(crate) struct Checkpoint {
    diagnostics: usize,
    uses: usize,
    temporaries: usize,
    statements: usize,
    calls: usize,
    constants: usize,
}

impl<'a> Deref for Extension<'a> {
    type Target = State<'a>;

    fn deref(&self) -> &State<'a> {
        self.0.as_ref().expect("the dialect is C++")
    }
}

impl DerefMut for Extension<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0.as_mut().expect("the dialect is C++")
    }
}

impl Deref for State<'_> {
    type Target = Surroundings;

    fn deref(&self) -> &Surroundings {
        &self.surroundings
    }
}

impl DerefMut for State<'_> {
    fn deref_mut(&mut self) -> &mut Surroundings {
        &mut self.surroundings
    }
}

impl Surroundings {
    pub fn new(item: ItemKey, frame: Frame) -> Self {
        Self {
            item,
            frame,
            this: None,
            class: None,
            level: 0,
            packs: Packs::default(),
            names_parameter: false,
        }
    }
}

/// The blocks of a function, while they are out of sight.
pub(crate) struct HiddenBlocks(Blocks<Meaning>, Blocks<Tag>);

impl<'a> Checker<'a> {
    pub fn for_cpp(
        answerer: &'a Answerer<'a>,
        item: &'a Item,
        surroundings: Surroundings,
        owner: Path,
        header: Option<&'a Header>,
    ) -> Self {
        let state = State {
            answerer,
            surroundings,
            owner,
            local_types: LocalTypes::of(owner),
            definitions: None,
            has_c_linkage: false,
            hard_errors: Vec::new(),
            uses: Vec::new(),
            function: OpenFunction::default(),
            expiring: FxHashSet::default(),
            const_values: FxHashSet::default(),
            latent: FxHashMap::default(),
            lists: FxHashMap::default(),
            list_trials: FxHashMap::default(),
            temporaries: Vec::new(),
            open_defaults: Vec::new(),
            changes: Vec::new(),
            expanded_tokens: 0,
            is_substituting: false,
            last_name: None,
            last_auto: None,
            condition_block: None,
            static_captures: FxHashSet::default(),
            trial: None,
            is_unevaluated: false,
            is_trial: false,
            calls: Vec::new(),
        };
        Self {
            cpp: Extension(Some(Box::new(state))),
            index: answerer.index,
            ..Self::new(item, answerer.program.dialect, Context::Cpp(header))
        }
    }

    /// Takes the checker, for a parser that will give it back.
    pub fn lend(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.item, self.dialect, Context::Cpp(None)))
    }

    pub fn item(&self) -> &'a Item {
        self.item
    }

    pub fn spot(&self, token: TokenIndex) -> Spot {
        Spot { item: self.cpp.item, token }
    }

    /// About where the checker is, for a question that has no token of its own.
    pub(super) fn latest_token(&self) -> TokenIndex {
        let latest = self.tree.exprs.last().map_or(TokenIndex(0), |expr| expr.at);
        latest.min(TokenIndex(self.item.tokens.len().saturating_sub(1) as u32))
    }

    pub fn has_errors_after(&self, checkpoint: Checkpoint) -> bool {
        self.has_errors_since(checkpoint.diagnostics)
    }

    pub fn hide_blocks(&mut self) -> HiddenBlocks {
        HiddenBlocks(std::mem::take(&mut self.names), std::mem::take(&mut self.tags))
    }

    pub fn restore_blocks(&mut self, hidden: HiddenBlocks) {
        HiddenBlocks(self.names, self.tags) = hidden;
    }

    /// Checks tokens from elsewhere. What they add to the tree is put down to the token `on_behalf_of`.
    pub fn elsewhere<T>(
        &mut self,
        start: Spot,
        frame: Frame,
        on_behalf_of: TokenIndex,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let item = self.cpp.answerer.item(start);
        let outer = std::mem::replace(&mut self.cpp.surroundings, Surroundings::new(start.item, frame));
        let (outer_item, blocks) = (std::mem::replace(&mut self.item, item), self.hide_blocks());
        let checkpoint = self.checkpoint();
        let tree = &self.tree;
        let (exprs, stmts, locals, statics) =
            (tree.exprs.len(), tree.stmts.len(), tree.locals.len(), tree.statics.len());

        let outcome = check(self);

        self.cpp.function.borrows_uncontracted_code |=
            item.turns_contraction_off() && self.tree.exprs.len() > exprs;
        self.tree.exprs[exprs..].iter_mut().for_each(|expr| expr.at = on_behalf_of);
        self.tree.stmts[stmts..].iter_mut().for_each(|stmt| stmt.at = on_behalf_of);
        self.tree.locals[locals..].iter_mut().for_each(|local| local.at = on_behalf_of);
        self.tree.statics[statics..].iter_mut().for_each(|object| object.at = on_behalf_of);
        self.cpp.uses[checkpoint.uses..].iter_mut().for_each(|used| used.at = on_behalf_of);
        self.diagnostics[checkpoint.diagnostics..].iter_mut().for_each(|found| found.place_in(start.item));
        self.restore_blocks(blocks);
        (self.item, self.cpp.surroundings) = (outer_item, outer);
        outcome
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let State { uses, temporaries, calls, trial, .. } = &*self.cpp;
        Checkpoint {
            diagnostics: self.diagnostics.len(),
            uses: uses.len(),
            temporaries: temporaries.len(),
            statements: self.tree.stmts.len(),
            calls: calls.len(),
            constants: trial.as_ref().map_or(0, |trial| trial.constants.len()),
        }
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.diagnostics.truncate(checkpoint.diagnostics);
        self.cpp.uses.truncate(checkpoint.uses);
        self.forget_effects(checkpoint);
    }

    /// What has been checked since will never run.
    pub fn discard_since(&mut self, checkpoint: Checkpoint) {
        self.cpp.uses[checkpoint.uses..].iter_mut().for_each(|used| used.is_needed = false);
        self.forget_effects(checkpoint);
    }

    fn forget_effects(&mut self, checkpoint: Checkpoint) {
        self.cpp.temporaries.truncate(checkpoint.temporaries);
        self.cpp.calls.truncate(checkpoint.calls);
        self.cpp.trial.iter_mut().for_each(|trial| trial.constants.truncate(checkpoint.constants));
    }

    /// Whether something can be done without an error. Nothing of the attempt stays.
    fn is_possible<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> bool {
        let (checkpoint, was_trial) = (self.checkpoint(), std::mem::replace(&mut self.cpp.is_trial, true));
        let reported_names = std::mem::take(&mut self.reported_names);
        attempt(self);
        let is_possible = !self.has_errors_since(checkpoint.diagnostics);
        self.roll_back(checkpoint);
        (self.cpp.is_trial, self.reported_names) = (was_trial, reported_names);
        is_possible
    }

    /// Reports an error, where there is nothing to give in place of what was wrong.
    #[cold]
    fn reject(&mut self, at: TokenIndex, message: Message) {
        self.error(at, message);
    }

    /// Reports an error that points to a declaration too.
    #[cold]
    fn error_about(&mut self, at: TokenIndex, message: Message, declared: Spot, note: &str) -> ExprId {
        self.error(at, message).note(Note::Elsewhere(declared, note.into()));
        self.error_node(at)
    }

    /// Reports a part of C++ that C++ for OpenCL leaves out.
    #[cold]
    pub fn report_excluded(&mut self, at: TokenIndex, feature: &str) -> ExprId {
        self.error(at, errors::excluded_from_cpp(feature)).is_certain = true;
        self.error_node(at)
    }

    /// All that it has found, with those that are in its own item marked as such.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut all = std::mem::take(&mut self.cpp.hard_errors);
        all.append(&mut self.diagnostics);
        all
    }

    pub fn is_dependent(&self, id: ExprId) -> bool {
        self.tree[id].ty.holds_error()
    }

    fn any_dependent(&self, ids: &[ExprId]) -> bool {
        ids.iter().any(|&id| self.is_dependent(id))
    }
}
