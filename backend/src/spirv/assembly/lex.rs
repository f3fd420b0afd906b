//! Splits assembly text into words and strings. Line ends mean nothing in the standard syntax, so they are not kept.

use super::AssemblyError;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    /// A string's has its quotes.
    pub text: &'a str,
    pub offset: usize,
}

impl Token<'_> {
    pub fn error(self, message: impl Into<String>) -> AssemblyError {
        AssemblyError { span: self.offset..self.offset + self.text.len(), message: message.into() }
    }

    /// A string's contents. A backslash stands for the character after it, whatever that is.
    pub fn string(self) -> Option<String> {
        let mut characters = self.text.strip_prefix('"')?.strip_suffix('"')?.chars();
        let unescaped =
            || characters.next().and_then(|next| if next == '\\' { characters.next() } else { Some(next) });
        Some(std::iter::from_fn(unescaped).collect())
    }
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, AssemblyError> {
    let mut tokens = Vec::new();
    let mut offset = 0;
    while let Some(&first) = text.as_bytes().get(offset) {
        let rest = &text[offset..];
        let length_until = |is_end: fn(u8) -> bool| rest.bytes().position(is_end).unwrap_or(rest.len());
        let length = match first {
            b';' => length_until(|byte| byte == b'\n'),
            _ if first.is_ascii_whitespace() => length_until(|byte| !byte.is_ascii_whitespace()),
            b'=' => 1,
            b'"' => string_length(rest)
                .ok_or_else(|| Token { text: "\"", offset }.error("this string has no end"))?,
            _ => length_until(|byte| byte.is_ascii_whitespace() || matches!(byte, b';' | b'=' | b'"')),
        };
        if first != b';' && !first.is_ascii_whitespace() {
            tokens.push(Token { text: &rest[..length], offset });
        }
        offset += length;
    }
    Ok(tokens)
}

fn string_length(text: &str) -> Option<usize> {
    let mut position = 1;
    loop {
        match text.as_bytes().get(position)? {
            b'"' => return Some(position + 1),
            b'\\' => position += 2,
            _ => position += 1,
        }
    }
}
