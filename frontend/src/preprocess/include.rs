//! `#include`, and the search for files (C99 6.10.2).

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::expand::string_contents;
use super::origin::Carried;
use super::reader::{Expander, steps};
use super::segment::Question;
use super::state::{Bookmark, Frame, MAX_INCLUDE_DEPTH, State};
use super::{IncludeRank, OpenError, OpenFile, headers};
use crate::diagnostic::{Message, errors};
use crate::lex::describe_stray;
use crate::syntax::{Token, TokenFlags, TokenKind, sym};

#[derive(Clone, Debug)]
pub(super) struct HeaderName {
    text: String,
    /// It is in quotes, so the search begins beside the including file.
    is_quoted: bool,
    search: Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    First,
    /// `#include_next`: after the include path that the current file was found in.
    Next,
}

impl HeaderName {
    /// A name that is written out, which need not consist of tokens.
    fn from_text(text: &str, search: Search) -> Option<Self> {
        let is_quoted = text.starts_with('"');
        let (name, _) = text.strip_prefix(['"', '<'])?.split_once(if is_quoted { '"' } else { '>' })?;
        Some(Self { text: name.to_owned(), is_quoted, search })
    }

    pub fn from_tokens(tokens: &[Token], search: Search) -> Option<Self> {
        let (&first, rest) = tokens.split_first()?;
        if let Some(text) = string_contents(first) {
            return Some(Self { text: text.to_owned(), is_quoted: true, search });
        }
        let length =
            rest.iter().position(|token| token.symbol() == sym::GT).filter(|_| first.symbol() == sym::LT)?;
        let mut text = String::new();
        for token in &rest[..length] {
            if token.flags().contains(TokenFlags::LEADING_SPACE) && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(&token.symbol().text());
        }
        Some(Self { text, is_quoted: false, search })
    }

    pub fn is_absolute(&self) -> bool {
        self.path().has_root()
    }

    /// Kernels that were written on Windows separate folders with backslashes.
    fn path(&self) -> PathBuf {
        self.text.replace('\\', "/").into()
    }
}

impl State<'_> {
    /// Looks for a header on behalf of one of the segment's files, and adds it to them.
    pub fn search(&mut self, from: u32, name: &HeaderName) -> Result<Option<u32>, Message> {
        let Some(file) = self.find(&self.files[from as usize], name)? else { return Ok(None) };
        self.files.push(file.in_lexicon(self.lexicon));
        Ok(Some(self.files.len() as u32 - 1))
    }

    fn find(&self, includer: &OpenFile, name: &HeaderName) -> Result<Option<OpenFile>, Message> {
        let relative = name.path();
        let open = |folder: &Path, searched_paths, is_system| {
            let path: Arc<Path> = folder.join(&relative).into();
            match self.host.open(&path) {
                Ok(source) => Ok(Some(OpenFile { path, source, searched_paths, is_system })),
                Err(OpenError::Missing) => Ok(None),
                Err(OpenError::Unreadable(reason)) => Err(errors::unreadable_file(path.display(), &reason)),
            }
        };
        let looks_beside = (name.is_quoted && name.search == Search::First) || relative.is_absolute();
        if let Some(folder) = includer.path.parent().filter(|_| looks_beside)
            && let Some(file) = open(folder, includer.searched_paths, includer.is_system)?
        {
            return Ok(Some(file));
        }
        let paths = self.input.include_paths;
        let skipped = if name.search == Search::Next { includer.searched_paths } else { 0 };
        let first_after_built_in = paths.partition_point(|path| path.rank < IncludeRank::Last);
        for (index, path) in paths.iter().enumerate().skip(skipped) {
            if index == first_after_built_in
                && let Some(file) = headers::built_in(&name.text)
            {
                return Ok(Some(file));
            }
            if (name.is_quoted || path.rank != IncludeRank::Quoted)
                && let Some(file) =
                    open(&path.folder, index + 1, includer.is_system || path.rank.is_system())?
            {
                return Ok(Some(file));
            }
        }
        Ok(headers::built_in(&name.text))
    }

    /// Whether one of the segment's files has said `#pragma once`, in an earlier segment or as one of `own`.
    pub fn said_once(&self, file: u32, own: &[u32]) -> bool {
        let file = &self.files[file as usize];
        let fingerprint = file.source.fingerprint;
        let earlier = self.once.get(&fingerprint).into_iter().flatten();
        earlier.chain(own.iter().map(|&own| &self.files[own as usize])).any(|other| {
            other.source.fingerprint == fingerprint && self.host.is_same_file(&other.path, &file.path)
        })
    }
}

impl<T: Carried> Expander<'_, '_, T> {
    pub fn include(&mut self, operand: &str, search: Search) {
        self.site = self.operand(1);
        let name = HeaderName::from_text(operand, search).or_else(|| {
            HeaderName::from_tokens(&self.expand_line(&self.state.lexicon.tokens(operand)), search)
        });
        let Some(name) = name.filter(|name| !name.text.is_empty()) else {
            let message = match self.state.lexicon.tokens(operand).first() {
                Some(first) if first.kind() == TokenKind::Stray => describe_stray(&first.symbol().text()),
                _ => errors::malformed_include(),
            };
            self.fatal(message);
            return;
        };
        match self.search(&name) {
            Ok(Some(file)) => self.enter(file),

            Ok(None) => {
                let is_standard = self.state.input.dialect.language == crate::dialect::Language::Cpp
                    && !name.text.contains('.');
                if let Some(problem) = self.fatal(errors::missing_include(&name.text)) {
                    problem.missing_include = Some(name.text.to_string());
                    problem.help = Some(if is_standard {
                        "C++ for OpenCL has no standard library"
                    } else {
                        "name the folder that holds it with `-I`"
                    });
                }
            }
            Err(message) => _ = self.fatal(message),
        }
    }

    pub fn has_include(&mut self, name: HeaderName) -> bool {
        self.search(&name) != Ok(None)
    }

    fn search(&mut self, name: &HeaderName) -> Result<Option<u32>, Message> {
        self.charge(steps::SEARCH + name.text.len());
        if self.has_stopped {
            return Ok(None);
        }
        let from = self.bookmark().file;
        let file = self.state.search(from, name).inspect_err(|_| self.segment.is_private = true)?;
        let found = file.map(|file| self.state.files[file as usize].source.fingerprint);
        self.segment.questions.push(Question::Search { from, name: name.clone(), found });
        Ok(file)
    }

    fn enter(&mut self, file: u32) {
        let answer = self.state.said_once(file, &self.segment.once);
        self.segment.questions.push(Question::Once { file, own: self.segment.once.len(), answer });
        if answer {
            return;
        }
        if self.state.frames.len() >= MAX_INCLUDE_DEPTH {
            return self.stop(errors::includes_too_deep(MAX_INCLUDE_DEPTH));
        }
        let bookmark = Bookmark { file, ..Bookmark::default() };
        self.state.frames.push(Frame { file: self.state.files[file as usize].clone(), bookmark });
        self.segment.depth = self.segment.depth.max(self.state.frames.len().saturating_sub(self.first_level));
        self.has_crossed_files = true;
    }
}
