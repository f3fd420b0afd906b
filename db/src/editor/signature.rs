//! The signatures of the call that is being written. The call is found by its brackets, so it need not parse.

use spvc_frontend::builtins::{self, Builtin};
use spvc_frontend::index::{Mention, NameKind, Referent, declaration_text};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::syntax::{Keywords, TokenKind, sym};

use super::Signature;
use super::analysis::{Analysis, Site};
use super::names::{Meaning, Name};

impl Signature {
    /// `head` is all that comes before the parenthesis.
    pub(super) fn new(head: &str, parameters: Vec<String>, documentation: String) -> Self {
        let (mut code, mut ranges) = (format!("{head}("), Vec::new());
        for parameter in parameters {
            code += if ranges.is_empty() { "" } else { ", " };
            ranges.push(code.len()..code.len() + parameter.len());
            code += &parameter;
        }
        Self { code: code + ")", parameters: ranges, active_parameter: None, documentation }
    }

    fn at_argument(self, argument: usize) -> Self {
        let count = self.parameters.len();
        let is_variadic = self.code.ends_with("...)");
        let argument = if is_variadic { argument.min(count.saturating_sub(1)) } else { argument };
        Self { active_parameter: (argument < count).then_some(argument), ..self }
    }
}

impl<'db> Analysis<'db> {
    pub fn signatures(&self, file: &'db OpenFile, offset: usize) -> Vec<Signature> {
        let call = Site::before(file, offset).and_then(|last| open_call(last, self.dialect().keywords()));
        let Some((callee, argument)) = call else { return Vec::new() };
        // In the arguments of a macro whose call is not closed yet, a name reaches no item.
        let name = self.names(file, [callee.spot]).pop().or_else(|| self.name_at_file_scope(callee));
        let signatures = name.and_then(|name| self.signatures_of(&name)).unwrap_or_default();
        signatures.into_iter().map(|signature| signature.at_argument(argument)).collect()
    }

    fn signatures_of(&self, name: &Name<'db>) -> Option<Vec<Signature>> {
        let text = name.identity.name;
        match name.identity.meaning {
            Meaning::Macro => {
                let definition = self.trace().definition_for(name.site)?;
                let list: String =
                    definition.parameter_list()?.map(|site| site.symbol().to_string()).collect();
                let comment = self.macro_comment(definition.0).unwrap_or_default();
                let parameters = list.split_terminator(',').map(String::from).collect();
                Some(vec![Signature::new(&text.text(), parameters, comment)])
            }
            Meaning::Outside(Referent::Builtin) => {
                let Builtin::Function(function) = builtins::lookup(text, self.dialect())? else {
                    return None;
                };
                let signatures = function.prototypes(self.dialect()).into_iter().map(|prototype| {
                    let sentences = [Some(function.documentation(self.dialect()).into()), prototype.domain];
                    let documentation = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
                    let head = format!("{} {text}", prototype.result);
                    Signature::new(&head, prototype.parameters, documentation)
                });
                Some(signatures.collect())
            }
            Meaning::Outside(Referent::Declared(_)) => self.cpp_signatures(name),
            _ => {
                let declarations = self.declarations(name);
                let documentation = self.comment(&declarations).unwrap_or_default();
                let mut types = rustc_hash::FxHashSet::default();
                let overloads = declarations.iter().filter(|(_, mention)| types.insert(mention.ty));
                let signatures =
                    overloads.filter_map(|&(item, mention)| self.function_signature(item, mention));
                let documented = |bare| Signature { documentation: documentation.clone(), ..bare };
                Some(signatures.map(documented).collect())
            }
        }
    }

    /// That of the function that a mention declares, without documentation.
    pub fn function_signature(&self, item: u32, function: &Mention) -> Option<Signature> {
        let signature = function.ty.filter(|_| function.kind == NameKind::Function)?.as_function()?;
        let named = self.index(item).parameters(function).take(signature.parameters.len());
        let mut parameters: Vec<String> = named
            .filter_map(|parameter| Some(declaration_text(parameter.ty?, &parameter.name.text())))
            .collect();
        if parameters.len() != signature.parameters.len() {
            parameters = signature.parameters.iter().map(|ty| ty.to_string()).collect();
        }
        let is_kernel = |index| self.scope().definitions[index as usize].header.is_kernel();
        let keyword = if self.definitions_in(item).any(is_kernel) { "kernel " } else { "" };
        let head = declaration_text(signature.result, &function.name.text());
        Some(Signature::new(&format!("{keyword}{head}"), parameters, String::new()))
    }
}

/// The name before the innermost call that is open after a token, and how many of its arguments are complete.
fn open_call(last: Site, keywords: Keywords) -> Option<(Site, usize)> {
    let (mut depth, mut commas) = (0, 0);
    for token in (1..=last.spot.token).rev() {
        match last.sibling(token).symbol() {
            sym::SEMICOLON => break,
            sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE => depth += 1,
            sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE if depth > 0 => depth -= 1,
            sym::COMMA if depth == 0 => commas += 1,
            open @ (sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE) => {
                let callee =
                    last.sibling(before_template_arguments(last.sibling(token - 1)).unwrap_or(token - 1));
                if open == sym::L_PAREN
                    && callee.token().kind() == TokenKind::Identifier
                    && !keywords.contains(callee.symbol())
                {
                    return Some((callee, commas));
                }
                commas = 0;
            }
            _ => {}
        }
    }
    None
}

/// The token before the `<` that a `>` closes.
fn before_template_arguments(last: Site) -> Option<u32> {
    let mut depth = 0;
    for token in (1..=last.spot.token).rev() {
        depth += match last.sibling(token).symbol() {
            sym::GT => 1,
            sym::SHR => 2,
            sym::LT if depth > 0 => -1,
            sym::SEMICOLON | sym::L_PAREN | sym::L_BRACE | sym::AMP_AMP | sym::PIPE_PIPE => return None,
            _ if depth == 0 => return None,
            _ => 0,
        };
        if depth == 0 {
            return Some(token - 1);
        }
    }
    None
}
