//! Samplers that outlive a call, or are `constant` (OpenCL C 6.15.15.1). SPIR-V makes a sampler from literal bits
//! wherever it is used, so such a variable has no storage, and is only a name for its bits.

use super::{Checker, Declaration, Draft, Storage};
use crate::diagnostic::{errors, warnings};
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprId;
use crate::types::{AddressSpace, Opaque, Scalar, Type};

impl Checker<'_> {
    #[inline]
    pub fn is_constant_sampler(&self, declaration: &Declaration) -> bool {
        let ty = declaration.ty;
        ty.as_opaque() == Some(Opaque::Sampler)
            && (self.scopes.outlives_call(declaration)
                || ty.space().is_some_and(|space| space != AddressSpace::Private))
    }

    /// Checks the declaration, and gives the type for the initializer.
    pub fn begin_sampler(&mut self, declaration: &Declaration, has_initializer: bool) -> Type {
        self.check_variable(declaration, has_initializer);
        self.place_variable(declaration, self.scopes.outlives_call(declaration)).unwrap_or(Type::ERROR)
    }

    pub fn end_sampler(
        &mut self,
        name: Symbol,
        declaration: &Declaration,
        ty: Type,
        initializer: Option<Draft>,
    ) {
        let constant = |bits| Entity::Constant(ty.unqualified(), bits);
        let entity = match initializer {
            _ if ty.is_error() => constant(0),
            Some(draft) => constant(self.static_value(&draft).bits().unwrap_or(0)),
            None if declaration.storage == Some(Storage::Extern) => {
                self.outer_sampler(name).unwrap_or(Entity::ExternSampler(ty))
            }
            None => {
                self.log.error(declaration.at, errors::uninitialized_constant(name));
                constant(0)
            }
        };
        self.declare_name(name, entity, declaration.at);
    }

    /// One with no valid addressing mode has none at all.
    pub(super) fn sampler_constant(&mut self, mut bits: u64, ty: Type, at: TokenIndex) -> ExprId {
        const ADDRESSING: u64 = 0x0E;
        const MIRRORED_REPEAT: u64 = 0x08;
        if bits & ADDRESSING > MIRRORED_REPEAT {
            self.log.warn(at, warnings::invalid_addressing_mode());
            bits &= !ADDRESSING;
        }
        self.tree.constant(ty, Scalar::UInt.wrap(bits.into()), at)
    }

    /// The sampler that an `extern` declaration in a block means.
    fn outer_sampler(&mut self, name: Symbol) -> Option<Entity> {
        if !self.scopes.is_in_block() {
            return None;
        }
        let outer = if self.scopes.is_cpp() {
            self.lookup().declared_in_namespace(name)
        } else {
            self.scopes.file_entity(name)
        };
        outer.filter(Entity::is_sampler)
    }
}
