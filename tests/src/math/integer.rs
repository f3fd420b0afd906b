//! The integer builtins, against arithmetic in 128 bits.

use fastrand::Rng;

use super::{Case, arguments, word};

#[derive(Clone, Copy)]
pub struct Integer {
    width: u32,
    signed: bool,
}

impl Integer {
    pub fn named(name: &str) -> Self {
        Self { width: if word(name) == "ulong" { 64 } else { 32 }, signed: !name.starts_with('u') }
    }

    /// The value of the type's low bits.
    pub fn value(self, bits: u64) -> i128 {
        let spare = 64 - self.width;
        if self.signed { ((bits << spare) as i64 >> spare).into() } else { (bits << spare >> spare).into() }
    }

    fn saturate(self, value: i128) -> i128 {
        let least = if self.signed { -1 << (self.width - 1) } else { 0 };
        value.clamp(least, least + ((1 << self.width) - 1))
    }
}

type Reference = fn(Integer, [i128; 3]) -> i128;

const BUILTINS: [(&str, Reference); 6] = [
    ("abs_diff(x, y)", |_, [x, y, _]| (x - y).abs()),
    ("add_sat(x, y)", |ty, [x, y, _]| ty.saturate(x + y)),
    ("sub_sat(x, y)", |ty, [x, y, _]| ty.saturate(x - y)),
    ("hadd(x, y)", |_, [x, y, _]| (x + y) >> 1),
    ("rhadd(x, y)", |_, [x, y, _]| (x + y + 1) >> 1),
    ("mad_sat(x, y, z)", |ty, [x, y, z]| ty.saturate(x.saturating_mul(y).saturating_add(z))),
];

/// Vulkan has instructions for these in 32 bits.
const WIDE_BUILTINS: [(&str, Reference); 4] = [
    ("clz(x)", |_, [x, ..]| (x as u64).leading_zeros().into()),
    ("ctz(x)", |_, [x, ..]| (x as u64).trailing_zeros().into()),
    ("popcount(x)", |_, [x, ..]| (x as u64).count_ones().into()),
    ("mul_hi(x, y)", |_, [x, y, _]| x.wrapping_mul(y) >> 64),
];

pub(super) fn cases(name: &'static str, random: &mut Rng) -> Vec<Case> {
    let ty = Integer::named(name);
    let wide: &[_] = if ty.width == 64 { &WIDE_BUILTINS } else { &[] };
    let case = |&(expression, reference): &(&str, Reference)| {
        Case::exact(expression.into(), name, arguments::integers(random), move |[x, y, z, _], bits| {
            ty.value(reference(ty, [x, y, z].map(|bits| ty.value(bits))) as u64) == ty.value(bits)
        })
    };
    BUILTINS.iter().chain(wide).map(case).collect()
}
