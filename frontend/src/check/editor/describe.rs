//! Declarations in C++ as the editor shows them.

use super::Notes;
use crate::check::Declaration;
use crate::index::{Description, declaration_text};
use crate::scope::Entity;
use crate::scope::cpp::{Function, Head, Layer, Sort, Traits};
use crate::syntax::sym;
use crate::tree::{Constant, constant_text};
use crate::types::{Path, Pattern, Qualifiers, Type};

/// With all that encloses it, short of a function, and with no template arguments.
pub fn qualified(scope: Option<Path>, name: &str) -> String {
    let outer = scope.into_iter().flat_map(Path::ancestors).filter(|path| path.arguments().is_none());
    let names = outer.take_while(|path| path.is_type() || path.is_namespace()).filter_map(Path::name);
    names.fold(name.into(), |inner, outer| format!("{outer}::{inner}"))
}

pub(super) fn value_text(ty: Type, bits: u64) -> String {
    let value = constant_text(ty.underlying(), &Constant::from_bits(bits));
    value.map(|value| format!(" = {value}")).unwrap_or_default()
}

impl Notes<'_, '_> {
    /// A declaration, with the names of the template parameters that it mentions.
    pub(super) fn declared_text(&self, ty: Type, declarator: &str) -> String {
        let layers = self.env.frame.layers();
        let parameters =
            layers.flat_map(|layer| if let Layer::Parameters(names) = layer { &names[..] } else { &[] });
        let mut text = declaration_text(ty, declarator).replace(&Type::ERROR.to_string(), "auto");
        for (name, entity) in parameters {
            let pattern = match *entity {
                Entity::Type(ty) | Entity::Dependent(_, ty) => Some(ty),
                Entity::Pack(_, pack) => pack.get(0).and_then(|first| first.expanded()),
                _ => None,
            };
            if let Some(pattern) =
                pattern.filter(|ty| matches!(ty.as_pattern(), Some(Pattern::Parameter { .. })))
            {
                let name = if name.text().starts_with("auto ") { "auto" } else { &name.text() };
                text = text.replace(&pattern.to_string(), name);
            }
        }
        // No one writes the address space that a pointer or reference has anyway.
        text.split_inclusive([' ', '<', '('])
            .filter(|word| !matches!(*word, "generic " | "private "))
            .collect()
    }

    pub(super) fn head_text(&self, head: &Head) -> String {
        let parameters = head.parameters.iter().map(|parameter| {
            let sort = match parameter.sort {
                Sort::Type => "typename".into(),
                Sort::Template => "template <…> class".into(),
                Sort::Value => self.declared_text(parameter.ty, ""),
            };
            let (dots, name) =
                (if parameter.is_pack { "..." } else { "" }, parameter.name.unwrap_or(sym::EMPTY));
            format!("{sort}{dots} {name}").trim_end().to_owned()
        });
        format!("template <{}>\n", parameters.collect::<Vec<_>>().join(", "))
    }

    pub(super) fn function_text(&self, function: &Function, declaration: &Declaration) -> Description {
        let (signature, owner) = (function.signature(), function.path.owner());
        let name = qualified(Some(owner), &function.path.shown_alone());
        let mut head = function.head.as_ref().map(|head| self.head_text(head)).unwrap_or_default();
        let words = [
            (function.is(Traits::KERNEL), "kernel "),
            (owner.is_type() && function.receiver.is_none(), "static "),
            (function.is(Traits::CONSTEXPR), "constexpr "),
        ];
        head.extend(words.into_iter().filter(|word| word.0).map(|word| word.1));
        head +=
            &if function.is(Traits::TYPELESS) { name } else { self.declared_text(signature.result, &name) };
        let written = declaration.parameters().iter();
        let parameters = written
            .map(|parameter| self.declared_text(parameter.ty, &parameter.name.unwrap_or(sym::EMPTY).text()));
        let is_const =
            function.receiver.is_some_and(|object| object.ty.qualifiers().contains(Qualifiers::CONST));
        let tail = if is_const { " const".into() } else { String::new() };
        Description {
            head,
            parameters: Some(parameters.collect()),
            tail,
            is_local: self.scopes.is_in_block(),
        }
    }
}
