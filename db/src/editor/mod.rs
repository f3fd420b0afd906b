//! Answers an editor's questions. Each looks at one file as one unit sees it, through the same queries as a build,
//! so that an editor and a build share their work and cannot disagree. `docs/editors.md` says what the answers are.

mod analysis;
mod answers;
mod assembly;
mod comments;
mod completion;
mod cpp;
mod hover;
mod macros;
mod names;
mod namesakes;
mod navigation;
mod outline;
mod references;
mod rename;
mod search;
mod signature;
mod unfollowed;

pub(crate) use analysis::{Analysis, Site, shown};
pub use answers::{
    Completion, Declaration, EditorError, Highlight, Hover, NameKind, Reference, Signature, Span,
};
pub(crate) use references::References;
pub(crate) use rename::Rename;
pub(crate) use search::{find_declarations, outlines};

/// Whether a name has the characters of a pattern, in order and in either case.
fn matches(pattern: &str, name: &str) -> bool {
    let mut rest = name.chars();
    pattern.chars().all(|wanted| rest.any(|character| character.eq_ignore_ascii_case(&wanted)))
}
