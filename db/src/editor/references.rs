//! The tokens that must all have one name, across the units of a project.
//!
//! A thing ties together the tokens that stand for it. A token ties together the things that it stands for: in other
//! units and variants, in other expansions of a macro, and in other instances of a template. The linker ties together
//! what has one external name. The references are all that these ties lead to from one token.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_frontend::index::{NameKind, Usage};
use spvc_frontend::syntax::Symbol;
use spvc_frontend::types::Path;

use super::analysis::{Analysis, Site};
use super::namesakes::{Ground, Namesakes, Thing};
use super::unfollowed::Includes;
use super::{Reference, Span};
use crate::UnitId;
use crate::driver::ModuleFile;
use crate::input::{File, Unit};
use crate::queries::{Db, opened, source, target};

pub(crate) struct References {
    /// In order of path and offset.
    pub tokens: Vec<Written>,
    /// Why giving them all another name cannot be right.
    pub obstacle: Option<String>,
    /// Whether the linker sees any of the things.
    pub is_external: bool,
    /// Those of the units that read a file with one of the tokens, as indices in order.
    pub readers: Vec<usize>,
}

/// A token in a file.
#[derive(Clone)]
pub(crate) struct Written {
    /// The same by every path.
    pub file: File,
    /// The path by which to edit it.
    pub shown: File,
    pub range: Range<usize>,
    is_declaration: bool,
}

/// Tokens, things and guesses refer to each other by their indices.
struct TokenNode {
    written: Written,
    things: Vec<u32>,
    guesses: Vec<u32>,
    is_reached: bool,
}

#[derive(Default)]
struct ThingNode {
    tokens: Vec<u32>,
    guesses: Vec<u32>,
    symbols: Vec<External>,
    obstacle: Option<String>,
    is_at_file_scope: bool,
    is_reached: bool,
}

struct GuessNode {
    tokens: Vec<u32>,
    things: Vec<u32>,
    ground: Ground,
    is_reached: bool,
}

/// An external name in one linked module, or with none among all the units whose linking is not known.
type External = (Option<UnitId>, Path);

#[derive(Default)]
struct Namesake {
    things: Vec<u32>,
    /// Some unit uses it and does not define it.
    is_imported: bool,
}

#[derive(Clone, Copy)]
enum Node {
    Token(u32),
    Thing(u32),
    Guess(u32),
}

/// A unit is surveyed only when the search comes to a file that it reads.
struct Search<'db> {
    db: &'db dyn Db,
    name: Symbol,
    units: &'db [Unit],
    is_surveyed: Vec<bool>,
    files: FxHashMap<File, Readers>,
    has_surveyed_all: bool,
    numbers: FxHashMap<(File, usize), u32>,
    tokens: Vec<TokenNode>,
    things: Vec<ThingNode>,
    guesses: Vec<GuessNode>,
    externals: FxHashMap<External, Namesake>,
    pending: Vec<Node>,
}

struct Readers {
    /// Indices into [`Search::units`].
    units: Vec<usize>,
    /// The paths by which they read it.
    paths: Vec<File>,
    shown: File,
    are_surveyed: bool,
}

impl References {
    /// Those of the token at `start`, which the first of the units reads. A rename also needs to know of the files
    /// that no unit reads.
    pub fn find(db: &dyn Db, units: &[Unit], start: Site, is_for_rename: bool) -> Self {
        let mut search = Search::new(db, units, start.symbol());
        let first = Analysis::new(db, units[0]).input(start.file).and_then(|file| {
            search.survey_readers(target(db, file));
            search.numbers.get(&(target(db, file), start.bytes().start)).copied()
        });
        first.into_iter().for_each(|first| search.run(first));
        search.finish(is_for_rename)
    }

    pub fn is_declared(&self) -> bool {
        self.tokens.iter().any(|token| token.is_declaration)
    }

    pub fn published(&self, db: &dyn Db) -> Vec<Reference> {
        let reference = |token: &Written| Reference {
            span: Span { path: token.shown.path(db).clone(), range: token.range.clone() },
            is_declaration: token.is_declaration,
        };
        self.tokens.iter().map(reference).collect()
    }
}

impl<'db> Search<'db> {
    fn new(db: &'db dyn Db, units: &'db [Unit], name: Symbol) -> Self {
        let mut files = FxHashMap::<File, Readers>::default();
        let sources = units.iter().enumerate().filter(|(_, unit)| ModuleFile::of(db, **unit).is_none());
        for (number, &unit) in sources {
            let analysis = Analysis::new(db, unit);
            for path in analysis.files().filter_map(|file| analysis.input(file)) {
                let readers = files.entry(target(db, path)).or_insert_with(|| Readers {
                    units: Vec::new(),
                    paths: Vec::new(),
                    shown: super::analysis::shown(db, path),
                    are_surveyed: false,
                });
                readers.units.push(number);
                if !readers.paths.contains(&path) {
                    readers.paths.push(path);
                }
            }
        }
        Self {
            db,
            name,
            units,
            is_surveyed: vec![false; units.len()],
            files,
            has_surveyed_all: false,
            numbers: FxHashMap::default(),
            tokens: Vec::new(),
            things: Vec::new(),
            guesses: Vec::new(),
            externals: FxHashMap::default(),
            pending: Vec::new(),
        }
    }

