//! Refuses the types whose feature is switched off.

use super::Checker;
use crate::diagnostic::errors;
use crate::dialect::Feature;
use crate::syntax::TokenIndex;
use crate::types::{Opaque, Scalar, Type, TypeKind};

impl Checker<'_> {
    /// The type that some specifiers name, or an error if the device lacks it.
    #[inline]
    pub fn available_type(&mut self, ty: Type, at: TokenIndex) -> Type {
        if self.dialect.switched_off.is_empty() {
            return ty;
        }
        let feature = match ty.kind() {
            TypeKind::Scalar(Scalar::Double)
            | TypeKind::Vector(Scalar::Double, _)
            | TypeKind::Atomic(Scalar::Double) => Feature::Fp64,
            TypeKind::Opaque(Opaque::Image(..) | Opaque::Sampler) => Feature::Images,
            _ => return ty,
        };
        let Some(lack) = self.dialect.lack_of(feature) else { return ty };
        self.invalid_type(at, errors::type_needs_feature(ty.unqualified(), &lack))
    }

    /// Reports the use of a feature that is switched off, or else came with OpenCL C 2.0.
    pub(super) fn report_absent(&mut self, feature: Feature, subject_and_verb: &str, at: TokenIndex) -> Type {
        let lack = self.dialect.lack_of(feature).unwrap_or_else(|| "OpenCL C 2.0".into());
        self.invalid_type(at, errors::construct_needs_feature(subject_and_verb, &lack))
    }
}
