//! The macros that no directive defines: those of the dialect, and those whose values are computed.

use super::cpp;
use super::definition::Macro;
use super::expand::{escaped, string_contents};
use super::include::{HeaderName, Search};
use super::origin::Carried;
use super::reader::{Expander, steps};
use super::segment::Question;
use crate::builtins;
use crate::diagnostic::errors;
use crate::dialect::{Dialect, Language};
use crate::lex::{Attribute, Lexicon};
use crate::syntax::{Symbol, Token, TokenKind, sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Computed {
    Line,
    File,
    FileName,
    Counter,
    IncludeLevel,
    Pragma,
    Has(Property),
    StandardAttribute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Include(Search),
    Builtin,
    /// Whether a word is no keyword.
    Identifier,
    Attribute,
    Feature,
    /// Something that this compiler never has.
    Foreign,
}

/// What `__has_feature` and `__has_extension` know, by clang's names.
const FEATURES: &[&str] = &[
    "attribute_ext_vector_type",
    "attribute_overloadable",
    "c_alignas",
    "c_alignof",
    "c_generic_selections",
    "c_static_assert",
];

/// Whether a macro is one of those that say where or when the source is being read.
pub(super) fn is_about_source(name: &str) -> bool {
    let inner = name.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
    matches!(
        inner,
        Some("LINE" | "FILE" | "FILE_NAME" | "COUNTER" | "INCLUDE_LEVEL" | "DATE" | "TIME" | "TIMESTAMP")
    )
}

pub(super) fn predefined(name: Symbol, dialect: &Dialect) -> Option<Macro> {
    if !name.with_text(builtins::may_be_predefined) {
        return None;
    }
    let computed = |computed| Some(Macro::Computed(computed));
    let definition = match &*name.text() {
        "__LINE__" => return computed(Computed::Line),
        "__FILE__" => return computed(Computed::File),
        "__FILE_NAME__" => return computed(Computed::FileName),
        "__COUNTER__" => return computed(Computed::Counter),
        "__INCLUDE_LEVEL__" => return computed(Computed::IncludeLevel),
        "_Pragma" => return computed(Computed::Pragma),
        "__has_include" => return computed(Computed::Has(Property::Include(Search::First))),
        "__has_include_next" => return computed(Computed::Has(Property::Include(Search::Next))),
        "__has_builtin" => return computed(Computed::Has(Property::Builtin)),
        "__is_identifier" => return computed(Computed::Has(Property::Identifier)),
        "__has_attribute" => return computed(Computed::Has(Property::Attribute)),
        "__has_cpp_attribute" if dialect.language == Language::Cpp => {
            return computed(Computed::StandardAttribute);
        }
        "__has_c_attribute" if dialect.language != Language::Cpp => {
            return computed(Computed::StandardAttribute);
        }
        "__has_feature" | "__has_extension" => return computed(Computed::Has(Property::Feature)),
        "__has_c_attribute" | "__has_declspec_attribute" | "__has_warning" => {
            return computed(Computed::Has(Property::Foreign));
        }
        // A module depends on its source alone, so the clock stands still.
        "__DATE__" => " \"Jan  1 1970\"",
        "__TIME__" => " \"00:00:00\"",
        "__TIMESTAMP__" => " \"Thu Jan  1 00:00:00 1970\"",
        other => builtins::predefined_macro(other, dialect)?,
    };
    Macro::parse(&Lexicon::C.tokens(&format!("_{definition}"))[1..]).ok()
}

pub(super) fn truth(value: bool) -> Token {
    Token::new(TokenKind::Number, if value { sym::ONE } else { sym::ZERO })
}

impl<T: Carried> Expander<'_, '_, T> {
    /// As `expand`, for a computed macro.
    pub fn compute(&mut self, name: T, computed: Computed) -> bool {
        let number = |value: i64| Token::new(TokenKind::Number, Symbol::intern(&value.to_string()));
        let token = match computed {
            Computed::Line => number(i64::from(self.physical_line()) + self.bookmark().line_shift),
            Computed::File | Computed::FileName => self.file_literal(computed),
            Computed::Counter => {
                self.segment.questions.push(Question::Counter(self.state.counter));
                self.state.counter += 1;
                number(i64::from(self.state.counter - 1))
            }
            Computed::IncludeLevel => {
                self.segment.questions.push(Question::Level(self.first_level));
                number(self.state.frames.len() as i64 - 1)
            }
            // Within an argument it waits for the rescan, so that it acts where the argument ends up.
            Computed::Pragma if self.nesting > 0 => return false,
            Computed::Pragma => {
                self.pragma_operator();
                return true;
            }
            Computed::Has(property) => truth(self.nested(|this| this.has(name.token().symbol(), property))),
            Computed::StandardAttribute => {
                let operand = self.nested(Self::parenthesized).unwrap_or_default();
                let version = cpp::attribute_version(&self.expand_line(&operand), self.state.lexicon);
                if version.is_none() {
                    self.error(errors::feature_test_operand(name.token().symbol()));
                }
                number(version.unwrap_or(0).into())
            }
        };
        if !self.has_stopped {
            self.pending.push(name.writes(token));
            self.charge(steps::COMPUTED_TOKEN);
        }
        true
    }

    fn physical_line(&mut self) -> u32 {
        self.segment.reads_line_numbers = true;
        let position = self.last_read();
        self.state.files[position.file as usize].source.line(position.chunk, position.token).number
    }

    fn file_literal(&mut self, computed: Computed) -> Token {
        let bookmark = *self.bookmark();
        let path = match bookmark.presumed_path {
            Some(presumed) => presumed.to_string(),
            None => {
                let path = self.state.files[bookmark.file as usize].path.clone();
                let text = escaped(&path.to_string_lossy());
                self.segment.questions.push(Question::Path { file: bookmark.file, path });
                text
            }
        };
        let start =
            path.rfind(['/', '\\']).filter(|_| computed == Computed::FileName).map_or(0, |slash| slash + 1);
        self.segment.cost.steps += path.len();
        Token::new(TokenKind::String, Symbol::intern(&format!("\"{}\"", &path[start..])))
    }

    /// The unexpanded tokens between the parentheses that come next.
    fn parenthesized(&mut self) -> Option<Vec<Token>> {
        if self.peek().symbol() != sym::L_PAREN {
            return None;
        }
        self.next_unexpanded();
        let mut tokens = Vec::new();
        let mut depth = 0usize;
        loop {
            let token = self.next_unexpanded().token();
            match token.symbol() {
                sym::EMPTY => return None,
                sym::R_PAREN if depth == 0 => return Some(tokens),
                sym::R_PAREN => depth -= 1,
                sym::L_PAREN => depth += 1,
                _ => {}
            }
            tokens.push(token);
            self.charge(1);
        }
    }

    fn has(&mut self, operator: Symbol, property: Property) -> bool {
        let operand = self.parenthesized().unwrap_or_default();
        let word = match operand[..] {
            [word] if word.kind() == TokenKind::Identifier => Some(word.symbol()),
            _ => None,
        };
        let spelling = word.map(Symbol::text);
        let plain = spelling.as_ref().map(|word| word.trim_start_matches("__").trim_end_matches("__"));
        let answer = match property {
            Property::Include(search) => {
                let name = HeaderName::from_tokens(&operand, search)
                    .or_else(|| HeaderName::from_tokens(&self.expand_line(&operand), search));
                name.map(|name| self.has_include(name))
            }
            Property::Builtin => word.map(|word| builtins::has_builtin(word, &self.state.input.dialect)),
            Property::Identifier => (!operand.is_empty()).then(|| {
                word.is_some_and(|word| {
                    let is_trait =
                        self.state.lexicon == Lexicon::Cpp && builtins::is_builtin_of_cpp(&word.text());
                    !is_trait && !self.state.input.dialect.keywords().contains(word)
                })
            }),
            Property::Attribute => {
                plain.map(|name| Attribute::gnu(name).is_some_and(Attribute::is_supported))
            }
            Property::Feature => plain.map(|feature| {
                FEATURES.contains(&feature) || self.state.lexicon == Lexicon::Cpp && cpp::has_feature(feature)
            }),
            Property::Foreign => (!operand.is_empty()).then_some(false),
        };
        answer.unwrap_or_else(|| {
            self.error(errors::feature_test_operand(operator));
            false
        })
    }

    /// `_Pragma ( string-literal )` (C99 6.10.9).
    fn pragma_operator(&mut self) {
        let operand = self.nested(Self::parenthesized).unwrap_or_default();
        let contents = match self.expand_line(&operand)[..] {
            [literal] => string_contents(literal),
            _ => None,
        };
        let Some(contents) = contents else {
            return self.error(errors::pragma_operator_operand());
        };
        self.charge(steps::NEW_TOKEN + contents.len());
        let text = contents.split("\\\\").map(|run| run.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\");
        self.pragma(&self.state.lexicon.tokens(&text));
    }
}
