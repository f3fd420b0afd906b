//! The preprocessor's output as text, for `-E`. Compiling that text gives the same module as the source.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use super::definition::{Macro, Operand, Part, Template};
use super::expand::escaped;
use super::origin::Placed;
use super::overrun::Overrun;
use super::reader::Expander;
use super::state::State;
use super::{Host, Input, Position};
use crate::builtins::predefined_macro_names;
use crate::lex::Lexicon;
use crate::syntax::{Symbol, Token, TokenFlags, TokenKind, sym};

/// The most empty lines that are written in place of a line marker.
const MAX_GAP: i64 = 8;

pub struct Listing {
    pub text: String,
    /// Whether the preprocessor has anything to report. Only [`segments`](super::segments) can say what, and where.
    pub has_problems: bool,
}

/// The expanded unit. Line markers say where each line came from.
pub fn text(input: Input, host: &dyn Host, has_line_markers: bool) -> Listing {
    let mut printer = Printer { has_line_markers, ..Printer::default() };
    let has_problems = read_all(&mut State::new(input, host), |state, position, output| {
        printer.print(state, position, output)
    });
    printer.end_line();
    Listing { text: printer.text, has_problems }
}

/// A `#define` for each macro that is defined when the unit ends, by name.
pub fn macros(input: Input, host: &dyn Host) -> Listing {
    let mut state = State::new(input, host);
    let has_problems = read_all(&mut state, |_, _, _| {});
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
    Listing { text, has_problems }
}

enum Output<'a> {
    Token(Token),
    /// What follows `#pragma`.
    Pragma(&'a [Token]),
    /// An include has begun or ended.
    Boundary,
}

/// Returns whether it met any problem.
fn read_all(state: &mut State, mut take: impl FnMut(&State, Position, Output)) -> bool {
    state.kept_pragmas = Some(Vec::new());
    let mut has_problems = false;
    while !state.frames.is_empty() {
        state.begin_segment();
        let mut expander = Expander::<Placed>::new(state, Overrun::Follow);
        loop {
            let Placed(token, position) = expander.next_expanded();
            if let Some(kept) = expander.state.kept_pragmas.as_mut().filter(|kept| !kept.is_empty()) {
                for (position, tokens) in std::mem::take(kept) {
                    take(expander.state, position, Output::Pragma(&tokens));
                }
            }
            if token.kind() == TokenKind::End {
                break;
            }
            expander.segment.cost.tokens += 1;
            take(expander.state, position, Output::Token(token));
        }
        let segment = expander.finish_segment().0;
        has_problems |= !segment.problems.is_empty();
        state.end_segment(&segment);
        take(state, Position::default(), Output::Boundary);
    }
    has_problems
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
    /// The first token of the latest chunk that is on a later line than the text has reached.
    next_line: Option<Position>,
}

impl Printer {
    #[inline(always)]
    fn print(&mut self, state: &State, position: Position, output: Output) {
        match output {
            Output::Token(token) => {
                if !self.next_line.is_some_and(|next_line| position.precedes(next_line)) {
                    self.move_to(state, position);
                }
                if self.previous.is_some_and(|previous| needs_space(previous, token, state.lexicon)) {
                    self.text.push(' ');
                }
                token.symbol().append_to(&mut self.text);
                if token.kind() == TokenKind::String {
                    self.line += token.symbol().text().matches('\n').count() as i64;
                }
                self.previous = Some(token);
            }
            Output::Boundary => (self.last_path, self.next_line) = (None, None),
            Output::Pragma(tokens) => {
                self.end_line();
                self.move_to(state, position);
                _ = writeln!(self.text, "#pragma {}", spelled(tokens, state.lexicon));
                (self.line, self.next_line) = (self.line + 1, None);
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
        let next_line = file.source.first_after_line(position.chunk, position.token, source_line.number);
        self.next_line = Some(Position { token: next_line, ..position });
        let line = i64::from(source_line.number) + bookmark.line_shift;
        let is_new_file = self.last_path.as_ref().is_none_or(|(path, presumed)| {
            *presumed != bookmark.presumed_path || !Arc::ptr_eq(path, &file.path) && *path != file.path
        });
        // A macro's arguments may come from later lines than the rest of its expansion.
        if !is_new_file && self.previous.is_some() && line <= self.line {
            return;
        }
        self.end_line();
        if is_new_file {
            self.last_path = Some((file.path.clone(), bookmark.presumed_path));
            let written = || escaped(&file.path.to_string_lossy());
            self.file = bookmark.presumed_path.map_or_else(written, |path| path.to_string());
        }
        match line - self.line {
            _ if !self.has_line_markers => {}
            gap @ 0..=MAX_GAP if !is_new_file => self.text.extend((0..gap).map(|_| '\n')),
            _ => _ = writeln!(self.text, "# {line} \"{}\"", self.file),
        }
        self.line = line;
        let indentation = source_line.text.bytes().take_while(|blank| matches!(blank, b' ' | b'\t')).count();
        self.text.push_str(&source_line.text[..indentation]);
    }
}

/// Whether the source had a space here, or the two would otherwise read as another token.
#[inline(always)]
fn needs_space(left: Token, right: Token, lexicon: Lexicon) -> bool {
    let stands_alone = |token: Token| {
        matches!(
            token.symbol(),
            sym::L_PAREN
                | sym::R_PAREN
                | sym::L_BRACKET
                | sym::R_BRACKET
                | sym::L_BRACE
                | sym::R_BRACE
                | sym::COMMA
                | sym::SEMICOLON
        )
    };
    // A stray quote takes in whatever follows it.
    let are_apart = stands_alone(left) || stands_alone(right) && left.kind() != TokenKind::Stray;
    right.flags().contains(TokenFlags::LEADING_SPACE) || !are_apart && would_join(left, right, lexicon)
}

fn would_join(left: Token, right: Token, lexicon: Lexicon) -> bool {
    use TokenKind::{Identifier, Punctuator};
    // As in `a->b`, which is the commonest case by far.
    if matches!((left.kind(), right.kind()), (Identifier, Punctuator) | (Punctuator, Identifier)) {
        return false;
    }
    let [first, second] = [left, right].map(|token| token.symbol().text());
    left.symbol() == sym::DOT && second.starts_with('.')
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
