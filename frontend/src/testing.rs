//! A program in memory, for the tests of the stages that read checked trees.

use std::path::Path;
use std::sync::Arc;

use crate::dialect::{Dialect, Version};
use crate::fingerprint::Fingerprint;
use crate::parse;
use crate::preprocess::{self, CommandLine, Input, OpenError, OpenFile, Piece, PieceRequest};
use crate::scope::FileScope;
use crate::syntax::{Item, SourceFile};
use crate::tree::Checked;

pub(crate) struct Program {
    items: Vec<Arc<Item>>,
    scope: FileScope,
}

struct NoFiles;

impl preprocess::Host for NoFiles {
    fn open(&self, _: &Path) -> Result<Arc<SourceFile>, OpenError> {
        Err(OpenError::Missing)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
    }

    fn share_piece(&self, _: Fingerprint, request: &mut dyn PieceRequest) -> Arc<Piece> {
        Arc::new(request.expand())
    }

    fn share_item(&self, item: Item) -> Arc<Item> {
        Arc::new(item)
    }

    fn poll(&self) {}
}

impl Program {
    /// One file of OpenCL C 2.0.
    pub fn new(source: &str) -> Self {
        let dialect = Dialect { version: Version::Cl20, ..Dialect::default() };
        let main = OpenFile::new(Path::new("main.cl"), Arc::new(SourceFile::new(source.into())));
        let command_line = &CommandLine::default().into_file();
        let input = Input { main: &main, command_line, include_paths: &[], dialect };
        let passages = preprocess::passages(input, &NoFiles);
        let items: Vec<_> = passages.into_iter().flat_map(|passage| passage.piece.items.to_vec()).collect();
        let scope = parse::declare(items.iter().map(Arc::as_ref), dialect);
        assert!(!scope.diagnostics.iter().any(|(_, found)| found.is_error()), "{:?}", scope.diagnostics);
        Self { items, scope }
    }

    /// A definition, which must have no errors.
    pub fn check(&self, name: &str) -> Option<Checked> {
        let definitions = &self.scope.definitions;
        let index = definitions.iter().position(|definition| definition.header.name.as_str() == name)?;
        let (item, view) = (&self.items[definitions[index].item as usize], self.scope.view(index as u32));
        let checked = parse::check(item, &definitions[index], self.scope.dialect, &view);
        assert!(!checked.has_errors(), "{:?}", checked.diagnostics);
        Some(checked)
    }
}
