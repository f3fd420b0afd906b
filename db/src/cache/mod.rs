//! The disk cache: finished compilations, each with the state of every file that it depends on.
//! `docs/cache.md` has the design.

pub(crate) mod clean_definitions;
mod encoding;
mod folder;
mod probe;
mod root;

use std::any::TypeId;
use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

pub(crate) use encoding::in_one_piece;
pub use folder::{Cache, CacheUsage};

use crate::input::files::Spelled;
use crate::queries::database::Db;
use crate::queries::{Unit, pieces};
use crate::reflection::requirements::LocatedCauses;
use crate::{Compilation, Diagnostic, Location};
use probe::{Probe, Prober};
use root::Root;

/// What is known of a unit before it is preprocessed. It leads to the records that may fit.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Key(u128);

#[derive(Serialize, Deserialize)]
struct Record {
    key: Key,
    root: Root,
    /// Whether it would be the same under another root, but for the paths of its files.
    is_movable: bool,
    probes: Vec<Probe>,
    compilation: Arc<Compilation>,
}

impl Record {
    /// Whether it keeps the promises that its users rely on. Anyone who can write a record can checksum it too.
    fn is_sound(&mut self) -> bool {
        let Compilation { diagnostics, located_causes, modules, omitted_errors, .. } =
            Arc::make_mut(&mut self.compilation);
        let is_in_its_text = |at: &mut Location| at.text.get(at.span.clone()).is_some();
        u32::try_from(*omitted_errors).is_ok()
            && locations(diagnostics, located_causes).all(is_in_its_text)
            && modules.iter().flat_map(|module| &module.description).all(|description| description.is_sound())
    }
}

fn locations<'a>(
    diagnostics: &'a mut [Diagnostic],
    causes: &'a mut LocatedCauses,
) -> impl Iterator<Item = &'a mut Location> {
    let in_diagnostics = diagnostics.iter_mut().flat_map(|diagnostic| {
        let Diagnostic {
            location,
            notes,
            suggestions,
            severity: _,
            kind: _,
            name: _,
            message: _,
            not_found: _,
            label: _,
        } = diagnostic;
        let suggested = suggestions.iter_mut().map(|suggestion| &mut suggestion.location);
        location.iter_mut().chain(notes.iter_mut().flat_map(|note| &mut note.location)).chain(suggested)
    });
    in_diagnostics.chain(causes.locations_mut())
}

impl Key {
    /// `None` if the main file cannot be read.
    fn of_text(db: &dyn Db, unit: Unit, root: &Root) -> Option<Self> {
        Some(Self::of(db, unit, root, Some(probe::digest_of(db, unit.path(db))?)))
    }

    fn of(db: &dyn Db, unit: Unit, root: &Root, text: Option<u128>) -> Self {
        // Cargo and rustc mix the versions of rustc and of every dependency into the id of a type.
        let compiler = (env!("SPVC_SOURCES_HASH"), TypeId::of::<Self>());
        let main = (root.strip(unit.path(db)), text);
        let mut options = unit.options(db).clone();
        options.include_paths.iter_mut().for_each(|path| path.folder = root.strip(&path.folder));
        // `Debug` covers every field, and keeps the spelling of paths, as `Hash` does not.
        let description = format!("{:?}", (compiler, main, options, unit.output(db)));
        Self(xxh3_128(description.as_bytes()))
    }
}

/// A compilation that holds for the unit's files as they are now, with those files.
pub(crate) fn load(cache: &Cache, db: &dyn Db, unit: Unit) -> Option<(Arc<Compilation>, Vec<Spelled>)> {
    let root = Root::of(db, unit);
    let key = Key::of_text(db, unit, &root)?;
    cache.find(key, |bytes| {
        let mut record: Record = encoding::decode(bytes)?;
        if record.key != key || (record.root != root && !record.is_movable) || !record.is_sound() {
            return None;
        }
        if record.root != root {
            record.move_to(&root);
        }
        // Stopping at the first difference reads no file that compiling would not.
        let mut prober = Prober::new(db);
        let inputs = record.probes.into_iter().map(|recorded| {
            let (file, found) = prober.probe(&recorded.path)?;
            (found == recorded).then_some((file, found.path))
        });
        Some((record.compilation, inputs.collect::<Option<_>>()?))
    })
}

/// The record of a compilation that is up to date. `None` if a file could not be read, which may soon pass.
fn record(db: &dyn Db, unit: Unit, compilation: &Arc<Compilation>, inputs: &[Spelled]) -> Option<Record> {
    let root = Root::of(db, unit);
    let mut prober = Prober::new(db);
    Some(Record {
        key: Key::of_text(db, unit, &root)?,
        // The text of an error may hold a path.
        is_movable: !compilation.has_errors()
            && !pieces(db, unit).passages.iter().any(|passage| passage.piece.depends_on_its_path())
            && !compilation.modules.iter().any(|module| root.is_named_in(&module.bytes)),
        root,
        probes: inputs.iter().map(|(_, path)| Some(prober.probe(path)?.1)).collect::<Option<_>>()?,
        compilation: compilation.clone(),
    })
}

pub(crate) fn save(
    cache: &Cache,
    db: &dyn Db,
    unit: Unit,
    compilation: &Arc<Compilation>,
    inputs: &[Spelled],
) -> io::Result<()> {
    let Some(record) = record(db, unit, compilation, inputs) else { return Ok(()) };
    encoding::encode(&record).map_or(Ok(()), |bytes| cache.add(record.key, &bytes))
}
