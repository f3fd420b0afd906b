//! The using-directives of a unit (C++17 10.3.4), and which namespaces they bring into view.
//!
//! A lookup does not follow the directives. It takes the namespaces that declare its name, which are few as a rule,
//! and asks which of them are in view. Namespaces are numbered as they are first nominated, so those in view come in
//! long runs, and each scope's set is small however long its chain of directives is.

use std::collections::BTreeMap;
use std::sync::Arc;

use rangemap::RangeSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fingerprint::Fingerprint;
use crate::syntax::Symbol;
use crate::types::Path;

/// What has directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Nominator {
    Namespace(Path),
    /// All the directives of the blocks around some place.
    Blocks(Fingerprint),
}

/// A directive in a block, with those that were in force before it.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct BlockDirective {
    pub earlier: Option<Nominator>,
    pub namespace: Path,
}

impl BlockDirective {
    pub fn nominator(self) -> Nominator {
        Nominator::Blocks(Fingerprint::of(&self))
    }
}

/// Where a name is sought.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    /// In the namespaces within this one that some of the nominators lead to.
    Nominated(Path, Arc<[Nominator]>),
    /// In the inline namespaces of this one, and in theirs.
    Inline(Path),
    /// In those that the directives of this one lead to, as far as the first on each way that has it (6.4.3.2).
    Beyond(Path),
}

/// Each entry has the position of the item that made it, and they are in order.
type Timeline = Vec<(u32, Path)>;

/// The numbers of the namespaces that a nominator leads to.
type InView = Arc<RangeSet<usize>>;

fn until(timeline: Option<&Timeline>, limit: u32) -> &[(u32, Path)] {
    timeline.map_or(&[], |all| &all[..all.partition_point(|&(since, _)| since <= limit)])
}

#[derive(Debug, Default)]
pub(super) struct Directives {
    of_namespaces: FxHashMap<Path, Timeline>,
    of_blocks: FxHashMap<Nominator, BlockDirective>,
    seen: FxHashSet<(Path, Path)>,
    numbers: FxHashMap<Path, usize>,
    numbered: Vec<Path>,
    /// The directives of all namespaces, and those of namespaces that had been nominated before.
    all: Timeline,
    late: Timeline,
    /// By a nominator and how many directives elsewhere bear on it, and then by how many it has itself.
    in_view: FxHashMap<(Nominator, usize), BTreeMap<usize, InView>>,
    /// The positions of all the declarations of a name outside the global namespace.
    redeclarations: FxHashMap<Symbol, Vec<u32>>,
    /// The first declarations of a name in the namespaces within a namespace, and in its inline ones.
    declarations: FxHashMap<(Path, Symbol), Timeline>,
    inline_declarations: FxHashMap<(Path, Symbol), Timeline>,
}

impl Directives {
    pub fn add(&mut self, scope: Path, namespace: Path, position: u32) {
        if self.seen.insert((scope, namespace)) {
            self.number(namespace);
            self.of_namespaces.entry(scope).or_default().push((position, namespace));
            self.all.push((position, scope));
            self.late.extend(self.numbers.contains_key(&scope).then_some((position, scope)));
        }
    }

    pub fn add_in_block(&mut self, directive: BlockDirective) {
        self.number(directive.namespace);
        self.of_blocks.insert(directive.nominator(), directive);
    }

    fn number(&mut self, namespace: Path) {
        self.numbers.entry(namespace).or_insert_with(|| {
            self.numbered.push(namespace);
            self.numbered.len() - 1
        });
    }

    pub fn add_redeclaration(&mut self, name: Symbol, position: u32) {
        self.redeclarations.entry(name).or_default().push(position);
    }

    pub fn add_declaration(
        &mut self,
        namespace: Path,
        name: Symbol,
        position: u32,
        is_inline: impl Fn(Path) -> bool,
    ) {
        let mut is_all_inline = true;
        for inner in namespace.ancestors().take_while(|&inner| inner != Path::ROOT) {
            self.declarations.entry((inner.parent(), name)).or_default().push((position, namespace));
            is_all_inline = is_all_inline && is_inline(inner);
            if is_all_inline {
                self.inline_declarations
                    .entry((inner.parent(), name))
                    .or_default()
                    .push((position, namespace));
            }
        }
    }

    /// Two limits with the same state give the same answer for this name.
    pub fn state(&self, name: Symbol, limit: u32) -> (usize, usize) {
        let positions = self.redeclarations.get(&name).map_or(&[][..], |positions| positions);
        (until(Some(&self.all), limit).len(), positions.partition_point(|&since| since <= limit))
    }

