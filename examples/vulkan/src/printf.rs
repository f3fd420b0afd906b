//! Formats what kernels left in `printf`'s buffer.
//!
//! The buffer's first word counts the words that calls have claimed after it. Each call leaves the key of its format,
//! then its arguments. A string argument is a key too.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex_lite::{Captures, Regex};

use crate::reflection::PrintfString;

type Strings = HashMap<u32, PrintfString>;

/// Stands where a call claimed words and wrote none, because they did not all fit.
const UNWRITTEN: u32 = u32::MAX;

static SPECIFICATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"%(?<style>[-+ #0]*\d*(?:\.\d*)?)(?:v(?<lanes>2|3|4|8|16))?(?<length>hh|hl|h|l)?(?<conversion>[diouxXfFeEgGaAcsp%])";
    Regex::new(pattern).expect("the pattern is valid")
});

pub(crate) fn empty(bytes: usize) -> Vec<u8> {
    let mut buffer = vec![UNWRITTEN as u8; bytes.max(4)];
    buffer[..4].fill(0);
    buffer
}

pub(crate) fn decode(buffer: &[u8], strings: &Strings) -> Result<String> {
    let (count, rest) = buffer.split_at(4);
    let mut rest = &rest[..rest.len().min(4 * unsigned(count) as usize)];
    let mut printed = Vec::new();
    while let Some(key) = rest.split_off(..4).filter(|key| unsigned(key) != UNWRITTEN.into()) {
        let format = string(key, strings)?;
        let arguments = format.argument_sizes.iter().map(|&size| rest.split_off(..size as usize));
        let Some(arguments) = arguments.collect::<Option<Vec<_>>>() else { break };
        print(&format.text, &arguments, strings, &mut printed)
            .with_context(|| format!("{:?}", format.text))?;
    }
    Ok(String::from_utf8_lossy(&printed).into_owned())
}

fn print(format: &str, mut arguments: &[&[u8]], strings: &Strings, out: &mut Vec<u8>) -> Result<()> {
    let mut done = 0;
    for specification in SPECIFICATION.captures_iter(format) {
        let whole = specification.get(0).expect("a match has a range");
        out.extend(format[done..whole.start()].bytes());
        done = whole.end();
        if &specification["conversion"] == "%" {
            out.push(b'%');
            continue;
        }
        let argument = arguments.split_off_first().context("an argument is missing")?;
        let lanes = lanes(&specification, argument)?.into_iter();
        let lanes = lanes.map(|lane| convert(&specification, lane, strings)).collect::<Result<Vec<_>>>()?;
        out.extend(lanes.join(&b','));
    }
    out.extend(format[done..].bytes());
    Ok(())
}

/// The bytes of each element of an argument. A scalar has one.
fn lanes<'a>(specification: &Captures, argument: &'a [u8]) -> Result<Vec<&'a [u8]>> {
    let count: usize = specification.name("lanes").map_or(Ok(1), |lanes| lanes.as_str().parse())?;
    let is_integer = "diouxX".contains(&specification["conversion"]);
    let bytes = match specification.name("length").map(|length| length.as_str()) {
        // A scalar float may or may not have been promoted to a double.
        _ if count == 1 && !is_integer => argument.len(),
        Some("hh") => 1,
        Some("h") => 2,
        Some("hl") => 4,
        Some(_) => 8.min(argument.len()),
        None if count == 1 => 4.min(argument.len()),
        None => argument.len() / count.next_power_of_two(),
    };
    ensure!((1..=8).contains(&bytes) && bytes * count <= argument.len(), "an argument has the wrong size");
    Ok(argument.chunks(bytes).take(count).collect())
}

/// Has the C library format one value, since OpenCL defines its conversions by C's.
fn convert(specification: &Captures, lane: &[u8], strings: &Strings) -> Result<Vec<u8>> {
    let conversion = &specification["conversion"];
    macro_rules! formatted {
        ($length:literal, $value:expr) => {{
            let format = CString::new(format!("%{}{}{conversion}", &specification["style"], $length))?;
            // SAFETY: the format has one conversion, which takes the value's type.
            let write = |out: &mut [u8]| unsafe {
                libc::snprintf(out.as_mut_ptr().cast(), out.len(), format.as_ptr(), $value)
            };
            let length = usize::try_from(write(&mut [])).context("a field is too wide")?;
            let mut out = vec![0; length + 1];
            write(&mut out);
            out.truncate(length);
            out
        }};
    }
    Ok(match conversion {
        "d" | "i" => formatted!("ll", signed(lane)),
        "o" | "u" | "x" | "X" => formatted!("ll", unsigned(lane)),
        "c" => formatted!("", libc::c_int::from(lane[0])),
        "p" => formatted!("", unsigned(lane) as usize),
        "s" => {
            let text = CString::new(string(lane, strings)?.text.as_str())?;
            formatted!("", text.as_ptr())
        }
        _ => {
            let value = float(lane)?;
            formatted!("", value)
        }
    })
}

fn string<'a>(key: &[u8], strings: &'a Strings) -> Result<&'a PrintfString> {
    let key = unsigned(key) as u32;
    strings.get(&key).with_context(|| format!("the module has no string {key}"))
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte))
}

fn signed(bytes: &[u8]) -> i64 {
    let spare_bits = 64 - 8 * bytes.len();
    (unsigned(bytes) << spare_bits).cast_signed() >> spare_bits
}

fn float(bytes: &[u8]) -> Result<f64> {
    Ok(match bytes.len() {
        2 => half::f16::from_bits(unsigned(bytes) as u16).into(),
        4 => f32::from_bits(unsigned(bytes) as u32).into(),
        8 => f64::from_bits(unsigned(bytes)),
        size => bail!("no float has {size} bytes"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(format: &str, argument_sizes: &[u32], words: &[u32]) -> String {
        let string =
            |text: &str, sizes: &[u32]| PrintfString { text: text.into(), argument_sizes: sizes.into() };
        let strings = Strings::from([(0, string(format, argument_sizes)), (1, string("twofold", &[]))]);
        decode(bytemuck::cast_slice(words), &strings).unwrap()
    }

    #[test]
    fn scalars() {
        let words = [7, 0, -7_i32 as u32, 0x1FD, 1, 1.5_f32.to_bits(), 0, 1];
        assert_eq!(
            printed("%5d|%hhd %.3s %.2f %#lx%%", &[4, 4, 4, 4, 8], &words),
            "   -7|-3 two 1.50 0x100000000%"
        );
    }

    #[test]
    fn vectors() {
        let words = [4, 0, 0x00FF_020A, 0x4000_3800, 9];
        assert_eq!(printed("%v3hhx %.1v2hf %d", &[4, 4, 4], &words), "a,2,ff 0.5,2.0 9");
    }

    #[test]
    fn a_call_that_did_not_fit_prints_nothing() {
        assert_eq!(printed("%d;", &[4], &[6, 0, 1, 0, 2, UNWRITTEN]), "1;2;");
    }
}
