//! Describes the name under the cursor, with what the compiler worked out and the source does not show: values,
//! layouts and expansions.

use spvc_frontend::builtins::{self, Builtin};
use spvc_frontend::index::{self, Index, Mention, NameKind, Referent, declaration_text};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Keywords, Symbol, TokenIndex, sym};
use spvc_frontend::tree::{Constant, constant_text};
use spvc_frontend::types::{Records, Type};

use super::analysis::{Analysis, Site};
use super::names::{Meaning, Name};
use super::{Hover, comments};

/// The most tokens of an expansion, and the most members of a record, that are shown.
const SHOWN_TOKENS: usize = 400;
const SHOWN_MEMBERS: usize = 64;

/// The code and the paragraphs of a [`Hover`].
type HoverText = (String, Vec<String>);

impl<'db> Analysis<'db> {
    pub fn hover(&self, file: &'db OpenFile, offset: usize) -> Option<Hover> {
        let name = self.name_at(file, offset)?;
        let (code, paragraphs) = match name.identity.meaning {
            Meaning::Macro => self.describe_macro(name.site),
            Meaning::MacroParameter(_) | Meaning::Within(_, Referent::Label) => return None,
            Meaning::Outside(Referent::Builtin) => self.describe_builtin(&name)?,
            Meaning::Outside(Referent::Part(whole)) if whole.is_vector() => {
                let code = declaration_text(name.ty.filter(|ty| !ty.is_error())?, &name.identity.name.text());
                (code, vec![format!("A swizzle of `{whole}`.")])
            }
            Meaning::Outside(Referent::Declared(_)) => self.describe_cpp(&name)?,
            Meaning::Within(..) | Meaning::Outside(_) => self.describe_declared(&name)?,
        };
        Some(Hover { range: name.site.bytes(), code, paragraphs })
    }

    fn describe_macro(&self, site: Site<'db>) -> HoverText {
        let (name, definition) = (site.symbol(), self.trace().definition_for(site));
        let (mut code, paragraph) =
            match (definition, builtins::predefined_macro(&name.text(), self.dialect())) {
                (Some(definition), _) => {
                    (format!("#define {}", definition.text()), self.macro_comment(definition.0))
                }
                (_, Some(text)) => (format!("#define {name}{text}"), Some("A predefined macro.".into())),
                _ => (name.to_string(), Some("No macro has this name.".into())),
            };
        let expansion =
            if site.directive().is_none() { spaced(&self.expansion(site)) } else { String::new() };
        if !expansion.is_empty() && !code.ends_with(&format!("{name} {expansion}")) {
            code += &format!("\n\n// Expands to\n{expansion}");
        }
        (code, Vec::from_iter(paragraph))
    }

    pub fn macro_comment(&self, name: Site) -> Option<String> {
        match self.path(name.file) {
            Some(_) => comments::beside(name).or_else(|| comments::above(name)),
            None => Some(format!("From `{}`.", name.file.path.display())),
        }
    }

    fn describe_builtin(&self, name: &Name) -> Option<HoverText> {
        let text = name.identity.name.text();
        Some(match builtins::lookup(name.identity.name, self.dialect())? {
            Builtin::Function(function) => {
                let mut lines =
                    Vec::from_iter(name.ty.map(|ty| format!("{}\n", declaration_text(ty, &text))));
                let prototypes = function.prototypes(self.dialect());
                for group in prototypes.chunk_by(|first, second| first.domain == second.domain) {
                    lines.extend(group[0].domain.iter().map(|domain| format!("// {domain}")));
                    for row in group {
                        lines.push(format!("{} {text}({})", row.result, row.parameters.join(", ")));
                    }
                }
                (lines.join("\n"), vec![function.documentation(self.dialect()).into()])
            }
            Builtin::Type(ty) => (text.into(), Vec::from_iter(self.layout_text(ty, self.scope()))),
            Builtin::Constant(ty, bits) => (format!("{} = {bits}", declaration_text(ty, &text)), Vec::new()),
            Builtin::Unavailable(_) => return None,
        })
    }

