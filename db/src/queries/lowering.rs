//! From a checked tree to IR. Lowering reads nothing else, so the units that share a tree share this too.
//!
//! The IR is the largest form of a function, and has two readers: `emit`, and the lints across calls. What they make of
//! it is kept, and the IR itself at most until its unit is compiled. Keeping it would take a fifth more memory.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use spvc_backend::Definition as Ir;
use spvc_backend::lint::{Summary, summarize};
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::scope::{Checked, Linkage};

use super::checking::CheckResult;
use super::database::{ByAddress, Db, Phase};
use super::{DefinitionId, check, scope};
use crate::Output;
use crate::interruption::{Fault, catch_fault};

pub(crate) struct Lowered {
    /// Its address is the key in the store, so it must live as long as this.
    pub source: Arc<CheckResult>,
    /// It is a variable that an object exports, and so has the form in which other objects expect it.
    pub is_export: bool,
    fault: Option<Fault>,
    ir: Mutex<Option<Box<Ir>>>,
    summary: OnceLock<Box<Summary>>,
}

/// For a definition that has no errors.
#[salsa::tracked(returns(deref))]
pub(crate) fn lower<'db>(db: &'db dyn Db, definition: DefinitionId<'db>) -> ByAddress<Lowered> {
    let (source, unit) = (check(db, definition), definition.unit(db));
    let symbol = || scope(db, unit).symbol(definition.linkage_name(db));
    let is_export = source.checked.as_ref().is_ok_and(|checked| !checked.header.is_function())
        && unit.output(db) == Output::Object
        && symbol().is_some_and(|symbol| symbol.linkage == Linkage::External);

    let key = Fingerprint::of(&(Arc::as_ptr(source), is_export));
    ByAddress(db.shared().lowered.get_or_compute(key, || {
        db.shared().meter.add_effort(source.item.tokens.len());
        let ir = source.checked.as_ref().map_err(Fault::clone).and_then(|checked| {
            let work =
                || db.shared().meter.record(Phase::Lower, Some(&checked.header), || ir_of(source, is_export));
            catch_fault(format_args!("lowering `{}`", checked.header.name), work)
        });
        let fault = ir.as_ref().err().cloned();
        Lowered {
            source: source.clone(),
            is_export,
            fault,
            ir: Mutex::new(ir.ok()),
            summary: OnceLock::new(),
        }
    }))
}

fn ir_of(source: &CheckResult, is_export: bool) -> Box<Ir> {
    use spvc_frontend::lower::{lower, lower_export};
    let checked = &source.whole();
    source.release_code();
    Box::new(if is_export { lower_export(checked) } else { lower(checked) })
}

impl Lowered {
    /// What it was made from, perhaps only in outline, unless the compiler failed on the way. The rest is only for one that has this.
    pub fn checked(&self) -> Result<&Checked, &Fault> {
        self.fault.as_ref().map_or(self.source.checked.as_deref(), Err)
    }

    pub fn with_ir<R>(&self, read: impl FnOnce(&Ir) -> R) -> R {
        read(self.ir.lock().get_or_insert_with(|| self.restore_ir()))
    }

    /// What the lints across calls need to know of a function. They come after `emit`, and so may use the IR up.
    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| {
            let ir = self.ir.lock().take().unwrap_or_else(|| self.restore_ir());
            Box::new(summarize(*ir))
        })
    }

    pub fn has_ir(&self) -> bool {
        self.ir.lock().is_some()
    }

    pub fn release_ir(&self) {
        self.ir.lock().take();
    }

    /// For a reader that comes in a later build, as when an edit first makes a barrier depend on this function.
    fn restore_ir(&self) -> Box<Ir> {
        ir_of(&self.source, self.is_export)
    }
}
