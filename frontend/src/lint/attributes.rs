//! Uses of names that go against their attributes: `deprecated`, `nodiscard`, `nonnull`, `noreturn` and their like.

use rustc_hash::FxHashMap;

use super::Lint;
use super::body::Body;
use super::proviso::Proviso;
use super::walk::{Event, walk};
use crate::diagnostic::{Warning, Warnings, warnings};
use crate::lex::CallCautions;
use crate::scope::View;
use crate::scope::cpp::Use;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{ExprId, ExprKind, Initializer, StmtKind};

pub(super) const WARNINGS: Warnings = Warnings::of(&[
    Warning::Deprecated,
    Warning::InvalidNoReturn,
    Warning::NonNull,
    Warning::UnusedResult,
    Warning::UnusedValue,
]);

pub(super) fn may_be_any(body: &Body, view: View) -> bool {
    body.is_cpp || view.has_cautions()
}

pub(super) fn broken_promises(body: &Body, view: View) -> Vec<Lint> {
    let Some(attributes) = Attributes::new(body, view) else { return Vec::new() };
    let mut found = attributes.dropped_results();
    found.extend(attributes.null_arguments());
    found.extend(attributes.returns());
    // What is deprecated itself may use its like.
    if !attributes.own.contains(CallCautions::DEPRECATED) {
        let mut uses = attributes.deprecated_uses();
        uses.sort_by_key(|&(at, _)| at);
        uses.dedup();
        found.extend(uses.into_iter().map(|(at, name)| Lint::at(at, warnings::deprecated_call(name))));
    }
    found
}

struct Attributes<'a> {
    body: &'a Body<'a>,
    /// The file scope has the attributes of C.
    view: View<'a>,
    /// Those of C++ come with what is used. These have any, and are by their linkage names.
    uses: FxHashMap<Symbol, &'a Use>,
    own: CallCautions,
}

impl<'a> Attributes<'a> {
    /// `None` if there are none to go against.
    fn new(body: &'a Body<'a>, view: View<'a>) -> Option<Self> {
        let checked = body.checked;
        let uses = checked.uses.iter().filter(|used| !used.subject.cautions().is_empty());
        let uses: FxHashMap<_, _> = uses.map(|used| (used.linkage_name, used)).collect();
        let own = match &checked.answers.job {
            Some(job) => job.subject.cautions(),
            None => view.cautions(checked.header.linkage_name),
        };
        (!body.is_cpp || !uses.is_empty() || !own.is_empty()).then_some(Self { body, view, uses, own })
    }

    /// The attributes and the name of the function that a node calls, or of the variable that it is.
    fn of(&self, id: ExprId) -> Option<(CallCautions, Symbol)> {
        let (ExprKind::Call(linkage_name, _) | ExprKind::Global(linkage_name)) = self.body[id].kind else {
            return None;
        };
        Some(match self.uses.get(&linkage_name) {
            Some(used) => (used.subject.cautions(), shown_name(used)),
            None => (self.view.cautions(linkage_name), self.body.spelling(id)),
        })
    }

    fn has(&self, id: ExprId, wanted: CallCautions) -> Option<Symbol> {
        self.of(id).filter(|(cautions, _)| cautions.intersects(wanted)).map(|(_, name)| name)
    }

    fn deprecated_uses(&self) -> Vec<(TokenIndex, Symbol)> {
        let (body, is_deprecated) =
            (self.body, |cautions: CallCautions| cautions.contains(CallCautions::DEPRECATED));
        let in_tree =
            body.nodes().filter_map(|(id, expr)| Some((expr.at, self.has(id, CallCautions::DEPRECATED)?)));
        let mut found: Vec<_> = in_tree.collect();
        // A use may have been folded away. A member of a local class counts as used where it is declared.
        let folded = self
            .uses
            .values()
            .filter(|used| is_deprecated(used.subject.cautions()) && !used.path().is_local());
        found.extend(folded.map(|used| (used.at, shown_name(used))));
        // The typedefs and enumerators of C show only in the tokens.
        for name in body.checked.answers.identifiers().filter(|&name| is_deprecated(self.view.cautions(name)))
        {
            let is_hidden = body.locals.iter().any(|local| local.name == Some(name));
            let is_use = |&at: &TokenIndex| {
                body.symbol(at, 0) == name
                    && !matches!(
                        body.symbol(at, -1),
                        sym::DOT | sym::ARROW | sym::STRUCT | sym::UNION | sym::ENUM
                    )
            };
            if !is_hidden && self.view.name(name).is_some_and(|entity| !entity.is_function()) {
                found.extend(body.positions().filter(is_use).map(|at| (at, name)));
            }
        }
        found
    }

