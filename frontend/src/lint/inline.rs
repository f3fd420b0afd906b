//! `inline` functions that need not mean the same in every unit (C99 6.7.4/3, C++17 10.1.6/6).

use super::Lint;
use super::body::Body;
use super::proviso::Proviso;
use crate::diagnostic::{Warning, Warnings, warnings};
use crate::lex::CallCautions;
use crate::scope::View;
use crate::scope::cpp::{Program, Subject, Traits, Use};
use crate::syntax::{Token, sym};
use crate::tree::{ExprKind, is_immutable};

pub(super) const WARNINGS: Warnings =
    Warnings::of(&[Warning::StaticInInline, Warning::StaticLocalInInline, Warning::UndefinedInline]);

pub(super) fn is_inline(token: &Token) -> bool {
    matches!(token.symbol(), sym::INLINE | sym::__INLINE | sym::__INLINE__)
}

pub(super) fn may_have_mistakes(body: &Body, view: View) -> bool {
    let header = &body.checked.header;
    let is_inline = || body.tokens[..header.at.0 as usize].iter().any(is_inline);
    body.is_cpp || is_inline() && !header.is_kernel() && !view.is_internal(header.linkage_name)
}

pub(super) fn mistakes(body: &Body, view: View) -> Vec<Lint> {
    if let Some(program) = view.program() {
        return body.checked.uses.iter().filter_map(|used| undefined(program, used)).collect();
    }
    let changing = body.statics.iter().filter(|object| !is_immutable(object.ty));
    let mut found: Vec<_> = changing
        .filter_map(|object| Some(Lint::at(object.at, warnings::static_local_in_inline(object.name?))))
        .collect();
    for (id, expr) in body.nodes() {
        let (name, may_differ) = match expr.kind {
            ExprKind::Global(name) => (name, true),
            ExprKind::Call(name, _) => (name, !view.cautions(name).contains(CallCautions::HAS_NO_EFFECTS)),
            _ => continue,
        };
        if may_differ && view.is_internal(name) && !view.is_inline(name) {
            found.push(
                Lint::at(expr.at, warnings::static_in_inline(body.spelling(id))).provided(Proviso::InHeader),
            );
        }
    }
    found
}

fn undefined(program: &Program, used: &Use) -> Option<Lint> {
    let Subject::Function(function) = &used.subject else { return None };
    // The bodies of instances are found on demand.
    let is_undefined = used.is_needed
        && function.is(Traits::INLINE)
        && function.implementation.is_none()
        && !function.is(Traits::C_NAME | Traits::INTERNAL | Traits::DEFAULTED | Traits::DELETED)
        && !function.declaration.frame.is_templated
        && function.path.arguments().is_none()
        && program.implementation(function.path).is_none();
    is_undefined.then(|| {
        let mut lint = Lint::at(function.at, warnings::undefined_inline(function.name()));
        lint.diagnostic.place_in(function.spot().item);
        lint
    })
}
