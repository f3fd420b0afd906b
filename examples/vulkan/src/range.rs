//! OpenCL's range of work-items, cut into the regions that Vulkan can dispatch.

use crate::reflection::RangeValue;

#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub(crate) dimensions: u32,
    pub(crate) local: [u32; 3],
    global: [u32; 3],
    offset: [u32; 3],
}

/// A box of work-groups of one size, as its extent in each dimension.
pub(crate) type Region = [Span; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    first_group: u32,
    pub groups: u32,
    pub local: u32,
}

impl Range {
    /// `global` work-items in groups of `local`. Where that does not divide them, the last groups are smaller.
    pub fn new<const DIMENSIONS: usize>(global: [u32; DIMENSIONS], local: [u32; DIMENSIONS]) -> Self {
        const { assert!(matches!(DIMENSIONS, 1..=3)) };
        Self {
            dimensions: DIMENSIONS as u32,
            global: padded(&global, 1),
            local: padded(&local, 1),
            offset: [0; 3],
        }
    }

    /// Sets the global id of the first work-item.
    pub fn offset<const DIMENSIONS: usize>(self, offset: [u32; DIMENSIONS]) -> Self {
        Self { offset: padded(&offset, 0), ..self }
    }

    pub(crate) fn regions(&self, most_groups: [u32; 3]) -> Vec<Region> {
        let [xs, ys, zs] =
            [0, 1, 2].map(|axis| spans(self.global[axis], self.local[axis], most_groups[axis]));
        let mut regions = Vec::new();
        for &z in &zs {
            for &y in &ys {
                regions.extend(xs.iter().map(|&x| [x, y, z]));
            }
        }
        regions
    }

    pub(crate) fn value(&self, value: RangeValue, region: &Region) -> [u32; 3] {
        [0, 1, 2].map(|axis| match value {
            RangeValue::GlobalOffset => self.offset[axis],
            RangeValue::EnqueuedLocalSize => self.local[axis],
            RangeValue::GlobalSize => self.global[axis],
            RangeValue::GroupCount => self.global[axis].div_ceil(self.local[axis]),
            RangeValue::RegionOffset => {
                self.offset[axis].wrapping_add(region[axis].first_group * self.local[axis])
            }
            RangeValue::RegionGroupOffset => region[axis].first_group,
        })
    }
}

fn padded(sizes: &[u32], default: u32) -> [u32; 3] {
    [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(default))
}

fn spans(global: u32, local: u32, most_groups: u32) -> Vec<Span> {
    let (whole_groups, remainder) = (global / local, global % local);
    let mut spans: Vec<_> = (0..whole_groups)
        .step_by(most_groups as usize)
        .map(|first_group| Span { first_group, groups: most_groups.min(whole_groups - first_group), local })
        .collect();
    if remainder > 0 {
        spans.push(Span { first_group: whole_groups, groups: 1, local: remainder });
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_hold_each_work_item_once() {
        let range = Range::new([23, 5], [4, 2]).offset([100, 7]);
        let mut items = Vec::new();
        for region in range.regions([2, 8, 8]) {
            assert!(region[0].groups <= 2);
            let [left, top, _] = range.value(RangeValue::RegionOffset, &region);
            let [width, height, _] = region.map(|span| span.groups * span.local);
            items.extend((0..width * height).map(|item| (top + item / width, left + item % width)));
        }
        items.sort_unstable();
        assert_eq!(items, Vec::from_iter((7..12).flat_map(|y| (100..123).map(move |x| (y, x)))));
    }
}
