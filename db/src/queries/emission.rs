//! From IR to a fragment: one definition's SPIR-V, with ids of its own, which any module can link as it is.

use std::sync::Arc;

use spvc_backend::Fragment;
use spvc_frontend::dialect::CodeOptions;
use spvc_frontend::fingerprint::Fingerprint;

use super::database::{ByAddress, Db, Phase};
use super::lowering::Lowered;
use super::{DefinitionId, lower};
use crate::interruption::{Fault, catch_fault};

pub(crate) struct Emitted {
    /// Its address is the key in the store, so it must live as long as this.
    pub lowered: Arc<Lowered>,
    pub fragment: Result<Fragment, Fault>,
}

/// For a definition that has no errors.
#[salsa::tracked(returns(deref))]
pub(crate) fn emit<'db>(db: &'db dyn Db, definition: DefinitionId<'db>) -> ByAddress<Emitted> {
    let lowered = lower(db, definition);
    let emitted = || Emitted { lowered: lowered.clone(), fragment: fragment_of(db, lowered) };
    ByAddress(db.shared().emitted.get_or_compute(Fingerprint::of(&Arc::as_ptr(lowered)), emitted))
}

fn fragment_of(db: &dyn Db, lowered: &Lowered) -> Result<Fragment, Fault> {
    let checked = lowered.checked().map_err(Fault::clone)?;
    let has_lines = checked.dialect.code.contains(CodeOptions::DEBUG_INFORMATION) && !lowered.is_export;
    let encode = if has_lines { spvc_backend::emit_with_lines } else { spvc_backend::emit };
    let work = || db.shared().meter.record(Phase::Emit, Some(&checked.header), || lowered.with_ir(encode));
    catch_fault(format_args!("emitting `{}`", checked.header.name), work)
}
