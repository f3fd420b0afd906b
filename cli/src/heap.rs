//! The heap of a command that ends soon: blocks of a few sizes, cut one after another from huge pages.
//!
//! A small compile spends more on first touching its memory than on compiling, and a large one spends a sixth
//! of its time in the system's allocator. General allocators spread their sizes over several huge pages, and
//! clearing those loses what they gain. This one never joins blocks or gives them back, so `watch` and `lsp`
//! leave it closed. Whatever it does not serve goes to the system.

#![expect(unsafe_code, reason = "an allocator hands out raw memory; docs/performance.md has the gain")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

const REGION_BYTES: usize = 128 << 20;
const HUGE_PAGE_BYTES: usize = 2 << 20;
const LARGEST_BLOCK: usize = 4 << 20;
/// Every block's size and address are multiples of this.
const GRAIN: usize = 16;
/// Small blocks are cut this many bytes at a time, so that threads seldom meet.
const BATCH_BYTES: usize = 2048;

/// Address space only, until it is touched.
static mut REGION: [u8; REGION_BYTES] = [0; REGION_BYTES];
/// Where the uncut part of the region begins. There is none until the heap is opened.
static UNCUT: AtomicUsize = AtomicUsize::new(REGION_BYTES);

thread_local! {
    /// For each class, a list of free blocks. Each begins with the address of the next.
    static FREE: [Cell<*mut u8>; Class::COUNT] = const { [const { Cell::new(ptr::null_mut()) }; Class::COUNT] };
}

pub struct Heap;

impl Heap {
    /// Serves allocations from now on.
    pub fn open() {
        static OPENED: Once = Once::new();
        OPENED.call_once(|| {
            let huge = region().addr().next_multiple_of(HUGE_PAGE_BYTES) - region().addr();
            #[cfg(target_os = "linux")]
            {
                use rustix::mm::{Advice, madvise};
                let (pages, length) = (region().wrapping_add(huge).cast(), REGION_BYTES - HUGE_PAGE_BYTES);
                // SAFETY: The pages lie in the region, and this advice changes no byte. Without it they are only slower.
                _ = unsafe { madvise(pages, length, Advice::LinuxHugepage) };
            }
            UNCUT.store(huge, Ordering::Relaxed);
        });
    }
}

fn region() -> *mut u8 {
    (&raw mut REGION).cast()
}

fn is_in_region(block: *mut u8) -> bool {
    block.addr().wrapping_sub(region().addr()) < REGION_BYTES
}

/// A size of block. They go up by grains to eight of them, and from there by four steps to each doubling.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Class(usize);

impl Class {
    const COUNT: usize = Class::holding(LARGEST_BLOCK).0 + 1;

    const fn holding(bytes: usize) -> Self {
        let last_grain = (bytes - 1) / GRAIN;
        let doublings = (last_grain | 4).ilog2() as usize - 2;
        Self(4 * doublings + (last_grain >> doublings))
    }

    fn bytes(self) -> usize {
        let doublings = (self.0 / 4).saturating_sub(1);
        ((self.0 - 4 * doublings + 1) << doublings) * GRAIN
    }

    fn take(self) -> Option<*mut u8> {
        FREE.with(|lists| {
            let block = lists[self.0].get();
            // SAFETY: `give` wrote the link, and nobody has had the block since.
            (!block.is_null()).then(|| lists[self.0].replace(unsafe { block.cast::<*mut u8>().read() }))
        })
    }

    /// # Safety
    ///
    /// The block must be of this class, and no longer in use.
    unsafe fn give(self, block: *mut u8) {
        // SAFETY: A grain is large and aligned enough for an address.
        FREE.with(|lists| unsafe { block.cast::<*mut u8>().write(lists[self.0].replace(block)) });
    }

    /// Cuts new blocks from the region, and takes the first.
    #[inline(never)]
    fn cut(self) -> Option<*mut u8> {
        let (size, count) = (self.bytes(), BATCH_BYTES.div_ceil(self.bytes()));
        let advance = |start: usize| Some(start + count * size).filter(|&end| end <= REGION_BYTES);
        let start = UNCUT.try_update(Ordering::Relaxed, Ordering::Relaxed, advance).ok()?;
        let block = |index: usize| region().wrapping_add(start + index * size);
        // SAFETY: No other thread was given this part of the region.
        (1..count).rev().for_each(|index| unsafe { self.give(block(index)) });
        Some(block(0))
    }
}

// SAFETY: A block has one owner at a time. Its address says whether it is the region's or the system's, and
// its layout, which callers must repeat, gives its class. Inlining these would only make the program larger.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let fits = layout.size() <= LARGEST_BLOCK && layout.align() <= GRAIN;
        let class = fits.then(|| Class::holding(layout.size()));
        class
            .and_then(|class| class.take().or_else(|| class.cut()))
            .unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_in_region(block) {
            unsafe { Class::holding(layout.size()).give(block) }
        } else {
            unsafe { System.dealloc(block, layout) }
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_in_region(block) {
            return unsafe { System.realloc(block, layout, size) };
        }
        if Class::holding(size) == Class::holding(layout.size()) {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_has_the_least_class_that_holds_it() {
        for bytes in 1..=LARGEST_BLOCK {
            let class = Class::holding(bytes);
            assert!(class.bytes() >= bytes && (class.0 == 0 || Class(class.0 - 1).bytes() < bytes));
        }
    }

    #[test]
    fn blocks_keep_their_bytes_across_sizes_threads_and_the_end_of_the_region() {
        Heap::open();
        let grown = |(byte, length): (u8, usize)| {
            let mut bytes = vec![byte; length / 3];
            bytes.resize(length, byte);
            bytes
        };
        let wanted = || (1..=u8::MAX).map(|byte| (byte, usize::from(byte).pow(3) / 3 + 1));
        let first: Vec<_> = wanted().take(100).map(grown).collect();
        assert!(first.iter().all(|bytes| is_in_region(bytes.as_ptr().cast_mut())));
        let refill = move || {
            let kept: Vec<_> = first.into_iter().step_by(2).collect();
            (kept, wanted().map(grown).collect::<Vec<_>>())
        };
        let (kept, second) = std::thread::spawn(refill).join().unwrap();
        assert!(
            second
                .iter()
                .any(|bytes| bytes.len() < LARGEST_BLOCK && !is_in_region(bytes.as_ptr().cast_mut()))
        );
        for (bytes, (byte, length)) in kept.iter().zip(wanted().step_by(2)).chain(second.iter().zip(wanted()))
        {
            assert!(*bytes == vec![byte; length]);
        }
    }
}
