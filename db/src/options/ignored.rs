//! clang's options that would change nothing here. Builds pass them, so they are accepted.

/// Each group with the reason that it needs no effect. A name that ends in `=` takes any value.
#[rustfmt::skip]
pub(super) const IGNORED: &[(&str, &[&str])] = &[
    ("The builtins are always declared", &[
        "-finclude-default-header", "-fdeclare-opencl-builtins", "-cl-no-stdinc", "-fblocks",
    ]),
    ("There is no system library", &[
        "-ffreestanding", "-fno-builtin", "-nostdlib", "-nogpulib", "-fno-math-errno",
    ]),
    ("The driver optimises", &[
        "-finline-functions", "-fno-inline", "-fno-inline-functions", "-funroll-loops", "-fno-unroll-loops",
        "-fvectorize", "-fno-vectorize", "-fno-slp-vectorize", "-fstrict-aliasing", "-fno-strict-aliasing",
        "-cl-strict-aliasing", "-fomit-frame-pointer", "-fno-omit-frame-pointer",
    ]),
    ("SPIR-V has no such choice", &[
        "-fPIC", "-fpic", "-fPIE", "-fno-pic", "-fno-common", "-fsigned-char", "-fvisibility=", "-ffunction-sections",
        "-fdata-sections", "-fno-stack-protector", "-fno-exceptions", "-fno-rtti",
    ]),
    ("It is about LLVM", &[
        "-fintegrated-objemitter", "-fno-integrated-objemitter", "-no-opaque-pointers", "-disable-O0-optnone",
        "-disable-llvm-passes", "-fno-discard-value-names", "-pipe",
    ]),
    ("It is about the look of clang's messages", &[
        "-fcolor-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-color", "-fdiagnostics-color=",
        "-fno-caret-diagnostics", "-fmessage-length=", "-Qunused-arguments", "-pedantic",
    ]),
];

pub(super) fn is_ignored(word: &str) -> bool {
    let mut names = IGNORED.iter().flat_map(|(_, names)| *names);
    names.any(|name| word == *name || name.ends_with('=') && word.starts_with(name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_each() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/command-line.md")).unwrap();
        for (reason, names) in super::IGNORED {
            let row = format!("| `{}` | {reason} |", names.join("`, `"));
            assert!(manual.contains(&row), "docs/command-line.md lacks this row:\n{row}");
        }
    }
}
