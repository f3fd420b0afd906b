//! Classes, their special members, and lambdas, which are classes too.

pub mod capture;
pub mod class;
pub mod lambda;
pub mod special;
pub mod subobjects;
