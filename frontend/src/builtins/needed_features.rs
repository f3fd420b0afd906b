//! The features that an overload needs beyond the table's gates, which cannot speak of a type in a function's name, or
//! of a type, an address space and an operation together.

use spvc_backend::{DeviceFeature, FloatAtomic};

use super::Overload;
use super::lowering::{Atomic, Lowering};
use crate::dialect::Feature;
use crate::types::{AddressSpace, Scalar, TypeKind};

pub(super) fn needed_by(overload: &Overload) -> Vec<Feature> {
    match (overload.lowering, overload.result.shape()) {
        (Lowering::Atomic(operation) | Lowering::GnuAtomic(operation, _), _) => {
            by_atomic(operation, overload)
        }
        (_, Some((Scalar::Half, _))) => vec![Feature::Fp16],
        (_, Some((Scalar::Double, _))) => vec![Feature::Fp64],
        _ => Vec::new(),
    }
}

fn by_atomic(operation: Atomic, overload: &Overload) -> Vec<Feature> {
    let is_extended = matches!(operation, Atomic::Min | Atomic::Max | Atomic::And | Atomic::Or | Atomic::Xor);
    let object = overload.parameters[0].pointee().expect("an atomic function takes a pointer to its object");
    let mut features = Vec::new();
    match object.kind() {
        _ if operation == Atomic::Initialize || object.space() == Some(AddressSpace::Private) => {}
        TypeKind::Atomic(element) => {
            let (values, orders) = operation.value_and_order_counts();
            let names_scope = overload.parameters.len() > 1 + values + orders;
            if !names_scope {
                features.push(Feature::DeviceScope);
            }
            if element.bits() == 64 {
                features.extend([Feature::Int64BaseAtomics, Feature::Int64ExtendedAtomics]);
            }
            if element.is_float() {
                features.extend(on_floats(operation, element.bits(), object.space()));
            }
        }
        TypeKind::Scalar(element) if element.is_float() => {
            features.extend(on_floats(operation, element.bits(), object.space()))
        }
        TypeKind::Scalar(element) if element.bits() == 64 => {
            features.push(if is_extended { Feature::Int64ExtendedAtomics } else { Feature::Int64BaseAtomics })
        }
        // The same functions are part of the language under the names with `atomic_`.
        _ if overload.function.name().text().starts_with("atom_") => {
            features.push(match (object.space() == Some(AddressSpace::Local), is_extended) {
                (false, false) => Feature::GlobalInt32BaseAtomics,
                (false, true) => Feature::GlobalInt32ExtendedAtomics,
                (true, false) => Feature::LocalInt32BaseAtomics,
                (true, true) => Feature::LocalInt32ExtendedAtomics,
            })
        }
        _ => {}
    }
    features
}

/// A generic pointer needs the features of both spaces.
fn on_floats(operation: Atomic, bits: u32, space: Option<AddressSpace>) -> impl Iterator<Item = Feature> {
    let operation = match operation {
        Atomic::Add | Atomic::Subtract => FloatAtomic::Add,
        Atomic::Min | Atomic::Max => FloatAtomic::MinMax,
        _ => FloatAtomic::Access,
    };
    let spaces: &[bool] = match space {
        Some(AddressSpace::Global) => &[false],
        Some(AddressSpace::Local) => &[true],
        _ => &[false, true],
    };
    spaces
        .iter()
        .flat_map(move |&is_local| {
            Feature::providing(DeviceFeature::FloatAtomic { operation, bits, is_local })
        })
        .copied()
}
