//! The tokens that C++ cuts differently from C (C++17 5.4): `::`, digit separators, raw strings and suffixes.

use memchr::memmem;

use super::{Lexer, Spelling, literal_end, word_end};
use crate::lex::block::Block;
use crate::syntax::{TokenKind, sym};

const LONGEST_DELIMITER: usize = 16;

impl<const IS_CPP: bool> Lexer<'_, IS_CPP> {
    /// Takes the next token, unless C's rules do for it.
    #[inline(always)]
    pub(super) fn cpp_token(&mut self) -> Option<(TokenKind, Spelling)> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let (end, kind, spelling) = match bytes[start..] {
            [b':', b':', ..] => (start + 2, TokenKind::Punctuator, Spelling::Known(sym::COLON_COLON)),
            [b'<', b':', b':', b':' | b'>', ..] => return None,
            [b'<', b':', b':', ..] => (start + 1, TokenKind::Punctuator, Spelling::Known(sym::LT)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                (number_end(bytes, start), TokenKind::Number, Spelling::Written)
            }
            [b'"' | b'\'' | b'L' | b'R' | b'u' | b'U', ..] => return self.quoted(),
            _ => return None,
        };
        self.at = end;
        Some((kind, spelling))
    }

    fn quoted(&mut self) -> Option<(TokenKind, Spelling)> {
        let bytes = self.text.as_bytes();
        let quote = word_end(bytes, self.at);
        let (kind, end) = match (&bytes[self.at..quote], *bytes.get(quote)?) {
            (b"" | b"L" | b"u" | b"U" | b"u8", b'"') => (TokenKind::String, literal_end(bytes, quote).ok()),
            (b"" | b"L" | b"u" | b"U" | b"u8", b'\'') => {
                (TokenKind::Character, Some(literal_end(bytes, quote).ok()?))
            }
            (prefix, b'"') if is_raw_prefix(prefix) => {
                let Some(end) = raw_string_end(bytes, quote)? else {
                    self.at = bytes.len();
                    return Some((TokenKind::Stray, Spelling::Known(sym::ENDLESS_RAW_STRING)));
                };
                (TokenKind::String, Some(end))
            }
            _ => return None,
        };
        self.at = end?;
        // Other suffixes are the standard library's, so the `PRIx` of `"%"PRIx` stays a macro.
        if bytes.get(self.at) == Some(&b'_') {
            self.identifier();
        }
        Some((kind, Spelling::Written))
    }
}

/// The end of a preprocessing number that has a character at `at`.
fn number_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = word_end(bytes, at + 1);
        match bytes[at - 1..] {
            [_, b'.', ..] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => {}
            [_, b'\'', next, ..] if is_in_word(next) => {}
            _ => return at,
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    Block([byte; _]).word_length() > 0
}

fn is_raw_prefix(word: &[u8]) -> bool {
    matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
}

/// If a delimiter and `(` follow the quote: the end of the raw string, unless it has none.
fn raw_string_end(bytes: &[u8], quote: usize) -> Option<Option<usize>> {
    let rest = &bytes[quote + 1..];
    let is_delimiter = |byte: &&u8| byte.is_ascii_graphic() && !b"()\\".contains(byte);
    let (delimiter, rest) =
        rest.split_at(rest.iter().take(LONGEST_DELIMITER).take_while(is_delimiter).count());
    let contents = rest.strip_prefix(b"(")?;
    let closing = [b")", delimiter, b"\""].concat();
    Some(memmem::find(contents, &closing).map(|length| bytes.len() - contents.len() + length + closing.len()))
}

/// The quotes that may open raw strings.
pub(crate) fn raw_quotes(bytes: &[u8]) -> Vec<usize> {
    memmem::find_iter(bytes, b"R\"").map(|prefix| prefix + 1).collect()
}

/// The end of the raw string or the number that a quote is in, for one who has not lexed what comes before it.
pub(crate) fn end_around_quote(bytes: &[u8], quote: usize) -> Option<usize> {
    let length = bytes[..quote].iter().rev().take_while(|&&byte| is_in_word(byte) || byte == b'.').count();
    let mut words = bytes[quote - length..quote].split(|&byte| byte == b'.');
    if words.clone().any(|word| word.first().is_some_and(u8::is_ascii_digit)) {
        Some(number_end(bytes, quote - 1)).filter(|&end| end > quote)
    } else if bytes[quote] == b'"' && words.next_back().is_some_and(is_raw_prefix) {
        raw_string_end(bytes, quote).map(|end| end.unwrap_or(bytes.len()))
    } else {
        None
    }
}
