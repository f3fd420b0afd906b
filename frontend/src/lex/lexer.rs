//! Cuts spliced text into preprocessing tokens (C99 6.4). It never fails: what fits no rule is a stray token.

pub(super) mod cpp;

use std::ops::Range;

use memchr::{memchr_iter, memchr2};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::block::Block;
use crate::dialect::{Dialect, Language};
use crate::syntax::{Key, LockedSymbols, Symbol, Symbols, Token, TokenFlags, TokenKind, sym};

/// Whose rules cut a text into tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lexicon {
    C,
    Cpp,
}

impl Lexicon {
    pub fn of(dialect: &Dialect) -> Self {
        if dialect.language == Language::Cpp { Self::Cpp } else { Self::C }
    }

    /// The tokens of a text that begins at the start of a line.
    pub fn tokens(self, text: &str) -> Vec<Token> {
        self.tokens_and_starts(text, |_, _| {})
    }

    /// The same, and `take_start` is given the index and the offset of each on the way.
    pub fn tokens_and_starts(self, text: &str, take_start: impl FnMut(usize, usize)) -> Vec<Token> {
        match self {
            Self::C => tokens::<false>(text, take_start),
            Self::Cpp => tokens::<true>(text, take_start),
        }
    }

    /// Where each of [`Self::tokens`] lies.
    pub fn spans(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.lexemes(text).map(|lexeme| lexeme.span)
    }

    /// The token that is spelled `text`, if there is one.
    pub fn single_token(self, text: &str) -> Option<Token> {
        let lexeme = self.lexemes(text).next()?;
        (lexeme.span == (0..text.len()) && lexeme.kind != TokenKind::Stray).then(|| {
            let symbol = match lexeme.spelling {
                Spelling::Known(symbol) => symbol,
                _ => Symbol::intern(text),
            };
            Token::new(lexeme.kind, symbol)
        })
    }

    fn lexemes(self, text: &str) -> impl Iterator<Item = Lexeme> {
        let (mut c, mut cpp) = (Lexer::<false>::new(text), Lexer::<true>::new(text));
        std::iter::from_fn(move || if self == Self::C { c.next() } else { cpp.next() })
    }
}

fn tokens<const IS_CPP: bool>(text: &str, mut take_start: impl FnMut(usize, usize)) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 3 + 1);
    let mut lexer = Lexer::<IS_CPP>::new(text);
    while lexer.at < text.len() {
        lexer =
            Symbols::with(|symbols| some_tokens(lexer, &mut symbols.lock(), &mut tokens, &mut take_start));
    }
    tokens
}

/// Adds as many as one hold of the lock allows.
#[inline(never)]
fn some_tokens<'a, const IS_CPP: bool>(
    start: Lexer<'a, IS_CPP>,
    symbols: &mut LockedSymbols,
    tokens: &mut Vec<Token>,
    take_start: &mut impl FnMut(usize, usize),
) -> Lexer<'a, IS_CPP> {
    const BYTES_PER_LOCK: usize = 4096;
    let (mut lexer, text) = (start, start.text);
    let end = text.len().min(lexer.at + BYTES_PER_LOCK);
    while lexer.at < end {
        lexer.step(
            #[inline(always)]
            |Lexeme { kind, flags, span, spelling }| {
                take_start(tokens.len(), span.start);
                let symbol = match spelling {
                    Spelling::Known(symbol) => symbol,
                    Spelling::Short(key) if let Some(symbol) = symbols.find(key) => symbol,
                    Spelling::Byte(byte) if let Some(symbol) = symbols.find_byte(byte) => symbol,
                    Spelling::Byte(_) | Spelling::Short(_) | Spelling::Written => {
                        intern_written(symbols, &text[span])
                    }
                    Spelling::Escaped => intern_escaped(symbols, &text[span]),
                };
                tokens.push(Token::new(kind, symbol).add_flags(flags));
            },
        );
    }
    lexer
}

struct Lexeme {
    kind: TokenKind,
    flags: TokenFlags,
    span: Range<usize>,
    spelling: Spelling,
}

enum Spelling {
    Known(Symbol),
    /// These two are as written, in a form that is quicker to look up.
    Byte(u8),
    Short(Key),
    Written,
    /// An identifier with universal character names, which is the same as one with those characters.
    Escaped,
}

