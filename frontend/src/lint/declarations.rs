//! The lints that compare declarations, or count the uses of a name in a whole unit. Nothing that checking keeps has
//! what they need, so they go by the items' tokens, and cost nothing when they are off.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lint;
use super::body::bracket_step;
use super::inline::is_inline;
use super::proviso::Proviso;
use super::variables::is_excused;
use crate::diagnostic::{Warning, Warnings, warnings};
use crate::lex::literal::{self, Number};
use crate::scope::cpp::{Class, DataMember, Program, Subject, Traits, Visibility};
use crate::scope::{Definition, FileScope, Linkage, Place};
use crate::syntax::{Item, Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::is_immutable;

/// It gives each warning with the position of its item.
type Pass = fn(&FileScope, &[&Item]) -> Vec<(u32, Lint)>;

const PASSES: [(Warning, Pass); 4] = [
    (Warning::ArrayParameter, array_parameters),
    (Warning::MismatchedTags, mismatched_tags),
    (Warning::UnneededInternal, only_measured),
    (Warning::UnusedPrivateField, unused_private_fields),
];

/// `items` gives all of the unit's. Each warning comes with the position of the one that it is in.
pub fn across_declarations<'a>(
    scope: &FileScope,
    items: impl Fn() -> Vec<&'a Item>,
    wanted: Warnings,
) -> Vec<(u32, Lint)> {
    let passes = PASSES.iter().filter(|(warning, _)| wanted.contains(*warning));
    passes.flat_map(|(_, pass)| pass(scope, &items())).collect()
}

fn symbol_at(tokens: &[Token], position: usize) -> Symbol {
    tokens.get(position).map_or(sym::EMPTY, |token| token.symbol())
}

fn array_parameters(scope: &FileScope, items: &[&Item]) -> Vec<(u32, Lint)> {
    let shown =
        |length: Option<u64>| length.map_or("no length".into(), |length| format!("the length {length}"));
    let mut found = Vec::new();
    for definition in scope.definitions.iter().filter(|definition| definition.header.is_function()) {
        let Some(first) = first_declaration(scope, definition).filter(|first| first.item != definition.item)
        else {
            continue;
        };
        let earlier = parameter_lengths(items[first.item as usize].head(), first.token);
        let own = parameter_lengths(items[definition.item as usize].head(), definition.header.at);
        for (earlier, own) in earlier.into_iter().zip(own) {
            if let Some(((_, earlier), (at, own))) = earlier.zip(own).filter(|((_, a), (_, b))| a != b) {
                found.push((
                    definition.item,
                    Lint::at(at, warnings::array_parameter(&shown(own), &shown(earlier))),
                ));
            }
        }
    }
    found
}

fn first_declaration(scope: &FileScope, definition: &Definition) -> Option<Place> {
    let Some(job) = &definition.job else {
        return Some(scope.symbol(definition.header.linkage_name)?.first_declared);
    };
    let Subject::Function(function) = &job.subject else { return None };
    let item = scope.program.as_ref()?.position(function.spot().item)?;
    (job.instance().is_none() && !job.is_pattern()).then_some(Place { item, token: function.at })
}

/// For each parameter after a function's name that is plainly an array: its `[`, and its length.
fn parameter_lengths(head: &[Token], name: TokenIndex) -> Vec<Option<(TokenIndex, Option<u64>)>> {
    let open = name.0 as usize + 1;
    let (mut parameters, mut depth, mut start) = (Vec::new(), 0, open + 1);
    for position in (open..head.len()).filter(|_| symbol_at(head, open) == sym::L_PAREN) {
        depth += bracket_step(head[position].symbol());
        if depth == 0 || (depth == 1 && head[position].symbol() == sym::COMMA) {
            let length = declared_length(&head[start..position]);
            parameters.push(length.map(|(offset, length)| (TokenIndex((start + offset) as u32), length)));
            start = position + 1;
        }
        if depth == 0 {
            break;
        }
    }
    parameters
}

