//! Literals as text, exact in both directions.
//!
//! `spirv-as` takes an infinity or a NaN as a hexadecimal float whose exponent is one past the largest, and
//! any word at all after `!`.

use crate::spirv::NumberType;

/// One of IEEE 754's binary formats.
#[derive(Clone, Copy)]
struct Format {
    bits: u32,
    fraction_bits: u32,
}

const HALF: Format = Format { bits: 16, fraction_bits: 10 };
const SINGLE: Format = Format { bits: 32, fraction_bits: 23 };
const DOUBLE: Format = Format { bits: 64, fraction_bits: 52 };

/// The number `significand * 2^exponent`.
#[derive(Clone, Copy)]
struct Magnitude {
    significand: u128,
    exponent: i64,
}

impl Format {
    fn of(bits: u32) -> Self {
        [HALF, SINGLE].into_iter().find(|format| format.bits == bits).unwrap_or(DOUBLE)
    }

    fn sign_bit(self) -> u64 {
        1 << (self.bits - 1)
    }

    fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction_bits)
    }

    fn bias(self) -> i64 {
        (self.infinity() >> (self.fraction_bits + 1)) as i64
    }

    fn decode(self, bits: u64) -> Magnitude {
        let (biased, fraction) =
            ((bits >> self.fraction_bits) as i64, bits & ((1 << self.fraction_bits) - 1));
        let significand = u128::from(fraction) | u128::from(biased != 0) << self.fraction_bits;
        Magnitude { significand, exponent: biased.max(1) - self.bias() - i64::from(self.fraction_bits) }
    }

    /// Rounds towards zero, as `spirv-as` does. `None` if it is too large even for a NaN.
    fn encode(self, Magnitude { significand, exponent }: Magnitude) -> Option<u64> {
        let Some(top_bit) = significand.checked_ilog2() else { return Some(0) };
        let biased = (exponent + i64::from(top_bit) + self.bias()).max(1);
        if biased > 2 * self.bias() + 1 {
            return None;
        }
        let shift = exponent - (biased - self.bias() - i64::from(self.fraction_bits));
        let aligned = if shift >= 0 { significand << shift } else { significand >> (-shift).min(127) };
        // A normal number's leading bit adds the last one to the exponent.
        Some((((biased - 1) as u64) << self.fraction_bits) + aligned as u64)
    }

    fn print(self, bits: u64) -> String {
        let sign = if bits & self.sign_bit() == 0 { "" } else { "-" };
        let bits = bits & !self.sign_bit();
        let magnitude = self.decode(bits);
        if bits == 0 || (1 << self.fraction_bits..self.infinity()).contains(&bits) {
            return match SINGLE.encode(magnitude) {
                Some(single) if self.bits <= 32 => format!("{sign}{:?}", f32::from_bits(single as u32)),
                _ => format!("{sign}{:?}", f64::from_bits(bits)),
            };
        }
        let top_bit = magnitude.significand.ilog2();
        let fraction = format!(".{:016x}", (magnitude.significand << (64 - top_bit)) as u64);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        format!("{sign}0x1{fraction}p{:+}", magnitude.exponent + i64::from(top_bit))
    }

    fn parse(self, text: &str) -> Option<u64> {
        let (is_negative, text) = split_sign(text);
        let bits = match hexadecimal_digits(text) {
            Some(digits) => self.encode(hexadecimal_magnitude(digits)?)?,
            None if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') => return None,
            None => {
                let single = || text.parse().ok().map(|single: f32| u64::from(single.to_bits()));
                let bits = match self.bits {
                    16 => self.encode(SINGLE.decode(single()?)),
                    32 => single(),
                    _ => text.parse().ok().map(f64::to_bits),
                };
                bits.filter(|&bits| bits < self.infinity())?
            }
        };
        Some(if is_negative { bits | self.sign_bit() } else { bits })
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn hexadecimal_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn hexadecimal_magnitude(text: &str) -> Option<Magnitude> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let significand = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    Some(Magnitude {
        significand,
        exponent: i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64,
    })
}

pub(super) fn parse_unsigned(text: &str) -> Option<u64> {
    hexadecimal_digits(text).map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}

/// The literal's words for the low bits of a value. A narrow one is extended to a word by its signedness.
fn extended(value: u64, ty: NumberType) -> u64 {
    let spare = 64 - ty.bits();
    match ty {
        NumberType::Signed(_) => {
            (((value << spare) as i64) >> spare) as u64 & u64::MAX >> (64 - 32 * ty.word_count())
        }
        _ => value << spare >> spare,
    }
}

pub(super) fn print(words: u64, ty: NumberType) -> String {
    let is_canonical = extended(words, ty) == words;
    match ty {
        NumberType::Unsigned(_) if is_canonical => words.to_string(),
        NumberType::Signed(bits) if is_canonical => {
            ((words << (64 - bits)) as i64 >> (64 - bits)).to_string()
        }
        NumberType::Float(bits) if is_canonical => Format::of(bits).print(words),
        _ => format!("!{words:#x}"),
    }
}

/// `None` if the text is no number, or does not fit.
pub(super) fn parse(text: &str, ty: NumberType) -> Option<u64> {
    if let Some(raw) = text.strip_prefix('!') {
        return parse_unsigned(raw).filter(|&raw| ty.word_count() > 1 || raw <= u32::MAX.into());
    }
    match ty {
        NumberType::Float(bits) => Format::of(bits).parse(text),
        NumberType::Encoded(_) => None,
        NumberType::Unsigned(bits) | NumberType::Signed(bits) => {
            let (is_negative, digits) = split_sign(text);
            let largest = if is_negative { 1 << (bits - 1) } else { u64::MAX >> (64 - bits) };
            let magnitude = parse_unsigned(digits).filter(|&magnitude| magnitude <= largest)?;
            Some(extended(if is_negative { magnitude.wrapping_neg() } else { magnitude }, ty))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives() {
        for bits in 0..=0xFFFF {
            let text = print(bits, NumberType::Float(16));
            assert_eq!(parse(&text, NumberType::Float(16)), Some(bits), "{text}");
        }
    }

    #[test]
    fn literals_are_spelled_as_spirv_as_reads_them() {
        for (ty, words, text) in [
            (NumberType::Float(16), 0x3E00, "1.5"),
            (NumberType::Float(16), 0xFC00, "-0x1p+16"),
            (NumberType::Float(32), 0x7FC0_0001, "0x1.800002p+128"),
            (NumberType::Float(32), 1, "0x1p-149"),
            (NumberType::Float(64), 1 << 63, "-0.0"),
            (NumberType::Float(64), u64::MAX, "-0x1.fffffffffffffp+1024"),
            (NumberType::Unsigned(64), u64::MAX, "18446744073709551615"),
            (NumberType::Signed(8), 0xFFFF_FF80, "-128"),
            (NumberType::Unsigned(8), 0xFFFF_FF80, "!0xffffff80"),
        ] {
            assert_eq!((print(words, ty).as_str(), parse(text, ty)), (text, Some(words)));
        }
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        assert_eq!(parse("256", NumberType::Unsigned(8)), None);
        assert_eq!(parse("1e39", NumberType::Float(32)), None);
        assert_eq!(parse("65536", NumberType::Float(16)), None);
        assert_eq!(parse("nan", NumberType::Float(64)), None);
    }
}
