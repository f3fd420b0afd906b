//! The headers that are found when no include path has them: those of freestanding C (C11 4), and clang's.

use std::path::Path;
use std::sync::Arc;

use super::OpenFile;
use crate::lex::SourceFile;

macro_rules! headers {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("headers/", $name)))),*] };
}

const FREESTANDING: [(&str, &str); 9] = headers!(
    "float.h" "iso646.h" "limits.h" "stdalign.h" "stdarg.h" "stdbool.h" "stddef.h" "stdint.h" "stdnoreturn.h"
);

/// What these declare in clang is built in here.
const EMPTY: [(&str, &str); 2] = [("opencl-c.h", ""), ("opencl-c-base.h", "")];

pub(super) fn built_in(name: &str) -> Option<OpenFile> {
    let &(_, text) = FREESTANDING.iter().chain(&EMPTY).find(|(known, _)| *known == name)?;
    let file = OpenFile::new(&Path::new("<built-in>").join(name), Arc::new(SourceFile::new(text.into())));
    Some(OpenFile { is_system: true, ..file })
}