    /// The call whose result a statement drops. C++ may put it in a temporary, or go through its reference.
    fn dropped_call(&self, mut id: ExprId) -> Option<ExprId> {
        let body = self.body;
        loop {
            id = match body[id].kind {
                _ if body.is_cast(id) => return None,
                ExprKind::Call(..) => return (!body[id].ty.is_void()).then_some(id),
                _ if !body.is_cpp || body.spelling(id) == sym::STAR => return None,
                ExprKind::Comma(_, inner) if body.spelling(id) != sym::COMMA => inner,
                ExprKind::FullExpression(inner)
                | ExprKind::Defer(inner, _)
                | ExprKind::Finally(inner, _)
                | ExprKind::Convert(inner)
                | ExprKind::AddressOf(inner)
                | ExprKind::Deref(inner) => inner,
                ExprKind::Temporary(_, initializer) if let Initializer::Value(value) = body[initializer] => {
                    value
                }
                _ => return None,
            }
        }
    }

    fn dropped_results(&self) -> Vec<Lint> {
        let (body, mut found) = (self.body, Vec::new());
        let lint = |value| {
            let call = self.dropped_call(value)?;
            if let Some(name) = self.has(call, CallCautions::RESULT_IS_NEEDED) {
                return Some(Lint::at(body[call].at, warnings::unused_result(name)));
            }
            self.has(call, CallCautions::HAS_NO_EFFECTS)?;
            Some(Lint::at(body[call].at, warnings::unused_value()).provided(Proviso::NotInMacroText))
        };
        if body
            .stmts
            .iter()
            .any(|statement| matches!(statement.kind, StmtKind::Expr(value) if lint(value).is_some()))
        {
            walk(body.checked, |event| {
                if let Event::Discard(value) = event {
                    found.extend(lint(value));
                }
            });
        }
        found
    }

    fn is_null(&self, id: ExprId) -> bool {
        self.body[id].kind == ExprKind::Constant(0) && self.body[id].ty.is_pointer() && self.body.is_live(id)
    }

    fn null_arguments(&self) -> Vec<Lint> {
        let (body, mut found) = (self.body, Vec::new());
        for (call, expr) in body.nodes() {
            let ExprKind::Call(_, arguments) = expr.kind else { continue };
            let Some((cautions, name)) = self.of(call).filter(|(cautions, _)| !cautions.is_empty()) else {
                continue;
            };
            for (position, &argument) in body[arguments].iter().enumerate() {
                if cautions.contains(CallCautions::not_null(position)) && self.is_null(argument) {
                    found.push(Lint::at(body[argument].at, warnings::null_argument(name)));
                }
            }
        }
        found
    }

    /// The ways out of the function that its own attributes rule out.
    fn returns(&self) -> Vec<Lint> {
        let (body, mut found) = (self.body, Vec::new());
        let never_returns = self.own.contains(CallCautions::NEVER_RETURNS);
        if !never_returns && !self.own.contains(CallCautions::RESULT_IS_NOT_NULL) {
            return found;
        }
        let returns_at = |at| Lint::at(at, warnings::invalid_noreturn(body.checked.header.name));
        for statement in &body.stmts {
            match statement.kind {
                StmtKind::Return(_) if never_returns => found.push(returns_at(statement.at)),
                StmtKind::Return(Some(value)) if self.is_null(value) => {
                    found.push(Lint::at(body[value].at, warnings::null_result()))
                }
                _ => {}
            }
        }
        if never_returns && found.is_empty() && self.is_sure_to_end() {
            found.extend(body.positions().last().map(returns_at));
        }
        found
    }

    fn is_sure_to_end(&self) -> bool {
        let may_repeat =
            |kind| matches!(kind, StmtKind::Loop { .. } | StmtKind::DoWhile { .. } | StmtKind::Goto(_));
        let may_stop = |id: ExprId| {
            matches!(self.body[id].kind, ExprKind::Unreachable | ExprKind::Builtin(..))
                || self.body.written.is_final_call(id)
        };
        !self.body.stmts.iter().any(|statement| may_repeat(statement.kind))
            && !self.body.nodes().any(|(id, _)| may_stop(id))
    }
}

fn shown_name(used: &Use) -> Symbol {
    Symbol::intern(&used.path().shown_alone())
}
