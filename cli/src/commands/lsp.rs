//! `spvc lsp`.

use crate::lsp;
use crate::report::Status;

/// The protocol asks for a failure if the client leaves without `shutdown`.
pub fn run() -> ! {
    if lsp::serve() { Status::Success } else { Status::Errors }.exit()
}