    /// The namespaces in reach that `has_it` holds for. It is asked only of those that may declare the name.
    pub fn declarers(
        &mut self,
        reach: &Reach,
        name: Symbol,
        limit: u32,
        has_it: impl Fn(Path) -> bool,
    ) -> Vec<Path> {
        let mut found: Vec<Path> = match *reach {
            Reach::Inline(within) => {
                let declarations = until(self.inline_declarations.get(&(within, name)), limit).iter();
                declarations.map(|&(_, namespace)| namespace).filter(|&namespace| has_it(namespace)).collect()
            }
            Reach::Nominated(within, ref nominators) => {
                let in_view =
                    |&nominator| self.declarers_in_view(nominator, within, name, limit, usize::MAX, &has_it);
                nominators.iter().flat_map(in_view).collect()
            }
            Reach::Beyond(start) => {
                // One alone is hidden by no other.
                match self.declarers_in_view(Nominator::Namespace(start), Path::ROOT, name, limit, 2, &has_it)
                    [..]
                {
                    [] => Vec::new(),
                    [only] => vec![only],
                    _ => self.nearest(start, name, limit, &has_it),
                }
            }
        };
        let mut seen = FxHashSet::default();
        found.retain(|&namespace| seen.insert(namespace));
        found
    }

    /// Goes through the declarations or the namespaces in view, whichever are fewer.
    fn declarers_in_view(
        &mut self,
        nominator: Nominator,
        within: Path,
        name: Symbol,
        limit: u32,
        most: usize,
        has_it: &impl Fn(Path) -> bool,
    ) -> Vec<Path> {
        if until(self.declarations.get(&(within, name)), limit).is_empty() {
            return Vec::new();
        }
        let in_view = self.in_view(nominator, limit);
        let declarations = until(self.declarations.get(&(within, name)), limit);
        let mut count = 0;
        let has_fewer_in_view = in_view.iter().all(|run| {
            count += run.len();
            count < declarations.len()
        });
        let mut seen = FxHashSet::default();
        let is_wanted = |&namespace: &Path| has_it(namespace) && seen.insert(namespace);
        if has_fewer_in_view {
            let is_within = |namespace: &Path| namespace.ancestors().skip(1).any(|outer| outer == within);
            let namespaces = in_view.iter().cloned().flatten().map(|number| self.numbered[number]);
            namespaces.filter(is_within).filter(is_wanted).take(most).collect()
        } else {
            let is_in_view =
                |namespace: &Path| self.numbers.get(namespace).is_some_and(|number| in_view.contains(number));
            declarations
                .iter()
                .map(|&(_, namespace)| namespace)
                .filter(is_in_view)
                .filter(is_wanted)
                .take(most)
                .collect()
        }
    }

    fn nearest(&self, start: Path, name: Symbol, limit: u32, has_it: &impl Fn(Path) -> bool) -> Vec<Path> {
        let (mut pending, mut seen, mut found) = (vec![start], FxHashSet::default(), Vec::new());
        while let Some(namespace) = pending.pop() {
            let inline = until(self.inline_declarations.get(&(namespace, name)), limit)
                .iter()
                .map(|&(_, inner)| inner);
            let earlier = found.len();
            found.extend([namespace].into_iter().chain(inline).filter(|&own| has_it(own)));
            if found.len() == earlier {
                let next = until(self.of_namespaces.get(&namespace), limit).iter().map(|&(_, next)| next);
                pending.extend(next.filter(|&next| seen.insert(next)));
            }
        }
        found
    }

    /// The key of what a nominator has in view, and its own directives.
    fn version(&self, nominator: Nominator, limit: u32) -> ((Nominator, usize), &[(u32, Path)]) {
        match nominator {
            Nominator::Namespace(namespace) => (
                (nominator, until(Some(&self.late), limit).len()),
                until(self.of_namespaces.get(&namespace), limit),
            ),
            Nominator::Blocks(_) => ((nominator, until(Some(&self.all), limit).len()), &[]),
        }
    }

    /// The numbers of all the namespaces that a nominator leads to.
    fn in_view(&mut self, start: Nominator, limit: u32) -> Arc<RangeSet<usize>> {
        let (mut runs, mut pending) = (RangeSet::new(), vec![start]);
        while let Some(nominator) = pending.pop() {
            let (key, own) = self.version(nominator, limit);
            let known = self.in_view.get(&key).and_then(|known| known.range(..=own.len()).next_back());
            let mut next: Vec<Path> = Vec::new();
            match known {
                Some((&count, known)) if count == own.len() && nominator == start => return known.clone(),
                Some((_, known)) => runs.extend(known.iter().cloned()),
                None if let Some(directive) = self.of_blocks.get(&nominator) => {
                    pending.extend(directive.earlier);
                    next.push(directive.namespace);
                }
                None => {}
            }
            next.extend(own[known.map_or(0, |(&count, _)| count)..].iter().map(|&(_, namespace)| namespace));
            for namespace in next {
                let number = self.numbers[&namespace];
                if !runs.contains(&number) {
                    runs.insert(number..number + 1);
                    pending.push(Nominator::Namespace(namespace));
                }
            }
        }
        let (key, own) = self.version(start, limit);
        let (count, runs) = (own.len(), Arc::new(runs));
        self.in_view.entry(key).or_default().insert(count, runs.clone());
        runs
    }
}
