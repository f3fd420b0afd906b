//! The command line with which the OpenCL conformance suite calls an offline compiler:
//! `--mode=spir-v --source=FILE --output=FILE --cl-device-info=FILE [-- OPTIONS]`, with `=` or a space.

use std::ffi::OsString;

use crate::arguments::Mistake;
use crate::report::Status;

/// Each flag with a value, and what comes before that value in clang's form.
const FLAGS: &[(&str, Option<&str>)] =
    &[("--source", None), ("--output", Some("-o")), ("--cl-device-info", Some("--device-info"))];

/// The same request in clang's form. Any other command line comes back as it is.
pub fn translate(words: Vec<OsString>) -> Result<Vec<OsString>, Mistake> {
    let is_mode = |word: &OsString| word == "--mode" || word.as_encoded_bytes().starts_with(b"--mode=");
    if !words.iter().take_while(|word| *word != "--").any(is_mode) {
        return Ok(words);
    }
    let mistake = |text| Err(Mistake { text, status: Status::Errors });
    // The suite links some programs itself, so they keep their exports and imports.
    let mut translated = vec!["-c".into()];
    // It goes last, since a `-x` among the options is about the inputs after it.
    let mut sources = Vec::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next().filter(|word| word != "--") {
        let word = word.to_string_lossy();
        let (name, value) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value.into())),
            None => (&*word, words.next()),
        };
        match (FLAGS.iter().find(|(flag, _)| *flag == name), value) {
            (_, None) => return mistake(format!("`{name}` needs a value")),
            (Some((_, None)), Some(source)) => sources.push(source),
            (Some((_, Some(option))), Some(value)) => translated.extend([option.into(), value]),
            (None, Some(mode)) if name == "--mode" && mode == "spir-v" => {}
            (None, _) if name == "--mode" => return mistake("the only mode is `spir-v`".into()),
            (None, _) => {
                return mistake(format!(
                    "unknown option `{name}`; with `--mode`, compile options follow `--`"
                ));
            }
        }
    }
    translated.extend(words.chain(sources));
    Ok(translated)
}
