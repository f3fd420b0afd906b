//! What a caller gets back.

pub(crate) mod compilation;
