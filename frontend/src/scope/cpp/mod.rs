//! What a unit of C++ declares. Nothing here holds a position in the unit, so equal declarations in two
//! units, or before and after an edit, compare equal.

mod class;
mod definitions;
mod directives;
mod frame;
mod job;
mod kinship;
mod overloads;
mod program;
mod search;
mod subject;
mod template;

pub(crate) use class::{Base, Class, ClassTraits, DataMember, Member, Visibility};
pub(crate) use directives::{BlockDirective, Nominator};
pub(crate) use frame::{Frame, Layer};
pub(crate) use job::Body;
pub use job::{Job, Use};
pub(crate) use kinship::{CallOutline, Kinship};
pub(crate) use overloads::{FEW, Many, Overloads};
pub use program::Program;
pub(crate) use program::{OutOfLine, Publication, StartUp};
pub(crate) use search::{Declarations, Extent, Search, hidden_tag};
pub(crate) use subject::{
    Function, Implementation, KnownValue, LinkageName, ParameterList, Postponed, Subject, Traits, Variable,
};
pub(crate) use template::{DefaultArgument, Form, Head, Product, Sort, Template, TemplateParameter};
pub use template::{MAX_INSTANCES, MAX_INSTANTIATION_DEPTH};

pub use crate::syntax::place::{ItemKey, Spot};
