//! From IR to what a linker takes. For OpenCL that is a fragment: one definition's SPIR-V, with ids of its own, which any
//! module can link as it is. For Vulkan the code depends on what the callers pass, so the definition is only prepared, and
//! keeps the code for each shape that linking then asks for.

use std::sync::{Arc, OnceLock};

use spvc_backend::{Definition as Ir, Fragment, Prepared};
use spvc_frontend::dialect::{CodeOptions, Family};
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::syntax::Symbol;

use super::database::{ByAddress, Db, Phase};
use super::lowering::Lowered;
use super::{DefinitionId, lower};
use crate::Output;
use crate::interruption::{Fault, catch_fault};

/// The query makes the form for the definition's target. The other is made if a linker asks for it.
pub(crate) struct Emitted {
    /// Its address is the key in the store, so it must live as long as this.
    pub lowered: Arc<Lowered>,
    fragment: OnceLock<Result<Fragment, Fault>>,
    prepared: OnceLock<Result<Box<Prepared>, Fault>>,
    /// The linkage names of the functions and variables that it uses, unless the compiler has failed on it.
    pub references: Box<[Symbol]>,
}

/// For a definition that has no errors.
#[salsa::tracked(returns(deref))]
pub(crate) fn emit<'db>(db: &'db dyn Db, definition: DefinitionId<'db>) -> ByAddress<Emitted> {
    let lowered = lower(db, definition);
    ByAddress(db.shared().emitted.get_or_compute(Fingerprint::of(&Arc::as_ptr(lowered)), || {
        let (fragment, prepared, references) = Default::default();
        let emitted = Emitted { lowered: lowered.clone(), fragment, prepared, references };
        let is_for_vulkan = lowered.checked().is_ok_and(|checked| checked.dialect.family == Family::Vulkan);
        // An object has all its exports as fragments, and at most what its kernels reach for Vulkan.
        let references = if is_for_vulkan && definition.unit(db).output(db) != Output::Object {
            emitted.prepared(db).into_iter().flat_map(Prepared::references).map(Symbol::intern).collect()
        } else {
            emitted.fragment(db).into_iter().flat_map(Fragment::references).map(Symbol::intern).collect()
        };
        Emitted { references, ..emitted }
    }))
}

impl Emitted {
    pub fn fragment(&self, db: &dyn Db) -> Result<&Fragment, &Fault> {
        let encode = |ir: &Ir, has_lines| {
            if has_lines { spvc_backend::emit_with_lines(ir) } else { spvc_backend::emit(ir) }
        };
        self.fragment.get_or_init(|| self.made_by(db, encode)).as_ref()
    }

    pub fn prepared(&self, db: &dyn Db) -> Result<&Prepared, &Fault> {
        let prepare = |ir: &Ir, has_lines| Box::new(spvc_backend::prepare(ir, has_lines));
        self.prepared.get_or_init(|| self.made_by(db, prepare)).as_deref()
    }

    fn made_by<T>(&self, db: &dyn Db, make: impl FnOnce(&Ir, bool) -> T) -> Result<T, Fault> {
        let checked = self.lowered.checked().map_err(Fault::clone)?;
        let has_lines =
            checked.dialect.code.contains(CodeOptions::DEBUG_INFORMATION) && !self.lowered.is_export;
        let work = || self.lowered.with_ir(|ir| make(ir, has_lines));
        let work = || db.shared().meter.record(Phase::Emit, Some(&checked.header), work);
        catch_fault(format_args!("emitting `{}`", checked.header.name), work)
    }
}
