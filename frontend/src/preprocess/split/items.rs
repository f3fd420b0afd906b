//! Gathers the tokens of a segment into items. The functions that a class defines become items of their own.

use std::borrow::Cow;
use std::mem;

use super::{Declaration, Span, Splitter, recover};
use crate::fingerprint::Fingerprint;
use crate::preprocess::cpp::without_alternative;
use crate::preprocess::origin::Carried;
use crate::preprocess::reader::Expander;
use crate::syntax::place::Place;
use crate::syntax::{Item, PragmaState, Token, TokenFlags, TokenIndex, TokenKind, sym};

impl<T: Carried> Expander<'_, '_, T> {
    pub fn gather_items(&mut self) {
        loop {
            if self.splitter.may_be_in_body() {
                self.gather_ordinary_tokens();
                self.splitter.next = self.item.len();
            }
            let carried = self.next_expanded();
            let mut token = carried.token().without_digraph();
            if self.splitter.is_cpp {
                token = without_alternative(token);
            }
            if token.kind() == TokenKind::End {
                return self.add_declarations(&recover(&self.item, self.state.lexicon));
            }
            self.item.push(carried.replaced(token));
            if !self.splitter.passes_over(token) && self.split_off_items() && self.is_at_boundary() {
                return;
            }
        }
    }

    /// Makes items of the declarations that have ended. Returns whether no token is left over.
    fn split_off_items(&mut self) -> bool {
        let members = self.splitter.members.len();
        while let Some(declaration) = self.splitter.advance(&self.item) {
            self.add_declarations(&[declaration]);
        }
        if let Some(member) = self.splitter.members.get(members) {
            self.restore_contraction(member.body);
        }
        self.item.is_empty()
    }

    /// `FP_CONTRACT` within braces ends with them (C99 7.12.2).
    fn restore_contraction(&mut self, body: usize) {
        let contraction_off = self.pragmas_from(body)[0].1.contraction_off;
        if contraction_off != self.state.pragmas.contraction_off {
            self.set_pragmas(PragmaState { contraction_off, ..self.state.pragmas });
        }
    }

    /// The state that holds at a token of the unfinished item, and all later ones.
    fn pragmas_from(&self, at: usize) -> &[(TokenIndex, PragmaState)] {
        &self.pragma_states[self.pragma_states.partition_point(|(from, _)| from.0 as usize <= at) - 1..]
    }

    /// Makes items of the first tokens of the unfinished item.
    fn add_declarations(&mut self, declarations: &[Declaration]) {
        let Some(Declaration { whole: last, .. }) = declarations.last() else { return };
        let end = last.tokens.end;
        if self.pragma_states.last().is_some_and(|(from, _)| (from.0 as usize) < end) {
            self.restore_contraction(last.tokens.start);
        }
        let first_item = self.segment.items.len() as u32;
        let mut tokens = mem::take(&mut self.item);
        let layouts: Vec<Layout> =
            declarations.iter().map(|declaration| self.add(declaration, &tokens)).collect();
        if !self.has_stopped {
            self.move_places(first_item, &layouts, end);
        }
        tokens.drain(..end);
        (self.item, self.splitter) = (tokens, Splitter::new(self.state.lexicon));
        let moved = |&(from, state): &(TokenIndex, _)| (TokenIndex(from.0.saturating_sub(end as u32)), state);
        self.pragma_states = self.pragmas_from(end).iter().map(moved).collect();
    }

    fn add<'d>(&mut self, declaration: &'d Declaration, run: &[T]) -> Layout<'d> {
        let Declaration { whole, members } = declaration;
        let mut layout = Layout { declaration, item: self.segment.items.len() as u32, markers: Vec::new() };
        let (mut kept, mut from) = (Vec::new(), whole.tokens.start);
        for member in members {
            kept.extend_from_slice(&run[from..member.body]);
            layout.markers.push(kept.len());
            kept.push(run[member.body].replaced(Token::new(TokenKind::Marker, sym::BODY)));
            from = member.tokens.end;
        }
        let rest = &run[from..whole.tokens.end];
        let kept = if members.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned([&kept, rest].concat()) };

        // What a member's body switches on and off again leaves no trace in its class.
        let mut states: Vec<(TokenIndex, PragmaState)> = Vec::new();
        for &(from, state) in self.pragmas_from(whole.tokens.start) {
            if from.0 as usize >= whole.tokens.end {
                break;
            }
            let from = layout.in_whole(from.0 as usize).token;
            states.pop_if(|(latest, _)| *latest == from);
            if states.last().is_none_or(|&(_, latest)| latest != state) {
                states.push((from, state));
            }
        }
        let item = new_item(without_flags(&kept), layout.in_whole(whole.body).token.0 as usize, 0, &states);
        self.push_item(&kept, if self.splitter.is_cpp { marked(item, whole, run, false) } else { item });
        for member in members {
            let (tokens, start) = (&run[member.tokens.clone()], member.tokens.start);
            let item =
                new_item(without_flags(tokens), member.body - start, start as u32, &self.pragma_states);
            self.push_item(tokens, marked(item, member, run, true));
        }
        layout
    }

    /// Problems and pragmas were placed as if the run were one item.
    fn move_places(&mut self, run_item: u32, layouts: &[Layout], end: usize) {
        let next_item = self.segment.items.len() as u32;
        let places = |place: Place| {
            let at = place.token.0 as usize;
            match layouts.get(layouts.partition_point(|layout| layout.declaration.whole.tokens.end <= at)) {
                Some(layout) => (layout.in_whole(at), layout.among_members(at)),
                None => [Place { item: next_item, token: TokenIndex((at - end) as u32) }; 2].into(),
            }
        };
        for problem in
            self.segment.problems.iter_mut().rev().take_while(|found| found.before.item == run_item)
        {
            problem.before = places(problem.before).0;
        }
        let pragmas = self.segment.warning_pragmas.iter_mut().rev();
        for pragma in pragmas.take_while(|pragma| pragma.before.item == run_item) {
            (pragma.before, pragma.among_members) = places(pragma.before);
        }
    }
}

