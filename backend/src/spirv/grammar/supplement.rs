//! Adds to a table what rspirv lacks. `supplement.txt` says how it is written.

use super::{Kind, Operand, Quantity, Row, Table};
use crate::spirv::SpirvVersion;

pub(super) fn apply(table: &mut Table) {
    let heading = format!("[{}]", table.name);
    let lines = include_str!("supplement.txt").lines().skip_while(|&line| line != heading).skip(1);
    for line in lines.take_while(|line| !line.is_empty()) {
        match *line.split(' ').collect::<Vec<_>>() {
            ["since", version, ref ranges @ ..] => {
                let version = SpirvVersion::named(version).expect("a version follows `since`");
                for range in ranges {
                    let (first, last) = range.split_once('-').unwrap_or((range, range));
                    for number in number(first)..=number(last) {
                        table.rows.entry(number).and_modify(|row| row.version = version);
                    }
                }
            }
            [row, names, ref operands @ ..] => add_row(table, number(row), names, operands),
            _ => unreachable!("a row has a number and a name"),
        }
    }
}

fn number(text: &str) -> u32 {
    text.parse().expect("the supplement has a number here")
}

fn add_row(table: &mut Table, number: u32, names: &str, operands: &[&str]) {
    let mut row =
        table.rows.remove(&number).unwrap_or_else(|| Row::new(number, String::new(), Vec::new(), Vec::new()));
    row.name = names.split('|').next().unwrap_or(names).into();
    if !operands.is_empty() {
        row.operands = operands.iter().copied().map(operand).collect();
    }
    table.numbers.extend(names.split('|').map(|name| (name.into(), number)));
    table.add(row);
}

fn operand(word: &str) -> Operand {
    let quantity = match word.chars().next_back() {
        Some('?') => Quantity::Optional,
        Some('*') => Quantity::Any,
        _ => Quantity::One,
    };
    let kind = match word.trim_end_matches(['?', '*']) {
        "type" => Kind::Type,
        "result" => Kind::Result,
        "id" => Kind::Id,
        "integer" => Kind::Integer,
        enumeration => Kind::enumerant(enumeration),
    };
    Operand { kind, partner: None, quantity }
}
