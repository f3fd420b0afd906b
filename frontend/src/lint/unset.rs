//! Variables that are read before they are set, found in one walk that keeps sets of them.
//!
//! A variable is *unset* if no path to a point sets it. It is *blamed* on a branch if it is unset along one way out of that,
//! and that way must lead here. Reading either is reported. One that is only unset on some path is not, since the program
//! may never take that path: `if (a) x = 1; … if (a) use(x);`.

use rustc_hash::FxHashSet;

use super::Lint;
use super::body::{Body, REACH};
use super::variables::parameters;
use super::walk::{Access, Event, Jump, walk};
use crate::diagnostic::{Note, warnings};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{ExprId, ExprKind, ExprList, LocalId, StmtKind};
use crate::types::Qualifiers;

/// Some of the variables that one walk follows.
type Set = u128;

/// More variables take more walks, up to this many.
const MOST_WALKS: usize = 16;

pub(super) fn reads(body: &Body) -> Vec<Lint> {
    let initialized = body.stmts.iter().filter_map(|statement| match statement.kind {
        StmtKind::Initialize(local, _) if !names_itself(body, local) => Some(local),
        _ => None,
    });
    let initialized: FxHashSet<LocalId> = initialized.collect();
    let locals = (0..).map(LocalId).zip(parameters(body.checked));
    let followed = locals.filter(|&(local, is_parameter)| {
        !is_parameter
            && body[local].name.is_some()
            && !body[local].ty.is_aggregate()
            && !initialized.contains(&local)
    });
    let followed: Vec<LocalId> = followed.map(|(local, _)| local).collect();
    followed
        .chunks(Set::BITS as usize)
        .take(MOST_WALKS)
        .flat_map(|variables| Flow::run(body, variables))
        .collect()
}

fn names_itself(body: &Body, local: LocalId) -> bool {
    let rest = body.tokens.iter().skip(body[local].at.0 as usize + 1).take(REACH).map(|token| token.symbol());
    rest.take_while(|&symbol| symbol != sym::SEMICOLON).any(|symbol| Some(symbol) == body[local].name)
}

#[derive(Clone, Copy)]
struct State {
    unset: Set,
    blamed: Set,
    is_reachable: bool,
}

#[derive(Clone, Copy)]
enum Blame {
    Condition(TokenIndex, bool),
    Case(TokenIndex),
}

/// What has happened since a construct began.
#[derive(Clone, Copy, Default)]
struct Effects {
    written: Set,
    /// A bit for each kind of [`Jump`].
    jumps: u8,
}

struct Frame {
    before: State,
    /// Those of the construct around it, up to its beginning.
    outer_effects: Effects,
    construct: Construct,
}

enum Construct {
    Branch { condition: TokenIndex, first_when: bool, first_arm: Option<(State, Effects)> },
    Loop { outer_fresh: Set, first_read: usize },
    Switch { case: Option<TokenIndex>, exits: Vec<(Set, TokenIndex)> },
}

struct Flow<'a> {
    body: &'a Body<'a>,
    /// In ascending order.
    variables: &'a [LocalId],
    state: State,
    effects: Effects,
    frames: Vec<Frame>,
    /// Those that are declared within the innermost loop. An earlier turn may have set the others.
    fresh: Set,
    /// A vector is often set lane by lane, each under a condition of its own, so only these are blamed.
    scalars: Set,
    blames: Vec<Option<Blame>>,
    /// The first read of each variable while it was unset. A write later in a loop takes it back.
    unset_reads: Vec<(usize, TokenIndex)>,
    reported: Set,
    found: Vec<Lint>,
}

fn members(set: Set) -> impl Iterator<Item = usize> {
    let nonzero = |set: Set| (set != 0).then_some(set);
    std::iter::successors(nonzero(set), move |&rest| nonzero(rest & (rest - 1)))
        .map(|rest| rest.trailing_zeros() as usize)
}

impl<'a> Flow<'a> {
    const START: State = State { unset: Set::MAX, blamed: 0, is_reachable: true };

    fn run(body: &'a Body<'a>, variables: &'a [LocalId]) -> Vec<Lint> {
        let mut flow = Flow {
            body,
            variables,
            state: Self::START,
            effects: Effects::default(),
            frames: Vec::new(),
            fresh: Set::MAX,
            scalars: variables
                .iter()
                .rev()
                .fold(0, |set, &local| set << 1 | Set::from(!body[local].ty.is_vector())),
            blames: vec![None; variables.len()],
            unset_reads: Vec::new(),
            reported: 0,
            found: Vec::new(),
        };
        walk(body.checked, |event| flow.visit(event));
        for &(variable, at) in &flow.unset_reads {
            let declared = Note::At(body[variables[variable]].at, "it is declared here");
            flow.found.push(Lint::at(at, warnings::uninitialized_read(flow.name(variable))).note(declared));
        }
        flow.found
    }

