//! Decoding, lexing and preprocessing, to each kind of listing.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use spvc_db::Listing;

const LISTINGS: [Listing; 3] = [Listing::Source, Listing::SourceWithoutLines, Listing::Macros];

fuzz_target!(|input: &[u8]| -> Corpus {
    let Some((mut session, unit)) = spvc_fuzz::unit_of(input) else { return Corpus::Reject };
    let (_, compilation) = session.preprocess(unit, LISTINGS[input.len() % LISTINGS.len()]).unwrap();
    spvc_fuzz::show(&compilation);
    Corpus::Keep
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    spvc_fuzz::mutate_source(data, size, max_size, seed)
});