fn declared_length(parameter: &[Token]) -> Option<(usize, Option<u64>)> {
    let find = |symbol| parameter.iter().position(|token| token.symbol() == symbol);
    if find(sym::L_PAREN).or(find(sym::EQ)).or(find(sym::LT)).is_some() {
        return None;
    }
    let open = find(sym::L_BRACKET)?;
    match *parameter.get(open + 1..find(sym::R_BRACKET)?)? {
        [] => Some((open, None)),
        [length] if length.kind() == TokenKind::Number => match literal::number(&length.symbol().text()) {
            Ok(Number::Integer(integer)) => Some((open, Some(integer.value))),
            _ => None,
        },
        _ => None,
    }
}

/// Among the declarations of classes that are items of their own.
fn mismatched_tags(scope: &FileScope, items: &[&Item]) -> Vec<(u32, Lint)> {
    let (mut found, mut keys) = (Vec::new(), FxHashMap::default());
    // A namespace is known by the one around it and by the tokens that open it.
    let (mut open, mut namespaces) = (Vec::new(), FxHashMap::default());
    for (item, position) in
        items.iter().zip(0..).filter(|(item, _)| scope.program.is_some() && !item.is_member)
    {
        let (head, namespace) = (item.head(), open.last().copied());
        if head.last().is_some_and(|last| last.symbol() == sym::L_BRACE) {
            let (opener, next) = (Vec::from_iter(head.iter().map(|token| token.symbol())), namespaces.len());
            open.push(*namespaces.entry((namespace, opener)).or_insert(next));
        } else if symbol_at(head, 0) == sym::R_BRACE {
            open.pop();
        } else if let Some(at) = class_key(head) {
            let (key, name) = (head[at].symbol(), head[at + 1].symbol());
            let earlier = *keys.entry((namespace, name)).or_insert(key);
            if earlier != key {
                found.push((
                    position,
                    Lint::at(TokenIndex(at as u32), warnings::mismatched_tags(name, key, earlier)),
                ));
            }
        }
    }
    found
}

/// The position of the key in `(template <…>)? (class | struct) name (; | { | : | final)`.
fn class_key(head: &[Token]) -> Option<usize> {
    let declares = |&at: &usize| {
        matches!(head[at].symbol(), sym::CLASS | sym::STRUCT)
            && (at == 0 || matches!(head[at - 1].symbol(), sym::GT | sym::SHR))
            && head.get(at + 1).is_some_and(|name| name.kind() == TokenKind::Identifier)
            && matches!(symbol_at(head, at + 2), sym::SEMICOLON | sym::L_BRACE | sym::COLON | sym::FINAL)
    };
    (0..head.len()).take_while(|&at| head[at].symbol() != sym::L_BRACE).find(declares)
}

/// The functions and variables with internal linkage that are named only in operands that are not evaluated.
fn only_measured(scope: &FileScope, items: &[&Item]) -> Vec<(u32, Lint)> {
    let is_suspect = |Definition { header, item, job, .. }: &&Definition| {
        let head = items[*item as usize].head();
        // A constant may be there for its value.
        let needs_storage = header.is_function() || header.ty.is_array() || !is_immutable(header.ty);
        scope.symbol(header.linkage_name).is_some_and(|symbol| symbol.linkage == Linkage::Internal)
            && needs_storage
            && job.as_ref().is_none_or(|job| {
                header.is_function() && job.subject.path().owner().is_namespace() && !job.is_pattern()
            })
            && symbol_at(head, header.at.0 as usize) == header.name
            && !head.iter().any(|token| is_inline(token) || token.symbol() == sym::CONSTEXPR)
            && !is_excused(head, header.at, &[sym::COMMA])
    };
    let suspects: Vec<_> = scope.definitions.iter().filter(is_suspect).collect();
    // How often each is named outside such operands, and inside them.
    let mut counts: FxHashMap<_, [u32; 2]> =
        suspects.iter().map(|found| (found.header.name, [0; 2])).collect();
    for item in items.iter().filter(|_| !suspects.is_empty()) {
        let (mut depth, mut operand_depth) = (0, None);
        for [before, token] in item.tokens.array_windows() {
            let is_operand =
                matches!(before.symbol(), sym::SIZEOF | sym::DECLTYPE | sym::TYPEOF | sym::__TYPEOF__);
            if is_operand && token.symbol() == sym::L_PAREN {
                operand_depth.get_or_insert(depth);
            }
            depth += bracket_step(token.symbol());
            operand_depth.take_if(|outside| *outside >= depth);
            if let Some(counts) = counts.get_mut(&token.symbol()) {
                counts[usize::from(is_operand || operand_depth.is_some())] += 1;
            }
        }
    }
    let measured =
        suspects.into_iter().filter(|found| matches!(counts[&found.header.name], [1, inside] if inside > 0));
    let lint = |Definition { header, item, .. }: &Definition| {
        (*item, Lint::at(header.at, warnings::only_measured(header.name)).provided(Proviso::InMainFile))
    };
    measured.map(lint).collect()
}

