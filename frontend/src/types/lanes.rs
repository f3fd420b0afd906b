//! The names of a vector's lanes (OpenCL C 6.3.7).

use smallvec::SmallVec;

pub(crate) type LaneList = SmallVec<[u8; 16]>;

pub(crate) fn named_lanes(name: &str, length: u8) -> Option<LaneList> {
    // A 3-vector is halved as if it had four lanes.
    let half = length.div_ceil(2);
    let letters = |alphabet: &[u8; 4]| -> Option<LaneList> {
        name.bytes().map(|letter| Some(alphabet.iter().position(|&known| known == letter)? as u8)).collect()
    };
    let lanes = match name.as_bytes() {
        b"lo" => return Some((0..half).collect()),
        b"hi" => return Some((half..2 * half).collect()),
        b"even" => return Some((0..half).map(|lane| 2 * lane).collect()),
        b"odd" => return Some((0..half).map(|lane| 2 * lane + 1).collect()),
        [b's' | b'S', digits @ ..] if !digits.is_empty() => {
            digits.iter().map(|&digit| Some(char::from(digit).to_digit(16)? as u8)).collect()
        }
        _ => letters(b"xyzw").or_else(|| letters(b"rgba")),
    };
    lanes.filter(|lanes| lanes.iter().all(|&lane| lane < length))
}
