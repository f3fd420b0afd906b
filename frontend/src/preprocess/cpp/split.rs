//! Finds where the declarations of C++ end, and the functions that their classes define, by tokens alone.

use std::ops::Range;

use super::head::{Braces, Head};
use crate::preprocess::origin::Carried;
use crate::preprocess::split::begins_definition;
use crate::syntax::{Token, TokenFlags, TokenKind, sym};

/// A declaration, as places in a run of tokens.
pub(super) struct Span {
    pub tokens: Range<usize>,
    /// The end of the tokens if it has no body.
    pub body: usize,
    /// The `->` of a trailing return type.
    pub arrow: Option<usize>,
}

/// A declaration in a namespace, or what opens or closes a namespace.
pub(super) struct Declaration {
    pub whole: Span,
    /// The functions that its classes define, in order.
    pub members: Vec<Span>,
}

/// Follows the tokens of one [`Declaration`].
pub(in crate::preprocess) struct Splitter {
    next: usize,
    /// The innermost declaration, and those of the classes around it.
    head: Head,
    classes: Vec<Head>,
    /// How many braces are open within the innermost declaration.
    depth: u32,
    /// The outermost of those and its place, until it is known what they were.
    braces: Option<(Braces, usize)>,
    /// The `{` that all other open ones are in.
    outermost: usize,
    /// The end of the last class that was closed.
    class_end: usize,
    members: Vec<Span>,
}

impl Splitter {
    pub fn new(start: usize) -> Self {
        Self {
            next: start,
            head: Head::new(start),
            classes: Vec::new(),
            depth: 0,
            braces: None,
            outermost: start,
            class_end: start,
            members: Vec::new(),
        }
    }

    /// Whether it is within braces other than a class's.
    pub fn is_within_braces(&self) -> bool {
        self.depth > 0
    }

    pub fn is_within_class(&self) -> bool {
        !self.classes.is_empty()
    }

    pub(super) fn members(&self) -> &[Span] {
        &self.members
    }

    /// Takes the tokens that it has not seen, until a declaration ends. It may look past the end to find it.
    #[inline]
    pub(super) fn advance<T: Carried>(&mut self, tokens: &[T]) -> Option<Declaration> {
        while let Some(carried) = tokens.get(self.next) {
            self.next += 1;
            let ended = match self.depth {
                0 => self.take(carried.token(), &tokens[..self.next - 1]),
                _ => self.take_in_braces(carried.token()),
            };
            if ended.is_some() {
                return ended;
            }
        }
        None
    }

    #[inline]
    fn take_in_braces(&mut self, token: Token) -> Option<Declaration> {
        self.depth += u32::from(token.symbol() == sym::L_BRACE);
        self.depth -= u32::from(token.symbol() == sym::R_BRACE);
        if self.depth == 0 && matches!(self.braces, Some((Braces::Body, _))) {
            return self.end_declaration(self.next);
        }
        None
    }

    fn take<T: Carried>(&mut self, token: Token, before: &[T]) -> Option<Declaration> {
        let at = before.len();
        if matches!(self.braces, Some((Braces::PerhapsBody, _))) && !self.head.goes_on_with(token) {
            return self.end_declaration(at);
        }
        self.braces = None;
        let (start, is_in_class) = (self.head.start, !self.classes.is_empty());
        let symbol =
            |back: usize| before[start..].iter().nth_back(back).map(|carried| carried.token().symbol());
        match token.symbol() {
            sym::SEMICOLON => return self.end_declaration(at + 1),
            sym::R_BRACE => match self.classes.pop() {
                Some(class) => (self.head, self.class_end) = (class, at + 1),
                // What has lost its `;` must not take a namespace's brace with it.
                None => return self.end_declaration(at.max(start + 1)),
            },
            sym::NAMESPACE if !is_in_class && symbol(0) != Some(sym::USING) => {
                let first = at - usize::from(symbol(0) == Some(sym::INLINE));
                if first > start {
                    return self.end_declaration(first);
                }
            }
            sym::L_BRACE if !is_in_class && opens_scope(&before[start..]) => {
                return self.end_declaration(at + 1);
            }
            sym::L_BRACE => {
                self.outermost = if is_in_class { self.outermost } else { at };
                match self.head.take_braces() {
                    Braces::Members => {
                        self.classes.push(std::mem::replace(&mut self.head, Head::new(at + 1)))
                    }
                    braces => (self.depth, self.braces) = (1, Some((braces, at))),
                }
            }
            sym::COLON if is_in_class && self.head.is_access_label() => self.head = Head::new(at + 1),
            _ => self.head.take(token, at),
        }
        None
    }

