//! The pragmas that mean something here, and those that are refused since they would change a value or a layout in
//! a way that spvc cannot follow. All others are ignored (C99 6.10.6).

use smol_str::SmolStr;

use super::expand::string_contents;
use super::origin::Carried;
use super::reader::Expander;
use super::segment::PlacedPragma;
use crate::diagnostic::{Level, WarningPragma, Warnings, errors, warnings};
use crate::dialect::{CodeOptions, Feature};
use crate::lex::Attribute;
use crate::lex::literal::{self, Integer, Number};
use crate::syntax::{PragmaState, Symbol, Token, TokenKind, sym};

fn spellings(tokens: &[Token]) -> Vec<SmolStr> {
    tokens.iter().map(|token| token.symbol().text()).collect()
}

/// In the form that patterns match.
fn as_strs(spellings: &[SmolStr]) -> Vec<&str> {
    spellings.iter().map(SmolStr::as_str).collect()
}

fn strings_in(tokens: &[Token]) -> String {
    tokens.iter().filter_map(|&token| string_contents(token)).collect()
}

/// Whether clang knows a pragma that needs nothing done here.
fn is_harmless(words: &[&str]) -> bool {
    match *words {
        ["STDC", name, ..] => matches!(name, "FENV_ACCESS" | "CX_LIMITED_RANGE"),
        ["GCC", name, ..] => matches!(name, "dependency" | "nounroll" | "poison" | "visibility"),
        ["clang", name, ..] => {
            matches!(name, "deprecated" | "final" | "optimize" | "poison" | "restrict_expansion" | "section")
        }
        [name, ..] => matches!(
            name,
            "comment"
                | "endregion"
                | "float_control"
                | "mark"
                | "ms_struct"
                | "nounroll_and_jam"
                | "omp"
                | "region"
                | "unroll_and_jam"
                | "unused"
                | "weak"
        ),
        [] => true,
    }
}

impl<T: Carried> Expander<'_, '_, T> {
    /// `tokens` follow the word `pragma`.
    pub fn pragma(&mut self, tokens: &[Token]) {
        if self.state.kept_pragmas.is_some() {
            self.keep_pragma(tokens);
        }
        match as_strs(&spellings(tokens))[..] {
            _ if self.has_stopped => {}
            ["once", ..] => {
                self.warn(warnings::once_in_main_file());
                let file = self.bookmark().file;
                if self.segment.once.last() != Some(&file) {
                    self.segment.once.push(file);
                }
            }
            ["unroll", ..] => self.loop_hint(sym::PRAGMA_UNROLL, &tokens[1..]),
            ["GCC", "unroll", ..] => self.loop_hint(sym::PRAGMA_UNROLL, &tokens[2..]),
            ["nounroll", ..] => self.loop_hint(sym::PRAGMA_NOUNROLL, &[]),
            ["clang", "loop", ..] => self.clang_loop(&tokens[2..]),
            ["clang" | "GCC", "diagnostic", ..] => self.diagnostic(&tokens[2..]),
            ["pack", ..] => self.pack(&tokens[1..]),
            ["push_macro", "(", _, ")"] => self.push_macro(tokens[2]),
            ["pop_macro", "(", _, ")"] => self.pop_macro(tokens[2]),
            ["OPENCL", "EXTENSION", ref operands @ ..] => self.extension(operands),
            ["options", "align", "=", mode] | ["align", "=", mode] => self.align(mode),
            ["OPENCL" | "STDC", "FP_CONTRACT", ref operands @ ..] => self.fp_contract(operands),
            ["clang", "fp", ref options @ ..] => self.clang_fp(options),
            ["float_control", "(", "precise", ")" | ",", ref rest @ ..] if rest.first() != Some(&"off") => {
                self.require_strict_math(
                    "float_control(precise)",
                    CodeOptions::UNSAFE_MATH | CodeOptions::FINITE_MATH_ONLY | CodeOptions::NO_SIGNED_ZEROS,
                )
            }
            ["STDC", "FENV_ROUND", "FE_TONEAREST" | "FE_DYNAMIC"]
            | ["OPENCL", "SELECT_ROUNDING_MODE", "rte"] => {}
            ["STDC", "FENV_ROUND", ..] => self.warn(warnings::ignored_rounding_pragma()),
            ["OPENCL", name @ "SELECT_ROUNDING_MODE", ..]
            | [name @ "ms_struct", "on"]
            | [name @ "scalar_storage_order", "big", ..]
            | [name @ "redefine_extname", ..]
            | [name @ "weak", _, "=", ..] => self.error(errors::unsupported_pragma(name)),
            ["clang", "attribute", ref operands @ ..] => self.clang_attribute(operands),
            ["GCC", "error", ..] => self.error(errors::error_directive(&strings_in(tokens))),
            ["GCC", "warning", ..] | ["message", ..] => {
                let text = strings_in(&self.expand_line(&tokens[1..]));
                self.warn(warnings::pragma_message(&text))
            }
            ["clang" | "GCC", "system_header", ..] => self.warn(warnings::system_header_in_main_file()),
            ref words if is_harmless(words) => {}
            ref words => self.warn(warnings::unknown_pragma(&words[..words.len().min(2)].join(" "))),
        }
    }

