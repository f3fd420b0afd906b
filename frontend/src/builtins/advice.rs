//! What to do about an atomic function that has no overload for its object. A cast would make the call compile, and
//! work on the wrong bits.

use super::lowering::{Atomic, Lowering};
use crate::syntax::Symbol;
use crate::types::{Scalar, Type, TypeKind};

pub fn on_atomic_object(name: Symbol, lowering: Lowering, object: Type) -> Option<String> {
    let (Lowering::Atomic(operation) | Lowering::GnuAtomic(operation, _)) = lowering else { return None };
    let TypeKind::Scalar(element) = object.kind() else { return None };
    let name = &*name.text();
    let is_of_opencl_1 =
        !name.starts_with('_') && name.split('_').count() == 2 && !is_of_c11(operation, name);
    Some(match (element, operation) {
        _ if element.bits() < 32 => "there is no atomic access to so few bits; make the object wider".into(),
        _ if !is_of_opencl_1 => return None,
        (Scalar::Long | Scalar::ULong, _) if name.starts_with("atomic_") => {
            format!("for 64-bit integers it is called `{}`", name.replace("atomic_", "atom_"))
        }
        (Scalar::Float | Scalar::Double, Atomic::Add | Atomic::Subtract | Atomic::Min | Atomic::Max) => {
            let (exchange, bits) = exchange_of_bits(element);
            format!(
                "declare the object `atomic_{}` and call `{}` (OpenCL C 2.0 with `cl_ext_float_atomics`), \
                 or repeat `{exchange}` with `as_{bits}` of the old and the new value until it returns the old one",
                element.name(),
                name.replacen('_', "_fetch_", 1).replace("atom_", "atomic_"),
            )
        }
        (Scalar::Float | Scalar::Double, Atomic::ExchangeIfEqual) => {
            let (exchange, bits) = exchange_of_bits(element);
            format!(
                "call `{exchange}` on the object as a `{bits}`, and pass `as_{bits}` of each value, which keeps its bits"
            )
        }
        _ => return None,
    })
}

fn is_of_c11(operation: Atomic, name: &str) -> bool {
    matches!(operation, Atomic::Initialize | Atomic::Load | Atomic::Store) || name == "atomic_exchange"
}

/// The function that compares and exchanges an integer of a float's size, and that integer.
fn exchange_of_bits(float: Scalar) -> (&'static str, &'static str) {
    if float == Scalar::Double { ("atom_cmpxchg", "ulong") } else { ("atomic_cmpxchg", "uint") }
}
