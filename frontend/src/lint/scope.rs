//! The lints that need to know more of the file scope than checking did: an enum's enumerators, a function's attributes,
//! and the variables that a body never names. They run for each unit, so that no body depends on those.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::body::{Body, DEPTH};
use super::range::Range;
use super::{Lint, attributes, inline, names};
use crate::diagnostic::{Note, Warning, Warnings, warnings};
use crate::scope::cpp::{Subject, Traits};
use crate::scope::{Checked, Entity, View};
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::{ExprId, ExprKind, Stmt, StmtId, StmtKind, Switch};
use crate::types::{Path, Scalar};

const ENUM_MISTAKES: Warnings =
    Warnings::of(&[Warning::Switch, Warning::EnumCompare, Warning::EnumCompareSwitch, Warning::EnumEnumCast]);
const ENUM_CONVERSIONS: Warnings =
    Warnings::of(&[Warning::BitFieldEnumConversion, Warning::EnumFloatConversion]);

type Pass = fn(&Body, View) -> Vec<Lint>;

/// `tokens` are those of the definition's item, and `view` is the scope as it sees it. Its [outline](Checked::outline)
/// shows whether there is anything to look for, and only then is the `whole` asked for.
pub fn against_scope(
    outline: &Checked,
    whole: impl FnOnce() -> Arc<Checked>,
    tokens: &[Token],
    view: View,
    wanted: Warnings,
) -> Vec<Lint> {
    let Some(body) = &Body::new(outline, tokens) else { return Vec::new() };
    let has_enums = !(body.written.enums.is_empty() && body.written.enum_targets.is_empty());
    let passes: [(bool, Pass); 5] = [
        (
            (has_enums || body.is_cpp && !body.switches.is_empty()) && wanted.meets(ENUM_MISTAKES),
            |body, view| Enums::new(body, view).mistakes(),
        ),
        (wanted.meets(ENUM_CONVERSIONS), |body, view| Enums::new(body, view).conversions()),
        (
            wanted.meets(attributes::WARNINGS) && attributes::may_be_any(body, view),
            attributes::broken_promises,
        ),
        (wanted.meets(inline::WARNINGS) && inline::may_have_mistakes(body, view), inline::mistakes),
        (wanted.contains(Warning::Shadow), |body, view| {
            names::variables(body).filter_map(|(at, name)| hidden_outside(body, view, name, at)).collect()
        }),
    ];
    if passes.iter().all(|(applies, _)| !applies) {
        return Vec::new();
    }
    let whole = whole();
    let Some(body) = &Body::new(&whole, tokens) else { return Vec::new() };
    let mut found =
        Vec::from_iter(passes.iter().filter(|(applies, _)| *applies).flat_map(|(_, pass)| pass(body, view)));
    found.retain(|lint| lint.is_among(wanted));
    found
}

/// A variable of a function that hides one of the file scope, or in C++ one of a namespace or a member.
fn hidden_outside(body: &Body, view: View, name: Symbol, at: TokenIndex) -> Option<Lint> {
    const OTHER: &str = "the other is declared here";
    let lint = || Lint::at(at, warnings::shadow(name));
    let Some((program, job)) = view.program().zip(body.checked.answers.job.as_ref()) else {
        return matches!(view.name(name)?, Entity::CVariable(_))
            .then(|| lint().note(Note::Declaration(name, OTHER)));
    };
    let Subject::Function(function) = &job.subject else { return None };
    let hidden = function.path.owner().ancestors().find_map(|scope| match scope.is_type() {
        true => Some(program.class(scope)?.members.get(&name)?.entity.clone()),
        false => program.name(scope, name, Some(job.implementation.item)),
    });
    // A constructor's parameter is often named after the member that it is for.
    let is_for_member = function.name() == sym::CONSTRUCTOR && Some(at) < body.checked.header.body;
    match hidden? {
        Entity::Variable(variable) => Some(lint().note(Note::Elsewhere(variable.at, OTHER.into()))),
        Entity::Field(..)
            if function.receiver.is_some() && !function.is(Traits::LAMBDA) && !is_for_member =>
        {
            Some(lint())
        }
        _ => None,
    }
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

impl<'a> Enums<'a> {
    fn new(body: &'a Body<'a>, view: View<'a>) -> Self {
        let forgotten = body.written.enums.iter().filter_map(|&(id, ty)| Some((id, ty.as_enum()?))).collect();
        Self { body, view, forgotten }
    }

    fn conversions(&self) -> Vec<Lint> {
        let (body, mut found) = (self.body, Vec::new());
        for (_, expr) in body.nodes() {
            match expr.kind {
                ExprKind::Binary(_, left, right) | ExprKind::Compare(_, left, right)
                    if body[left].ty.as_scalar().is_some_and(Scalar::is_float) =>
                {
                    let written = [left, right]
                        .map(|side| if body.is_constant(side) { body.unfolded(side) } else { side });
                    let enums = written.into_iter().filter(|&side| self.of(side).is_some());
                    found.extend(
                        enums.map(|side| {
                            Lint::at(body[side].at, warnings::enum_and_float(body.type_of(left)))
                        }),
                    );
                }
                ExprKind::Assign(place, value) => found.extend(self.in_bit_field(place, value)),
                _ => {}
            }
        }
        found
    }

    fn in_bit_field(&self, place: ExprId, value: ExprId) -> Option<Lint> {
        let body = self.body;
        let field = body.bit_range(place).filter(|_| !body.is_constant(value))?;
        let path = self.of_value(value)?;
        let fits = |&enumerator: &i128| {
            let Range { bits, may_be_negative } = Range::of_value(enumerator);
            let sign = u32::from(field.is_signed && !may_be_negative);
            (field.is_signed || !may_be_negative) && bits + sign <= field.width.into()
        };
        let message = warnings::enum_in_bit_field(&path.name()?.text(), field.width);
        (!self.enumerators(path)?.keys().all(fits)).then(|| Lint::at(body[value].at, message))
    }

    /// The cases of C++ whose values are enumerators of another enum than `own`.
    fn cases_of_other_enums(&self, own: Path, switch: &Switch) -> Vec<Lint> {
        let body = self.body;
        let StmtKind::Block(list) = body[switch.body].kind else { return Vec::new() };
        let lint = |&statement: &StmtId| {
            let Stmt { kind: StmtKind::Label(_), at } = body[statement] else { return None };
            let start = if body.symbol(at, 0) == sym::CASE { at.0 + 1 } else { at.0 };
            let mut tokens = (start..).take(DEPTH as usize).map(TokenIndex);
            let name = tokens.find(|&at| {
                body.symbol(at, 0) != sym::COLON_COLON && body.symbol(at, 1) != sym::COLON_COLON
            })?;
            let value = (start..=name.0).find_map(|at| body.first_node(TokenIndex(at)));
            let other = body[value.filter(|_| body.symbol(name, 1) == sym::COLON)?]
                .ty
                .as_enum()
                .filter(|&other| other != own)?;
            Some(Lint::at(name, warnings::case_of_other_enum(&own.name()?.text(), &other.name()?.text())))
        };
        body[list].iter().filter_map(lint).collect()
    }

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
        if body.is_cpp {
            found.extend(self.cases_of_other_enums(path, switch));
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
