//! Keeps recursion over deep programs from overflowing the stack.

/// Runs one level of a recursion that is `depth` levels deep, on a new stack segment if need be.
///
/// Shallow programs never ask how much stack is left, since the first question costs a read of the
/// process's memory map.
#[inline]
pub fn with_room<R>(depth: u32, level: impl FnOnce() -> R) -> R {
    const RED_ZONE: usize = 1 << 20;
    const SEGMENT: usize = 8 << 20;
    if depth % 32 == 31 { stacker::maybe_grow(RED_ZONE, SEGMENT, level) } else { level() }
}

/// The same for a recursion whose every level takes much stack, such as the instantiation of a template.
pub fn with_deep_room<R>(depth: u32, level: impl FnOnce() -> R) -> R {
    with_room(if depth < 4 { 0 } else { 31 }, level)
}
