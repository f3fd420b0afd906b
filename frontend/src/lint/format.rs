//! Checks the format of a `printf` against its arguments. Signedness is left to the program.

use spirv::OpenclStd100Op;

use super::Lint;
use super::body::Body;
use crate::builtins::Overload;
use crate::builtins::lowering::Lowering;
use crate::diagnostic::{Message, Warnings, warnings};
use crate::dialect::{Dialect, Version};
use crate::tree::{ExprId, ExprKind, Tree, is_immutable};
use crate::types::{Scalar, Type};

pub(super) fn is_printf(overload: &Overload) -> bool {
    overload.lowering == Lowering::Std(OpenclStd100Op::printf)
}

/// The first thing that is wrong with a call, since the rest would follow from it.
pub(super) fn mismatch(body: &Body, call: ExprId, is_pedantic: bool) -> Option<Lint> {
    let lint = first_mismatch(body, call)?;
    (lint.is_among(Warnings::EXTRA) == is_pedantic && body.is_live(call)).then_some(lint)
}

fn first_mismatch(body: &Body, call: ExprId) -> Option<Lint> {
    let (checked, tree) = (body.checked, &body.checked.tree);
    let ExprKind::Builtin(overload, arguments) = tree[call].kind else { return None };
    let (&format, arguments) = tree[arguments].split_first().filter(|_| is_printf(&tree[overload]))?;
    let warn = |id: ExprId, message: Message| Some(Lint::at(tree[id].at, message));
    let Some(text) = literal(tree, format) else {
        let written = tree[body.stripped(format)];
        let is_variable = matches!(written.kind, ExprKind::Local(_)) && !is_immutable(written.ty);
        return warn(format, warnings::format_not_literal()).filter(|_| is_variable && arguments.is_empty());
    };
    let (mut rest, mut arguments, mut too_new) = (text.as_str(), arguments.iter(), None);
    while let Some((_, start)) = rest.split_once('%') {
        let Some((conversion, after)) = Conversion::read(start) else {
            let end = start
                .find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.')
                .unwrap_or(start.len());
            return warn(format, warnings::format_conversion(&start[..end]));
        };
        let spelling = &start[..start.len() - after.len()];
        rest = after;
        if matches!(conversion.length, "z" | "t") && checked.dialect.version < Version::Cl31 {
            too_new = Some(warnings::format_needs_version(spelling));
        }
        // A `*` takes an argument of its own.
        for _ in spelling.matches('*') {
            arguments.next();
        }
        if conversion.letter == '%' {
            continue;
        }
        let Some(&argument) = arguments.next() else {
            return warn(format, warnings::format_missing_argument(spelling));
        };
        if conversion.length == "ll" && checked.dialect.restricts_c() && !tree[argument].ty.is_twin() {
            return warn(argument, warnings::format_long_long(spelling))
                .map(|lint| lint.help("write one `l` for a `long`"));
        }
        if !conversion.takes(tree[argument].ty.unqualified(), &checked.dialect) {
            let written =
                if let ExprKind::Convert(operand) = tree[argument].kind { operand } else { argument };
            return warn(argument, warnings::format_argument_type(spelling, tree[written].ty.unqualified()));
        }
    }
    match arguments.next() {
        Some(&extra) => warn(extra, warnings::format_extra_argument()),
        None => warn(format, too_new?),
    }
}

fn literal(tree: &Tree, mut id: ExprId) -> Option<String> {
    while let ExprKind::Convert(operand) | ExprKind::Decay(operand) = tree[id].kind {
        id = operand;
    }
    let ExprKind::Static(string) = tree[id].kind else { return None };
    let value = tree[string].value.as_ref().filter(|_| tree[string].name.is_none())?;
    let bytes = (0..).map_while(|index| value.part(index).bits().filter(|&byte| byte != 0));
    Some(bytes.map(|byte| char::from(byte as u8)).collect())
}

struct Conversion {
    /// 1 if there is no vector specifier.
    lanes: u8,
    length: &'static str,
    letter: char,
}

impl Conversion {
    /// `flag* width? (. precision?)? (v lanes)? length? letter`, and what follows.
    fn read(text: &str) -> Option<(Self, &str)> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let mut rest = text.trim_start_matches(|letter| is_digit(letter) || "-+ #.*".contains(letter));
        let mut lanes = 1;
        if let Some(count) = rest.strip_prefix('v') {
            rest = count.trim_start_matches(is_digit);
            lanes = count[..count.len() - rest.len()]
                .parse()
                .ok()
                .filter(|&lanes: &u8| Type::is_lane_count(lanes.into()))?;
        }
        let length =
            ["hh", "hl", "h", "ll", "l", "z", "t", ""].into_iter().find(|length| rest.starts_with(length))?;
        let mut letters = rest[length.len()..].chars();
        let letter = letters.next().filter(|&letter| "diouxXfFeEgGaAcsp%".contains(letter))?;
        (length != "hl" || lanes > 1).then_some((Self { lanes, length, letter }, letters.as_str()))
    }

    /// `ty` is promoted.
    fn takes(&self, ty: Type, dialect: &Dialect) -> bool {
        let Some((element, lanes)) = ty.shape() else {
            let is_text = ty
                .pointee()
                .and_then(Type::as_scalar)
                .is_some_and(|unit| matches!(unit, Scalar::Char | Scalar::UChar));
            return self.lanes == 1 && (self.letter == 'p' || (self.letter == 's' && is_text));
        };
        let has_size = match (self.length, lanes) {
            (_, 1) if element.is_float() => true,
            ("" | "h" | "hh", 1) | ("hl", _) => element.bytes() == 4,
            // A vector needs a length, but the drivers do without.
            ("", _) => true,
            ("hh", _) => element.bytes() == 1,
            ("h", _) => element.bytes() == 2,
            ("z" | "t", _) => {
                dialect.size_type().as_scalar().is_some_and(|size| size.bytes() == element.bytes())
            }
            _ => element.bytes() == 8,
        };
        let letters = if element.is_float() { "fFeEgGaA" } else { "diouxXc" };
        lanes == self.lanes && has_size && letters.contains(self.letter)
    }
}
