//! The options that only one vendor's driver understands. They change nothing here, and go on to the driver.

const PREFIXES: &[&str] =
    &["-cl-intel-", "-cl-nv-", "-cl-arm-", "-cl-amd-", "-cl-img-", "-cl-qcom-", "-qcom-", "-ze-"];

/// Those whose value may be the next word. After any other, that word may be a source's path.
const VALUED: &[&str] = &[
    "-cl-intel-num-thread-per-eu",
    "-cl-intel-reqd-eu-thread-count",
    "-cl-nv-arch",
    "-cl-nv-maxrregcount",
    "-cl-nv-opt-level",
];

/// An object keeps its options in strings, whose length SPIR-V limits.
pub(super) const LONGEST: usize = 4096;

pub(super) fn is_option(word: &str) -> bool {
    PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

pub(super) fn takes_next_word(word: &str) -> bool {
    VALUED.contains(&word)
}