    fn name(&self, variable: usize) -> Symbol {
        self.body[self.variables[variable]].name.unwrap_or(sym::EMPTY)
    }

    fn number(&self, local: LocalId) -> Option<usize> {
        self.variables.binary_search_by_key(&local.0, |variable| variable.0).ok()
    }

    fn visit(&mut self, event: Event) {
        match event {
            Event::BodyBegins => self.state = Self::START,
            Event::Initialize(local) => self.write(local),
            Event::Evaluate(id, access) => match self.body[id].kind {
                ExprKind::Local(local) if access == Access::Read => self.read(local, self.body[id].at),
                ExprKind::Local(local) => self.write(local),
                ExprKind::Call(_, arguments) => {
                    self.call(arguments);
                    if self.body.written.is_final_call(id) {
                        self.jump(Jump::Out);
                    }
                }
                ExprKind::Unreachable => self.jump(Jump::Out),
                _ => {}
            },
            Event::Discard(_) => {}
            Event::Branch(condition, first_when) => self.begin(Construct::Branch {
                condition: self.body[condition].at,
                first_when,
                first_arm: None,
            }),
            Event::OtherArm => self.other_arm(),
            Event::LoopBegins(head_end) => {
                self.begin(Construct::Loop { outer_fresh: self.fresh, first_read: self.unset_reads.len() });
                let outer = self.variables.partition_point(|&local| self.body[local].at <= head_end);
                self.fresh = Set::MAX.unbounded_shl(outer as u32);
            }
            Event::SwitchBegins => {
                self.begin(Construct::Switch { case: None, exits: Vec::new() });
                self.state.is_reachable = false;
            }
            Event::Label(at) => self.label(at),
            Event::Jump(jump) => self.jump(jump),
            Event::End => self.end(),
        }
    }

    fn write(&mut self, local: LocalId) {
        let set = self.number(local).map_or(0, |variable| 1 << variable);
        self.state.unset &= !set;
        self.state.blamed &= !set;
        self.effects.written |= set;
    }

    fn read(&mut self, local: LocalId, at: TokenIndex) {
        let Some(variable) = self.number(local).filter(|_| self.state.is_reachable) else { return };
        let set = 1 << variable & !self.reported;
        // `[=]` copies whatever a lambda might mean by its names.
        if (self.state.unset | self.state.blamed) & set == 0 || self.body.symbol(at, 0) == sym::L_BRACKET {
            return;
        }
        self.reported |= set;
        let (branch, message) = match self.blames[variable].filter(|_| self.state.unset & set == 0) {
            None => return self.unset_reads.push((variable, at)),
            Some(Blame::Condition(at, outcome)) => {
                (at, warnings::sometimes_unset(self.name(variable), outcome))
            }
            Some(Blame::Case(at)) => (at, warnings::unset_in_case(self.name(variable))),
        };
        self.found.push(Lint::at(branch, message).note(Note::At(at, "it is read here")));
    }

    fn call(&mut self, arguments: ExprList) {
        let body = self.body;
        let unset = self.state.unset & self.fresh & !self.reported;
        let lint = |&argument: &ExprId| {
            let address = body.stripped(argument);
            let ExprKind::AddressOf(place) = body[address].kind else { return None };
            let ExprKind::Local(local) = body[place].kind else { return None };
            let variable = self.number(local).filter(|variable| unset & 1 << variable != 0)?;
            let is_pointer = body.spelling(address) == sym::AMP;
            let message =
                if is_pointer { warnings::unset_through_pointer } else { warnings::unset_through_reference };
            let is_read_only = body[argument].ty.pointee()?.qualifiers().contains(Qualifiers::CONST);
            is_read_only.then(|| Lint::at(body[place].at, message(self.name(variable))))
        };
        let lints: Vec<_> =
            body[arguments].iter().filter(|_| self.state.is_reachable).filter_map(lint).collect();
        self.found.extend(lints);
    }

    /// Blame is set aside within a construct, since what is there need not run.
    fn begin(&mut self, construct: Construct) {
        let outer_effects = std::mem::take(&mut self.effects);
        self.frames.push(Frame { before: self.state, outer_effects, construct });
        self.state.blamed = 0;
    }