    fn fp_contract(&mut self, operands: &[&str]) {
        match operands {
            ["ON"] => self.forbid_contraction(false),
            ["OFF"] => self.forbid_contraction(true),
            ["DEFAULT"] => {
                self.forbid_contraction(self.state.input.dialect.code.contains(CodeOptions::NO_CONTRACTION))
            }
            _ => self.warn(warnings::malformed_fp_contract()),
        }
    }

    fn forbid_contraction(&mut self, contraction_off: bool) {
        self.set_pragmas(PragmaState { contraction_off, ..self.state.pragmas });
    }

    /// `#pragma clang fp option(value) …`. What only allows more needs nothing done, and OpenCL has no exceptions.
    fn clang_fp(&mut self, options: &[&str]) {
        for option in options.chunks(4) {
            match *option {
                ["contract", "(", value @ ("on" | "off" | "fast"), ")"] => {
                    self.forbid_contraction(value == "off")
                }
                [name @ ("reassociate" | "reciprocal"), "(", "off", ")"] => {
                    self.require_strict_math(&format!("{name}(off)"), CodeOptions::UNSAFE_MATH)
                }
                ["reassociate" | "reciprocal", "(", "on", ")"]
                | ["exceptions", "(", "ignore" | "maytrap" | "strict", ")"]
                | ["eval_method", "(", "source", ")"] => {}
                _ => return self.error(errors::unsupported_fp_option(&option.concat())),
            }
        }
    }

    /// The driver is given the options that relax arithmetic too, and applies them to the whole module.
    fn require_strict_math(&mut self, pragma: &str, contrary: CodeOptions) {
        if self.state.input.dialect.code.intersects(contrary) {
            self.error(errors::pragma_under_relaxed_math(pragma));
        }
    }

    /// `#pragma clang attribute push (attribute, apply_to = …)`, which can be passed over for a hint.
    fn clang_attribute(&mut self, operands: &[&str]) {
        let mut words = operands.iter().take_while(|&&word| word != "apply_to");
        if let Some(name) = words.find(|word| Attribute::gnu(word).is_some_and(Attribute::changes_meaning)) {
            self.error(errors::attribute_pragma(name));
        }
    }

    /// `#pragma options align=mode`, which shares its stack with `pack`.
    fn align(&mut self, mode: &str) {
        let operands: &[&str] = match mode {
            "packed" => &["(", "push", "1", ")"],
            "natural" | "native" | "power" => &["(", "push", "0", ")"],
            "reset" => &["(", "pop", ")"],
            _ => return self.error(errors::unsupported_alignment_mode(mode)),
        };
        self.change_packing(operands);
    }

