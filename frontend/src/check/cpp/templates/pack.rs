//! Which element a pack stands for (C++17 17.5.3). A pattern is read once to find its packs, and again for each element.

use crate::scope::cpp::Frame;
use crate::syntax::TokenIndex;

#[derive(Default)]
pub(crate) struct Packs {
    cursor: PackCursor,
    /// The length of each pack that has been named and not yet expanded.
    named: Vec<(usize, TokenIndex)>,
    /// Whether the element is itself the expansion of a pack that has no arguments yet.
    pub(in crate::check) is_open_ended: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PackCursor {
    /// There is no pattern around here.
    #[default]
    Outside,
    /// What may be a pattern is being read for the first time.
    Searching,
    Element(usize),
    /// The pattern has packs with arguments and packs without. Only the latter stand for anything, so as to be deduced.
    Unbound,
}

impl Packs {
    /// As they are at the start of some tokens.
    pub fn in_frame(frame: &Frame) -> Self {
        let cursor = frame.element.map_or(PackCursor::Outside, |index| PackCursor::Element(index as usize));
        Self { cursor, ..Self::default() }
    }

    pub fn cursor(&self) -> PackCursor {
        self.cursor
    }

    pub fn move_to(&mut self, cursor: PackCursor) -> PackCursor {
        std::mem::replace(&mut self.cursor, cursor)
    }

    pub fn element(&self) -> Option<usize> {
        if let PackCursor::Element(index) = self.cursor { Some(index) } else { None }
    }

    /// Notes that a pack is named, and gives the element that it stands for.
    pub fn name(&mut self, length: usize, at: TokenIndex) -> Option<usize> {
        self.named.push((length, at));
        self.element().filter(|&index| index < length)
    }

    pub fn named_count(&self) -> usize {
        self.named.len()
    }

    #[inline]
    pub fn take_named(&mut self, since: usize) -> Vec<(usize, TokenIndex)> {
        if since == self.named.len() { Vec::new() } else { self.named.drain(since..).collect() }
    }

    pub fn select(&mut self, cursor: PackCursor, is_open_ended: bool) {
        (self.cursor, self.is_open_ended) = (cursor, is_open_ended);
    }

    pub fn is_open_ended(&self) -> bool {
        self.is_open_ended
    }
}
