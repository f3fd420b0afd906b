//! Changes a source by whole words and lines. Random bytes nearly always give an error, and so never reach lowering.

use std::ops::Range;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

/// As [`fuzzer_mutate`], which it leaves a third of the work to.
pub fn mutate_source(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (mut random, text) = (Rng::with_seed(seed.into()), &data[..size]);
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let pieces = match random.u8(..6) {
        0 | 1 => runs(text, is_word),
        2 => runs(text, |byte| b"+-*/%<>=!&|^~".contains(&byte)),
        3 => runs(text, |byte| !b";{}\n".contains(&byte)),
        _ => Vec::new(),
    };
    if let (Some(old), Some(new)) = (random.choice(&pieces), random.choice(&pieces)) {
        let changed = [&text[..old.start], &text[new.clone()], &text[old.end..]].concat();
        if changed.len() <= max_size && changed != text {
            data[..changed.len()].copy_from_slice(&changed);
            return changed.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
}

/// The longest stretches of such bytes.
fn runs(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let all = text.chunk_by(|&a, &b| belongs(a) == belongs(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    all.filter(|run| belongs(text[run.start])).collect()
}