    /// A listing has no macros left, so the operands that may use them are expanded.
    fn keep_pragma(&mut self, tokens: &[Token]) {
        let words = match as_strs(&spellings(tokens))[..] {
            ["once" | "push_macro" | "pop_macro", ..] => return,
            ["unroll" | "pack", ..] => 1,
            ["GCC", "unroll", ..] | ["clang", "loop", ..] => 2,
            _ => tokens.len(),
        };
        let pragma = (self.site, [&tokens[..words], &self.expand_line(&tokens[words..])].concat());
        self.state.kept_pragmas.get_or_insert_default().push(pragma);
    }

    /// `#pragma clang diagnostic (push | pop | level "-Wname")`. Sources name many warnings that only other
    /// compilers have, so an unknown name is passed over.
    fn diagnostic(&mut self, operands: &[Token]) {
        let set = |level| {
            let flag = string_contents(operands[1])?;
            let name = flag.strip_prefix("-W")?;
            Some(WarningPragma::Set(Warnings::named(name).unwrap_or_default(), level))
        };
        let pragma = match as_strs(&spellings(operands))[..] {
            ["push"] => Some(WarningPragma::Push),
            ["pop"] => Some(WarningPragma::Pop),
            ["ignored", _] => set(Level::Ignored),
            ["warning", _] => set(Level::Warning),
            ["error" | "fatal", _] => set(Level::Error),
            _ => None,
        };
        let Some(pragma) = pragma else {
            let message = warnings::malformed_diagnostic_pragma();
            return self.warn(message);
        };
        let (before, problems) = (self.next_place(), self.segment.problems.len());
        self.segment.warning_pragmas.push(PlacedPragma { pragma, before, among_members: before, problems });
    }

    fn loop_hint(&mut self, marker: Symbol, operand: &[Token]) {
        if self.splitter.may_be_in_body() {
            let [first, last] = [marker, sym::PRAGMA_END].map(|symbol| Token::new(TokenKind::Marker, symbol));
            self.push_pending([first].into_iter().chain(operand.iter().copied()).chain([last]));
        }
    }

    /// `#pragma clang loop option(value) …`, of whose options only those on unrolling have an encoding.
    fn clang_loop(&mut self, options: &[Token]) {
        let spellings = spellings(options);
        let words = as_strs(&spellings);
        let Some(at) = words.iter().position(|word| matches!(*word, "unroll" | "unroll_count")) else {
            return;
        };
        match words[at..] {
            ["unroll", "(", "disable", ..] => self.loop_hint(sym::PRAGMA_NOUNROLL, &[]),
            ["unroll", ..] => self.loop_hint(sym::PRAGMA_UNROLL, &[]),
            _ => {
                let mut depth = 0;
                let inside = words[at + 1..].iter().take_while(|&&word| {
                    depth += i32::from(word == "(") - i32::from(word == ")");
                    depth > 0
                });
                let end = options.len().min(at + 2 + inside.count());
                self.loop_hint(sym::PRAGMA_UNROLL, &options[at + 1..end]);
            }
        }
    }

