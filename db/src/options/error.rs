//! What is wrong with a compile option, and what may have been meant.

use std::{error, fmt};

use super::table::{OPTIONS, Row};

/// A compile option that cannot be used. Its text names the option, and says what would work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    message: String,
    is_unknown: bool,
}

impl OptionError {
    /// Whether the word is no compile option at all, rather than one with a bad value.
    pub fn is_unknown(&self) -> bool {
        self.is_unknown
    }

    pub(super) fn unknown(word: &str) -> Self {
        let name = word.split('=').next().unwrap_or_default();
        let known = OPTIONS.iter().flat_map(|row| row.names);
        let measured = known.map(|known| (strsim::osa_distance(name, known.trim_end_matches('=')), known));
        let nearest = measured.min_by_key(|&(distance, _)| distance);
        let message = match nearest {
            Some((distance, known)) if name.len() > 3 && distance <= name.len() / 3 => {
                format!("unknown option `{word}`; did you mean `{known}`?")
            }
            _ => format!("unknown option `{word}`; `spvc --help` lists the options"),
        };
        Self { message, is_unknown: true }
    }

    pub(super) fn no_value(word: &str) -> Self {
        Self::bad_value(format!("`{word}` needs a value"))
    }

    pub(super) fn needs(row: &Row, what: &str, value: &str) -> Self {
        Self::bad_value(format!("`{}` needs {what}, not `{value}`", row.names[0]))
    }

    pub(super) fn unsupported<'a>(what: &str, value: &str, choices: impl Iterator<Item = &'a str>) -> Self {
        let choices: Vec<&str> = choices.filter(|choice| !choice.is_empty()).collect();
        Self::bad_value(format!("unsupported {what} `{value}`; use one of {}", choices.join(", ")))
    }

    pub(super) fn bad_value(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_unknown: false }
    }
}

impl fmt::Display for OptionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl error::Error for OptionError {}
