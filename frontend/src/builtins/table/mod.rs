//! The table of builtin functions, in chapters that follow the specification's.
//!
//! A row is a gate, the signatures in brackets, and in braces the names that have those signatures, each with
//! how it lowers and what it does. A signature is over a generic type `T`, which `for` gives a range, and `if`
//! puts a further gate on it. A name with `<…>` stands for a family, which `spelling` takes apart.

use super::gate::Gate;
use super::lowering::Lowering;
use super::signature::Signature;

pub(super) struct Entry {
    pub gate: Gate,
    pub signatures: &'static [Signature],
    pub lowering: Lowering,
    pub documentation: &'static str,
}

struct Chapter {
    entries: phf::Map<&'static str, Entry>,
    /// The same keys, in a form that a constant can read.
    keys: &'static [&'static str],
}

macro_rules! chapter {
    ($($gate:expr, $signatures:tt { $($($name:literal)|+ => $lowering:expr, $documentation:literal;)* })*) => {
        pub(super) static CHAPTER: super::Chapter = super::Chapter {
            entries: phf::phf_map! {
                $($($($name)|+ => super::Entry {
                    gate: $gate,
                    signatures: signatures! $signatures,
                    lowering: $lowering,
                    documentation: $documentation,
                },)*)*
            },
            keys: &[$($($($name,)+)*)*],
        };
    };
}

macro_rules! signatures {
    ($(($($parameter:expr),*) -> $result:expr $(, for $domain:expr)? $(, if $gate:expr)?;)+) => {
        const {
            &[$(Signature {
                parameters: &[$($parameter),*],
                result: $result,
                domain: [$($domain.domain(),)? Domain::Single][0],
                gate: [$($gate,)? ALWAYS][0],
            }),+]
        }
    };
}

mod atomics;
mod enqueue;
mod gnu;
mod gnu_atomics;
mod groups;
mod images;
mod integer;
mod intel;
mod math;
mod memory;
mod pipes;
mod vectors;

/// What every chapter writes in.
mod prelude {
    pub use spirv::{Op, OpenclStd100Op as StdOp};

    pub(super) use crate::builtins::gate::Gate::With;
    pub(super) use crate::builtins::gate::{ALWAYS, CL_1_1, CL_1_2, CL_2_0, CPP, SUB_GROUPS_2_0};
    pub use crate::builtins::lowering::Lowering::*;
    pub(super) use crate::builtins::signature::vocabulary::*;
    pub(super) use crate::builtins::signature::{Domain, Numbers, Pattern, Signature};
    pub(super) use crate::dialect::Feature;
    pub use crate::types::Scalar;
}

static CHAPTERS: [&Chapter; 12] = [
    &math::CHAPTER,
    &vectors::CHAPTER,
    &groups::CHAPTER,
    &integer::CHAPTER,
    &memory::CHAPTER,
    &images::CHAPTER,
    &atomics::CHAPTER,
    &gnu::CHAPTER,
    &gnu_atomics::CHAPTER,
    &pipes::CHAPTER,
    &enqueue::CHAPTER,
    &intel::CHAPTER,
];

const BUCKETS: usize = 2048;

/// For each bucket, a bit for each chapter that has a key in it. Most names that are looked up are a program's
/// own, and this spares them the chapters' slower hashes.
static CHAPTERS_BY_BUCKET: [u16; BUCKETS] = {
    let mut buckets = [0; BUCKETS];
    let mut chapter = 0;
    while chapter < CHAPTERS.len() {
        let mut keys = CHAPTERS[chapter].keys;
        while let [key, rest @ ..] = keys {
            buckets[bucket(key)] |= 1 << chapter;
            keys = rest;
        }
        chapter += 1;
    }
    buckets
};

const fn bucket(key: &str) -> usize {
    let (mut hash, mut bytes) = (0usize, key.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = (hash.wrapping_mul(33).wrapping_add(*byte as usize), rest);
    }
    hash % BUCKETS
}

pub(super) fn find(key: &str) -> Option<&'static Entry> {
    row(key).map(|(_, entry)| entry)
}

/// The table's own copy of a key.
pub(super) fn key(key: &str) -> Option<&'static str> {
    row(key).map(|(&key, _)| key)
}

fn row(key: &str) -> Option<(&'static &'static str, &'static Entry)> {
    let likely = CHAPTERS_BY_BUCKET[bucket(key)];
    let mut chapters = CHAPTERS.iter().enumerate().filter(|(number, _)| likely >> number & 1 == 1);
    chapters.find_map(|(_, chapter)| chapter.entries.get_entry(key))
}

pub(super) fn entries() -> impl Iterator<Item = (&'static str, &'static Entry)> {
    CHAPTERS.iter().flat_map(|chapter| chapter.entries.entries()).map(|(&key, entry)| (key, entry))
}