    fn describe_declared(&self, name: &Name<'db>) -> Option<HoverText> {
        let declarations = self.declarations(name);
        let &(item, mention) = declarations.first()?;
        let (index, ty, text) = (self.index(item), mention.ty?, mention.name.text());
        let records = self.records(Some(index));
        let mut code = match mention.kind {
            NameKind::Function => self.function_signature(item, mention)?.code,
            NameKind::Type => self.type_text(item, mention, ty, &records),
            _ => declaration_text(ty, &text),
        };
        if let Some(value) = self.value(index, mention).and_then(|value| constant_text(ty, &value)) {
            code += &format!(" = {value}");
        }
        let mut layout = self.layout_text(ty, &records).filter(|_| mention.kind != NameKind::Constant);
        if let (Referent::Part(whole), Some(layout)) = (mention.referent, &mut layout)
            && let Some(field) =
                index::members(whole, &records).iter().find(|field| field.name == Some(mention.name))
        {
            *layout += &format!(" At offset {} in `{whole}`.", field.offset);
        }
        Some((code, self.comment(&declarations).into_iter().chain(layout).collect()))
    }

    /// A typedef or a tag, with the members of its record.
    fn type_text(&self, item: u32, mention: &Mention, ty: Type, records: &dyn Records) -> String {
        let before = self.item(item).tokens[..mention.at.0 as usize].last().map(|token| token.symbol());
        let keyword = before.filter(|&before| matches!(before, sym::STRUCT | sym::UNION | sym::ENUM));
        let (name, members) = (mention.name, index::members(ty, records));
        let Some(id) = ty.as_record().filter(|_| !members.is_empty()) else {
            let typedef = || format!("typedef {}", declaration_text(ty, &name.text()));
            return keyword.map_or_else(typedef, |keyword| format!("{keyword} {name}"));
        };
        let lines = members.iter().take(SHOWN_MEMBERS).filter_map(|field| {
            let declaration = declaration_text(field.ty, &field.name?.text());
            Some(format!("    {declaration}; // offset {}\n", field.offset))
        });
        let lines: String = lines.chain((members.len() > SHOWN_MEMBERS).then(|| "    …\n".into())).collect();
        match mention.referent == Referent::GlobalTag || keyword.is_some() {
            true => format!("{} {name} {{\n{lines}}}", id.kind().keyword()),
            false => format!("typedef {} {{\n{lines}}} {name}", id.kind().keyword()),
        }
    }

    fn value(&self, index: &Index, declaration: &Mention) -> Option<Constant> {
        match self.scope().variable(declaration.name) {
            Some(variable) if declaration.referent == Referent::Global => variable.value.as_deref().cloned(),
            _ => index.values.get(&declaration.at).cloned(),
        }
    }

    pub fn layout_text(&self, ty: Type, records: &dyn Records) -> Option<String> {
        let has_layout = !ty.holds_error() && ty.as_opaque().is_none();
        let layout = ty.layout(self.dialect().target, records).filter(|_| has_layout)?;
        Some(format!("Size {}, alignment {}.", layout.size, layout.alignment))
    }

    /// That of the first of these declarations to have one.
    pub fn comment(&self, declarations: &[(u32, &Mention)]) -> Option<String> {
        declarations.iter().find_map(|&(item, mention)| {
            let site_of = |token| Some(self.source(Place { item, token })?.site);
            let (name, first) = (site_of(mention.at)?, site_of(TokenIndex(0))?);
            let is_outermost = matches!(mention.referent, Referent::Global | Referent::GlobalTag);
            if is_outermost && mention.kind != NameKind::Constant {
                return comments::above(first).or_else(|| comments::beside(name));
            }
            // On the first line of an item, a comment is about the whole.
            let line = Some(comments::line_start(name)).filter(|&line| line != first || is_outermost)?;
            comments::beside(name).or_else(|| comments::above(line))
        })
    }
}

/// Tokens as text, spaced much as a person would space them.
fn spaced(tokens: &[Symbol]) -> String {
    const TIGHT_AFTER: &[Symbol] =
        &[sym::L_PAREN, sym::L_BRACKET, sym::DOT, sym::ARROW, sym::BANG, sym::TILDE];
    const TIGHT_BEFORE: &[Symbol] =
        &[sym::R_PAREN, sym::R_BRACKET, sym::COMMA, sym::SEMICOLON, sym::DOT, sym::ARROW];
    let (mut text, mut previous) = (String::new(), sym::L_PAREN);
    for &token in tokens.iter().take(SHOWN_TOKENS) {
        let follows_operand = text.ends_with(|last: char| last.is_alphanumeric() || "_)]".contains(last));
        let opens = matches!(token, sym::L_PAREN | sym::L_BRACKET);
        let is_tight = TIGHT_AFTER.contains(&previous)
            || TIGHT_BEFORE.contains(&token)
            || opens && follows_operand && !Keywords::C.contains(previous);
        text += match previous {
            sym::SEMICOLON => "\n",
            _ if is_tight => "",
            _ => " ",
        };
        text += &token.text();
        previous = token;
    }
    if tokens.len() > SHOWN_TOKENS { text + " …" } else { text }
}
