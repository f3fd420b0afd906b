//! Narrows down which of many `.gitignore` patterns may match a path, so that a project with a `[[file]]` table for
//! each source does not try every table on every source.
//!
//! A pattern can match only a path that contains the plain text between its wildcards. Each is filed under the piece of
//! such text that the fewest others have, and one pass over a path finds all the pieces in it.

use std::mem;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct PatternIndex {
    /// `None` if there are no pieces.
    finder: Option<AhoCorasick>,
    /// The patterns that are filed under each of the finder's pieces.
    by_piece: Vec<Vec<usize>>,
    /// Those with no plain text.
    unfiled: Vec<usize>,
}

/// A path must contain one of these. There are several for `{a,b}`.
type Alternatives = Vec<String>;

impl PatternIndex {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        let all: Vec<Vec<Alternatives>> = patterns.map(requirements).collect();
        let mut counts = FxHashMap::<&str, usize>::default();
        all.iter().flatten().flatten().for_each(|piece| *counts.entry(piece).or_default() += 1);
        let popularity = |pieces: &&Alternatives| pieces.iter().map(|piece| counts[&**piece]).sum::<usize>();

        let (mut filed, mut unfiled) = (FxHashMap::<&str, Vec<usize>>::default(), Vec::new());
        for (pattern, requirements) in all.iter().enumerate() {
            match requirements.iter().min_by_key(popularity) {
                Some(pieces) => pieces.iter().for_each(|piece| filed.entry(piece).or_default().push(pattern)),
                None => unfiled.push(pattern),
            }
        }
        let (pieces, by_piece): (Vec<_>, Vec<_>) = filed.into_iter().unzip();
        let finder = (!pieces.is_empty()).then(|| {
            let built = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(pieces);
            built.expect("a file of settings is too small to exhaust the automaton's states")
        });
        Self { finder, by_piece, unfiled }
    }

    /// The numbers of the patterns that may match, in order.
    pub fn candidates(&self, path: &[u8]) -> Vec<usize> {
        let found = self.finder.iter().flat_map(|finder| finder.find_overlapping_iter(path));
        let filed = found.flat_map(|piece| &self.by_piece[piece.pattern().as_usize()]);
        let mut candidates: Vec<usize> = filed.chain(&self.unfiled).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

/// A `/` beside `**` or at either end need not be in the path, and a space at the end is dropped.
fn is_plain(character: char) -> bool {
    !character.is_whitespace() && !"/*?[]{},\\!".contains(character)
}

fn requirements(pattern: &str) -> Vec<Alternatives> {
    let (mut requirements, mut piece) = (Vec::new(), String::new());
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let joins_names = character == '/' && !piece.is_empty() && rest.starts_with(is_plain);
        if is_plain(character) || joins_names {
            piece.push(character);
            continue;
        }
        requirements.push(vec![mem::take(&mut piece)]);
        match character {
            '\\' => rest = rest.strip_prefix(|_| true).unwrap_or_default(),
            '[' => {
                // A class's first member may be `]`.
                let members = rest.strip_prefix(['!', '^']).unwrap_or(rest);
                let after = members.strip_prefix(|_| true).and_then(|members| members.split_once(']'));
                rest = after.map_or("", |(_, after)| after);
            }
            '{' => match rest.split_once('}').filter(|(inside, _)| !inside.contains(['{', '[', '\\'])) {
                Some((inside, after)) => {
                    requirements.push(inside.split(',').map(longest_piece).collect());
                    rest = after;
                }
                None => break,
            },
            _ => {}
        }
    }
    requirements.push(vec![piece]);
    requirements.retain(|pieces| !pieces.iter().any(String::is_empty));
    requirements
}

fn longest_piece(text: &str) -> String {
    let pieces = text.split(|character| !is_plain(character));
    pieces.max_by_key(|piece| piece.len()).unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use ignore::gitignore::GitignoreBuilder;

    use super::*;

    #[test]
    fn no_pattern_that_matches_is_left_out() {
        let parts = [
            "a",
            "b.cl",
            "/",
            "*",
            "**/",
            "?",
            "[a-b]",
            "[]a]",
            "[!a]",
            "{a,b.cl}",
            "{,a}",
            "{a,{b,*}}",
            "\\a",
            " ",
        ];
        let paths = ["a", "b.cl", "aa", "ab.cl", "a/b.cl", "b/a/a", "a a", "]b.cl", "ba/aab.cl"];
        let patterns = parts.iter().flat_map(|first| parts.map(|second| format!("{first}{second}")));
        let patterns: Vec<String> =
            patterns.flat_map(|start| ["", "a", "/b.cl"].map(|end| format!("{start}{end}"))).collect();
        let index = PatternIndex::new(patterns.iter().map(String::as_str));
        let mut matches = 0;
        for (number, pattern) in patterns.iter().enumerate() {
            let matcher = GitignoreBuilder::new(".").add_line(None, pattern).unwrap().build().unwrap();
            for path in
                paths.iter().filter(|path| matcher.matched_path_or_any_parents(path, false).is_ignore())
            {
                assert!(index.candidates(path.as_bytes()).contains(&number), "`{pattern}` matches `{path}`");
                matches += 1;
            }
        }
        assert!(matches > patterns.len());
    }

    #[test]
    fn a_path_meets_few_of_many_patterns() {
        for shape in ["u@_.cl", "common/**/u@_*.cl", "{u@_,v@_}.cl", "*[tu]@_.cl", "common/u@_.cl"] {
            let patterns: Vec<String> =
                (1000..2000).map(|number| shape.replace('@', &number.to_string())).collect();
            let index = PatternIndex::new(patterns.iter().map(String::as_str));
            assert_eq!(index.candidates(b"common/u1234_.cl"), [234], "{shape}");
        }
        let folders: Vec<String> =
            (0..100).map(|number| format!("{}/{}.cl", number / 10, number % 10)).collect();
        assert_eq!(PatternIndex::new(folders.iter().map(String::as_str)).candidates(b"4/2.cl"), [42]);
    }
}
