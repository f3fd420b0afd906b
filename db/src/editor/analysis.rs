//! A unit as one editor query sees it. A build keeps no positions and no table of names, so this works both out on
//! demand, and leads from a file's bytes to the unit's tokens and back.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Component, Path};
use std::sync::Arc;

use spvc_frontend::dialect::Dialect;
use spvc_frontend::index::{Index, UnitIndex};
use spvc_frontend::lex::{Directive, SourceFile, Spot};
use spvc_frontend::preprocess::{CommandLine, OpenFile, Origin, PlacedSegment};
use spvc_frontend::scope::{FileScope, Place};
use spvc_frontend::syntax::{Item, Symbol, Token, TokenIndex, TokenKind};
use spvc_frontend::types::{Record, RecordId, Records};

use super::Span;
use super::macros::DirectiveTrace;
use crate::input::{File, Unit};
use crate::queries::{Db, Preprocessed, opened, scope, segments, target};

/// Each index is made when it is first needed.
pub(crate) struct Analysis<'db> {
    pub db: &'db dyn Db,
    pub unit: Unit,
    pub(super) preprocessed: &'db Preprocessed,
    heads: OnceCell<Vec<Index>>,
    indexes: Vec<OnceCell<Index>>,
    trace: OnceCell<DirectiveTrace<'db>>,
    /// In C++, an index that has only the functions that the query needs.
    pub(super) confined: OnceCell<UnitIndex>,
}

/// A token as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Site<'db> {
    pub file: &'db OpenFile,
    pub spot: Spot,
}

/// Where a token of an item came from.
#[derive(Clone, Copy)]
pub(crate) struct TokenSource<'db> {
    pub place: Place,
    /// For a token that a macro wrote, where the macro was used.
    pub site: Site<'db>,
    /// The macro whose body has the token.
    pub spelled_by: Option<Symbol>,
}

impl<'db> TokenSource<'db> {
    pub(super) fn new(place: Place, segment: &'db PlacedSegment, origin: &Origin) -> Self {
        let (file, spot) = segment.spot(origin.position);
        Self { place, site: Site { file, spot }, spelled_by: origin.spelled_by }
    }
}

/// The records that one item can see, or with no index those of the file scope.
pub(crate) struct VisibleRecords<'a>(Option<&'a Index>, &'a FileScope);

impl Records for VisibleRecords<'_> {
    fn record(&self, id: RecordId) -> Option<&Record> {
        self.0.and_then(|index| index.records.record(id)).or_else(|| self.1.record(id))
    }
}

pub(super) fn is_same_file(first: &OpenFile, second: &OpenFile) -> bool {
    Arc::ptr_eq(&first.source, &second.source)
}

/// The path by which an editor is to be told of a file: the one that it has open, if there is one.
pub(crate) fn shown(db: &dyn Db, file: File) -> File {
    // Editors resolve a `..` by its spelling, which goes wrong after a link.
    let goes_up = file.path(db).components().any(|part| part == Component::ParentDir);
    opened(db, file).unwrap_or(if goes_up { target(db, file) } else { file })
}

/// A file as the editor's units see it. One that cannot be read is empty.
pub(super) fn text(db: &dyn Db, file: File) -> &str {
    match opened(db, file).and_then(|open| open.buffer(db).as_ref()) {
        Some(buffer) => buffer.as_ref().map_or("", |source| source.original()),
        None => file.text(db).as_deref().unwrap_or_default(),
    }
}

/// Equal for the readings of a file by one path.
pub(crate) type FileKey = *const SourceFile;

impl Eq for Site<'_> {}

impl Hash for Site<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.file_key(), self.spot).hash(hasher);
    }
}

impl PartialEq for Site<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.spot == other.spot && is_same_file(self.file, other.file)
    }
}