#[derive(Clone, Copy)]
struct Lexer<'a, const IS_CPP: bool> {
    text: &'a str,
    at: usize,
    /// Those of the next token, as far as the text before `at` gives them.
    flags: TokenFlags,
}

/// What a byte begins, as far as that byte alone can tell.
#[derive(Clone, Copy)]
enum Start {
    Blank,
    LineEnd,
    Identifier,
    Number,
    /// A punctuator that begins no longer one.
    Lone(Symbol),
    /// A punctuator, in both languages and whatever follows.
    Operator,
    /// A punctuator, unless it begins a number, a comment or C++'s `::`.
    LikelyOperator,
    Unknown,
}

static STARTS: [Start; 256] = {
    let mut table = [Start::Unknown; 256];
    let mut byte = 0u8;
    while byte < 0x80 {
        table[byte as usize] = match byte {
            _ if is_blank(byte) => Start::Blank,
            b'\n' | b'\r' => Start::LineEnd,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Start::Identifier,
            b'0'..=b'9' => Start::Number,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' => {
                Start::Lone(punctuator(&[byte]).unwrap())
            }
            b'=' | b'+' | b'-' | b'*' | b'&' | b'|' | b'^' | b'>' | b'!' | b'?' | b'~' | b'%' | b'#' => {
                Start::Operator
            }
            b'.' | b'/' | b'<' | b':' => Start::LikelyOperator,
            _ => Start::Unknown,
        };
        byte += 1;
    }
    table
};

type ByteSet = [bool; 256];

/// A word may be the prefix of a literal, or go on with a universal character name.
const MAY_EXTEND_IDENTIFIER: &ByteSet = &word_bytes_and(b"\"'\\");
const MAY_EXTEND_NUMBER: &ByteSet = &word_bytes_and(b".+-'");

/// Any byte beyond ASCII may be in a word.
const fn word_bytes_and(mut members: &[u8]) -> ByteSet {
    let (mut set, mut byte) = ([true; 256], 0u8);
    while byte < 0x80 {
        set[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
        byte += 1;
    }
    while let [member, rest @ ..] = members {
        set[*member as usize] = true;
        members = rest;
    }
    set
}

const FIRST_ON_LINE: TokenFlags =
    TokenFlags::LEADING_SPACE.union(TokenFlags::LINE_START).union(TokenFlags::COLUMN_ONE);

impl<const IS_CPP: bool> Iterator for Lexer<'_, IS_CPP> {
    type Item = Lexeme;

    #[inline(always)]
    fn next(&mut self) -> Option<Lexeme> {
        let mut next = None;
        while next.is_none() && self.at < self.text.len() {
            self.step(|lexeme| next = Some(lexeme));
        }
        next
    }
}

impl<'a, const IS_CPP: bool> Lexer<'a, IS_CPP> {
    fn new(text: &'a str) -> Self {
        Self { text, at: 0, flags: FIRST_ON_LINE }
    }

    /// Passes some white space, or gives a token to `take`. Each common kind of token has a call of its own, so that what
    /// `take` does with it is compiled for that kind alone.
    #[inline(always)]
    fn step(&mut self, take: impl FnOnce(Lexeme)) {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        match STARTS[usize::from(bytes[start])] {
            Start::Blank => {
                let mut end = start + 1;
                while bytes.get(end) == Some(&b' ') {
                    end += 1;
                }
                self.pass_space(end);
            }
            Start::LineEnd => (self.at, self.flags) = (start + 1, FIRST_ON_LINE),
            Start::Lone(symbol) => take(self.cut(start + 1, TokenKind::Punctuator, Spelling::Known(symbol))),
            Start::Identifier if self.is_one_byte(MAY_EXTEND_IDENTIFIER) => {
                take(self.cut(start + 1, TokenKind::Identifier, Spelling::Byte(bytes[start])))
            }
            Start::Number if self.is_one_byte(MAY_EXTEND_NUMBER) => {
                take(self.cut(start + 1, TokenKind::Number, Spelling::Byte(bytes[start])))
            }
            Start::Identifier if let Some((end, key)) = self.short_word(MAY_EXTEND_IDENTIFIER) => {
                take(self.cut(end, TokenKind::Identifier, Spelling::Short(key)))
            }
            Start::Number if let Some((end, key)) = self.short_word(MAY_EXTEND_NUMBER) => {
                take(self.cut(end, TokenKind::Number, Spelling::Short(key)))
            }
            Start::LikelyOperator
                if matches!(bytes.get(start + 1), Some(b'0'..=b'9' | b'/' | b'*' | b':')) =>
            {
                self.rare_step(take)
            }
            Start::Operator | Start::LikelyOperator if let Some(symbol) = punctuator(&bytes[start..]) => {
                take(self.cut(
                    start + symbol.known_text().len(),
                    TokenKind::Punctuator,
                    Spelling::Known(symbol),
                ))
            }
            _ => self.rare_step(take),
        }
    }

