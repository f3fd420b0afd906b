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
    Listing { text: String::from_utf8(printer.text).expect("it is made of spellings"), has_problems }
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
    /// Some that follow each other in a chunk, or any single one.
    Tokens(&'a [Token]),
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
            if expander.pending.is_empty() {
                let first = expander.skip_ordinary_text();
                expander.segment.cost.tokens += expander.text_since(first).len();
                take(expander.state, first, Output::Tokens(expander.text_since(first)));
            }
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
            take(expander.state, position, Output::Tokens(&[token]));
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
    text: Vec<u8>,
    spellings: Spellings,
    has_line_markers: bool,
    /// The file, as in a string literal, and the line that the text has reached.
    file: String,
    line: i64,
    last_path: Option<(Arc<Path>, Option<Symbol>)>,
    /// The last token on the current line.
    previous: Option<Token>,
    /// The first token of the latest chunk that is on a later line than the text has reached.
    next_line: Option<Position>,
    /// The index of that line among the chunk's, where the text most often goes on.
    next_line_index: usize,
}

impl Printer {
    #[inline(always)]
    fn print(&mut self, state: &State, mut position: Position, output: Output) {
        match output {
            Output::Tokens(mut tokens) => {
                while !tokens.is_empty() {
                    let next_line = match self.next_line {
                        Some(next_line) if position.precedes(next_line) => next_line,
                        _ => self.move_to(state, position),
                    };
                    let count = tokens.len().min((next_line.token - position.token) as usize);
                    self.write(&tokens[..count], state.lexicon);
                    tokens = &tokens[count..];
                    position.token += count as u32;
                }
            }
            Output::Boundary => (self.last_path, self.next_line) = (None, None),
            Output::Pragma(tokens) => {
                self.end_line();
                self.move_to(state, position);
                self.text.extend(format!("#pragma {}\n", spelled(tokens, state.lexicon)).bytes());
                (self.line, self.next_line) = (self.line + 1, None);
            }
        }
    }

    /// Adds tokens to the current line.
    #[inline(always)]
    fn write(&mut self, tokens: &[Token], lexicon: Lexicon) {
        let mut previous = self.previous;
        for &token in tokens {
            if previous.is_some_and(|previous| needs_space(previous, token, lexicon)) {
                self.text.push(b' ');
            }
            if !self.spellings.append_known(token.symbol(), &mut self.text) {
                self.line += self.spellings.append(token, &mut self.text);
            }
            previous = Some(token);
        }
        self.previous = previous;
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push(b'\n');
            self.line += 1;
        }
    }

    /// Gives the first token of the chunk that is on a later line.
    fn move_to(&mut self, state: &State, position: Position) -> Position {
        let lines = state.files[position.file as usize].source.chunk_lines(position.chunk);
        let index = if self.next_line == Some(position) {
            self.next_line_index
        } else {
            lines.partition_point(|line| line.first_token <= position.token) - 1
        };
        let token = lines.get(index + 1).map_or(u32::MAX, |next| next.first_token);
        self.next_line_index = index + 1;
        self.begin_line(state, position.file, lines[index].number);
        *self.next_line.insert(Position { token, ..position })
    }

    #[inline]
    fn begin_line(&mut self, state: &State, file: u32, number: u32) {
        let frame = state.frames.iter().rfind(|frame| frame.bookmark.file == file);
        let bookmark = frame.map(|frame| frame.bookmark).unwrap_or_default();
        let (file, line) = (&state.files[file as usize], i64::from(number) + bookmark.line_shift);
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
            gap @ 0..=MAX_GAP if !is_new_file => (0..gap).for_each(|_| self.text.push(b'\n')),
            _ => self.text.extend(format!("# {line} \"{}\"\n", self.file).bytes()),
        }
        self.line = line;
        self.text.extend_from_slice(file.source.indentation(number));
    }
}

/// Short spellings that have been printed, by their symbols. Each is padded, since a copy of a fixed length takes no call.
struct Spellings(Box<[Spelling; Self::COUNT]>);

#[derive(Clone, Copy)]
struct Spelling {
    symbol: Symbol,
    length: u32,
    padded: [u8; 24],
}

impl Default for Spellings {
    fn default() -> Self {
        Self(Box::new([Spelling { symbol: sym::EMPTY, length: 0, padded: [0; _] }; _]))
    }
}

impl Spellings {
    const COUNT: usize = 512;

    /// Returns whether it was known.
    #[inline(always)]
    fn append_known(&self, symbol: Symbol, text: &mut Vec<u8>) -> bool {
        let known = &self.0[symbol.index() % Self::COUNT];
        if known.symbol == symbol {
            let end = text.len() + known.length as usize;
            text.extend_from_slice(&known.padded);
            text.truncate(end);
        }
        known.symbol == symbol
    }

    /// Returns how many lines the token ends, as a raw string may.
    #[inline(never)]
    fn append(&mut self, token: Token, text: &mut Vec<u8>) -> i64 {
        let (symbol, spelling) = (token.symbol(), token.symbol().text());
        text.extend_from_slice(spelling.as_bytes());
        let lines = if token.kind() == TokenKind::String { spelling.matches('\n').count() } else { 0 };
        let known = &mut self.0[symbol.index() % Self::COUNT];
        if lines == 0 && spelling.len() <= known.padded.len() {
            known.padded[..spelling.len()].copy_from_slice(spelling.as_bytes());
            (known.symbol, known.length) = (symbol, spelling.len() as u32);
        }
        lines as i64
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
        return format!(" {}", spelled_parts(&template.parts, template));
    };
    let mut list = parameters.iter().map(|name| name.text()).collect::<Vec<_>>().join(",");
    if template.is_variadic {
        list = format!("{}...", list.trim_end_matches("__VA_ARGS__"));
    }
    format!("({list}) {}", spelled_parts(&template.parts, template))
}

fn spelled_parts(parts: &[Part], template: &Template) -> String {
    let parameters = template.parameters.as_deref().unwrap_or_default();
    let space_for = |spacing: TokenFlags| if spacing.is_empty() { "" } else { " " };
    let spell = |part: &Part| {
        let before = if part.is_pasted { " ## " } else { space_for(part.spacing) };
        let hash = if part.is_stringified { "#" } else { "" };
        let operand = match &part.operand {
            Operand::Token(token) => token.symbol().to_string(),
            Operand::Run(run) => template
                .run(run)
                .iter()
                .map(|token| format!("{}{}", space_for(token.flags()), token.symbol()))
                .collect(),
            Operand::Written(number) | Operand::Expanded(number) => parameters[*number as usize].to_string(),
            Operand::Optional(inner) => format!("__VA_OPT__({})", spelled_parts(inner, template)),
        };
        format!("{before}{hash}{operand}")
    };
    parts.iter().map(spell).collect()
}