impl<'db> Site<'db> {
    /// The last token that begins before an offset.
    pub fn before(file: &'db OpenFile, offset: usize) -> Option<Self> {
        file.source.spot_before(offset).map(|spot| Self { file, spot })
    }

    /// The identifiers that an offset is in, or at either end of.
    pub fn words_at(file: &'db OpenFile, offset: usize) -> impl Iterator<Item = Self> {
        let sites = [offset + 1, offset].into_iter().filter_map(|end| Self::before(file, end));
        sites.filter(move |site| site.bytes().end >= offset && site.token().kind() == TokenKind::Identifier)
    }

    pub fn file_key(self) -> FileKey {
        Arc::as_ptr(&self.file.source)
    }

    /// As `path:line`, for a message.
    pub fn location(self) -> String {
        let start = self.bytes().start as u32;
        format!("{}:{}", self.file.path.display(), self.file.source.line_around(start..start).number)
    }

    pub fn token(self) -> Token {
        self.file.source.token(self.spot)
    }

    pub fn symbol(self) -> Symbol {
        self.token().symbol()
    }

    pub fn bytes(self) -> Range<usize> {
        let (bytes, spelling) = (self.file.source.bytes(self.spot), self.symbol().text());
        // A backslash that continues the line right after a token is no part of it.
        let is_whole = self.file.source.original()[bytes.clone()].starts_with(&*spelling);
        if is_whole { bytes.start..bytes.start + spelling.len() } else { bytes }
    }

    pub fn directive(self) -> Option<Directive> {
        self.file.source.directive(self.spot.chunk)
    }

    /// Another token of the same directive or run of text.
    pub fn sibling(self, token: u32) -> Self {
        Self { spot: Spot { token, ..self.spot }, ..self }
    }

    /// The tokens after it in its directive or run of text.
    pub fn followers(self) -> impl Iterator<Item = Self> + Clone {
        let count = self.file.source.chunk_tokens(self.spot.chunk).len() as u32;
        (self.spot.token + 1..count).map(move |token| self.sibling(token))
    }
}