    #[inline(always)]
    fn rare_step(&mut self, take: impl FnOnce(Lexeme)) {
        match Self::space_or_token(self.text, self.at) {
            (end, Some((kind, spelling))) => take(self.cut(end, kind, spelling)),
            (end, None) => self.pass_space(end),
        }
    }

    /// The end of the comment, the unusual blank or the token of any kind that begins at `at`.
    #[inline(never)]
    fn space_or_token(text: &'a str, at: usize) -> (usize, Option<(TokenKind, Spelling)>) {
        let mut lexer = Self { at, ..Self::new(text) };
        if let Some(end) = lexer.unusual_space_end() {
            return (end, None);
        }
        let token = lexer.any_token();
        (lexer.at, Some(token))
    }

    #[inline(always)]
    fn pass_space(&mut self, end: usize) {
        (self.at, self.flags) = (end, (self.flags | TokenFlags::LEADING_SPACE) - TokenFlags::COLUMN_ONE);
    }

    #[inline(always)]
    fn cut(&mut self, end: usize, kind: TokenKind, spelling: Spelling) -> Lexeme {
        let lexeme = Lexeme { kind, flags: self.flags, span: self.at..end, spelling };
        (self.at, self.flags) = (end, TokenFlags::empty());
        lexeme
    }

    #[inline(always)]
    fn is_one_byte(&self, may_extend: &ByteSet) -> bool {
        self.text.as_bytes().get(self.at + 1).is_some_and(|&next| !may_extend[usize::from(next)])
    }

    /// The end and the key of the word that comes next, unless it is long, or the byte after it `may_extend` the token.
    #[inline(always)]
    fn short_word(&self, may_extend: &ByteSet) -> Option<(usize, Key)> {
        let block = Block::at(self.text.as_bytes(), self.at);
        let length = block.word_length();
        let is_whole = !may_extend[usize::from(*block.0.get(length)?)];
        is_whole.then(|| (self.at + length, Key::of_first(block.0, length)))
    }

    /// The end of the comment, or of the blank beyond ASCII, that comes next.
    #[inline(always)]
    fn unusual_space_end(&self) -> Option<usize> {
        let bytes = self.text.as_bytes();
        match bytes[self.at] {
            b'/' => comment_end(bytes, self.at).map(|end| end.unwrap_or(bytes.len())),
            0x80.. => blank_length(&bytes[self.at..]).map(|length| self.at + length),
            _ => None,
        }
    }

