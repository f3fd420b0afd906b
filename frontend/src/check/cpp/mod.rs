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
mod effects;
mod enumeration;
mod environment;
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
mod pack;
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

pub(crate) use self::answerer::Answerer;
pub(crate) use self::body::OpenFunction;
pub(crate) use self::capture::{Capture, CaptureMode, Trial};
pub(crate) use self::cast::Cast;
pub(crate) use self::declaration::{Declarations, Name, Qualifier, Templated};
pub(crate) use self::deduction::vector_pattern;
pub(crate) use self::effects::Effects;
pub(crate) use self::environment::{Environment, Mode};
pub(crate) use self::function::Ending;
pub(crate) use self::initialize::Init;
pub(crate) use self::lambda::Lambda;
pub(crate) use self::lookup::{Found, Wanted};
pub(crate) use self::pack::PackCursor;
pub(crate) use self::reread::{Replayed, Reread};
pub(crate) use self::start_up::Evaluation;
pub(crate) use self::type_trait::TypeTrait;
use super::Checker;
use super::scopes::Context;
use crate::diagnostic::{Message, Note, errors};
use crate::scope::Header;
use crate::scope::cpp::{Frame, Spot};
use crate::syntax::{Item, TokenIndex};
use crate::tree::ExprId;
use crate::types::Path;

impl<'a> Checker<'a> {
    /// `owner` is what is being defined, and `header` is its outline if it is a function or a variable.
    pub fn for_cpp(
        answerer: &'a Answerer<'a>,
        item: &'a Item,
        env: Environment,
        owner: Path,
        header: Option<&'a Header>,
    ) -> Self {
        let mut checker = Self::new(item, answerer.program.dialect, Context::Cpp(answerer, header));
        checker.env = env;
        checker.declarations = Declarations::of(owner);
        checker.index = answerer.index;
        checker
    }

    /// A checker that is at no tokens yet. It goes to the declarations that it needs.
    pub fn detached(answerer: &'a Answerer<'a>, owner: Path) -> Self {
        let (key, item) = &answerer.program.items()[0];
        Self::for_cpp(answerer, item, Environment::new(*key, Frame::default()), owner, None)
    }

    pub fn item(&self) -> &'a Item {
        self.item
    }

    /// About where the checker is, for a question that has no token of its own.
    pub(super) fn latest_token(&self) -> TokenIndex {
        let latest = self.tree.nodes.exprs.last().map_or(TokenIndex(0), |expr| expr.at);
        latest.min(TokenIndex(self.item.tokens.len().saturating_sub(1) as u32))
    }

    /// Checks tokens from elsewhere. What they add to the tree is put down to the token `on_behalf_of`.
    pub fn elsewhere<T>(
        &mut self,
        start: Spot,
        frame: Frame,
        on_behalf_of: TokenIndex,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let item = self.scopes.answerer().item(start);
        let outer = std::mem::replace(&mut self.env, Environment::new(start.item, frame));
        let (outer_item, blocks) = (std::mem::replace(&mut self.item, item), self.scopes.hide_blocks());
        let checkpoint = self.checkpoint();
        let first = self.tree.lengths();
        let outcome = check(self);
        self.function.borrows_uncontracted_code |=
            item.turns_contraction_off() && self.tree.nodes.exprs.len() > first.exprs;
        self.tree.move_to(on_behalf_of, first);
        self.effects.uses[checkpoint.uses..].iter_mut().for_each(|used| used.at = on_behalf_of);
        self.diagnostics
            .since(checkpoint.diagnostics)
            .iter_mut()
            .for_each(|found| found.place_in(start.item));
        self.scopes.restore_blocks(blocks);
        (self.item, self.env) = (outer_item, outer);
        outcome
    }

    /// Reports an error that points to a declaration too.
    #[cold]
    fn error_about(&mut self, at: TokenIndex, message: Message, declared: Spot, note: &str) -> ExprId {
        self.error(at, message).note(Note::Elsewhere(declared, note.into()));
        self.tree.error_node(at)
    }

    /// Reports a part of C++ that C++ for OpenCL leaves out.
    #[cold]
    pub fn report_excluded(&mut self, at: TokenIndex, feature: &str) -> ExprId {
        self.error(at, errors::excluded_from_cpp(feature)).is_certain = true;
        self.tree.error_node(at)
    }
}
