//! The lints that look at several definitions. Each gives the index of the definition that a warning is in.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use spvc_backend::lint::{Calls, Certainty, Group, Hazard, Race, Summary};
use spvc_backend::{Gatherer, Position};

use super::Lint;
use super::proviso::Proviso;
use super::variables::is_excused;
use crate::builtins::lowering::Lowering;
use crate::diagnostic::{Diagnostic, Note, Warning, Warnings, warnings};
use crate::scope::cpp::Job;
use crate::scope::{Checked, Definition, FileScope, Header, Linkage};
use crate::syntax::{Item, Token, TokenIndex, sym};
use crate::tree::{StmtId, StmtKind};
use crate::types::{AddressSpace, Qualifiers, Type};

/// A unit that links. Its definitions are indices into [`FileScope::definitions`].
pub trait Program<'a> {
    fn roots(&self) -> Vec<u32>;

    fn named(&self, linkage_name: &str) -> Option<u32>;

    /// Or only its [outline](Checked::outline).
    fn checked(&self, definition: u32) -> &'a Checked;

    /// See [`is_worth_summarizing`].
    fn is_worth_summarizing(&self, definition: u32) -> bool;

    /// What its code refers to.
    fn references(&self, definition: u32) -> Vec<u32>;

    fn summary(&self, definition: u32) -> &'a Summary;
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryLimits {
    pub local: u64,
    pub constant: u64,
}

impl Default for MemoryLimits {
    /// The least that a device of the full profile has.
    fn default() -> Self {
        Self { local: 32 << 10, constant: 64 << 10 }
    }
}

const HAZARDS: Warnings = Warnings::of(&[
    Warning::DivergentBarrier,
    Warning::ConditionalBarrier,
    Warning::LocalRace,
    Warning::LikelyLocalRace,
    Warning::IrreducibleFlow,
]);

const MEMORY_SIZES: Warnings = Warnings::of(&[Warning::LocalMemorySize, Warning::ConstantMemorySize]);

/// Whether a function can have a hazard that involves no other.
pub fn is_worth_summarizing(checked: &Checked) -> bool {
    use Lowering::*;
    let tree = &checked.tree;
    let is_collective = |lowering| match lowering {
        Vote(_, op) => matches!(op, Op::GroupAll | Op::GroupAny),
        _ => matches!(
            lowering,
            Barrier(_)
                | AsyncCopy
                | AsyncCopyLines
                | WaitForCopies
                | Broadcast(_)
                | Collective(..)
                | Pipe(Some(_), _)
        ),
    };
    let is_local = |ty: Type| ty.space() == Some(AddressSpace::Local);
    let has_local_memory = || {
        tree.statics.iter().any(|object| is_local(object.ty))
            || checked.header.signature().parameters.iter().any(|ty| ty.pointee().is_some_and(is_local))
    };
    // Only a label that is not directly in the body of a switch can be a second entry to a loop.
    let is_label = |&&id: &&StmtId| matches!(tree[id].kind, StmtKind::Label(_));
    let plain_cases = tree.switches.iter().map(|switch| match tree[switch.body].kind {
        StmtKind::Block(list) => tree[list].iter().filter(is_label).count(),
        _ => 0,
    });
    tree.label_count as usize > plain_cases.sum()
        || tree.overloads.iter().any(|overload| is_collective(overload.lowering))
        || (checked.header.is_kernel() && has_local_memory())
}

