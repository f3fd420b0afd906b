//! What the spellings of numbers, characters and strings stand for (C99 6.4.4, 6.4.5).

use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, Round};

use crate::diagnostic::{Message, errors};
use crate::types::Scalar;

pub enum Number<'a> {
    Integer(Integer),
    /// The digits are not rounded until the type is settled. With no suffix, there is no scalar.
    Float {
        digits: &'a str,
        suffix: Option<Scalar>,
    },
}

pub struct Integer {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// With `l` or `ll`.
    pub is_long: bool,
    pub is_long_long: bool,
}

/// Splits a user-defined literal of C++ into a number, character or string and the suffix, which begins with `_`.
pub fn split_user_suffix(spelling: &str) -> Option<(&str, &str)> {
    if !spelling.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        let end = spelling.rfind(['"', '\''])? + 1;
        return (end < spelling.len()).then(|| spelling.split_at(end));
    }
    let (digits, suffix) = spelling.split_at(spelling.find('_')?);
    let radix = if matches!(digits.as_bytes(), [b'0', b'x' | b'X', ..]) { 16 } else { 10 };
    digits.ends_with(|last: char| last.is_digit(radix) || last == '.').then_some((digits, suffix))
}

/// The end of a run of digits, between which C++ allows a `'`.
#[inline]
fn digits_end(bytes: &[u8], start: usize, radix: u32) -> usize {
    let is_digit = |byte: u8| char::from(byte).is_digit(radix);
    let mut end = start;
    loop {
        end += bytes[end..].iter().take_while(|&&byte| is_digit(byte)).count();
        match bytes[end..] {
            [b'\'', next, ..] if end > start && is_digit(next) => end += 1,
            _ => return end,
        }
    }
}

/// The value of a short decimal literal with no suffix, as most literals are. Its type is `int`.
#[inline]
pub fn plain_int(spelling: &str) -> Option<u64> {
    let digits = spelling.as_bytes();
    if digits.len() > i32::MAX.ilog10() as usize || matches!(digits, [b'0', _, ..]) {
        return None;
    }
    digits
        .iter()
        .try_fold(0, |value, &digit| digit.is_ascii_digit().then(|| 10 * value + u64::from(digit - b'0')))
}

/// Splits a preprocessing number into its digits and its suffix.
pub fn number(spelling: &str) -> Result<Number<'_>, Message> {
    let bytes = spelling.as_bytes();
    let (radix, start) = match bytes {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        _ => (10, 0),
    };
    let past_digits = |from: usize, radix: u32| digits_end(bytes, from, radix);
    let exponent_mark = if radix == 16 { b'p' } else { b'e' };
    let integer_end = past_digits(start, radix);
    let mut end = integer_end;
    if radix != 2 && bytes.get(end) == Some(&b'.') {
        end = past_digits(end + 1, radix);
    }
    let has_digits = bytes[start..end].iter().any(|&byte| byte != b'.');
    let has_exponent =
        radix != 2 && bytes.get(end).is_some_and(|byte| byte.to_ascii_lowercase() == exponent_mark);
    if has_exponent {
        let first_digit = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        end = past_digits(first_digit, 10);
        if end == first_digit {
            return Err(errors::empty_exponent(spelling));
        }
    }
    let (digits, suffix) = spelling.split_at(end);
    let bad_suffix = || errors::invalid_number_suffix(spelling, suffix);
    if !has_digits {
        Err(errors::number_without_digits(spelling))
    } else if end == integer_end {
        let (is_unsigned, is_long) = integer_suffix(suffix).ok_or_else(bad_suffix)?;
        let radix = if radix == 10 && bytes[0] == b'0' { 8 } else { radix };
        let parse = |digits: &str| u64::from_str_radix(&digits[start..], radix);
        let value =
            parse(digits).or_else(|_| parse(&digits.replace('\'', ""))).map_err(|error| {
                match error.kind() {
                    std::num::IntErrorKind::InvalidDigit => errors::invalid_octal_digit(spelling),
                    _ => errors::integer_too_large(spelling),
                }
            })?;
        let is_long_long = suffix.len() - usize::from(is_unsigned) == 2;
        Ok(Number::Integer(Integer { value, is_decimal: radix == 10, is_unsigned, is_long, is_long_long }))
    } else if radix == 16 && !has_exponent {
        Err(errors::missing_hexadecimal_exponent(spelling))
    } else {
        let suffix = match suffix {
            "" => None,
            "f" | "F" => Some(Scalar::Float),
            "h" | "H" | "f16" | "F16" => Some(Scalar::Half),
            // There is nothing wider than `double`.
            "l" | "L" => Some(Scalar::Double),
            _ => return Err(bad_suffix()),
        };
        Ok(Number::Float { digits, suffix })
    }
}

/// Whether the digits of a floating literal are all 0, those of its exponent aside.
pub fn is_zero(digits: &str) -> bool {
    let is_hexadecimal = digits.contains(['x', 'X']);
    let rest = digits.trim_start_matches(['0', '.', 'x', 'X', '\'']);
    rest.is_empty() || rest.starts_with(if is_hexadecimal { ['p', 'P'] } else { ['e', 'E'] })
}

