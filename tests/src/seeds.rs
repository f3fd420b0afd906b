//! Which seeds a generator runs: a few in CI, or those that a variable of the environment names.

use std::env;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};

/// The variable holds `FIRST-LAST`, or one seed. Without it the seeds are the `quick` ones.
pub fn chosen(variable: &str, quick: RangeInclusive<u64>) -> Result<RangeInclusive<u64>> {
    let Ok(seeds) = env::var(variable) else { return Ok(quick) };
    let (first, last) = seeds.split_once('-').unwrap_or((&seeds, &seeds));
    let range = first.parse().ok().zip(last.parse().ok()).filter(|(first, last)| first <= last);
    let (first, last) = range.with_context(|| format!("{variable} must be a seed, or FIRST-LAST"))?;
    Ok(first..=last)
}

/// The same seeds, in runs of at most `length`.
pub fn batches(variable: &str, quick: RangeInclusive<u64>, length: u64) -> Result<Vec<RangeInclusive<u64>>> {
    let seeds = chosen(variable, quick)?;
    let last = *seeds.end();
    Ok(seeds.step_by(length as usize).map(|first| first..=last.min(first + length - 1)).collect())
}
