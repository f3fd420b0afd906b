//! The lints that need to know more of the file scope than checking did: an enum's enumerators, a function's attributes,
//! and the variables that a body never names. They run for each unit, so that no body depends on those.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::body::Body;
use super::proviso::Proviso;
use super::walk::{Event, walk};
use super::{Lint, names};
use crate::diagnostic::{Note, Warning, Warnings, warnings};
use crate::lex::CallCautions;
use crate::scope::{Checked, Entity, View};
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind};
use crate::tree::{ExprId, ExprKind, StmtKind, Switch};
use crate::types::Path;

/// `tokens` are those of the definition's item, and `view` is the scope as it sees it.
pub fn against_scope(checked: &Checked, tokens: &[Token], view: View, wanted: Warnings) -> Vec<Lint> {
    let mut found = Vec::new();
    let Some(body) = &Body::new(checked, tokens) else { return found };
    let has_enums = !(body.written.enums.is_empty() && body.written.enum_targets.is_empty());
    let enum_warnings = Warnings::of(&[Warning::Switch, Warning::EnumCompare, Warning::EnumEnumCast]);
    if (has_enums || body.is_cpp && !body.switches.is_empty()) && wanted.meets(enum_warnings) {
        let forgotten = body.written.enums.iter().filter_map(|&(id, ty)| Some((id, ty.as_enum()?))).collect();
        found.extend(Enums { body, view, forgotten }.mistakes());
    }
    let call_warnings = Warnings::of(&[Warning::Deprecated, Warning::UnusedResult, Warning::UnusedValue]);
    if view.has_cautions() && wanted.meets(call_warnings) {
        found.extend(calls(body, view));
    }
    if wanted.contains(Warning::Shadow) {
        found.extend(names::variables(body).filter_map(|(at, name)| hidden_global(view, name, at)));
    }
    found.retain(|lint| lint.is_among(wanted));
    found
}

fn hidden_global(view: View, name: Symbol, at: TokenIndex) -> Option<Lint> {
    matches!(view.name(name)?, Entity::CVariable(_)).then(|| {
        Lint::at(at, warnings::shadow(name)).note(Note::Declaration(name, "the other is declared here"))
    })
}

fn calls(body: &Body, view: View) -> Vec<Lint> {
    let with = |id: ExprId, caution| matches!(body[id].kind, ExprKind::Call(name, _) if view.cautions(name).intersects(caution));
    let deprecated = body.nodes().filter(|&(id, _)| with(id, CallCautions::DEPRECATED));
    let mut found: Vec<_> = deprecated
        .map(|(id, call)| Lint::at(call.at, warnings::deprecated_call(body.spelling(id))))
        .collect();
    // What is deprecated itself may call its like.
    if view.cautions(body.checked.header.linkage_name).contains(CallCautions::DEPRECATED) {
        found.clear();
    }
    let drops = |id| {
        with(id, CallCautions::RESULT_IS_NEEDED | CallCautions::HAS_NO_EFFECTS) && !body[id].ty.is_void()
    };
    if body.stmts.iter().any(|statement| matches!(statement.kind, StmtKind::Expr(value) if drops(value))) {
        walk(body.checked, |event| match event {
            Event::Discard(id) if drops(id) && with(id, CallCautions::RESULT_IS_NEEDED) => {
                found.push(Lint::at(body[id].at, warnings::unused_result(body.spelling(id))))
            }
            Event::Discard(id) if drops(id) => {
                found.push(Lint::at(body[id].at, warnings::unused_value()).provided(Proviso::NotInMacroText))
            }
            _ => {}
        });
    }
    found
}

/// In C++ the tree has the types, so this needs no scope.
pub(super) fn mixed_cpp_enums(body: &Body, id: ExprId, operands: [ExprId; 2]) -> Option<Lint> {
    let [left, right] = operands.map(|operand| cpp_enum(body, operand));
    mixed(body, id, left?, right?)
}

fn cpp_enum(body: &Body, operand: ExprId) -> Option<Path> {
    // A constant has lost its type, and only a name can be an enumerator.
    let id = if body.is_spelled_as(operand, TokenKind::Identifier) {
        body.unfolded(operand)
    } else {
        body.stripped(operand)
    };
    body[id].ty.as_enum()
}

fn mixed(body: &Body, id: ExprId, left: Path, right: Path) -> Option<Lint> {
    let (first, second) = left.name().zip(right.name()).filter(|_| left != right)?;
    Some(Lint::at(body[id].at, warnings::mixed_enums(&first.text(), &second.text())))
}

