//! Says what is wrong with a stray token. A pasted character often looks just like the right one, or like nothing.

use crate::diagnostic::{Message, errors};

pub(crate) fn describe_stray(spelling: &str) -> Message {
    let first = spelling.trim_start_matches(['L', 'u', 'U', '8']).chars().next().unwrap_or_default();
    let code = u32::from(first);
    match first {
        '"' => errors::unclosed_string(),
        '\'' => errors::unclosed_character_constant(),
        char::REPLACEMENT_CHARACTER => errors::invalid_utf8(),
        '\u{2018}'..='\u{201F}' => errors::stray_curly_quote(first),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => errors::stray_dash(first, code),
        '\u{FEFF}' => errors::stray_byte_order_mark(),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' => errors::stray_invisible_character(code),
        '\u{1B}' => errors::stray_terminal_escape(),
        _ if first.is_ascii_graphic() => errors::stray_character(first),
        _ => errors::stray_code_point(code),
    }
}
