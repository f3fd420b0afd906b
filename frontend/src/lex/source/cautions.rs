//! Warnings on what is no token: comments, joined lines, trigraphs, unusual characters and skipped directives. They are
//! found once for a file, and given wherever their chunk is read.

use std::ops::Range;

use memchr::{memchr_iter, memchr2};

use super::{ChunkKind, Directive, SourceFile};
use crate::diagnostic::{Message, warnings};
use crate::lex::splice::Change;
use crate::syntax::TokenKind;

#[derive(Debug)]
pub(crate) struct Caution {
    chunk: u32,
    /// In the original text.
    pub bytes: Range<u32>,
    pub message: Message,
}

/// Each message takes memory, and a file that is not text could have one for every byte.
const MOST_OF_A_KIND: usize = 100;

impl SourceFile {
    pub(crate) fn cautions_in(&self, chunk: u32) -> impl Iterator<Item = &Caution> {
        let first = self.cautions.partition_point(|caution| caution.chunk < chunk);
        self.cautions[first..].iter().take_while(move |caution| caution.chunk == chunk)
    }

    /// `comments` are in order. Like all offsets here, they are in the spliced text.
    pub(super) fn find_cautions(&self, comments: &[Range<u32>]) -> Vec<Caution> {
        let nested = comments.iter().filter_map(|comment| self.nested_comment(comment));
        let mut found: Vec<_> = nested.take(MOST_OF_A_KIND).collect();
        found.extend(self.odd_changes(comments).take(MOST_OF_A_KIND));
        if !self.original.is_ascii() {
            found.extend(self.unusual_characters(comments).take(MOST_OF_A_KIND));
        }
        found.extend(self.null_bytes(comments).take(MOST_OF_A_KIND));
        found.extend(self.odd_directives());
        found.extend(self.broken_guard());
        found.sort_by_key(|caution| (caution.chunk, caution.bytes.start));
        found
    }

    fn chunk_at(&self, offset: u32) -> Option<u32> {
        let chunk = self.chunks.partition_point(|chunk| chunk.span.end < offset);
        (self.chunks.get(chunk)?.span.start <= offset).then_some(chunk as u32)
    }

    fn caution(&self, span: Range<u32>, message: Message) -> Option<Caution> {
        let Range { start, end } = self.original_range(&span);
        Some(Caution { chunk: self.chunk_at(span.start)?, bytes: start as u32..end as u32, message })
    }

    fn nested_comment(&self, comment: &Range<u32>) -> Option<Caution> {
        let whole = &self.spliced_text().as_bytes()[comment.start as usize..comment.end as usize];
        let inside = whole.strip_prefix(b"/*")?.strip_suffix(b"*/")?;
        let slash = memchr_iter(b'/', inside).find(|&slash| inside.get(slash + 1) == Some(&b'*'))?;
        let start = comment.start + 2 + slash as u32;
        self.caution(start..start + 2, warnings::nested_comment())
    }

    fn odd_changes(&self, comments: &[Range<u32>]) -> impl Iterator<Item = Caution> {
        let text = self.spliced_text();
        self.spliced.iter().flat_map(|spliced| &spliced.changes).filter_map(move |(change, after, bytes)| {
            let comment = around(comments, after.saturating_sub(1));
            let is_to_line_end = |comment: &Range<u32>| text[comment.start as usize..].starts_with("//");
            let message = match (change, comment) {
                (Change::Trigraph, None) => warnings::trigraph(),
                (Change::LooseSplice, None) => warnings::loose_splice(),
                (Change::Splice | Change::LooseSplice, Some(comment)) if is_to_line_end(comment) => {
                    let rest = text[*after as usize..comment.end as usize].trim_start();
                    (!rest.is_empty() && !rest.starts_with("//")).then(warnings::continued_comment)?
                }
                _ => return None,
            };
            Some(Caution { chunk: self.chunk_at(*after)?, bytes: bytes.clone(), message })
        })
    }

    fn unusual_characters(&self, comments: &[Range<u32>]) -> impl Iterator<Item = Caution> {
        let text = self.spliced_text();
        let starts = [0].into_iter().chain(comments.iter().map(|comment| comment.end as usize));
        let ends = comments.iter().map(|comment| comment.start as usize).chain([text.len()]);
        let gaps = starts
            .zip(ends)
            .filter_map(|(start, end)| Some((start, text.get(start..end).filter(|gap| !gap.is_ascii())?)));
        let characters = gaps.flat_map(|(start, gap)| {
            gap.char_indices().map(move |(offset, character)| ((start + offset) as u32, character))
        });
        characters.filter(|(_, character)| !character.is_ascii()).filter_map(|(offset, character)| {
            let (message, belongs_to_name) = match character {
                // The other look-alikes and invisible characters are in no name, and so are errors.
                '\u{1C3}' => (warnings::unicode_homoglyph(character.into(), '!'), true),
                '\u{200C}' | '\u{200D}' => (warnings::unicode_zero_width(character.into()), true),
                _ if character.is_whitespace() => (warnings::unicode_blank(character.into()), false),
                _ => return None,
            };
            let is_in_place = match around(self.token_spans(self.chunk_at(offset)?), offset) {
                Some(token) => {
                    belongs_to_name && !text[token.start as usize..offset as usize].contains(['"', '\''])
                }
                None => !belongs_to_name,
            };
            self.caution(offset..offset + character.len_utf8() as u32, is_in_place.then_some(message)?)
        })
    }

