//! The names of namespaces, classes, functions and variables, within all that encloses them.

use super::{Component, Mangler, Purpose, operators};
use crate::syntax::sym;
use crate::types::{
    FunctionName, Path, PathSegment, Receiver, RecordKind, RecordName, ReferenceKind, Signature,
};

impl Mangler {
    /// `<encoding>`: a name, and for a function its signature.
    pub(super) fn encoding(&mut self, path: Path) {
        let PathSegment::Function(function) = path.primary().segment() else { return self.name(path) };
        let outer = std::mem::replace(&mut self.template, function.template);
        self.name(path);
        if let (Some(parameters), None) = (function.template, path.arguments()) {
            self.template_parameters(parameters);
        }
        if let Some(signature) = function.ty.as_function() {
            let has_result = !matches!(function.name, sym::CONSTRUCTOR | sym::DESTRUCTOR | sym::CONVERSION);
            if function.template.is_some() && has_result {
                self.ty(signature.result);
            }
            self.parameters(&signature);
        }
        self.template = outer;
    }

    pub(super) fn parameters(&mut self, signature: &Signature) {
        signature.parameters.iter().for_each(|&parameter| self.ty(parameter));
        if signature.variadic && self.purpose != Purpose::Overloadable {
            self.push("z");
        } else if signature.parameters.is_empty() {
            self.push("v");
        }
    }

    /// `<name>`
    pub(super) fn name(&mut self, path: Path) {
        // The type that a body declares, which is the path or holds it.
        let local = (path.ancestors().take_while(|inner| inner.is_local()))
            .filter(|&inner| initialized_variable(inner).is_none())
            .find_map(|inner| Some((inner, local_ordinal(inner)?)));
        if let Some((inner, _)) = local {
            self.enclosing_definition(inner.parent().parent());
        }
        let owner = path.owner();
        if (is_outermost(owner) || is_std(owner)) && initialized_variable(path).is_none() {
            self.components(path);
        } else {
            self.push("N");
            if owner.is_type()
                && !path.is_type()
                && let PathSegment::Function(function) = path.primary().segment()
            {
                self.receiver(function.receiver);
            }
            self.components(path);
            self.push("E");
        }
        if let Some((_, ordinal)) = local.filter(|(inner, _)| !inner.is_closure()) {
            self.discriminator(ordinal);
        }
    }

    /// The start of a `<local-name>`.
    fn enclosing_definition(&mut self, path: Path) {
        if let PathSegment::DefaultArgument(from_last) = path.segment() {
            self.enclosing_definition(path.parent());
            self.push("d");
            self.ordinal(from_last);
        } else {
            self.push("Z");
            self.nested(|this| this.encoding(path));
            self.push("E");
        }
    }

    fn receiver(&mut self, receiver: Option<Receiver>) {
        // clang gives a static member the generic address space too.
        let Some(receiver) = receiver else { return self.push("U3AS4") };
        self.qualifiers(receiver.ty);
        self.push(match receiver.reference {
            None => "",
            Some(ReferenceKind::Lvalue) => "R",
            Some(ReferenceKind::Rvalue) => "O",
        });
    }

    /// `<prefix>` or `<template-prefix>`
    fn prefix(&mut self, path: Path) {
        if is_std(path) {
            self.push("St");
        } else if !is_outermost(path) {
            let write = |this: &mut Self| this.once(Component::Path(path), |this| this.components(path));
            let is_first_class = self.seen.is_empty() && path.is_type() && path.arguments().is_some();
            if is_first_class && self.purpose == Purpose::Linkage {
                self.first_prefix(path, write)
            } else {
                write(self)
            }
        }
    }

    fn components(&mut self, path: Path) {
        let (parent, segment) = path.split();
        match initialized_variable(path) {
            // `<closure-prefix>`
            Some(variable) => self.once(Component::Path(variable), |this| {
                this.components(variable);
                this.push("M");
            }),
            None => self.prefix(parent),
        }
        match segment {
            PathSegment::Root | PathSegment::Local { .. } | PathSegment::DefaultArgument(_) => {}
            PathSegment::Namespace(None) => self.source_name("_GLOBAL__N_1"),
            PathSegment::Namespace(Some(name)) | PathSegment::Named(name) => self.source_name(&name.text()),
            PathSegment::Type(kind, name) => self.class_name(kind, name),
            PathSegment::Enum { name, .. } => self.class_name(RecordKind::Struct, name),
            PathSegment::Closure(call) => {
                self.push("Ul");
                self.parameters(&call.as_function().expect("a closure has a function type"));
                self.push("E");
                self.ordinal(local_ordinal(path).unwrap_or(0));
            }
            PathSegment::Function(function) => self.function_name(function),
            PathSegment::Instance(arguments) => match parent.segment() {
                PathSegment::Function(function) => self.template_arguments(arguments, function.template),
                _ => self.template_arguments(arguments, None),
            },
        }
    }

    fn class_name(&mut self, kind: RecordKind, name: RecordName) {
        match name {
            RecordName::Tag(name) | RecordName::Declarator(name) => self.source_name(&name.text()),
            RecordName::Ordinal(ordinal) => {
                self.push("Ut");
                self.ordinal(ordinal);
            }
        }
        if self.purpose == Purpose::Identity {
            self.push(if matches!(name, RecordName::Declarator(_)) { "B8untagged" } else { "" });
            self.push(if kind == RecordKind::Union { "B5union" } else { "" });
        }
    }

    fn function_name(&mut self, function: FunctionName) {
        let signature = function.ty.as_function();
        let operands = signature.as_ref().map_or(0, |signature| signature.parameters.len())
            + usize::from(function.receiver.is_some());
        let name = function.name.text();
        match (function.name, signature) {
            // clang's objects export only these, since the `C1` and `D1` that it calls are aliases, which SPIR-V lacks.
            (sym::CONSTRUCTOR, _) => self.push("C2"),
            (sym::DESTRUCTOR, _) => self.push("D2"),
            (sym::CONVERSION, Some(signature)) => {
                self.push("cv");
                self.ty(signature.result);
            }
            _ if let Some(suffix) = name.strip_prefix("operator\"\"") => {
                self.push("li");
                self.source_name(suffix);
            }
            _ if let Some(code) = operators::code(&name, operands) => self.push(code),
            _ => self.source_name(&name),
        }
    }
}

fn local_ordinal(path: Path) -> Option<u32> {
    if let PathSegment::Local { ordinal, .. } = path.parent().segment() { Some(ordinal) } else { None }
}

/// For a closure, the variable or data member whose initializer has it.
fn initialized_variable(path: Path) -> Option<Path> {
    if !path.is_local() || !path.is_closure() {
        return None;
    }
    let holder = path.parent().parent();
    matches!(holder.primary().segment(), PathSegment::Named(_)).then_some(holder)
}

fn is_outermost(path: Path) -> bool {
    path == Path::ROOT || path.is_local() && matches!(path.segment(), PathSegment::Local { .. })
}

fn is_std(path: Path) -> bool {
    path.is_namespace() && path.split() == (Path::ROOT, PathSegment::Namespace(Some(sym::STD)))
}