    fn other_arm(&mut self) {
        if let Some(Frame { before, construct: Construct::Branch { first_arm, .. }, .. }) =
            self.frames.last_mut()
        {
            *first_arm = Some((self.state, std::mem::take(&mut self.effects)));
            self.state = State { blamed: 0, ..*before };
        }
    }

    fn label(&mut self, at: TokenIndex) {
        let from_above = if self.state.is_reachable { self.state.unset } else { Set::MAX };
        let is_case = matches!(self.body.symbol(at, 0), sym::CASE | sym::DEFAULT);
        let unset = match self.frames.last_mut() {
            Some(Frame { before, construct: Construct::Switch { case, .. }, .. }) if is_case => {
                *case = Some(at);
                before.unset & from_above
            }
            // Anything may have been set where the jump comes from.
            _ => {
                self.effects.written = Set::MAX;
                self.effects.jumps |= 1 << Jump::Out as u8;
                self.forget_case();
                0
            }
        };
        self.state = State { unset, blamed: 0, is_reachable: true };
    }

    fn jump(&mut self, jump: Jump) {
        if jump == Jump::Break {
            self.leave_case();
        }
        self.forget_case();
        self.effects.jumps |= 1 << jump as u8;
        self.state.is_reachable = false;
    }

    fn leave_case(&mut self) {
        if let Some(Frame { construct: Construct::Switch { case: Some(case), exits }, .. }) =
            self.frames.last_mut()
            && self.state.is_reachable
        {
            exits.push((self.state.unset & self.fresh, *case));
        }
    }

    /// After a jump, the current case is no longer sure to reach the end of its switch.
    fn forget_case(&mut self) {
        if let Some(Frame { construct: Construct::Switch { case, .. }, .. }) = self.frames.last_mut() {
            *case = None;
        }
    }

    fn blame(&mut self, set: Set, blame: Blame) -> Set {
        let set = set & self.scalars;
        members(set).for_each(|variable| self.blames[variable] = Some(blame));
        set
    }

    fn end(&mut self) {
        self.leave_case();
        let Frame { before, outer_effects, construct } = self.frames.pop().expect("a construct has begun");
        let mut effects = self.effects;
        let after = State { unset: before.unset & !effects.written, blamed: 0, ..before };
        self.state = match construct {
            Construct::Branch { condition, first_when, first_arm } => {
                let (first, first_effects) = first_arm.expect("the walk shows both arms");
                let arms = [(first, first_effects, first_when), (self.state, effects, !first_when)];
                effects = Effects {
                    written: effects.written | first_effects.written,
                    jumps: effects.jumps | first_effects.jumps,
                };
                self.join(arms, condition)
            }
            Construct::Loop { outer_fresh, first_read } => {
                let may_be_set = effects.written & !std::mem::replace(&mut self.fresh, outer_fresh);
                let within = self.unset_reads.split_off(first_read);
                self.unset_reads
                    .extend(within.into_iter().filter(|(variable, _)| may_be_set & 1 << variable == 0));
                effects.jumps &= 1 << Jump::Out as u8;
                after
            }
            Construct::Switch { exits, .. } => {
                effects.jumps &= !(1 << Jump::Break as u8);
                let blame = |all, (unset, case)| all | self.blame(unset & effects.written, Blame::Case(case));
                State { blamed: exits.into_iter().fold(0, blame), ..after }
            }
        };
        if effects.jumps == 0 {
            self.state.blamed |= before.blamed & !effects.written;
        } else {
            self.forget_case();
        }
        self.effects = Effects {
            written: outer_effects.written | effects.written,
            jumps: outer_effects.jumps | effects.jumps,
        };
    }

    /// Each arm comes with the outcome of the condition that leads to it.
    fn join(&mut self, arms: [(State, Effects, bool); 2], condition: TokenIndex) -> State {
        let [(first, ..), (second, ..)] = arms;
        if !(first.is_reachable && second.is_reachable) {
            return if first.is_reachable { first } else { second };
        }
        let unset = first.unset & second.unset;
        let mut blamed = first.blamed | second.blamed;
        for (arm, _, outcome) in arms.into_iter().filter(|(_, effects, _)| effects.jumps == 0) {
            blamed |= self.blame(arm.unset & !unset & self.fresh, Blame::Condition(condition, outcome));
        }
        State { unset, blamed, is_reachable: true }
    }
}