    /// After this, all that the file's tokens stand for is known.
    fn survey_readers(&mut self, file: File) {
        let Some(readers) = self.files.get_mut(&file).filter(|readers| !readers.are_surveyed) else { return };
        readers.are_surveyed = true;
        for number in readers.units.clone() {
            if !std::mem::replace(&mut self.is_surveyed[number], true) {
                self.db.shared().canceller.unwind_if_cancelled();
                let analysis = Analysis::new(self.db, self.units[number]);
                self.add(&analysis, analysis.namesakes(self.name));
            }
        }
    }

    /// Units that are linked need share no file.
    fn survey_all_with_the_name(&mut self) {
        if std::mem::replace(&mut self.has_surveyed_all, true) {
            return;
        }
        let mut files: Vec<File> = self.files.keys().copied().collect();
        files.retain(|file| self.text(self.files[file].shown).contains(&*self.name.text()));
        files.sort_by_key(|file| file.path(self.db));
        files.into_iter().for_each(|file| self.survey_readers(file));
    }

    fn text(&self, path: File) -> &'db str {
        super::analysis::text(self.db, path)
    }

    fn add(&mut self, analysis: &Analysis, Namesakes { things, guesses }: Namesakes) {
        let (name, first_thing) = (self.name, self.things.len() as u32);
        let mut files = FxHashMap::default();
        let mut token = |search: &mut Self, &(site, usage): &(Site, Usage)| {
            let find = || Some(target(search.db, analysis.input(site.file)?));
            let file = (*files.entry(site.file_key()).or_insert_with(find))?;
            Some(search.token(file, site.bytes(), usage))
        };
        for (number, thing) in (first_thing..).zip(things) {
            let is_at_file_scope = thing.is_at_file_scope();
            let mut obstacle = thing.pasted.map(|(writer, site)| {
                format!("the macro `{writer}` puts `{name}` together from parts, at {}", site.location())
            });
            let mut tokens = Vec::new();
            for site in &thing.sites {
                match token(self, site) {
                    Some(token) => tokens.push(token),
                    None => {
                        let path = site.0.file.path.display();
                        obstacle = Some(format!("`{name}` is also in `{path}`, which cannot be edited"));
                    }
                }
            }
            tokens.iter().for_each(|&token| self.tokens[token as usize].things.push(number));
            let symbols = self.add_externals(analysis.unit, &thing, number);
            self.things.push(ThingNode {
                tokens,
                symbols,
                obstacle,
                is_at_file_scope,
                ..ThingNode::default()
            });
        }
        for guess in guesses {
            let number = self.guesses.len() as u32;
            let tokens: Vec<u32> = guess.sites.iter().filter_map(|site| token(self, site)).collect();
            let things: Vec<u32> = guess.things.iter().map(|&thing| first_thing + thing as u32).collect();
            tokens.iter().for_each(|&token| self.tokens[token as usize].guesses.push(number));
            things.iter().for_each(|&thing| self.things[thing as usize].guesses.push(number));
            self.guesses.push(GuessNode { tokens, things, ground: guess.ground, is_reached: false });
        }
    }

    /// Files a thing under the names that the linker knows it by, and gives those.
    fn add_externals(&mut self, unit: Unit, thing: &Thing, number: u32) -> Vec<External> {
        let has = |wanted| thing.sites.iter().any(|&(_, usage)| usage == wanted);
        let is_linked = matches!(thing.kind, NameKind::Function | NameKind::Variable);
        let module = unit.settings(self.db).linked_into;
        let symbols: Vec<External> = thing.linkage.iter().map(|&path| (module, path)).collect();
        for &symbol in &symbols {
            let namesake = self.externals.entry(symbol).or_default();
            namesake.things.push(number);
            namesake.is_imported |= is_linked && has(Usage::Use) && !has(Usage::Definition);
        }
        symbols
    }

    fn token(&mut self, file: File, range: Range<usize>, usage: Usage) -> u32 {
        let number = *self.numbers.entry((file, range.start)).or_insert_with(|| {
            let written = Written { file, shown: self.files[&file].shown, range, is_declaration: false };
            self.tokens.push(TokenNode {
                written,
                things: Vec::new(),
                guesses: Vec::new(),
                is_reached: false,
            });
            self.tokens.len() as u32 - 1
        });
        self.tokens[number as usize].written.is_declaration |= usage != Usage::Use;
        number
    }

    fn run(&mut self, first: u32) {
        self.reach(Node::Token(first));
        let token = &self.tokens[first as usize];
        // With no item or macro to go by, a token that was not checked is taken for what could be meant anywhere.
        if token.things.is_empty() && self.near_guesses(token).next().is_none() {
            for guess in token.guesses.clone() {
                let thing = self.guesses[guess as usize].things.first();
                self.reach(thing.map_or(Node::Guess(guess), |&thing| Node::Thing(thing)));
            }
        }
        while let Some(node) = self.pending.pop() {
            let next = match node {
                Node::Token(token) => self.ties_of_token(token as usize),
                Node::Thing(thing) => self.ties_of_thing(thing as usize),
                Node::Guess(guess) => self.ties_of_guess(guess as usize),
            };
            next.into_iter().for_each(|node| self.reach(node));
        }
    }

    fn reach(&mut self, node: Node) {
        let is_reached = match node {
            Node::Token(token) => &mut self.tokens[token as usize].is_reached,
            Node::Thing(thing) => &mut self.things[thing as usize].is_reached,
            Node::Guess(guess) => &mut self.guesses[guess as usize].is_reached,
        };
        if !std::mem::replace(is_reached, true) {
            self.pending.push(node);
        }
    }

    /// Whether no unit knows what a token means.
    fn is_unchecked(&mut self, token: usize) -> bool {
        self.survey_readers(self.tokens[token].written.file);
        self.tokens[token].things.is_empty()
    }

    fn near_guesses(&self, token: &TokenNode) -> impl Iterator<Item = u32> {
        token.guesses.iter().copied().filter(|&guess| self.guesses[guess as usize].ground != Ground::Anywhere)
    }

    fn ties_of_token(&mut self, token: usize) -> Vec<Node> {
        if self.is_unchecked(token) {
            self.near_guesses(&self.tokens[token]).map(Node::Guess).collect()
        } else {
            self.tokens[token].things.iter().copied().map(Node::Thing).collect()
        }
    }

    fn ties_of_thing(&mut self, thing: usize) -> Vec<Node> {
        if !self.things[thing].symbols.is_empty() {
            self.survey_all_with_the_name();
        }
        let thing = &self.things[thing];
        let mut ties: Vec<Node> = thing.tokens.iter().copied().map(Node::Token).collect();
        ties.extend(thing.guesses.iter().copied().map(Node::Guess));
        for symbol in &thing.symbols {
            // Separate programs may well define one name each. An import shows that they are not separate.
            let namesake = self.externals.remove(symbol);
            let namesake = namesake.filter(|namesake| symbol.0.is_some() || namesake.is_imported);
            ties.extend(namesake.into_iter().flat_map(|namesake| namesake.things).map(Node::Thing));
        }
        ties
    }

    /// Things that are near each other take a new name together, which is right whichever the tokens mean.
    fn ties_of_guess(&mut self, guess: usize) -> Vec<Node> {
        let mut tokens = self.guesses[guess].tokens.clone();
        tokens.retain(|&token| self.is_unchecked(token as usize));
        let guess = &self.guesses[guess];
        let things = match guess.ground {
            Ground::Anywhere => &[],
            Ground::Item if tokens.is_empty() => &[],
            Ground::Item | Ground::Macro => &guess.things[..],
        };
        tokens.into_iter().map(Node::Token).chain(things.iter().copied().map(Node::Thing)).collect()
    }

    /// A token that was not checked, and could mean a thing that is not among the references as well.
    fn doubt(&self) -> Option<String> {
        let is_left = |&thing: &u32| !self.things[thing as usize].is_reached;
        let split = self.guesses.iter().filter(|guess| guess.things.iter().any(is_left));
        let mut tokens = split.flat_map(|guess| &guess.tokens).map(|&token| &self.tokens[token as usize]);
        let Written { shown, range, .. } =
            &tokens.find(|token| token.is_reached && token.things.is_empty())?.written;
        let token = self.describe(*shown, range.start);
        Some(format!("{token} is in code that is not compiled, and could mean something else there"))
    }

    fn describe(&self, file: File, offset: usize) -> String {
        let line = self.text(file).get(..offset).unwrap_or_default().matches('\n').count() + 1;
        format!("the `{}` at {}:{line}", self.name, file.path(self.db).display())
    }

    /// A token that no unit understands, and that an `#include` which was not followed could tie to the references.
    fn beyond_an_include(&mut self, edited: &FxHashSet<File>) -> Option<String> {
        let (db, units) = (self.db, self.units);
        let mains: FxHashSet<File> =
            units.iter().filter_map(|unit| Some(target(db, db.shared().files.get(unit.path(db))?))).collect();
        let edits_a_header = !edited.is_subset(&mains);
        let (mut includes, mut suspects) = (Includes::default(), FxHashMap::default());
        for &unit in units.iter().filter(|unit| ModuleFile::of(db, **unit).is_none()) {
            let analysis = Analysis::new(db, unit);
            let read: Vec<File> = analysis.files().filter_map(|file| analysis.input(file)).collect();
            let unread = includes.unread(&analysis);
            let has_edits = |files: &[File]| files.iter().any(|&file| edited.contains(&target(db, file)));
            let files = if has_edits(&read) {
                unread
            } else if has_edits(&unread) || (edits_a_header && analysis.misses_an_include()) {
                [read, unread].concat()
            } else {
                continue;
            };
            suspects.extend(files.into_iter().map(|file| (target(db, file), unit)));
        }
        suspects.retain(|&file, _| self.text(file).contains(&*self.name.text()));
        suspects.keys().for_each(|&file| self.survey_readers(file));

        let unknown = self.tokens.iter().filter(|token| !token.is_reached && token.things.is_empty());
        let mut strays: Vec<(File, usize)> = (unknown.map(|token| &token.written))
            .filter(|written| suspects.contains_key(&written.file))
            .map(|written| (written.shown, written.range.start))
            .collect();
        for (&file, &unit) in suspects.iter().filter(|(file, _)| !self.files.contains_key(file)) {
            let Ok(text) = source(db, unit, file) else { continue };
            let spot =
                text.spots_near(&self.name.text()).find(|&spot| text.token(spot).symbol() == self.name);
            strays.extend(spot.map(|spot| (file, text.bytes(spot).start)));
        }
        let (file, offset) = strays.into_iter().min_by_key(|&(file, offset)| (file.path(db), offset))?;
        let token = self.describe(file, offset);
        Some(format!(
            "{token} may be the same, through an `#include` that is skipped or whose file is missing"
        ))
    }

    /// Why editing one of the files by one path would not edit it for all its readers.
    fn other_path(&self, edited: &FxHashSet<File>) -> Option<String> {
        let db = self.db;
        let both = |first: File, second: File, problem: &str| {
            let [first, second] = [first, second].map(|file| file.path(db).display());
            format!("`{first}` and `{second}` are one file, {problem}")
        };
        let mut by_text = FxHashMap::<_, Vec<File>>::default();
        for &file in edited {
            let Readers { paths, shown, .. } = &self.files[&file];
            if let Some(&other) = paths.iter().find(|&&path| self.text(path) != self.text(*shown)) {
                return Some(both(*shown, opened(db, other).unwrap_or(other), "but their texts differ"));
            }
            by_text.entry(file.text(db).as_ref().ok()).or_default().push(file);
        }
        // Some editors save by replacing a file, which leaves its hard links as they were, and some do not.
        self.files.keys().find_map(|&other| {
            let mut twins = by_text.get(&other.text(db).as_ref().ok())?.iter().filter(|&&file| file != other);
            let &file =
                twins.find(|file| db.shared().files.system.is_same_file(file.path(db), other.path(db)))?;
            Some(both(file, other, "by hard links that saving it may part"))
        })
    }

    fn finish(mut self, is_for_rename: bool) -> References {
        let things = self.things.iter().filter(|thing| thing.is_reached);
        let reached = self.tokens.iter().filter(|token| token.is_reached);
        let mut tokens: Vec<Written> = reached.map(|token| token.written.clone()).collect();
        if things.clone().next().is_none() && !tokens.iter().any(|token| token.is_declaration) {
            tokens.clear();
        }
        let edited: FxHashSet<File> = tokens.iter().map(|token| token.file).collect();
        let mut in_order = Vec::from_iter(&edited);
        in_order.sort_by_key(|file| self.files[file].shown.path(self.db));
        let ranks: FxHashMap<&File, usize> = in_order.into_iter().zip(0..).collect();
        tokens.sort_by_key(|token| (ranks[&token.file], token.range.start));
        let mut readers: Vec<usize> =
            edited.iter().flat_map(|file| &self.files[file].units).copied().collect();
        readers.sort_unstable();
        readers.dedup();
        let is_external = things.clone().any(|thing| !thing.symbols.is_empty());
        let mut obstacle = (self.other_path(&edited))
            .or_else(|| things.clone().find_map(|thing| thing.obstacle.clone()))
            .or_else(|| self.doubt());
        if is_for_rename && obstacle.is_none() && things.clone().any(|thing| thing.is_at_file_scope) {
            obstacle = self.beyond_an_include(&edited);
        }
        References { tokens, obstacle, is_external, readers }
    }
}
