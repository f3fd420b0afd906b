//! Says what is wrong with a stray token. A pasted character often looks just like the right one, or like nothing.

pub(crate) fn describe_stray(spelling: &str) -> String {
    let first = spelling.trim_start_matches(['L', 'u', 'U', '8']).chars().next().unwrap_or_default();
    let code = u32::from(first);
    match first {
        '"' => "this string has no closing quote".into(),
        '\'' => "this character constant has no closing quote".into(),
        char::REPLACEMENT_CHARACTER => "this is not valid UTF-8; save the file as UTF-8".into(),
        '\u{2018}'..='\u{201F}' => format!("stray curly quote `{first}`; use a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => format!("stray dash `{first}` (U+{code:04X}); use `-`"),
        '\u{FEFF}' => "stray byte-order mark (U+FEFF), as where two files were joined; delete it".into(),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' => {
            format!("stray invisible character U+{code:04X}; delete it")
        }
        '\u{1B}' => "stray escape character, as in a terminal's colour codes; delete them".into(),
        _ if first.is_ascii_graphic() => format!("stray `{first}`"),
        _ => format!("stray character U+{code:04X}"),
    }
}