/// Where the tokens of a declaration went.
struct Layout<'d> {
    declaration: &'d Declaration,
    item: u32,
    /// For each member, the place of its marker.
    markers: Vec<usize>,
}

impl Layout<'_> {
    /// The first token of the declaration's own item that does not come before `at`.
    fn in_whole(&self, at: usize) -> Place {
        let Declaration { whole, members } = self.declaration;
        let token = match members.partition_point(|member| member.body < at).checked_sub(1) {
            Some(last) => self.markers[last] + 1 + at.saturating_sub(members[last].tokens.end),
            None => at.saturating_sub(whole.tokens.start),
        };
        Place { item: self.item, token: TokenIndex(token as u32) }
    }

    /// Likewise in the items that follow.
    fn among_members(&self, at: usize) -> Place {
        let members = &self.declaration.members;
        let earlier = members.partition_point(|member| member.tokens.end <= at);
        let token = members.get(earlier).map_or(0, |member| at.saturating_sub(member.tokens.start));
        Place { item: self.item + 1 + earlier as u32, token: TokenIndex(token as u32) }
    }
}

/// Adds what only the items of C++ have.
fn marked<T: Carried>(mut item: Item, span: &Span, run: &[T], is_member: bool) -> Item {
    let has =
        |symbol, from: usize| run[from..span.body].iter().any(|carried| carried.token().symbol() == symbol);
    let result = span.arrow.filter(|&arrow| arrow < span.body).unwrap_or(span.tokens.start);
    let is_read = item.has_body() && (has(sym::CONSTEXPR, span.tokens.start) || has(sym::AUTO, result));
    if is_member || is_read {
        (item.is_member, item.is_body_read_by_heads) = (is_member, is_read);
        item.fingerprint = Fingerprint::of(&(item.fingerprint, is_member, is_read));
        item.head_fingerprint =
            if is_read { item.fingerprint } else { Fingerprint::of(&(item.head_fingerprint, is_member)) };
    }
    item
}

fn without_flags<T: Carried>(tokens: &[T]) -> Box<[Token]> {
    tokens.iter().map(|token| token.token().with_flags(TokenFlags::empty())).collect()
}

/// The tokens begin at `start` in the run that `states` describes.
fn new_item(
    tokens: Box<[Token]>,
    body_start: usize,
    start: u32,
    states: &[(TokenIndex, PragmaState)],
) -> Item {
    let (earlier, later) = states.split_at(states.partition_point(|(from, _)| from.0 <= start));
    let pragmas = earlier.last().map(|&(_, state)| state).unwrap_or_default();
    let later = later.iter().map(|&(from, state)| (TokenIndex(from.0 - start), state));
    let pragma_changes: Box<[_]> = later.take_while(|(from, _)| (from.0 as usize) < tokens.len()).collect();

    let (head, body) = tokens.split_at(body_start);
    let in_head = pragma_changes.partition_point(|(from, _)| (from.0 as usize) < body_start);
    let head_fingerprint = Fingerprint::of(&(head, pragmas, &pragma_changes[..in_head], body.is_empty()));
    let fingerprint = match body {
        [] => head_fingerprint,
        _ => Fingerprint::of(&(
            head_fingerprint,
            Fingerprint::of_bytes(bytemuck::cast_slice(body)),
            &pragma_changes,
        )),
    };
    let body_start = TokenIndex(body_start as u32);
    Item {
        tokens,
        body_start,
        is_member: false,
        is_body_read_by_heads: false,
        pragmas,
        pragma_changes,
        head_fingerprint,
        fingerprint,
        portable: Default::default(),
    }
}