struct Enums<'a> {
    body: &'a Body<'a>,
    view: View<'a>,
    /// The enums that expressions of C had for their types.
    forgotten: FxHashMap<ExprId, Path>,
}

impl Enums<'_> {
    fn mistakes(&self) -> Vec<Lint> {
        let (body, mut found) = (self.body, Vec::new());
        for statement in body.stmts.iter().filter(|_| !body.switches.is_empty()) {
            if let StmtKind::Switch(switch) = statement.kind {
                found.extend(self.switch(statement.at, &body[switch]).into_iter().flatten());
            }
        }
        if body.is_cpp {
            return found;
        }
        for (id, expr) in body.nodes() {
            if let ExprKind::Compare(_, left, right) = expr.kind
                && let Some(own) = self.of_value(left).or_else(|| self.of_value(right))
            {
                let other = [left, right]
                    .into_iter()
                    .filter_map(|operand| self.of(operand))
                    .find(|&other| other != own);
                found.extend(other.and_then(|other| mixed(body, id, own, other)));
            }
        }
        found.extend(body.written.enum_targets.iter().filter_map(|&(value, target)| {
            let (from, to) = self.of(value).zip(target.as_enum()).filter(|(from, to)| from != to)?;
            Some(Lint::at(body[value].at, warnings::enum_to_enum(&from.name()?.text(), &to.name()?.text())))
        }));
        found
    }

    fn of_value(&self, operand: ExprId) -> Option<Path> {
        match self.body.is_cpp {
            true => cpp_enum(self.body, operand),
            false => self.forgotten.get(&self.body.stripped(operand)).copied(),
        }
    }

    /// An enumerator of C is an `int`, but it is taken for a value of its enum.
    fn of(&self, operand: ExprId) -> Option<Path> {
        let body = self.body;
        self.of_value(operand).or_else(|| {
            let (name, value) =
                (body.spelling(operand), body.integer(operand).filter(|_| !body.is_cast(operand))?);
            let Entity::Constant(_, bits) = *self.view.name(name)? else { return None };
            self.view.enum_of(name).filter(|_| bits as u32 == value as u32)
        })
    }

    /// By its value, the first name of each enumerator.
    fn enumerators(&self, path: Path) -> Option<BTreeMap<i128, Symbol>> {
        let Some(program) = self.view.program() else {
            return Some(
                self.view.enumerators_of(path)?.iter().rev().map(|&(name, value)| (value, name)).collect(),
            );
        };
        let class = program.class(path)?;
        let enumerators = class.members.iter().filter_map(|(&name, member)| {
            let Entity::Constant(ty, bits) = member.entity else { return None };
            Some((ty.underlying().as_scalar()?.value_of(bits), name))
        });
        let mut enumerators: Vec<_> = enumerators.collect();
        enumerators.sort_by_cached_key(|(_, name)| std::cmp::Reverse(name.text()));
        Some(enumerators.into_iter().collect())
    }

    fn switch(&self, at: TokenIndex, switch: &Switch) -> Option<Vec<Lint>> {
        const SHOWN: usize = 3;
        let body = self.body;
        let path = self.of_value(switch.value).filter(|_| !body.is_constant(switch.value))?;
        let (mut unhandled, scalar) = (self.enumerators(path)?, body[switch.value].ty.as_scalar()?);
        if unhandled.is_empty() {
            return None;
        }
        let (mut foreign, mut found) = (FxHashMap::default(), Vec::new());
        for case in &switch.cases {
            let first = scalar.value_of(case.bits);
            if unhandled.extract_if(first..=first + i128::from(case.further), |_, _| true).count() == 0 {
                foreign.insert(case.label, first);
            }
        }
        let name = path.name().map(Symbol::text).unwrap_or_default();
        for statement in body.stmts.iter().filter(|_| !foreign.is_empty()) {
            if let StmtKind::Label(label) = statement.kind
                && let Some(&value) = foreign.get(&label)
            {
                found.push(Lint::at(statement.at, warnings::foreign_case(value, &name)));
            }
        }
        if switch.default.is_none() && !unhandled.is_empty() {
            let mut names: Vec<_> = unhandled.values().take(SHOWN).map(|name| format!("`{name}`")).collect();
            names.extend((unhandled.len() > SHOWN).then(|| format!("and {} more", unhandled.len() - SHOWN)));
            found.push(Lint::at(at, warnings::unhandled_enumerators(&names.join(", "))));
        }
        Some(found)
    }
}