    /// Ends the innermost declaration, and gives it unless it is a member.
    fn end_declaration(&mut self, end: usize) -> Option<Declaration> {
        let head = std::mem::replace(&mut self.head, Head::new(end));
        let body = match self.braces.take() {
            Some((Braces::Body | Braces::PerhapsBody, brace)) => head.initializers.unwrap_or(brace),
            _ => end,
        };
        (self.next, self.depth) = (end, 0);
        let span = Span { tokens: head.start..end, body, arrow: head.arrow };
        if self.classes.is_empty() {
            return Some(Declaration { whole: span, members: std::mem::take(&mut self.members) });
        }
        // A class that has lost its `;` is no part of the next function, or its own would be repeated.
        let holds_members = self.members.last().is_some_and(|last| last.tokens.end > head.start);
        let tokens = if holds_members { self.class_end..end } else { span.tokens };
        self.members.extend((body < end).then_some(Span { tokens, ..span }));
        None
    }

    /// Ends all that is open.
    fn cut(&mut self, end: usize) -> Declaration {
        loop {
            if let Some(declaration) = self.end_declaration(end) {
                return declaration;
            }
            self.head = self.classes.pop().expect("a member has a class");
        }
    }
}

/// Whether a `{` after these tokens opens a namespace or a linkage specification.
pub(in crate::preprocess) fn opens_scope<T: Carried>(head: &[T]) -> bool {
    let token = |index: usize| head.get(index).map_or(Token::END, |carried| carried.token());
    match (token(0).symbol(), token(1).symbol()) {
        (sym::NAMESPACE, _) | (sym::INLINE, sym::NAMESPACE) => true,
        (sym::EXTERN, _) => head.len() == 2 && token(1).kind() == TokenKind::String,
        _ => false,
    }
}

/// Divides tokens that lack a closing brace or a semicolon somewhere.
pub(super) fn recover<T: Carried>(tokens: &[T]) -> Vec<Declaration> {
    let mut unmatched = Vec::new();
    for (at, carried) in tokens.iter().enumerate() {
        match carried.token().symbol() {
            sym::L_BRACE => unmatched.push(at),
            sym::R_BRACE => _ = unmatched.pop(),
            _ => {}
        }
    }
    let (mut declarations, mut splitter) = (Vec::new(), Splitter::new(0));
    while let Some(next) = tokens.get(splitter.next) {
        let at = splitter.next;
        let is_astray = next.token().flags().contains(TokenFlags::COLUMN_ONE)
            && (splitter.depth > 0 || !splitter.classes.is_empty())
            && unmatched.binary_search(&splitter.outermost).is_ok()
            && begins_outer_declaration(&tokens[at..]);
        declarations.extend(if is_astray {
            Some(splitter.cut(at))
        } else {
            splitter.advance(&tokens[..=at])
        });
    }
    if splitter.head.start < tokens.len() || !splitter.classes.is_empty() {
        declarations.push(splitter.cut(tokens.len()));
    }
    declarations
}

fn begins_outer_declaration<T: Carried>(tokens: &[T]) -> bool {
    let symbol = |index: usize| tokens.get(index).map(|carried| carried.token().symbol());
    match symbol(0) {
        Some(sym::TEMPLATE | sym::NAMESPACE) => true,
        Some(sym::PUBLIC | sym::PROTECTED | sym::PRIVATE) => false,
        Some(sym::CLASS | sym::STRUCT) if matches!(symbol(2), Some(sym::L_BRACE | sym::COLON)) => true,
        _ => begins_definition(tokens),
    }
}
