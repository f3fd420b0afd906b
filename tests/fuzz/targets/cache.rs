//! The cache's reader, past the checksum. A record holds a hash of the compiler, so no seed could be one.
//! An input is therefore a list of edits to a real record, which is then given the name of its new checksum.

#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use spvc_db::{Cache, Options, Output, Session, UnitId};
use xxhash_rust::xxh3::xxh3_128;

const HEADER: &str = "#pragma once
typedef struct { char tag; float3 at[2]; union { int i; } u; } Point;
double twice(double x) { int unused; return 2 * x; }
int one(void) { return 1; }
int two(void) { return 2; }
";
const MAIN: &str = r#"#include "a.h"
#include "./a.h"
#if __has_include("absent.h")
#endif
kernel void run(global Point *p, int é) { if (é = 1) p->tag = twice(é); }
"#;

/// The folder and the bytes of each record that a build leaves.
static RECORDS: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    spvc_fuzz::enter_scratch_folder();
    fs::write("a.h", HEADER).unwrap();
    fs::write("main.cl", MAIN).unwrap();
    let (session, unit) = build();
    session.save_to_cache(&[unit]).unwrap();
    let paths = entries(Path::new("cache/spvc-records")).flat_map(|folder| entries(&folder));
    let mut records: Vec<_> = paths.map(|path| (path.with_file_name(""), take(&path))).collect();
    records.sort_by_key(|(_, bytes)| bytes.len());
    assert_eq!(records.len(), 2, "one for the definitions' verdicts, and one for the compilation");
    records
});

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn take(path: &Path) -> Vec<u8> {
    let bytes = fs::read(path).unwrap();
    fs::remove_file(path).unwrap();
    bytes
}

fn build() -> (Session, UnitId) {
    let mut session = Session::new();
    session.set_cache(Cache::new("cache", u64::MAX));
    let options = Options::parse(["-Wall", "--reflect=json"]).unwrap();
    let unit = session.add_unit("main.cl", options, Output::Program);
    let compilation = session.compile(unit).unwrap();
    spvc_fuzz::show(&compilation);
    for need in compilation.modules.iter().flat_map(|module| &module.needs) {
        session.locate_need(unit, need);
    }
    (session, unit)
}

fuzz_target!(|input: (bool, Vec<(u16, u8, Vec<u8>)>)| {
    let (is_compilation, edits) = input;
    let (folder, record) = &RECORDS[usize::from(is_compilation)];
    let mut record = record.clone();
    for (start, removed, inserted) in edits {
        let start = usize::from(start) % (record.len() + 1);
        // Most edits that keep the length leave a record that can be decoded.
        let removed = if removed < 32 { usize::from(removed) } else { inserted.len() };
        record.splice(start..record.len().min(start + removed), inserted);
    }
    let path = folder.join(format!("{:032x}", xxh3_128(&record)));
    fs::write(&path, record).unwrap();
    build();
    fs::remove_file(path).unwrap();
});
