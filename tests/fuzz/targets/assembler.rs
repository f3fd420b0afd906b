//! Assembly text, to a module and through the linker.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    if let Some(module) = spvc_fuzz::round_trip(&String::from_utf8_lossy(input)) {
        spvc_fuzz::link(&[&module]);
    }
});