pub fn unit_lints<'a>(
    program: &impl Program<'a>,
    wanted: Warnings,
    limits: MemoryLimits,
) -> Vec<(u32, Lint)> {
    if !wanted.meets(HAZARDS) && !wanted.meets(MEMORY_SIZES) {
        return Vec::new();
    }
    let (mut found, roots) = (Vec::new(), program.roots());
    let reached = reached(program, &roots);
    if wanted.meets(HAZARDS) {
        let name = |definition| program.checked(definition).header.linkage_name.text();
        let names: Vec<_> = reached.iter().map(|&(definition, _)| name(definition)).collect();
        let mut calls = Calls::new(|name: &str| Some(program.summary(program.named(name)?)));
        for (&(definition, ref references), own_name) in reached.iter().zip(&names) {
            if program.is_worth_summarizing(definition)
                || references.iter().any(|&used| calls.is_collective(&name(used)))
            {
                for (at, hazard) in calls.visit(own_name, wanted.contains(Warning::LikelyLocalRace)) {
                    found.push((definition, describe(program, at, hazard).into()));
                }
            }
        }
    }
    let spaces = [
        (Warning::LocalMemorySize, AddressSpace::Local, limits.local),
        (Warning::ConstantMemorySize, AddressSpace::Constant, limits.constant),
    ];
    for (_, space, limit) in spaces.into_iter().filter(|row| wanted.contains(row.0)) {
        let mut holders = Gatherer::default();
        for &(definition, ref references) in &reached {
            let own = (bytes_in(program.checked(definition), space) > 0).then_some(definition);
            let uses = references.iter().map(|&used| used as usize).collect();
            holders.add(definition as usize, Vec::from_iter(own), uses);
        }
        for &kernel in roots.iter().filter(|&&root| program.checked(root).header.is_kernel()) {
            let sizes = holders
                .gather(kernel as usize)
                .into_iter()
                .map(|used| bytes_in(program.checked(used), space));
            let (bytes, header) = (sizes.fold(0, u64::saturating_add), &program.checked(kernel).header);
            if bytes > limit {
                let message = match space {
                    AddressSpace::Local => warnings::local_memory_size(header.name, bytes, limit),
                    _ => warnings::constant_memory_size(header.name, bytes, limit),
                };
                found.push((kernel, Lint::at(header.at, message)));
            }
        }
    }
    found
}

/// All that some roots reach, with what each refers to, and each after those.
fn reached<'a>(program: &impl Program<'a>, roots: &[u32]) -> Vec<(u32, Vec<u32>)> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<(u32, Option<Vec<u32>>)> = roots.iter().map(|&root| (root, None)).collect();
    while let Some((definition, references)) = pending.pop() {
        match references {
            Some(references) => order.push((definition, references)),
            None if seen.insert(definition) => {
                let references = program.references(definition);
                pending.push((definition, Some(references.clone())));
                pending.extend(references.into_iter().map(|used| (used, None)));
            }
            None => {}
        }
    }
    order
}

fn bytes_in(checked: &Checked, space: AddressSpace) -> u64 {
    let types = checked.tree.statics.iter().map(|object| object.ty).chain([checked.header.ty]);
    types
        .filter(|ty| ty.space() == Some(space))
        .filter_map(|ty| checked.layout(ty))
        .map(|layout| layout.size)
        .fold(0, u64::saturating_add)
}

fn describe<'a>(program: &impl Program<'a>, at: Position, hazard: Hazard) -> Diagnostic {
    let token = |position: Position| TokenIndex(position.0);
    let (message, note, help) = match hazard {
        Hazard::Divergence { group, certainty, callee, branch } => {
            let place = match callee.and_then(|callee| program.named(&callee)) {
                Some(callee) => {
                    format!("the barrier or collective function in `{}`", program.checked(callee).header.name)
                }
                None => "this barrier or collective function".into(),
            };
            let group = if group == Group::Work { "work-group" } else { "sub-group" };
            let note = branch.map(|branch| Note::At(token(branch), "work-items part ways here"));
            let message = match certainty {
                Certainty::Certain => warnings::divergent_barrier(group, &place),
                Certainty::Possible => warnings::conditional_barrier(group, &place),
            };
            (message, note, "all must reach it, or none; otherwise the kernel may hang")
        }
        Hazard::Race(race) => return describe_race(token(at), race),
        Hazard::IrreducibleFlow => (
            warnings::irreducible_flow(),
            None,
            "OpenCL leaves it to each driver whether irreducible control flow works",
        ),
    };
    let mut diagnostic = Diagnostic::new(token(at), message);
    diagnostic.help(help).notes.extend(note);
    diagnostic
}

fn describe_race(at: TokenIndex, race: Race) -> Diagnostic {
    let Race { write, writer, reader, certainty, group_size, other_fence } = race;
    let message =
        if certainty == Certainty::Certain { warnings::local_race } else { warnings::likely_local_race };
    let mut diagnostic = Diagnostic::new(at, message(reader, writer));
    diagnostic.note(Note::At(TokenIndex(write.0), "it is written here"));
    if certainty == Certainty::Possible {
        let [width, height, depth] = group_size;
        diagnostic.help(format!(
            "this is for a work-group of {width} by {height} by {depth}, whose work-items are counted by rows"
        ));
    }
    match other_fence {
        Some(fence) => diagnostic.note(Note::At(
            TokenIndex(fence.0),
            "this is between them, but it is no barrier with `CLK_LOCAL_MEM_FENCE`",
        )),
        None => diagnostic
            .help("put `barrier(CLK_LOCAL_MEM_FENCE)` between the two, where all work-items reach it"),
    };
    diagnostic
}

