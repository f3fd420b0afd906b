//! The module reader, the disassembler and the linker. An input is one module, or several end to end.

#![no_main]

use libfuzzer_sys::fuzz_target;

const MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

fuzz_target!(|input: &[u8]| {
    let (mut objects, mut rest) = (Vec::new(), input);
    while let Some(start) = rest.windows(MAGIC.len()).rposition(|bytes| bytes == MAGIC).filter(|&at| at > 0) {
        objects.push(&rest[start..]);
        rest = &rest[..start];
    }
    objects.push(rest);
    if let Ok(text) = spvc_db::disassemble(rest) {
        spvc_fuzz::round_trip(&text);
    }
    spvc_fuzz::link(&objects);
});