    #[inline(always)]
    fn any_token(&mut self) -> (TokenKind, Spelling) {
        let start = self.at;
        match self.text.as_bytes()[start..] {
            _ if IS_CPP && let Some(token) = self.cpp_token() => token,
            [b'L' | b'u' | b'U', b'"' | b'\'', ..] => self.literal(start + 1),
            [b'u', b'8', b'"', ..] => self.literal(start + 2),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => self.identifier(),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'"' | b'\'', ..] => self.literal(start),
            _ => self.punctuator(),
        }
    }

    #[inline(always)]
    fn punctuator(&mut self) -> (TokenKind, Spelling) {
        let Some(symbol) = punctuator(&self.text.as_bytes()[self.at..]) else { return self.unusual() };
        self.at += symbol.known_text().len();
        (TokenKind::Punctuator, Spelling::Known(symbol))
    }

    #[inline(always)]
    fn identifier(&mut self) -> (TokenKind, Spelling) {
        let bytes = self.text.as_bytes();
        let mut spelling = Spelling::Written;
        loop {
            self.at = word_end(bytes, self.at);
            if !matches!(bytes.get(self.at), Some(b'\\' | 0x80..)) {
                break;
            }
            let Some((_, length)) =
                first_character(&self.text[self.at..]).filter(|&(c, _)| is_xid_continue(c))
            else {
                break;
            };
            if bytes[self.at] == b'\\' {
                spelling = Spelling::Escaped;
            }
            self.at += length;
        }
        (TokenKind::Identifier, spelling)
    }

    /// C99 6.4.8.
    #[inline(always)]
    fn number(&mut self) -> (TokenKind, Spelling) {
        let bytes = self.text.as_bytes();
        loop {
            self.at = word_end(bytes, self.at + 1);
            match bytes[self.at - 1..] {
                [_, b'.', ..] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => {}
                _ => return (TokenKind::Number, Spelling::Written),
            }
        }
    }

    #[inline(always)]
    fn literal(&mut self, quote: usize) -> (TokenKind, Spelling) {
        let bytes = self.text.as_bytes();
        let end = literal_end(bytes, quote);
        self.at = end.unwrap_or_else(|line_end| line_end);
        let kind = match bytes[quote] {
            _ if end.is_err() => TokenKind::Stray,
            b'"' => TokenKind::String,
            _ => TokenKind::Character,
        };
        (kind, Spelling::Written)
    }

    #[inline(always)]
    fn unusual(&mut self) -> (TokenKind, Spelling) {
        match first_character(&self.text[self.at..]) {
            Some((character, _)) if !character.is_ascii() && is_xid_start(character) => self.identifier(),
            _ => {
                self.at = self.text.ceil_char_boundary(self.at + 1);
                (TokenKind::Stray, Spelling::Written)
            }
        }
    }
}

#[inline]
const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C | 0)
}

/// The length of the white space within a line that `bytes` begin with. Web pages indent with no-break spaces.
#[inline]
pub(super) fn blank_length(bytes: &[u8]) -> Option<usize> {
    match *bytes.first()? {
        byte @ ..0x80 => is_blank(byte).then_some(1),
        _ => {
            let first =
                bytes[..bytes.len().min(char::MAX_LEN_UTF8)].utf8_chunks().next()?.valid().chars().next()?;
            first.is_whitespace().then(|| first.len_utf8())
        }
    }
}

/// The end of a run of ASCII letters, digits, `_` and `$`.
#[inline]
pub(super) fn word_end(bytes: &[u8], start: usize) -> usize {
    let mut end = start;
    loop {
        let length = Block::at(bytes, end).word_length();
        end += length;
        if length < Block::LENGTH {
            return end;
        }
    }
}

pub(super) fn line_end(bytes: &[u8], start: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |distance| start + distance)
}

/// If a comment begins at `start`: its end, unless it has none.
pub(super) fn comment_end(bytes: &[u8], start: usize) -> Option<Option<usize>> {
    match &bytes[start..] {
        [b'/', b'/', ..] => Some(Some(line_end(bytes, start))),
        [b'/', b'*', inside @ ..] => {
            let slash = memchr_iter(b'/', inside).find(|&slash| inside[..slash].ends_with(b"*"));
            Some(slash.map(|slash| start + 2 + slash + 1))
        }
        _ => None,
    }
}

