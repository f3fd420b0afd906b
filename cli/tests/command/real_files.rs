//! Sources and `spvc.toml` as editors, web pages and other systems leave them.

use crate::support::{Project, Run, including, kernel};

const SOURCE: &str = "\
// Größe
#include \"inc/v.h\"
  # define TWICE(x) \\
    (x + x)
kernel void k(global int *out) { out[0] = TWICE(VALUE); }
";
const SETTINGS: &str = "\
# Größe
sources = ['src/k']
exclude = ['src/k/old.cl']
include = ['lib/inc']
out-dir = 'out/spv'
";
const HEADER: &str = "#define VALUE 3\n";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap()).collect()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

fn as_people_save(text: &str) -> [Vec<u8>; 7] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        latin1(text),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ]
}

#[test]
fn a_source_gives_the_same_module_however_it_was_saved() {
    let project = Project::new(&[("café au lait/inc/v.h", HEADER)]);
    let pasted = [
        SOURCE.replace("inc/", "inc\\"),
        SOURCE.replace(' ', "\u{a0}"),
        SOURCE.replace("\\\n", "\\ \t\r\n"),
        SOURCE.replace("\\\n", "\\\u{a0}\n"),
    ];
    let clean = Project::module_of(&kernel("k", "6"));
    for bytes in as_people_save(SOURCE).into_iter().chain(pasted.map(String::into_bytes)) {
        project.write("café au lait/é è.cl", &bytes);
        let line = "-Werror -Wno-unicode-whitespace -Wno-backslash-newline-escape -o -";
        let run = Run::of(project.command(line).arg("café au lait/é è.cl"));
        assert!(run.succeeds().stdout == clean, "{}", bytes.escape_ascii());
    }
}

#[test]
fn what_cannot_be_read_in_a_source_is_named() {
    for (bytes, cause) in [
        (utf16(SOURCE, u16::to_le_bytes), "UTF-16 with no byte-order mark"),
        (utf16(SOURCE, u16::to_be_bytes), "UTF-16 with no byte-order mark"),
        ("\u{feff}int x;".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(), "UTF-32"),
        (latin1(&kernel("k", "1\u{a0}+ 1")), "not valid UTF-8"),
        (kernel("k", "‘a’").into(), "curly quote"),
        ("#include “v.h”".into(), "curly quote"),
        ("#if ‘a’\n#endif".into(), "curly quote"),
        (kernel("k", "2 – 1").into(), "stray dash"),
        (kernel("k", "\u{200b}1").into(), "invisible character U+200B"),
        ("int f(void);\n\u{feff}int g(void);".into(), "byte-order mark"),
        ("\x1b[32mint f(void);".into(), "colour codes"),
    ] {
        let project = Project::new(&[]);
        project.write("a.cl", bytes);
        project.run("-c a.cl").ends_with(1).says(cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_include_in_the_wrong_letter_case_is_told_the_right_one() {
    for (name, options) in [("INC\\Größe.H", ""), ("./inc/GRÖßE.h", ""), ("größe.h", "-I Inc")] {
        let project = Project::new(&[("a.cl", &including(name, "k")), ("inc/größe.h", HEADER)]);
        for command in ["build", "-c a.cl"] {
            let run = project.run(&format!("{command} {options}")).ends_with(1);
            assert!(!run.says("inc/größe.h`, which differs in letter case").stderr.contains("-I"));
        }
    }
}

#[test]
fn settings_mean_the_same_however_they_were_saved() {
    let clean = Project::module_of(&kernel("k", "3"));
    for bytes in as_people_save(SETTINGS).into_iter().chain([SETTINGS.replace('/', "\\").into()]) {
        let project = Project::new(&[
            ("src/k/a.cl", &including("v.h", "k")),
            ("src/k/old.cl", "?"),
            ("lib/inc/v.h", HEADER),
        ]);
        project.write("spvc.toml", &bytes);
        project.build("");
        assert!(project.read("out/spv/a.spv") == clean, "{}", bytes.escape_ascii());
    }
}

#[test]
fn what_cannot_be_read_in_settings_is_named() {
    for (bytes, cause) in [
        (utf16(SETTINGS, u16::to_le_bytes), "UTF-16 with no byte-order mark"),
        (latin1("include = ['Größe']"), "not valid UTF-8"),
        ("std = “CL2.0”".into(), "curly quote"),
        ("std\u{a0}= 'CL2.0'".into(), "no-break space"),
        (r#"include = ["lib\inc"]"#.into(), "separate folders with `/`"),
        (r#"include = ["lib\new"]"#.into(), "separate folders with `/`"),
    ] {
        let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
        project.write("spvc.toml", bytes);
        project.run("build").ends_with(1).says("spvc.toml:1:").says(cause);
    }
}
