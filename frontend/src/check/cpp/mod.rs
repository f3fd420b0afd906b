//! The rules that C++ adds to those of C. They use the same [`Checker`], and come down to the same tree: a reference is
//! a pointer there, and a constructor, a destructor or an operator is a call.
//!
//! An expression that depends on a template's parameter is an error node with no diagnostic, so the rules
//! pass over it as they do over a mistake.

mod answers;
mod cautions;
mod classes;
mod declarations;
mod effects;
mod environment;
mod expressions;
mod initialization;
mod overloads;
mod reread;
mod statements;
mod templates;

pub(crate) use self::answers::answerer::{Answerer, MAX_ERRORS};
pub(crate) use self::answers::start_up::Evaluation;
pub(crate) use self::classes::capture::{Capture, CaptureMode, Trial};
pub(crate) use self::classes::class::OpenClass;
pub(crate) use self::classes::lambda::Lambda;
pub(crate) use self::classes::special::copies;
pub(crate) use self::declarations::function::Ending;
pub(crate) use self::declarations::lookup::{Found, Lookup, Membership, Wanted, add_functions};
pub(crate) use self::declarations::name::{Declarations, LocalName, Name, Qualifier, Templated};
pub(crate) use self::effects::{Checkpoint, Effects};
pub(crate) use self::environment::{Environment, Mode};
pub(crate) use self::expressions::allocation::New;
pub(crate) use self::expressions::cast::Cast;
pub(crate) use self::expressions::member_pointer::null_member;

pub(crate) use self::initialization::initialize::Init;
pub(crate) use self::initialization::initializer_list::listed_type;
pub(crate) use self::overloads::partial_order::OrderedTemplate;
pub(crate) use self::overloads::ranking::{binds_rvalues, covers};
pub(crate) use self::overloads::resolution::{Call, Candidate};
pub(crate) use self::reread::{Replayed, Reread};
pub(crate) use self::statements::body::OpenFunction;
pub(crate) use self::templates::builtin::BuiltinTemplate;
pub(crate) use self::templates::deduction::{Deduction, vector_pattern};
pub(crate) use self::templates::pack::{PackCursor, Packs};
use super::Checker;
use super::scopes::Context;
use crate::scope::Header;
use crate::scope::cpp::{Frame, Spot};
use crate::syntax::{Item, TokenIndex};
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
        self.forbid_unexpanded_packs();
        self.function.borrows_uncontracted_code |=
            item.turns_contraction_off() && self.tree.nodes.exprs.len() > first.exprs;
        self.tree.move_to(on_behalf_of, first);
        self.effects.uses[checkpoint.uses..].iter_mut().for_each(|used| used.at = on_behalf_of);
        self.log.since(checkpoint.diagnostics).iter_mut().for_each(|found| found.place_in(start.item));
        self.scopes.restore_blocks(blocks);
        (self.item, self.env) = (outer_item, outer);
        outcome
    }
}
