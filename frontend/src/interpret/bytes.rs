//! What an object holds, as runs of bytes. A byte in no run is uninitialized, and any number of zeros is one run.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pointer::Pointer;

#[derive(Clone, Copy)]
pub(super) enum Datum {
    /// The lowest byte comes first. Those after the eighth are zero.
    Bits(u64),
    /// Into an object. It is lost once a part of it is overwritten.
    Address(Pointer),
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub start: u64,
    pub end: u64,
    pub datum: Datum,
}

impl Run {
    fn clipped(self, range: Range<u64>) -> Option<Run> {
        let (start, end) = (self.start.max(range.start), self.end.min(range.end));
        let datum = match self.datum {
            _ if start >= end => return None,
            _ if (start, end) == (self.start, self.end) => self.datum,
            Datum::Bits(bits) if start - self.start < 8 => {
                Datum::Bits(bits >> ((start - self.start) * 8) & u64::MAX >> (64 - (end - start).min(8) * 8))
            }
            Datum::Bits(_) => Datum::Bits(0),
            Datum::Address(_) => return None,
        };
        Some(Run { start, end, datum })
    }
}

/// The runs, by their ends.
#[derive(Clone, Default)]
pub(super) struct Bytes(BTreeMap<u64, Run>);

impl Bytes {
    fn overlapping(&self, range: Range<u64>) -> impl Iterator<Item = Run> {
        let later = self.0.range(range.start.saturating_add(1)..).map(|(_, &run)| run);
        later.take_while(move |run| run.start < range.end && !range.is_empty())
    }

    /// The runs within a range, cut to fit it.
    pub fn runs(&self, range: Range<u64>) -> impl Iterator<Item = Run> {
        self.overlapping(range.clone()).filter_map(move |run| run.clipped(range.clone()))
    }

    /// Makes a range uninitialized.
    pub fn erase(&mut self, range: Range<u64>) {
        loop {
            let Some(run) = self.overlapping(range.clone()).next() else { return };
            self.0.remove(&run.end);
            let rests = [run.clipped(0..range.start), run.clipped(range.end..u64::MAX)];
            self.0.extend(rests.into_iter().flatten().map(|rest| (rest.end, rest)));
        }
    }

    pub fn write(&mut self, Range { start, end }: Range<u64>, datum: Datum) {
        match self.0.get_mut(&end) {
            Some(run) if run.start == start => run.datum = datum,
            _ if start == end => {}
            _ => {
                self.erase(start..end);
                self.0.insert(end, Run { start, end, datum });
            }
        }
    }

    /// Up to eight bytes, if they all are initialized, and are either no address or a whole one.
    pub fn read(&self, range: Range<u64>) -> Option<Datum> {
        if let Some(run) = self.0.get(&range.end).filter(|run| run.start == range.start) {
            return Some(run.datum);
        }
        let (bits, count) = self.gather(range.clone());
        (count == range.end - range.start).then_some(Datum::Bits(bits as u64))
    }

    /// The bits of up to sixteen bytes, and how many of those have any. The others count as zero.
    pub fn gather(&self, range: Range<u64>) -> (u128, u64) {
        self.runs(range.clone()).fold((0, 0), |(gathered, count), run| match run.datum {
            Datum::Bits(bits) => {
                (gathered | u128::from(bits) << ((run.start - range.start) * 8), count + run.end - run.start)
            }
            Datum::Address(_) => (gathered, count),
        })
    }

    /// Where the zeros, or the uninitialized bytes, that begin at `start` end.
    pub fn blank_until(&self, start: u64) -> u64 {
        match self.overlapping(start..u64::MAX).next() {
            None => u64::MAX,
            Some(run) if run.start > start => run.start,
            Some(Run { datum: Datum::Bits(0), end, .. }) => end,
            Some(_) => start,
        }
    }
}
