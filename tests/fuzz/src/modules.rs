//! What must hold of any module that spvc can read.

use spvc_backend::{ModuleKind, assemble, disassemble, link_objects};

/// If a text assembles, it gives a module that can be read.
pub fn round_trip(text: &str) -> Option<Vec<u8>> {
    let module = assemble(text).ok()?.bytes;
    disassemble(&module).expect("what the assembler writes can be read");
    Some(module)
}

/// Linking gives errors, or a module that can be read.
pub fn link(objects: &[&[u8]]) {
    for kind in [ModuleKind::Program, ModuleKind::Object] {
        if let Ok(linked) = link_objects(objects, kind) {
            disassemble(&linked.bytes).expect("what the linker writes can be read");
        }
    }
}