/// The private numbers and pointers whose names the unit has only in their declarations and their initializers.
fn unused_private_fields(scope: &FileScope, items: &[&Item]) -> Vec<(u32, Lint)> {
    let Some(program) = &scope.program else { return Vec::new() };
    let mut suspects = Vec::new();
    for class in program.classes().iter().filter(|class| is_all_in_sight(program, class)) {
        let is_suspect = |member: &&DataMember| {
            member.visibility == Visibility::Private && member.ty.innermost().as_class().is_none()
        };
        let names: FxHashSet<_> =
            class.data.iter().filter(is_suspect).filter_map(|member| member.name).collect();
        let Some(item) = program.position(class.at.item).filter(|_| !names.is_empty()) else { continue };
        suspects.extend(
            declarators(items[item as usize].head(), class.at.token, &names)
                .map(|(at, name)| (item, at, name)),
        );
    }
    let mut uses: FxHashMap<_, u32> = suspects.iter().map(|&(.., name)| (name, 0)).collect();
    for item in items.iter().filter(|_| !suspects.is_empty()) {
        let mut depth = 0;
        // A constructor's body begins with the `:` of its initializers.
        let mut is_among_initializers = false;
        for (position, [before, token]) in (1..).zip(item.tokens.array_windows()) {
            is_among_initializers |= position == item.body_start.0 && token.symbol() == sym::COLON;
            depth += bracket_step(token.symbol());
            let is_initialized =
                is_among_initializers && depth == 0 && matches!(before.symbol(), sym::COLON | sym::COMMA);
            if let Some(count) = uses.get_mut(&token.symbol()).filter(|_| !is_initialized) {
                *count += 1;
            }
        }
    }
    let ends = [sym::SEMICOLON, sym::L_BRACE, sym::R_BRACE, sym::BODY];
    suspects
        .retain(|&(item, at, name)| uses[&name] == 1 && !is_excused(items[item as usize].head(), at, &ends));
    suspects
        .into_iter()
        .map(|(item, at, name)| (item, Lint::at(at, warnings::unused_private_field(name))))
        .collect()
}

/// Whether the unit has all the code that could use a class's private members.
fn is_all_in_sight(program: &Program, class: &Class) -> bool {
    let mut functions = class.members.values().flat_map(|member| member.entity.functions());
    !class.frame.is_templated
        && !class.path.is_local()
        && class.friends.is_empty()
        && functions.all(|function| {
            function.implementation.is_some()
                || function.is(Traits::DELETED)
                || program.implementation(function.path).is_some()
        })
}

/// Where the braces of the class whose name is at `start` have some names, outside any other brackets.
fn declarators<'a>(
    head: &'a [Token],
    start: TokenIndex,
    names: &'a FxHashSet<Symbol>,
) -> impl Iterator<Item = (TokenIndex, Symbol)> + 'a {
    let tokens = head.iter().map(|token| token.symbol()).zip(0..).skip(start.0 as usize);
    let depths = tokens.skip_while(|&(symbol, _)| symbol != sym::L_BRACE).scan(0, |depth, (symbol, at)| {
        *depth += bracket_step(symbol);
        (*depth > 0).then_some((*depth, TokenIndex(at), symbol))
    });
    depths
        .filter(|(depth, _, symbol)| *depth == 1 && names.contains(symbol))
        .map(|(_, at, symbol)| (at, symbol))
}