/// The end of a string or character literal, or else the end of the line that leaves it open.
pub(super) fn literal_end(bytes: &[u8], quote: usize) -> Result<usize, usize> {
    let mut at = quote + 1;
    loop {
        match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return Err(at),
            [byte, ..] if byte == bytes[quote] => return Ok(at + 1),
            [b'\\', b'\\' | b'"' | b'\'', ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// The first character, which may be written as a universal character name, and its length in `text`.
fn first_character(text: &str) -> Option<(char, usize)> {
    let length = match text.as_bytes() {
        [b'\\', b'u', ..] => 6,
        [b'\\', b'U', ..] => 10,
        _ => return text.chars().next().map(|character| (character, character.len_utf8())),
    };
    let digits = text.get(2..length).filter(|digits| !digits.starts_with('+'))?;
    let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    (!character.is_ascii()).then_some((character, length))
}

#[inline(never)]
fn intern_written(symbols: &mut LockedSymbols, spelling: &str) -> Symbol {
    symbols.intern(spelling)
}

#[cold]
fn intern_escaped(symbols: &mut LockedSymbols, mut identifier: &str) -> Symbol {
    let mut plain = String::new();
    while let Some((character, length)) = first_character(identifier) {
        plain.push(character);
        identifier = &identifier[length..];
    }
    symbols.intern(&plain)
}

/// The longest punctuator that `bytes` begin with.
#[inline(always)]
const fn punctuator(bytes: &[u8]) -> Option<Symbol> {
    Some(match bytes {
        [b'(', ..] => sym::L_PAREN,
        [b')', ..] => sym::R_PAREN,
        [b'[', ..] => sym::L_BRACKET,
        [b']', ..] => sym::R_BRACKET,
        [b'{', ..] => sym::L_BRACE,
        [b'}', ..] => sym::R_BRACE,
        [b',', ..] => sym::COMMA,
        [b';', ..] => sym::SEMICOLON,
        [b'?', ..] => sym::QUESTION,
        [b'~', ..] => sym::TILDE,
        [b':', b'>', ..] => sym::DIGRAPH_R_BRACKET,
        [b':', ..] => sym::COLON,
        [b'.', b'.', b'.', ..] => sym::ELLIPSIS,
        [b'.', ..] => sym::DOT,
        [b'+', b'+', ..] => sym::PLUS_PLUS,
        [b'+', b'=', ..] => sym::PLUS_EQ,
        [b'+', ..] => sym::PLUS,
        [b'-', b'-', ..] => sym::MINUS_MINUS,
        [b'-', b'=', ..] => sym::MINUS_EQ,
        [b'-', b'>', ..] => sym::ARROW,
        [b'-', ..] => sym::MINUS,
        [b'*', b'=', ..] => sym::STAR_EQ,
        [b'*', ..] => sym::STAR,
        [b'/', b'=', ..] => sym::SLASH_EQ,
        [b'/', ..] => sym::SLASH,
        [b'%', b'=', ..] => sym::PERCENT_EQ,
        [b'%', b'>', ..] => sym::DIGRAPH_R_BRACE,
        [b'%', b':', b'%', b':', ..] => sym::DIGRAPH_HASH_HASH,
        [b'%', b':', ..] => sym::DIGRAPH_HASH,
        [b'%', ..] => sym::PERCENT,
        [b'&', b'&', ..] => sym::AMP_AMP,
        [b'&', b'=', ..] => sym::AMP_EQ,
        [b'&', ..] => sym::AMP,
        [b'|', b'|', ..] => sym::PIPE_PIPE,
        [b'|', b'=', ..] => sym::PIPE_EQ,
        [b'|', ..] => sym::PIPE,
        [b'^', b'=', ..] => sym::CARET_EQ,
        [b'^', ..] => sym::CARET,
        [b'!', b'=', ..] => sym::NE,
        [b'!', ..] => sym::BANG,
        [b'=', b'=', ..] => sym::EQ_EQ,
        [b'=', ..] => sym::EQ,
        [b'<', b'<', b'=', ..] => sym::SHL_EQ,
        [b'<', b'<', ..] => sym::SHL,
        [b'<', b'=', ..] => sym::LE,
        [b'<', b':', ..] => sym::DIGRAPH_L_BRACKET,
        [b'<', b'%', ..] => sym::DIGRAPH_L_BRACE,
        [b'<', ..] => sym::LT,
        [b'>', b'>', b'=', ..] => sym::SHR_EQ,
        [b'>', b'>', ..] => sym::SHR,
        [b'>', b'=', ..] => sym::GE,
        [b'>', ..] => sym::GT,
        [b'#', b'#', ..] => sym::HASH_HASH,
        [b'#', ..] => sym::HASH,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_and_tables_agree_on_the_bytes_of_a_word() {
        for byte in 0..0x80 {
            assert_eq!(
                super::word_end(&[byte], 0) == 1,
                super::word_bytes_and(&[])[usize::from(byte)],
                "{byte}"
            );
        }
    }
}