impl<'db> Analysis<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        let preprocessed = segments(db, unit);
        let indexes = preprocessed.items().map(|_| OnceCell::new()).collect();
        Self {
            db,
            unit,
            preprocessed,
            heads: OnceCell::new(),
            indexes,
            trace: OnceCell::new(),
            confined: OnceCell::new(),
        }
    }

    /// As the unit's language reads it.
    pub fn main_file(&self) -> Option<&'db OpenFile> {
        let main = self.preprocessed.main.as_ref().ok()?;
        self.files().find(|file| file.path == main.path)
    }

    pub fn dialect(&self) -> &'db Dialect {
        &self.unit.options(self.db).dialect
    }

    pub fn is_keyword(&self, word: Symbol) -> bool {
        self.dialect().keywords().contains(word)
    }

    pub fn scope(&self) -> &'db FileScope {
        scope(self.db, self.unit)
    }

    pub fn trace(&self) -> &DirectiveTrace<'db> {
        self.trace.get_or_init(|| DirectiveTrace::new(self.preprocessed.trace(self.db, self.unit)))
    }

    /// Each file that the unit reads, once.
    pub fn files(&self) -> impl Iterator<Item = &'db OpenFile> + use<'db> {
        let mut seen = rustc_hash::FxHashSet::default();
        let files = self.preprocessed.segments.iter().flat_map(|segment| segment.files());
        files.filter(move |file| seen.insert(Arc::as_ptr(&file.source)))
    }

    /// By any path that leads to it, unless the two paths each have a buffer.
    pub fn file(&self, path: &Path) -> Option<&'db OpenFile> {
        let wanted = self.db.shared().files.get(path)?;
        let seen = |input| opened(self.db, input).unwrap_or_else(|| target(self.db, input));
        let is_wanted = |input| seen(input) == seen(wanted);
        self.files().find(|file| self.input(file).is_some_and(is_wanted))
    }

    /// `None` for a built-in header, and for the directives that stand for the options.
    pub fn input(&self, file: &OpenFile) -> Option<File> {
        self.db.shared().files.get(&file.path).filter(|_| *file.path != *CommandLine::PATH)
    }

    pub fn path(&self, file: &OpenFile) -> Option<&'db Path> {
        Some(shown(self.db, self.input(file)?).path(self.db))
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        Some(Span { path: self.path(site.file)?.into(), range: site.bytes() })
    }

    pub fn items(&self) -> Range<u32> {
        0..self.indexes.len() as u32
    }

    pub fn item(&self, item: u32) -> &'db Arc<Item> {
        self.preprocessed.item(item)
    }

    /// The items that may have tokens from a file.
    pub fn items_in(&self, file: &OpenFile) -> impl Iterator<Item = u32> {
        let mut end = 0;
        self.preprocessed.segments.iter().flat_map(move |placed| {
            let start = end;
            end += placed.segment.items.len() as u32;
            if placed.files().iter().any(|other| is_same_file(file, other)) { start..end } else { end..end }
        })
    }

    /// Those of an item's tokens, in order.
    pub fn sources(&self, item: u32) -> impl DoubleEndedIterator<Item = TokenSource<'db>> + use<'db> {
        self.preprocessed.origins(self.db, self.unit, item).into_iter().flat_map(move |(segment, origins)| {
            let place = move |token| Place { item, token: TokenIndex(token as u32) };
            let numbered = origins.iter().enumerate();
            numbered.map(move |(token, origin)| TokenSource::new(place(token), segment, origin))
        })
    }

    pub fn source(&self, place: Place) -> Option<TokenSource<'db>> {
        let (segment, origins) = self.preprocessed.origins(self.db, self.unit, place.item)?;
        Some(TokenSource::new(place, segment, origins.get(place.token.0 as usize)?))
    }

    /// The tokens that items have from a file, in the unit's order.
    pub fn sources_in(&self, file: &OpenFile) -> impl Iterator<Item = TokenSource<'db>> {
        let sources = self.items_in(file).flat_map(|item| self.sources(item));
        sources.filter(move |source| is_same_file(source.site.file, file))
    }

    /// The token of an item that comes from a site, or else from the nearest one before it.
    pub fn place_until(&self, site: Site) -> Option<Place> {
        let earlier = self.sources_in(site.file).filter(|source| source.site.spot <= site.spot);
        earlier.max_by_key(|source| source.site.spot).map(|source| source.place)
    }

    /// The indexes of all the items' heads.
    pub fn heads(&self) -> &[Index] {
        if let Some(whole) = self.cpp() {
            return &whole.items;
        }
        self.heads.get_or_init(|| Index::of_heads(self.items().map(|item| self.item(item)), *self.dialect()))
    }

    /// The definitions that lie in an item, as indices into [`FileScope::definitions`].
    pub fn definitions_in(&self, item: u32) -> impl Iterator<Item = u32> + use<'db> {
        // Those with no body come last, out of order.
        let definitions = &self.scope().definitions;
        let before =
            |item| definitions.partition_point(|found| found.header.body.is_some() && found.item < item);
        before(item) as u32..before(item + 1) as u32
    }

    /// The index of a whole item.
    pub fn index(&self, item: u32) -> &Index {
        if let Some(whole) = self.cpp() {
            return &whole.items[item as usize];
        }
        self.indexes[item as usize].get_or_init(|| {
            self.db.shared().canceller.unwind_if_cancelled();
            let mut index = self.heads()[item as usize].clone();
            let bodies = self.definitions_in(item);
            index.merge(bodies.map(|definition| Index::of_body(self.item(item), self.scope(), definition)));
            index
        })
    }

    pub fn records<'a>(&'a self, index: Option<&'a Index>) -> VisibleRecords<'a> {
        VisibleRecords(index, self.scope())
    }
}
