//! The features that an overload of an atomic function needs. They depend on its type, its address space and its
//! operation together, which the table's gates cannot express.

use spvc_backend::{DeviceFeature, FloatAtomic};

use super::Overload;
use super::lowering::{Atomic, Lowering};
use crate::dialect::Feature;
use crate::types::{AddressSpace, TypeKind};

pub(super) fn needed_by(overload: &Overload) -> Vec<Feature> {
    let Lowering::Atomic(operation) = overload.lowering else { return Vec::new() };
    let object = overload.parameters[0].pointee().expect("an atomic function takes a pointer to its object");
    let mut features = Vec::new();
    match object.kind() {
        _ if operation == Atomic::Initialize => {}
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
        TypeKind::Scalar(element) if element.bits() == 64 => features.push(match operation {
            Atomic::Min | Atomic::Max | Atomic::And | Atomic::Or | Atomic::Xor => {
                Feature::Int64ExtendedAtomics
            }
            _ => Feature::Int64BaseAtomics,
        }),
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
