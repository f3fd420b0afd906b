//! Memory orders that an atomic access cannot have (C11 7.17.7).

use super::Lint;
use super::body::Body;
use crate::builtins::Overload;
use crate::builtins::lowering::{Atomic, Lowering};
use crate::diagnostic::warnings;
use crate::tree::ExprId;

const CONSUME: i128 = 1;
const ACQUIRE: i128 = 2;
const RELEASE: i128 = 3;
const ACQUIRE_RELEASE: i128 = 4;

/// The access of a builtin that cannot have every order.
#[inline(always)]
pub(super) fn ordered_access(overload: &Overload) -> Option<Atomic> {
    let (Lowering::Atomic(access) | Lowering::GnuAtomic(access, _)) = overload.lowering else { return None };
    matches!(access, Atomic::Load | Atomic::Store | Atomic::CompareExchange).then_some(access)
}

/// clang knows only its own builtins, whose names begin with `__`, and not OpenCL's.
pub(super) fn invalid_order(body: &Body, call: ExprId, access: Atomic, arguments: &[ExprId]) -> Option<Lint> {
    let name = body.spelling(call).text();
    let family = name.strip_prefix("__")?;
    let has_scope = family.starts_with("opencl") || family.starts_with("scoped");
    let order = *arguments.iter().rev().nth(has_scope.into()).filter(|_| !name.starts_with("__sync"))?;
    let access = match (access, body.integer(order)?) {
        (Atomic::Load, RELEASE | ACQUIRE_RELEASE) => "a load",
        (Atomic::Store, CONSUME | ACQUIRE | ACQUIRE_RELEASE) => "a store",
        (Atomic::CompareExchange, RELEASE | ACQUIRE_RELEASE) => "an exchange that fails",
        _ => return None,
    };
    body.is_live(call).then(|| Lint::at(body[order].at, warnings::invalid_order(access)))
}
