//! The options that clang reads after all others, wherever they stand on its command line.

use super::OptionError;
use super::table::{Form, row_for};

/// Each hands the next word to the preprocessor or the compiler proper.
pub(super) const WRAPPERS: [&str; 2] = ["-Xpreprocessor", "-Xclang"];
/// The same for a list between commas.
pub(super) const LIST_WRAPPER: &str = "-Wp,";

/// Sets aside the options that take effect after the rest: those in `-Wp,` and `-Xpreprocessor`; then `-cl-std=`,
/// which so outranks `-std=`; then those in `-Xclang`.
///
/// [`Options::parse`](crate::Options::parse) does this by itself. It is for those who call
/// [`Options::accept`](crate::Options::accept) word by word.
///
/// ```
/// let mut late = spvc_db::LateOptions::default();
/// let mut rest = ["-include", "-Xclang", "a.h"].map(String::from).into_iter();
/// assert!(late.take("-Xclang", &mut rest)? && late.take("-Wp,-DA,-UB", &mut rest)?);
/// assert_eq!(late.into_words(), ["-DA", "-UB", "-include", "a.h"]);
/// # Ok::<(), spvc_db::OptionError>(())
/// ```
#[derive(Debug, Default)]
pub struct LateOptions {
    version: Vec<String>,
    preprocessor: Vec<String>,
    compiler: Vec<String>,
}

impl LateOptions {
    /// Returns whether `word` begins such an option. If so, the words that belong to it are taken from `rest`.
    pub fn take(&mut self, word: &str, rest: &mut impl Iterator<Item = String>) -> Result<bool, OptionError> {
        if word.starts_with("-cl-std=") {
            self.version.push(word.to_owned());
        } else if let Some(list) = word.strip_prefix(LIST_WRAPPER) {
            self.preprocessor.extend(words_of_list(list));
        } else if WRAPPERS.contains(&word) {
            let words = if word == "-Xclang" { &mut self.compiler } else { &mut self.preprocessor };
            let option = rest.next().ok_or_else(|| OptionError::no_value(word))?;
            let needs_value = row_for(&option)
                .is_some_and(|(row, attached)| matches!(row.form, Form::Valued(_)) && attached.is_empty());
            let value = needs_value.then(|| rest.find(|next| !WRAPPERS.contains(&&**next)));
            let value = value.map(|value| value.ok_or_else(|| OptionError::no_value(&option))).transpose()?;
            words.extend([option].into_iter().chain(value));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The options without their wrappers, in the order in which they take effect.
    pub fn into_words(self) -> Vec<String> {
        [self.preprocessor, self.version, self.compiler].concat()
    }
}

pub(super) fn words_of_list(list: &str) -> impl Iterator<Item = String> {
    list.split(',').filter(|word| !word.is_empty()).map(str::to_owned)
}