    fn null_bytes(&self, comments: &[Range<u32>]) -> impl Iterator<Item = Caution> {
        memchr_iter(0, self.spliced_text().as_bytes()).filter_map(|offset| {
            let offset = offset as u32;
            if around(comments, offset).or(around(self.token_spans(self.chunk_at(offset)?), offset)).is_some()
            {
                return None;
            }
            self.caution(offset..offset + 1, warnings::null_character())
        })
    }

    fn odd_directives(&self) -> Vec<Caution> {
        let (mut found, mut conditionals, mut first_push) = (Vec::new(), Vec::new(), None);
        for (chunk, number) in self.chunks.iter().zip(0..) {
            let ChunkKind::Directive(directive) = chunk.kind else { continue };
            match directive {
                Directive::If | Directive::Ifdef | Directive::Ifndef => conditionals.push(number),
                Directive::Endif => _ = conditionals.pop(),
                _ if found.len() >= MOST_OF_A_KIND => break,
                Directive::Define => found.extend(self.unclosed_quote(number)),
                // A skipped chunk is never read, so the warning comes with the start of its conditional.
                Directive::Unknown if let Some(&chunk) = conditionals.last() => {
                    found.extend(self.misspelt_directive(number).map(|caution| Caution { chunk, ..caution }))
                }
                Directive::Pragma if first_push.is_none() && self.text(number).contains("push") => {
                    first_push = self.operand_text(number).starts_with("pack").then_some(chunk.span.clone())
                }
                _ => {}
            }
        }
        // A `pop` may be in a macro, or in the name of a header.
        let lacks_pop =
            |_: &Range<u32>| self.spliced_text().split("pop").skip(1).all(|rest| rest.starts_with("count"));
        found.extend(
            first_push.filter(lacks_pop).and_then(|span| self.caution(span, warnings::unmatched_pack_push())),
        );
        found
    }

    fn unclosed_quote(&self, chunk: u32) -> Option<Caution> {
        memchr2(b'"', b'\'', self.text(chunk).as_bytes())?;
        let is_unclosed = |span: &&Range<u32>| {
            let token = &self.spliced_text()[span.start as usize..span.end as usize];
            token.starts_with(['"', '\''])
                && self.lexicon.single_token(token).is_none_or(|token| token.kind() == TokenKind::Stray)
        };
        self.caution(self.token_spans(chunk).iter().find(is_unclosed)?.clone(), warnings::unclosed_quote())
    }

    /// One that is near a conditional directive.
    fn misspelt_directive(&self, chunk: u32) -> Option<Caution> {
        const LONGEST_NAME: usize = 8;
        let span = self.token_spans(chunk).first().filter(|span| span.len() <= LONGEST_NAME)?;
        let name = &self.spliced_text()[span.start as usize..span.end as usize];
        let distance = |meant: &&str| strsim::levenshtein(name, meant);
        let nearest = ["if", "ifdef", "ifndef", "elif", "else", "endif"].into_iter().min_by_key(distance)?;
        if distance(&nearest) > (name.len() / 3).max(1) || name.len() < 3 {
            return None;
        }
        self.caution(span.clone(), warnings::misspelt_directive(name, nearest))
    }

    /// `#ifndef A` and `#define B` around the whole file, where the names are alike and it never defines `A`.
    fn broken_guard(&self) -> Option<Caution> {
        let word =
            |chunk: u32, index| Some(&self.text(chunk)[self.lexicon.spans(self.text(chunk)).nth(index)?]);
        let is_blank =
            |chunk: u32| self.chunks[chunk as usize].kind == ChunkKind::Text && word(chunk, 0).is_none();
        let count = self.chunks.len() as u32;
        let test = (0..count).find(|&chunk| !is_blank(chunk))?;
        let definition = (test + 1..count).find(|&chunk| !is_blank(chunk))?;
        if (self.directive(test)?, self.directive(definition)?) != (Directive::Ifndef, Directive::Define) {
            return None;
        }
        let (tested, defined) = (word(test, 1)?, word(definition, 1)?);
        let defines_tested =
            |chunk| self.directive(chunk) == Some(Directive::Define) && word(chunk, 1) == Some(tested);
        const LONGEST_NAME: usize = 256;
        let length = tested.len().max(defined.len());
        let is_broken = tested != defined
            && (self.chunks[test as usize].group_end + 1..count).all(is_blank)
            && length <= LONGEST_NAME
            && strsim::levenshtein(tested, defined) <= length / 2
            && !(test..count).any(defines_tested);
        if !is_broken {
            return None;
        }
        self.caution(self.token_spans(definition)[1].clone(), warnings::broken_guard(tested, defined))
    }
}

/// The one of some spans, which are in order, that holds an offset.
fn around(spans: &[Range<u32>], offset: u32) -> Option<&Range<u32>> {
    spans.get(spans.partition_point(|span| span.end <= offset)).filter(|span| span.start <= offset)
}
