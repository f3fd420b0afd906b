//! Every error, in a table for each subject. `message.rs` says how to read a row.

mod cpp_declarations;
mod cpp_expressions;
mod declarations;
mod expressions;
mod preprocessor;
mod templates;
mod unit;

pub use cpp_declarations::*;
pub use cpp_expressions::*;
pub use declarations::*;
pub use expressions::*;
pub use preprocessor::*;
pub use templates::*;
pub use unit::*;
