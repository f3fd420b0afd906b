//! Divides a unit's tokens into items, and each item into its head and its body, with no parsing. That is what lets
//! a body be compared, shared and checked apart from the rest of its unit.

mod head;
mod items;
mod shapes;

use std::ops::Range;

pub(super) use shapes::opens_scope;

use self::head::{Braces, Head};
use crate::lex::Lexicon;
use crate::preprocess::origin::Carried;
use crate::syntax::{Token, TokenFlags, sym};

/// A declaration, as places in a run of tokens.
struct Span {
    pub tokens: Range<usize>,
    /// The end of the tokens if it has no body.
    pub body: usize,
    /// The `->` of a trailing return type.
    pub arrow: Option<usize>,
}

/// A declaration at file scope or in a namespace, or what opens or closes a namespace.
struct Declaration {
    pub whole: Span,
    /// The functions that its classes define, in order.
    pub members: Vec<Span>,
}

/// Follows the tokens of one [`Declaration`].
pub(super) struct Splitter {
    is_cpp: bool,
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
    pub fn new(lexicon: Lexicon) -> Self {
        let is_cpp = lexicon == Lexicon::Cpp;
        Self {
            is_cpp,
            next: 0,
            head: Head::new(0, is_cpp),
            classes: Vec::new(),
            depth: 0,
            braces: None,
            outermost: 0,
            class_end: 0,
            members: Vec::new(),
        }
    }

    pub fn is_within_braces(&self) -> bool {
        self.depth > 0 || !self.classes.is_empty()
    }

    /// Whether it is within braces other than those of a class of C++.
    pub fn may_be_in_body(&self) -> bool {
        self.depth > 0
    }

    /// Takes the next token if it cannot end anything, as most tokens cannot: those of bodies and initializers.
    #[inline(always)]
    fn passes_over(&mut self, token: Token) -> bool {
        let is_inner = self.depth > 0 && !matches!(token.symbol(), sym::L_BRACE | sym::R_BRACE);
        self.next += usize::from(is_inner);
        is_inner
    }

    /// Takes the tokens that it has not seen, until a declaration ends. It may look past the end to find it.
    #[inline]
    fn advance<T: Carried>(&mut self, tokens: &[T]) -> Option<Declaration> {
        while let Some(carried) = tokens.get(self.next) {
            self.next += 1;
            let end = match self.depth {
                0 => self.take(carried.token(), &tokens[..self.next - 1]),
                _ => self.take_in_braces(carried.token()),
            };
            if let Some(end) = end
                && let Some(declaration) = self.end_declaration(&tokens[..end])
            {
                return Some(declaration);
            }
        }
        None
    }

    #[inline]
    fn take_in_braces(&mut self, token: Token) -> Option<usize> {
        self.depth += u32::from(token.symbol() == sym::L_BRACE);
        self.depth -= u32::from(token.symbol() == sym::R_BRACE);
        if self.depth == 0 && matches!(self.braces, Some((Braces::Body, _))) {
            return Some(self.next);
        }
        None
    }

    /// Gives the end of the innermost declaration, if this token shows it.
    fn take<T: Carried>(&mut self, token: Token, before: &[T]) -> Option<usize> {
        let at = before.len();
        if matches!(self.braces, Some((Braces::PerhapsBody, _))) && !self.head.goes_on_with(token) {
            return Some(at);
        }
        self.braces = None;
        let (start, is_in_class) = (self.head.start, !self.classes.is_empty());
        let symbol =
            |back: usize| before[start..].iter().nth_back(back).map(|carried| carried.token().symbol());
        match token.symbol() {
            sym::SEMICOLON => return Some(at + 1),
            sym::R_BRACE => match self.classes.pop() {
                Some(class) => (self.head, self.class_end) = (class, at + 1),
                // What has lost its `;` must not take a namespace's brace with it.
                None if self.is_cpp => return Some(at.max(start + 1)),
                None => return Some(at + 1),
            },
            sym::NAMESPACE if self.is_cpp && !is_in_class && symbol(0) != Some(sym::USING) => {
                let first = at - usize::from(symbol(0) == Some(sym::INLINE));
                if first > start {
                    return Some(first);
                }
            }
            sym::L_BRACE if self.is_cpp && !is_in_class && opens_scope(&before[start..]) => {
                return Some(at + 1);
            }
            sym::L_BRACE => {
                self.outermost = if is_in_class { self.outermost } else { at };
                match self.head.take_braces(&before[start..]) {
                    Braces::Members => {
                        self.classes.push(std::mem::replace(&mut self.head, Head::new(at + 1, self.is_cpp)))
                    }
                    braces => (self.depth, self.braces) = (1, Some((braces, at))),
                }
            }
            sym::COLON if is_in_class && self.head.is_access_label() => {
                self.head = Head::new(at + 1, self.is_cpp)
            }
            _ => self.head.take(token, at),
        }
        None
    }

    /// Ends the innermost declaration, and gives it unless it is a member.
    fn end_declaration<T: Carried>(&mut self, tokens: &[T]) -> Option<Declaration> {
        let end = tokens.len();
        let head = std::mem::replace(&mut self.head, Head::new(end, self.is_cpp));
        let body = match self.braces.take() {
            Some((Braces::Body | Braces::PerhapsBody, brace)) => head.initializers.unwrap_or(brace),
            _ if !self.is_cpp
                && let Some(equals) = head.sole_initializer() =>
            {
                shapes::array_body(&tokens[head.start..], equals - head.start)
                    .map_or(end, |body| head.start + body)
            }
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
    fn cut<T: Carried>(&mut self, tokens: &[T]) -> Declaration {
        loop {
            if let Some(declaration) = self.end_declaration(tokens) {
                return declaration;
            }
            self.head = self.classes.pop().expect("a member has a class");
        }
    }
}

/// Divides tokens that lack a closing brace or a semicolon somewhere.
fn recover<T: Carried>(tokens: &[T], lexicon: Lexicon) -> Vec<Declaration> {
    let mut unmatched = Vec::new();
    for (at, carried) in tokens.iter().enumerate() {
        match carried.token().symbol() {
            sym::L_BRACE => unmatched.push(at),
            sym::R_BRACE => _ = unmatched.pop(),
            _ => {}
        }
    }
    let (mut declarations, mut splitter) = (Vec::new(), Splitter::new(lexicon));
    while let Some(next) = tokens.get(splitter.next) {
        let at = splitter.next;
        let is_astray = next.token().flags().contains(TokenFlags::COLUMN_ONE)
            && splitter.is_within_braces()
            && unmatched.binary_search(&splitter.outermost).is_ok()
            && shapes::begins_outer_declaration(&tokens[at..]);
        declarations.extend(if is_astray {
            Some(splitter.cut(&tokens[..at]))
        } else {
            splitter.advance(&tokens[..=at])
        });
    }
    if splitter.head.start < tokens.len() || !splitter.classes.is_empty() {
        declarations.push(splitter.cut(tokens));
    }
    declarations
}
