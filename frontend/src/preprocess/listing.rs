//! The preprocessor's output as text, for `-E`. Compiling that text gives the same module as the source.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use super::definition::{Macro, Operand, Part, Template};
use super::expand::escaped;
use super::origin::{Carried, Traced};
use super::overrun::Overrun;
use super::reader::Expander;
use super::state::State;
use super::{Host, Input, Position};
use crate::builtins::predefined_macro_names;
use crate::lex::Lexicon;
use crate::syntax::{Symbol, Token, TokenFlags, TokenKind, sym};

/// The most empty lines that are written in place of a line marker.
const MAX_GAP: i64 = 8;

/// The expanded unit. Line markers say where each line came from.
pub fn text(input: Input, host: &dyn Host, has_line_markers: bool) -> String {
    let mut printer = Printer { has_line_markers, ..Printer::default() };
    read_all(&mut State::new(input, host), |state, position, output| printer.print(state, position, output));
    printer.end_line();
    printer.text
}

/// A `#define` for each macro that is defined when the unit ends, by name.
pub fn macros(input: Input, host: &dyn Host) -> String {
    let mut state = State::new(input, host);
    read_all(&mut state, |_, _, _| {});
    let mut names: Vec<Symbol> =
        state.macros.touched().chain(predefined_macro_names().map(Symbol::intern)).collect();
    names.sort_unstable_by_key(|name| name.text());
    names.dedup();
    let mut text = String::new();
    for name in names {
        let Some(id) = state.macros.lookup(name) else { continue };
        match &**state.macros.get(id) {
            Macro::Plain(body) => _ = writeln!(text, "#define {name} {}", spelled(body, state.lexicon)),
            Macro::Template(template) => _ = writeln!(text, "#define {name}{}", spelled_template(template)),
            Macro::Computed(_) => {}
        }
    }
    text
}

enum Output<'a> {
    Token(Token),
    /// What follows `#pragma`.
    Pragma(&'a [Token]),
    /// An include has begun or ended.
    Boundary,
}

fn read_all(state: &mut State, mut take: impl FnMut(&State, Position, Output)) {
    state.kept_pragmas = Some(Vec::new());
    while !state.frames.is_empty() {
        state.begin_segment();
        let mut expander = Expander::<Traced>::new(state, Overrun::Follow);
        loop {
            let carried = expander.next_expanded();
            for (position, tokens) in expander.state.kept_pragmas.replace(Vec::new()).unwrap_or_default() {
                take(expander.state, position, Output::Pragma(&tokens));
            }
            match carried.origin() {
                Some(origin) if carried.token().kind() != TokenKind::End => {
                    expander.segment.cost.tokens += 1;
                    take(expander.state, origin.position, Output::Token(carried.token()));
                }
                _ => break,
            }
        }
        let segment = expander.finish_segment().0;
        state.end_segment(&segment);
        take(state, Position::default(), Output::Boundary);
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    has_line_markers: bool,
    /// The file, as in a string literal, and the line that the text has reached.
    file: String,
    line: i64,
    last_path: Option<(Arc<Path>, Option<Symbol>)>,
    /// The last token on the current line.
    previous: Option<Token>,
}

impl Printer {
    fn print(&mut self, state: &State, position: Position, output: Output) {
        match output {
            Output::Token(token) => {
                self.move_to(state, position);
                if self.previous.is_some_and(|previous| needs_space(previous, token, state.lexicon)) {
                    self.text.push(' ');
                }
                self.text.push_str(&token.symbol().text());
                if token.kind() == TokenKind::String {
                    self.line += token.symbol().text().matches('\n').count() as i64;
                }
                self.previous = Some(token);
            }
            Output::Boundary => self.last_path = None,
            Output::Pragma(tokens) => {
                self.end_line();
                self.move_to(state, position);
                _ = writeln!(self.text, "#pragma {}", spelled(tokens, state.lexicon));
                self.line += 1;
            }
        }
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push('\n');
            self.line += 1;
        }
    }

    fn move_to(&mut self, state: &State, position: Position) {
        let file = &state.files[position.file as usize];
        let frame = state.frames.iter().rfind(|frame| frame.bookmark.file == position.file);
        let bookmark = frame.map(|frame| frame.bookmark).unwrap_or_default();
        let source_line = file.source.line(position.chunk, position.token);
        let line = i64::from(source_line.number) + bookmark.line_shift;
        let path = Some((file.path.clone(), bookmark.presumed_path));
        let is_new_file = std::mem::replace(&mut self.last_path, path) != self.last_path;
        // A macro's arguments may come from later lines than the rest of its expansion.
        if !is_new_file && self.previous.is_some() && line <= self.line {
            return;
        }
        self.end_line();
        if is_new_file {
            let written = || escaped(&file.path.to_string_lossy());
            self.file = bookmark.presumed_path.map_or_else(written, |path| path.to_string());
        }
        match line - self.line {
            _ if !self.has_line_markers => {}
            gap @ 0..=MAX_GAP if !is_new_file => self.text.extend((0..gap).map(|_| '\n')),
            _ => _ = writeln!(self.text, "# {line} \"{}\"", self.file),
        }
        self.line = line;
        self.text.extend(source_line.text.chars().take_while(|&blank| blank == ' ' || blank == '\t'));
    }
}

/// Whether the source had a space here, or the two would otherwise read as another token.
fn needs_space(left: Token, right: Token, lexicon: Lexicon) -> bool {
    let [first, second] = [left, right].map(|token| token.symbol().text());
    right.flags().contains(TokenFlags::LEADING_SPACE)
        || left.symbol() == sym::DOT && second.starts_with('.')
        || lexicon.spans(&[&*first, &*second].concat()).next().is_none_or(|span| span.end != first.len())
}

fn spelled(tokens: &[Token], lexicon: Lexicon) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && needs_space(tokens[index - 1], *token, lexicon) {
            text.push(' ');
        }
        text.push_str(&token.symbol().text());
    }
    text
}

/// What follows the name in the `#define`.
fn spelled_template(template: &Template) -> String {
    let Some(parameters) = &template.parameters else {
        return format!(" {}", spelled_parts(&template.parts, &[]));
    };
    let mut list = parameters.iter().map(|name| name.text()).collect::<Vec<_>>().join(",");
    if template.is_variadic {
        list = format!("{}...", list.trim_end_matches("__VA_ARGS__"));
    }
    format!("({list}) {}", spelled_parts(&template.parts, parameters))
}

fn spelled_parts(parts: &[Part], parameters: &[Symbol]) -> String {
    let spell = |part: &Part| {
        let space = if part.spacing.is_empty() { "" } else { " " };
        let before = if part.is_pasted { " ## " } else { space };
        let hash = if part.is_stringified { "#" } else { "" };
        let operand = match &part.operand {
            Operand::Token(token) => token.symbol().to_string(),
            Operand::Written(number) | Operand::Expanded(number) => parameters[*number as usize].to_string(),
            Operand::Optional(inner) => format!("__VA_OPT__({})", spelled_parts(inner, parameters)),
        };
        format!("{before}{hash}{operand}")
    };
    parts.iter().map(spell).collect()
}