    /// `#pragma OPENCL EXTENSION name : behavior`. Every supported extension is usable without it, and only
    /// `cl_khr_fp16` and clang's own change what a program means.
    fn extension(&mut self, operands: &[&str]) {
        let &[name, ":", behavior @ ("enable" | "disable"), ..] = operands else {
            return self.warn(warnings::malformed_extension_pragma());
        };
        let is_on = behavior == "enable";
        match name {
            "all" if is_on => self.warn(warnings::all_extensions_enabled()),
            _ if is_on
                && let Some(lack) =
                    Feature::from_name(name).and_then(|named| self.state.input.dialect.lack_of(named)) =>
            {
                self.warn(warnings::unavailable_extension(&lack))
            }
            "all" => self.set_pragmas(PragmaState {
                half_enabled: false,
                bit_fields_enabled: false,
                any_kernel_arguments: false,
                storage_classes_enabled: false,
                function_pointers_enabled: false,
                variadic_functions_enabled: false,
                ..self.state.pragmas
            }),
            "cl_khr_fp16" => self.set_pragmas(PragmaState { half_enabled: is_on, ..self.state.pragmas }),
            "__cl_clang_bitfields" => {
                self.set_pragmas(PragmaState { bit_fields_enabled: is_on, ..self.state.pragmas })
            }
            "__cl_clang_non_portable_kernel_param_types" => {
                self.set_pragmas(PragmaState { any_kernel_arguments: is_on, ..self.state.pragmas })
            }
            "cl_clang_storage_class_specifiers" => {
                self.set_pragmas(PragmaState { storage_classes_enabled: is_on, ..self.state.pragmas })
            }
            "__cl_clang_function_pointers" => {
                self.set_pragmas(PragmaState { function_pointers_enabled: is_on, ..self.state.pragmas })
            }
            "__cl_clang_variadic_functions" => {
                self.set_pragmas(PragmaState { variadic_functions_enabled: is_on, ..self.state.pragmas })
            }
            _ if Feature::from_name(name).is_some() => {}
            _ => self.warn(warnings::unknown_extension(name)),
        }
    }

    /// `#pragma pack( [push | pop] [, label] [, alignment] )`.
    fn pack(&mut self, operands: &[Token]) {
        let operands = self.expand_line(operands);
        let spellings = spellings(&operands);
        if self.change_packing(&as_strs(&spellings)).is_none() {
            self.warn(warnings::malformed_pack_pragma());
        }
    }

    fn change_packing(&mut self, words: &[&str]) -> Option<()> {
        let mut operands =
            words.strip_prefix(&["("])?.strip_suffix(&[")"])?.iter().filter(|&&word| word != ",").peekable();
        let action = operands.next_if(|word| matches!(**word, "push" | "pop"));
        let label =
            operands.next_if(|word| action.is_some() && !word.starts_with(|c: char| c.is_ascii_digit()));
        let label = label.map(|label| Symbol::intern(label));
        let alignment = match operands.next() {
            Some(number) => match literal::number(number) {
                Ok(Number::Integer(Integer { value: value @ (0 | 1 | 2 | 4 | 8 | 16), .. })) => {
                    Some(value as u8)
                }
                _ => return None,
            },
            None => None,
        };
        let stack = &mut self.state.pushed_packs;
        let mut pack = self.state.pragmas.pack;
        match action {
            None => pack = None,
            Some(&"push") => stack.push((label, pack)),
            Some(_) => match stack.iter().rposition(|(pushed, _)| label.is_none() || *pushed == label) {
                Some(index) => {
                    pack = stack[index].1;
                    stack.truncate(index);
                }
                None => {
                    self.segment.cost.steps += stack.len();
                    self.warn(warnings::unmatched_pack_pop());
                }
            },
        }
        self.segment.is_private |= action.is_some();
        let pack = alignment.map_or(pack, |alignment| (alignment > 0).then_some(alignment));
        self.set_pragmas(PragmaState { pack, ..self.state.pragmas });
        Some(())
    }

    fn push_macro(&mut self, name: Token) {
        let Some(name) = string_contents(name).as_deref().map(Symbol::intern) else { return };
        let macros = &mut self.state.macros;
        let definition = macros.lookup(name).map(|id| macros.get(id).clone());
        self.state.pushed_macros.entry(name).or_default().push(definition);
        self.segment.is_private = true;
    }

    fn pop_macro(&mut self, name: Token) {
        let Some(name) = string_contents(name).as_deref().map(Symbol::intern) else { return };
        match self.state.pushed_macros.get_mut(&name).and_then(Vec::pop) {
            Some(definition) => self.set_macro(name, definition),
            None => self.warn(warnings::unmatched_pop_macro(name)),
        }
        self.segment.is_private = true;
    }
}
