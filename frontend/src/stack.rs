//! Keeps recursion over deep programs from overflowing the stack.

/// Runs one level of a recursion that is `depth` levels deep, on a new stack segment if need be.
///
/// Shallow programs never ask how much stack is left, since the first question costs a read of the
/// process's memory map.
#[inline]
pub fn with_room<R>(depth: u32, level: impl FnOnce() -> R) -> R {
    if depth % 32 == 31 { with_ample_room(level) } else { level() }
}

/// Runs work with room for the levels that `with_room` passes over, however little the thread has left.
#[inline]
pub fn with_ample_room<R>(work: impl FnOnce() -> R) -> R {
    const RED_ZONE: usize = 1 << 20;
    const SEGMENT: usize = 8 << 20;
    stacker::maybe_grow(RED_ZONE, SEGMENT, work)
}

/// The same for a recursion whose every level takes much stack, such as the instantiation of a template.
pub fn with_deep_room<R>(depth: u32, level: impl FnOnce() -> R) -> R {
    with_room(if depth < 4 { 0 } else { 31 }, level)
}
