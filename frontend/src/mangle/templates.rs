//! The arguments of templates, and the patterns in their signatures.

use std::fmt::Write;

use super::{Component, Mangler};
use crate::types::{AddressSpace, Arguments, PathSegment, Pattern, Scalar, TemplateArgument, Type};

impl Mangler {
    /// `<template-args>`. Functions' templates can be overloaded, so they also give those of their `parameters`
    /// that the arguments do not imply.
    pub(super) fn template_arguments(&mut self, arguments: Arguments, parameters: Option<Arguments>) {
        self.push("I");
        for (index, argument) in arguments.iter().enumerate() {
            let pack = if let TemplateArgument::Pack(pack) = argument { Some(pack) } else { None };
            if let Some(ty) = parameters.and_then(|parameters| value_type(parameters, index))
                && (ty.is_dependent() || pack.is_some_and(|pack| pack.is_empty()))
            {
                self.push(if pack.is_some() { "TpTn" } else { "Tn" });
                self.ty(ty);
            }
            self.argument(argument);
        }
        self.push("E");
    }

    /// For a template that has no arguments.
    pub(super) fn template_parameters(&mut self, parameters: Arguments) {
        self.push("I");
        for parameter in parameters.iter() {
            self.push("Tn");
            self.argument(parameter);
        }
        self.push("E");
    }

    fn argument(&mut self, argument: TemplateArgument) {
        match argument {
            TemplateArgument::Type(ty) if self.is_value(ty) => {
                self.push("X");
                self.expression(ty);
                self.push("E");
            }
            TemplateArgument::Type(ty) => {
                // clang writes nothing, and so gives `f<int>` and `f<private int>` one name.
                if ty.space() == Some(AddressSpace::Private) && !ty.holds_error() {
                    self.push("U3AS0");
                }
                self.ty(ty);
            }
            TemplateArgument::Value(ty, bits) => {
                // A null pointer to a member is written as 0, like any other.
                let bias = i128::from(ty.as_member_pointer().is_some());
                let number = |scalar: Scalar| scalar.value_of(scalar.wrap(i128::from(bits) + bias));
                let value = ty.underlying().as_scalar().map_or(bits.into(), number);
                self.push("L");
                self.ty(ty);
                self.push(if value < 0 { "n" } else { "" });
                self.number(value.unsigned_abs() as u64);
                self.push("E");
            }
            TemplateArgument::Address(ty, variable) => {
                self.push(if ty.as_reference().is_none() { "XadL_Z" } else { "L_Z" });
                self.nested(|this| this.encoding(variable));
                self.push(if ty.as_reference().is_none() { "EE" } else { "E" });
            }
            TemplateArgument::Template(path) => self.named_type(path),
            TemplateArgument::Pack(pack) => {
                self.push("J");
                self.nested(|this| pack.iter().for_each(|element| this.argument(element)));
                self.push("E");
            }
        }
    }

    /// Whether this is a parameter that stands for a value, or the expansion of one.
    fn is_value(&self, ty: Type) -> bool {
        ty == ty.unqualified()
            && match without_expansion(ty).as_pattern() {
                Some(Pattern::Parameter { level: 0, index }) => {
                    self.template.is_some_and(|parameters| value_type(parameters, index.into()).is_some())
                }
                _ => false,
            }
    }

    fn expression(&mut self, value: Type) {
        if without_expansion(value) != value {
            self.push("sp");
        }
        match without_expansion(value).as_pattern() {
            Some(Pattern::Parameter { level, index }) => self.parameter(level, index),
            _ => self.ty(without_expansion(value)),
        }
    }

    fn parameter(&mut self, level: u8, index: u16) {
        self.push("T");
        if level > 0 {
            _ = write!(self.text, "L{}_", level - 1);
        }
        self.ordinal(index.into());
    }

    /// `ty` is the pattern, with no qualifiers.
    pub(super) fn pattern(&mut self, ty: Type, pattern: Pattern) {
        match pattern {
            Pattern::Auto => self.push("Da"),
            Pattern::DecltypeAuto => self.push("Dc"),
            Pattern::Deduced(template) => self.named_type(template),
            Pattern::Instance(template, arguments) => {
                self.named_type(template.child(PathSegment::Instance(arguments)))
            }
            Pattern::Parameter { level, index } => {
                self.once(Component::Type(ty), |this| this.parameter(level, index))
            }
            Pattern::Applied(template, arguments) => self.once(Component::Type(ty), |this| {
                this.ty(template);
                this.template_arguments(arguments, None);
            }),
            Pattern::Array { element, length } => self.once(Component::Type(ty), |this| {
                this.push("A");
                this.expression(length);
                this.push("_");
                this.ty(element);
            }),
            Pattern::MemberPointer { class, member } => {
                self.member_pointer(Component::Type(ty), class, member)
            }
            Pattern::Expansion(pattern) => self.once(Component::Type(ty), |this| {
                this.push("Dp");
                this.ty(pattern);
            }),
            Pattern::Member(whole, name) => self.once(Component::Type(ty), |this| {
                this.push("N");
                this.ty(whole);
                this.source_name(&name.text());
                this.push("E");
            }),
            Pattern::Unknown(spelling) => {
                self.once(Component::Type(ty), |this| _ = write!(this.text, "u17_{spelling:016x}"));
            }
        }
    }
}

/// The type of a template's parameter, if it stands for a value or for a pack of them.
fn value_type(parameters: Arguments, index: usize) -> Option<Type> {
    let TemplateArgument::Type(ty) = parameters.get(index)? else { return None };
    Some(without_expansion(ty)).filter(|ty| !ty.is_void())
}

fn without_expansion(ty: Type) -> Type {
    if let Some(Pattern::Expansion(pattern)) = ty.as_pattern() { pattern } else { ty }
}
