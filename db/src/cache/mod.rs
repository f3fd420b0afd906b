//! The disk cache: finished compilations, each with the state of every file that it depends on.
//! `docs/cache.md` has the design.

pub(crate) mod clean_definitions;
mod encoding;
mod environment;
mod folder;
mod host_records;
mod probe;
mod root;

use std::any::TypeId;
use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::input::{Spelled, Unit};
use crate::queries::{Db, segments};
use crate::{Compilation, Diagnostic, Location};
use probe::{Probe, Prober};
use root::Root;

pub use folder::{Cache, CacheUsage};
pub use host_records::{seal, unseal};

/// Tells this build of the compiler from those of other sources.
pub const BUILD_ID: &str = env!("SPVC_SOURCES_HASH");

/// A compilation, with every file that it looked for.
pub(crate) type Finished = (Arc<Compilation>, Vec<Spelled>);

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
        let compilation = Arc::make_mut(&mut self.compilation);
        let mut descriptions = compilation.modules.iter().flat_map(|module| &module.description);
        u32::try_from(compilation.omitted_errors).is_ok()
            && descriptions.all(|description| description.is_sound())
            && locations(compilation).all(|at| at.text.get(at.span.clone()).is_some())
    }
}

/// All that a compilation says of places in files.
fn locations(compilation: &mut Compilation) -> impl Iterator<Item = &mut Location> {
    let in_diagnostics = compilation.diagnostics.iter_mut().flat_map(|diagnostic| {
        let Diagnostic { location, notes, suggestions, .. } = diagnostic;
        let suggested = suggestions.iter_mut().map(|suggestion| &mut suggestion.location);
        location.iter_mut().chain(notes.iter_mut().flat_map(|note| &mut note.location)).chain(suggested)
    });
    let causes = compilation.located_causes.0.get_mut().into_iter().flatten();
    in_diagnostics.chain(causes.map(|(_, location)| location))
}

impl Key {
    /// `None` if the main file cannot be read.
    fn of_text(db: &dyn Db, unit: Unit, root: &Root) -> Option<Self> {
        Some(Self::of(db, unit, root, Some(probe::digest_of(db, unit.path(db))?)))
    }

    fn of(db: &dyn Db, unit: Unit, root: &Root, text: Option<u128>) -> Self {
        // Cargo and rustc mix the versions of rustc and of every dependency into the id of a type.
        let compiler = (BUILD_ID, TypeId::of::<Self>());
        let main = (root.strip(unit.path(db)), text);
        let mut options = unit.options(db).clone();
        options.include_paths.iter_mut().for_each(|path| path.folder = root.strip(&path.folder));
        // `Debug` covers every field, and keeps the spelling of paths, as `Hash` does not.
        let description =
            format!("{:?}", (compiler, main, options, unit.output(db), unit.settings(db).is_part));
        Self(xxh3_128(description.as_bytes()))
    }
}

/// A compilation that holds for the unit's files as they are now, with those files.
pub(crate) fn load(cache: &Cache, db: &dyn Db, unit: Unit) -> Option<Finished> {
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

/// Records a compilation that is up to date, unless one of its files could not be read, which may soon pass.
pub(crate) fn save(
    cache: &Cache,
    db: &dyn Db,
    unit: Unit,
    (compilation, inputs): Finished,
) -> io::Result<()> {
    let root = Root::of(db, unit);
    let mut prober = Prober::new(db);
    let probes = inputs.iter().map(|(_, path)| Some(prober.probe(path)?.1)).collect();
    let (Some(key), Some(probes)) = (Key::of_text(db, unit, &root), probes) else { return Ok(()) };
    // The text of an error may hold a path.
    let is_movable = !compilation.has_errors()
        && !segments(db, unit).segments.iter().any(|placed| placed.segment.depends_on_its_path())
        && !compilation.modules.iter().any(|module| root.is_named_in(&module.bytes));
    let record = Record { key, root, is_movable, probes, compilation };
    encoding::encode(&record).map_or(Ok(()), |bytes| cache.add(key, &bytes))
}
