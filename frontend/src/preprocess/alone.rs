//! Preprocesses a unit whose files never change, and which shares its work with no other.

use std::path::Path;
use std::sync::Arc;

use super::{CommandLine, Host, Input, OpenError, OpenFile, Segment, SegmentRequest};
use crate::dialect::Dialect;
use crate::fingerprint::Fingerprint;
use crate::lex::SourceFile;
use crate::syntax::Item;

/// The items of `source`. `header` gives the text of each file that it includes, by name.
pub fn items(
    source: &str,
    header: fn(&str) -> Option<&'static str>,
    command_line: CommandLine,
    dialect: Dialect,
) -> Vec<Arc<Item>> {
    let main = OpenFile::new(Path::new("main.cl"), Arc::new(SourceFile::new(source.into())));
    let input = Input { main: &main, command_line: &command_line.into_file(), include_paths: &[], dialect };
    let segments = super::segments(input, &Headers(header));
    segments.iter().flat_map(|placed| placed.segment.items.iter().cloned()).collect()
}

struct Headers(fn(&str) -> Option<&'static str>);

impl Host for Headers {
    fn open(&self, path: &Path) -> Result<Arc<SourceFile>, OpenError> {
        let text = path.to_str().and_then(self.0).ok_or(OpenError::Missing)?;
        Ok(Arc::new(SourceFile::new(text.into())))
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
    }

    fn share_segment(&self, _: Fingerprint, request: &mut dyn SegmentRequest) -> Arc<Segment> {
        Arc::new(request.expand())
    }

    fn share_item(&self, item: Item) -> Arc<Item> {
        Arc::new(item)
    }

    fn poll(&self) {}
}