/// Whether it says unsigned, and whether it says long. `ll` counts as `l`.
fn integer_suffix(suffix: &str) -> Option<(bool, bool)> {
    let length = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let is_long = match length.unwrap_or(suffix) {
        "" => false,
        "l" | "L" | "ll" | "LL" => true,
        _ => return None,
    };
    Some((length.is_some(), is_long))
}

impl Integer {
    /// The first type that holds the value. A decimal literal is unsigned only if it says so, or has to be.
    pub fn scalar(&self) -> Scalar {
        let may_be = |scalar: &Scalar| {
            let is_signed = scalar.is_signed_integer();
            (!self.is_long || scalar.bytes() == 8)
                && (if is_signed { !self.is_unsigned } else { self.is_unsigned || !self.is_decimal })
                && self.value <= u64::MAX >> (u64::BITS - scalar.bits() + u32::from(is_signed))
        };
        [Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().find(may_be).unwrap_or(Scalar::ULong)
    }
}

/// Rounds the digits of a [`Number::Float`] once, to nearest.
pub fn float_bits(digits: &str, scalar: Scalar) -> u64 {
    fn exactly<F: Float>(digits: &str) -> u64 {
        let digits = digits.replace('\'', "");
        let rounded = F::from_str_r(&digits, Round::NearestTiesToEven).expect("the syntax was checked");
        rounded.value.to_bits() as u64
    }
    // The standard library is as exact and much faster, but knows no hexadecimal, halves or separators.
    match scalar {
        Scalar::Half => exactly::<Half>(digits),
        Scalar::Float => {
            digits.parse().map_or_else(|_| exactly::<Single>(digits), |x: f32| x.to_bits().into())
        }
        _ => digits.parse().map_or_else(|_| exactly::<Double>(digits), f64::to_bits),
    }
}

/// The contents of a character constant or a string literal.
pub struct Text {
    /// Whether it has a prefix such as `L`, so that its units are code points and not the bytes of UTF-8.
    pub is_wide: bool,
    pub units: Vec<u32>,
    /// The first escape that C does not have. It stands for the character after its backslash.
    pub unknown_escape: Option<char>,
}

pub fn text(spelling: &str) -> Result<Text, Message> {
    let quote = spelling.find(['"', '\'']).expect("a quoted literal");
    if let Some((_, suffix)) = split_user_suffix(spelling) {
        return Err(errors::invalid_literal_suffix(suffix));
    }
    let is_wide = !matches!(&spelling[..quote], "" | "u8" | "R" | "u8R");
    let mut text = Text { is_wide, units: Vec::with_capacity(spelling.len()), unknown_escape: None };
    let mut rest = &spelling[quote + 1..spelling.len() - 1];
    let is_raw = spelling[..quote].ends_with('R');
    if is_raw {
        let delimiter = rest.find('(').expect("a raw string") + 1;
        rest = &rest[delimiter..rest.len() - delimiter];
    }
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '\\' if !is_raw => rest = text.push_escape(rest)?,
            '\r' if rest.starts_with('\n') => {}
            char::REPLACEMENT_CHARACTER => return Err(errors::literal_not_utf8()),
            _ => text.push(character),
        }
    }
    Ok(text)
}

impl Text {
    fn push(&mut self, character: char) {
        if self.is_wide {
            self.units.push(character.into());
        } else {
            self.units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from));
        }
    }

    /// Reads what follows a backslash, and returns the rest.
    fn push_escape<'a>(&mut self, escape: &'a str) -> Result<&'a str, Message> {
        let first = escape.chars().next().ok_or_else(errors::trailing_backslash)?;
        let (radix, start, most) = match first {
            '0'..='7' => (8, 0, 3),
            'x' => (16, 1, usize::MAX),
            'u' => (16, 1, 4),
            'U' => (16, 1, 8),
            _ => {
                let control =
                    "abefnrtv".find(first).map(|index| char::from(b"\x07\x08\x1b\x0c\n\r\t\x0b"[index]));
                if control.is_none() && !"\\'\"?".contains(first) {
                    self.unknown_escape.get_or_insert(first);
                }
                self.push(control.unwrap_or(first));
                return Ok(&escape[first.len_utf8()..]);
            }
        };
        let count = escape[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let (written, rest) = escape.split_at(start + count);
        let value = u32::from_str_radix(&written[start..], radix).ok();
        let invalid = || errors::invalid_escape(written);
        if matches!(first, 'u' | 'U') {
            self.push(value.filter(|_| count == most).and_then(char::from_u32).ok_or_else(invalid)?);
        } else {
            self.units.push(value.filter(|&value| self.is_wide || value <= 0xFF).ok_or_else(invalid)?);
        }
        Ok(rest)
    }

    /// The `int` that a character constant stands for. `char` is signed, and several characters fill an
    /// `int` from its low end, as in GCC and clang.
    pub fn character_value(&self) -> Result<i32, Message> {
        match *self.units {
            [] => Err(errors::empty_character_constant()),
            [.., last] if self.is_wide => Ok(last as i32),
            [only] => Ok((only as i8).into()),
            _ => Ok(self.units.iter().fold(0, |value, &unit| value << 8 | unit as i32)),
        }
    }
}