/// `definitions` are all of the unit's, each with the tokens of its item's head.
pub fn unused_functions(scope: &FileScope, definitions: &[(&Checked, &[Token])]) -> Vec<(u32, Lint)> {
    let mentions = definitions
        .iter()
        .flat_map(|(checked, _)| checked.answers.identifiers().filter(|&name| name != checked.header.name));
    let mentioned: FxHashSet<_> = mentions.collect();
    let unused = definitions.iter().zip(0..).filter(|&(&(Checked { header, .. }, head), _)| {
        !mentioned.contains(&header.name) && must_be_used(scope, header, head)
    });
    unused.map(|((checked, head), index)| (index, never_used(&checked.header, head))).collect()
}

/// The same for C++, given all the items. Members and operators are left alone, since they are called without their names.
pub fn unused_cpp_functions(scope: &FileScope, items: &[&Item]) -> Vec<(u32, Lint)> {
    let is_suspect = |(Definition { header, item, job, .. }, _): &(&Definition, u32)| {
        let head = items[*item as usize].head();
        job.as_ref().is_some_and(|job| {
            job.subject.path().owner().is_namespace() && job.instance().is_none() && !job.is_pattern()
        }) && head.get(header.at.0 as usize).is_some_and(|token| token.symbol() == header.name)
            && !head.iter().any(|token| token.symbol() == sym::CONSTEXPR)
            && !matches!(&*header.name.text(), "begin" | "end" | "get")
            && must_be_used(scope, header, head)
    };
    let suspects: Vec<_> = scope.definitions.iter().zip(0..).filter(is_suspect).collect();
    let names: FxHashMap<_, _> = suspects.iter().map(|(found, _)| (found.header.name, found.item)).collect();
    let (mentioned, mut seen) = (super::spelling::mentioned(&names, items), FxHashSet::default());
    // One overload may be all that calls another.
    let overloaded: FxHashSet<_> =
        suspects.iter().map(|(found, _)| found.header.name).filter(|&name| !seen.insert(name)).collect();
    let unused = suspects.into_iter().filter(|(found, _)| {
        !mentioned.contains(&found.header.name) && !overloaded.contains(&found.header.name)
    });
    unused
        .map(|(found, index)| (index, never_used(&found.header, items[found.item as usize].head())))
        .collect()
}

fn must_be_used(scope: &FileScope, header: &Header, head: &[Token]) -> bool {
    header.is_function()
        && scope.symbol(header.linkage_name).is_some_and(|symbol| symbol.linkage == Linkage::Internal)
        && !is_excused(head, header.at, &[sym::COMMA])
}

/// A header offers its inline functions to whoever wants them.
fn never_used(header: &Header, head: &[Token]) -> Lint {
    let lint = Lint::at(header.at, warnings::unused_function(header.name));
    if head.iter().any(super::inline::is_inline) { lint.provided(Proviso::InMainFile) } else { lint }
}

/// The main file's variables with internal linkage whose names the unit has only once. `items` are all of the unit's.
pub fn unused_variables(scope: &FileScope, items: &[&Item]) -> Vec<(u32, Lint)> {
    let is_suspect = |(Definition { header, item, job, .. }, _): &(&Definition, u32)| {
        let head = items[*item as usize].head();
        let is_plain = |job: &Job| {
            job.subject.path().owner().is_namespace() && job.instance().is_none() && !job.is_pattern()
        };
        !header.is_function()
            && job.as_ref().is_none_or(|job| is_plain(job) && header.ty.innermost().as_record().is_none())
            && scope.symbol(header.linkage_name).is_some_and(|symbol| symbol.linkage == Linkage::Internal)
            && header.at.0 < head.len() as u32
            && !is_excused(head, header.at, &[sym::COMMA])
    };
    let suspects: Vec<_> = scope.definitions.iter().zip(0..).filter(is_suspect).collect();
    let mut counts: FxHashMap<_, u32> = suspects.iter().map(|(found, _)| (found.header.name, 0)).collect();
    for token in items.iter().filter(|_| !suspects.is_empty()).flat_map(|item| &item.tokens) {
        counts.entry(token.symbol()).and_modify(|count| *count += 1);
    }
    let lint = |(Definition { header, .. }, index): (&Definition, u32)| {
        let is_const = header.ty.innermost().qualifiers().contains(Qualifiers::CONST);
        let message = if is_const { warnings::unused_constant } else { warnings::unused_variable };
        (index, Lint::at(header.at, message(header.name)).provided(Proviso::InMainFile))
    };
    suspects.into_iter().filter(|(found, _)| counts[&found.header.name] == 1).map(lint).collect()
}
