//! Makes a unit of an input: a byte for the language, a byte of switches, the source, and after a NUL its header.

use std::env;
use std::sync::Once;

use spvc_db::{Options, Output, Session, UnitId};

/// A digit picks the one that it numbers. `run` relies on that for its seeds.
const LANGUAGES: [&str; 8] = [
    "-cl-std=CL1.2",
    "-cl-std=CL2.0",
    "-cl-std=CL3.0",
    "-x c",
    "-cl-std=clc++2021",
    "-cl-std=CL1.0",
    "-cl-std=CL1.1",
    "-cl-std=CL3.1",
];

/// One for each of the low bits. The two high bits pick the output.
const SWITCHES: [&str; 6] = [
    "-Wall -Wextra",
    "--target=spirv32",
    "-g --reflect=json",
    "-cl-fast-relaxed-math -cl-single-precision-constant -fwrapv",
    "-cl-ext=-all",
    "--spirv-version=1.0",
];

/// Finding the name that was meant takes longer than compiling.
const FEW_ERRORS: &str = "-ferror-limit=1";

const OUTPUTS: [Output; 4] = [Output::Editor, Output::Object, Output::Program, Output::ProgramPerKernel];

/// `None` for an input that may include a file from outside, since what it finds could not be reproduced.
pub fn unit_of(input: &[u8]) -> Option<(Session, UnitId)> {
    let [language, switches, text @ ..] = input else { return None };
    if text.windows(3).any(|bytes| matches!(bytes, [b'"' | b'<', b'/', _] | b"../" | b"..\\")) {
        return None;
    }
    let language = LANGUAGES[usize::from(*language) % LANGUAGES.len()];
    let chosen = (0..).zip(SWITCHES).filter(|(bit, _)| switches >> bit & 1 == 1).map(|(_, words)| words);
    let options =
        Options::parse([language, FEW_ERRORS].into_iter().chain(chosen).flat_map(str::split_whitespace))
            .unwrap();

    enter_scratch_folder();
    let mut session = Session::new();
    for (path, text) in ["main.cl", "a.h"].into_iter().zip(text.splitn(2, |&byte| byte == 0)) {
        session.set_file(path, text);
    }
    let unit = session.add_unit("main.cl", options, OUTPUTS[usize::from(switches >> 6)]);
    Some((session, unit))
}

/// Makes a new, empty folder the current one, once.
pub fn enter_scratch_folder() {
    static ENTERED: Once = Once::new();
    ENTERED.call_once(|| env::set_current_dir(tempfile::tempdir().unwrap().keep()).unwrap());
}
