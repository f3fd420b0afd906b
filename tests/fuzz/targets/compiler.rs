//! The parser, the checker and all that follows them, to a module that can be read.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use spvc_db::Severity;

fuzz_target!(|input: &[u8]| -> Corpus {
    let Some((mut session, unit)) = spvc_fuzz::unit_of(input) else { return Corpus::Reject };
    let compilation = session.compile(unit).unwrap();
    let fault = compilation.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Fault);
    assert_eq!(fault, None);
    spvc_fuzz::show(&compilation);
    for module in &compilation.modules {
        spvc_db::disassemble(&module.bytes).expect("what the compiler writes can be read");
        module.needs.iter().take(1).for_each(|need| _ = session.locate_need(unit, need));
    }
    Corpus::Keep
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    spvc_fuzz::mutate_source(data, size, max_size, seed)
});
