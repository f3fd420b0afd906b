//! The codes of the operators that a program can overload.

/// `operands` counts the object of a member too.
#[rustfmt::skip]
pub(super) fn code(function: &str, operands: usize) -> Option<&'static str> {
    let by_arity = |unary, binary| if operands == 1 { unary } else { binary };
    Some(match function.strip_prefix("operator")? {
        " new" => "nw", " new[]" => "na", " delete" => "dl", " delete[]" => "da",
        "+" => by_arity("ps", "pl"), "-" => by_arity("ng", "mi"),
        "&" => by_arity("ad", "an"), "*" => by_arity("de", "ml"),
        "/" => "dv", "%" => "rm", "|" => "or", "^" => "eo", "<<" => "ls", ">>" => "rs", "~" => "co",
        "=" => "aS", "+=" => "pL", "-=" => "mI", "*=" => "mL", "/=" => "dV", "%=" => "rM",
        "&=" => "aN", "|=" => "oR", "^=" => "eO", "<<=" => "lS", ">>=" => "rS",
        "==" => "eq", "!=" => "ne", "<" => "lt", ">" => "gt", "<=" => "le", ">=" => "ge",
        "!" => "nt", "&&" => "aa", "||" => "oo", "++" => "pp", "--" => "mm",
        "," => "cm", "->*" => "pm", "->" => "pt", "()" => "cl", "[]" => "ix",
        _ => return None,
    })
}
