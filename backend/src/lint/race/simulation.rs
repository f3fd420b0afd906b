//! Runs a work-group in step, as a GPU would. Work-items that part at a branch run one arm each, and go on together where the
//! arms meet. The order among them does not matter, since any two accesses between one barrier and the next are compared.

use std::mem;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirv::{BuiltIn, MemorySemantics, Op};

use super::accesses::{Access, Accesses};
use super::values::{Known, Operation, address_of, locate, number};
use super::{Callee, Race, is_local_pointer};
use crate::analysis::uniformity::{Certainty, Group, collective_group};
use crate::analysis::{Budget, ControlFlow};
use crate::ir::{AddressSpace, Definition, Effect, Home, Identity, Operand, Position, Value, is_comparison};

const MOST_WORK_ITEMS: usize = 256;
/// How many branches and calls may be open within each other.
const MAX_DEPTH: u32 = 48;
/// How often a branch is followed in one call, which is enough to halve any group down to one work-item.
const MOST_TURNS: u8 = 12;
/// A run may take this many steps for each of the kernel's instructions, and then so many more.
const STEPS_PER_INSTRUCTION: usize = 4;
const SPARE_STEPS: usize = 4000;
/// Working something out for this many work-items counts as one step.
const ITEMS_PER_STEP: usize = 16;

pub(super) enum Stop {
    /// The kernel is not meant for a group of this size.
    WrongSize,
    OutOfSteps,
}

/// What the calls of one run have in common.
pub(super) struct Launch<'a, 'c> {
    kernel: &'a Definition,
    size: [u32; 3],
    is_size_required: bool,
    certainty: Certainty,
    callees: &'c dyn Fn(&str) -> Callee<'a>,
    items: usize,
    budget: Budget,
    depth: u32,
    accesses: Accesses,
    /// How many fences have not ordered local memory, and the latest of them.
    other_fences: (u32, Position),
    first_race: Option<(Position, Race)>,
}

/// One call of one function.
struct Frame<'r, 'a, 'c> {
    launch: &'r mut Launch<'a, 'c>,
    definition: &'a Definition,
    flow: &'r ControlFlow<'a>,
    /// The kernel's call that leads here, where all that happens here is reported. `None` in the kernel.
    site: Option<Position>,
    /// How many work-items made the call.
    callers: usize,
    values: Vec<Known>,
    /// For each block, how often its branch has been followed, and how many guesses at it are open.
    turns: Vec<u8>,
    guesses: Vec<u8>,
}

impl<'a, 'c> Launch<'a, 'c> {
    pub fn new(
        kernel: &'a Definition,
        size: [u32; 3],
        is_size_required: bool,
        certainty: Certainty,
        callees: &'c dyn Fn(&str) -> Callee<'a>,
    ) -> Self {
        let items = size.iter().fold(1, |items: usize, &length| items.saturating_mul(length as usize));
        let steps = STEPS_PER_INSTRUCTION * kernel.instructions.len() + SPARE_STEPS;
        Self {
            kernel,
            size,
            is_size_required,
            certainty,
            callees,
            items: items.min(MOST_WORK_ITEMS),
            // Those who ask for possible races can wait a little longer.
            budget: Budget::new(if certainty == Certainty::Certain { steps } else { 4 * steps }),
            depth: 0,
            accesses: Accesses::default(),
            other_fences: (0, Position::default()),
            first_race: None,
        }
    }

    /// It goes on after a race, since the size may yet turn out to be wrong.
    pub fn run(mut self) -> Result<Option<(Position, Race)>, Stop> {
        let (kernel, all) = (self.kernel, Vec::from_iter(0..self.items));
        let argument = |&parameter: &Value| match is_local_pointer(&kernel.instructions, parameter) {
            true => Known::Same(address_of(parameter)),
            false => Known::Uniform,
        };
        let arguments =
            kernel.function().iter().flat_map(|function| &function.parameters).map(argument).collect();
        match self.call(kernel, arguments, &all, None) {
            Err(Stop::WrongSize) => Err(Stop::WrongSize),
            Ok(()) | Err(Stop::OutOfSteps) => Ok(self.first_race),
        }
    }

    fn spend(&self, steps: usize) -> Result<(), Stop> {
        self.budget.spend(steps).ok_or(Stop::OutOfSteps)
    }

    fn call(
        &mut self,
        definition: &'a Definition,
        arguments: Vec<Known>,
        items: &[usize],
        site: Option<Position>,
    ) -> Result<(), Stop> {
        let function = definition.function().ok_or(Stop::OutOfSteps)?;
        self.spend(function.code.len())?;
        let flow = &ControlFlow::new(function, &definition.instructions);
        let mut values = vec![Known::Nothing; definition.instructions.len()];
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            values[parameter.index()] = argument;
        }
        let exit = flow.cfg.blocks.len();
        let (turns, guesses) = (vec![0; exit], vec![0; exit]);
        Frame { launch: self, definition, flow, site, callers: items.len(), values, turns, guesses }
            .run(0, exit, items)
    }

    /// A builtin variable's lane.
    fn dimension(&self, builtin: BuiltIn, dimension: usize) -> Known {
        let is_guess = self.certainty == Certainty::Possible;
        let length = self.size[dimension] as usize;
        let indices = || {
            let stride = self.size[..dimension]
                .iter()
                .fold(1, |stride: usize, &length| stride.saturating_mul(length as usize));
            Known::Each((0..self.items).map(|item| (item / stride % length) as i64).collect())
        };
        match builtin {
            BuiltIn::LocalInvocationId => indices(),
            BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize
                if length > 1 || is_guess || self.is_size_required =>
            {
                Known::Same(length as i64)
            }
            // The guess is for the first group.
            BuiltIn::GlobalInvocationId if is_guess => indices(),
            BuiltIn::WorkgroupId if is_guess => Known::Same(0),
            BuiltIn::GlobalInvocationId => Known::Varying,
            _ => Known::Uniform,
        }
    }

    fn access(
        &mut self,
        addresses: &Known,
        is_write: bool,
        items: &[usize],
        at: Position,
    ) -> Result<(), Stop> {
        self.spend(items.len() / 4)?;
        let (fences, latest_fence) = self.other_fences;
        for &item in items {
            let Some(address) = addresses.of(item) else { break };
            if !self.is_in_bounds(address) {
                return Err(Stop::WrongSize);
            }
            let own = Access { item, at, fences };
            let earlier =
                if is_write { self.accesses.write(address, own) } else { self.accesses.read(address, own) };
            // Where each work-item has its own address to write, two that share one are more than the kernel expects.
            if is_write
                && !addresses.is_uniform()
                && !self.is_size_required
                && self.accesses.has_several_writers(address)
            {
                return Err(Stop::WrongSize);
            }
            if let Some(earlier) = earlier.filter(|_| self.first_race.is_none()) {
                let (read, write) = if is_write { (earlier, own) } else { (own, earlier) };
                let race = Race {
                    write: write.at,
                    writer: write.item,
                    reader: read.item,
                    certainty: self.certainty,
                    group_size: self.size,
                    other_fence: (earlier.fences < fences).then_some(latest_fence),
                };
                self.first_race = Some((read.at, race));
            }
        }
        Ok(())
    }

    fn is_in_bounds(&self, address: i64) -> bool {
        let ((object, offset), instructions) = (locate(address), &self.kernel.instructions);
        offset >= 0
            && object.index() < instructions.len()
            && (instructions[object].home != Home::Static
                || (offset as u64) < instructions.layout(instructions.pointee(object).1).size)
    }
}

/// The blocks between a branch and the place where its arms meet.
struct Region {
    blocks: Vec<usize>,
    may_synchronize: bool,
}

/// What an instruction does to the order of the accesses around it.
#[derive(PartialEq)]
enum Order {
    None,
    /// It looks as if it ordered them.
    Seeming,
    Possible,
}

impl<'a> Frame<'_, 'a, '_> {
    fn run(&mut self, start: usize, end: usize, items: &[usize]) -> Result<(), Stop> {
        self.launch.depth += 1;
        let mut next = Some(start);
        while let Some(block) = next.filter(|&block| block != end) {
            let Some(&code) = self.flow.cfg.blocks.get(block) else { break };
            self.launch.spend(code.len())?;
            for &value in code {
                if self.definition.instructions[value].home == Home::Code {
                    self.values[value.index()] = self.execute(value, items)?;
                }
            }
            next = self.leave(block, items)?;
        }
        self.launch.depth -= 1;
        Ok(())
    }

    /// Takes a block's terminator, and gives the next block that all the work-items run.
    fn leave(&mut self, block: usize, items: &[usize]) -> Result<Option<usize>, Stop> {
        let (flow, instructions) = (self.flow, &self.definition.instructions);
        let (terminator, successors) = (flow.cfg.terminator(block), &flow.cfg.successors[block]);
        if let [] | [_] = successors[..] {
            return Ok(successors.first().map(|&next| self.enter(block, next, items)));
        }
        let (Some(meeting), Some(test)) =
            (flow.post_dominators.immediate(block), instructions.operand(terminator, 0))
        else {
            return Ok(None);
        };
        let condition = self.known(test);
        self.turns[block] = self.turns[block].saturating_add(1);
        let may_follow = self.turns[block] <= MOST_TURNS && self.launch.depth < MAX_DEPTH;
        if may_follow && condition.is_number() && instructions[terminator].op == Op::BranchConditional {
            self.launch.spend(items.len() / ITEMS_PER_STEP)?;
            let is_taken = |item: &usize| condition.of(*item) != Some(0);
            let takers = items.iter().filter(|item| is_taken(item)).count();
            if takers == 0 || takers == items.len() {
                return Ok(Some(self.enter(block, successors[usize::from(takers == 0)], items)));
            }
            let (taken, others): (Vec<usize>, Vec<usize>) = items.iter().copied().partition(is_taken);
            for (&arm, items) in successors.iter().zip([taken, others]) {
                let start = self.enter(block, arm, &items);
                self.run(start, meeting, &items)?;
            }
            return Ok(Some(meeting));
        }
        let region = self.region(block, meeting)?;
        if may_follow && self.may_guess(block, test, &condition) {
            self.guess(block, meeting, items)?;
        }
        if region.may_synchronize {
            self.launch.accesses.clear();
        }
        let merged = self.phis(meeting);
        for &value in region.blocks.iter().flat_map(|&block| flow.cfg.blocks[block]).chain(merged) {
            self.values[value.index()] = Known::Varying;
        }
        Ok(Some(meeting))
    }

    /// Whether all the work-items could take each arm of a branch whose condition is not known.
    fn may_guess(&self, block: usize, test: Value, condition: &Known) -> bool {
        let op = self.definition.instructions[test].op;
        // Work-items are often picked out by an equality, and then only one takes the arm.
        let is_bound = is_comparison(op)
            && !matches!(op, Op::IEqual | Op::INotEqual | Op::FOrdEqual | Op::FUnordNotEqual);
        match (self.launch.certainty, condition) {
            (Certainty::Certain, Known::Uniform) => self.guesses[block] < 1,
            // A second turn shows what one turn of a loop does to the next.
            (Certainty::Possible, Known::Uniform) => self.guesses[block] < 2,
            (Certainty::Possible, Known::Varying) => self.guesses[block] < 2 && is_bound,
            _ => false,
        }
    }

    /// Runs each arm with all the work-items. For a certain race, both accesses must be within one arm.
    fn guess(&mut self, block: usize, meeting: usize, items: &[usize]) -> Result<(), Stop> {
        let before = mem::take(&mut self.launch.accesses);
        let mut arms = Vec::new();
        self.guesses[block] += 1;
        for &arm in self.flow.cfg.successors[block].iter().filter(|&&arm| arm != meeting) {
            if self.launch.certainty == Certainty::Possible {
                self.launch.spend(before.len() / ITEMS_PER_STEP)?;
                self.launch.accesses = before.clone();
            }
            let start = self.enter(block, arm, items);
            self.run(start, meeting, items)?;
            arms.push(mem::take(&mut self.launch.accesses));
        }
        self.guesses[block] -= 1;
        self.launch.accesses = before;
        if self.launch.certainty == Certainty::Possible {
            arms.into_iter().for_each(|arm| self.launch.accesses.merge(arm));
        }
        Ok(())
    }

    fn region(&self, branch: usize, meeting: usize) -> Result<Region, Stop> {
        let cfg = &self.flow.cfg;
        let mut region = Region { blocks: Vec::new(), may_synchronize: false };
        let (mut pending, mut seen) = (cfg.successors[branch].to_vec(), FxHashSet::from_iter([meeting]));
        while let Some(block) = pending.pop() {
            if let Some(code) = cfg.blocks.get(block).filter(|_| seen.insert(block)) {
                self.launch.spend(code.len().div_ceil(4))?;
                region.may_synchronize =
                    region.may_synchronize || code.iter().any(|&value| self.order(value) == Order::Possible);
                region.blocks.push(block);
                pending.extend(&cfg.successors[block]);
            }
        }
        Ok(region)
    }

    fn phis(&self, block: usize) -> &'a [Value] {
        let code = self.flow.cfg.blocks.get(block).copied().unwrap_or_default();
        &code[..code
            .iter()
            .take_while(|&&value| self.definition.instructions[value].home == Home::Phi)
            .count()]
    }

    /// Gives some work-items the values that an edge brings to a block, and returns that block.
    fn enter(&mut self, from: usize, to: usize, items: &[usize]) -> usize {
        let incoming = |&phi: &Value| {
            let (pairs, _) = self.definition.instructions.operands(phi).as_chunks();
            let pair =
                pairs.iter().find(|[_, block]| block.block().is_some_and(|block| block.index() == from));
            let new =
                pair.and_then(|[value, _]| value.value()).map_or(Known::Varying, |value| self.known(value));
            let is_for_all = items.len() == self.callers;
            (
                phi,
                if is_for_all {
                    new
                } else {
                    self.values[phi.index()].replaced_for(items, new, self.launch.items)
                },
            )
        };
        let arrived: SmallVec<[_; 8]> = self.phis(to).iter().map(incoming).collect();
        arrived.into_iter().for_each(|(phi, known)| self.values[phi.index()] = known);
        to
    }

    fn known(&self, value: Value) -> Known {
        let instructions = &self.definition.instructions;
        match (instructions[value].home, &self.values[value.index()]) {
            (Home::Shared, _) => {
                let bits = instructions.bits(value).and_then(|bits| number(instructions, value, bits as i64));
                bits.map_or(Known::Uniform, Known::Same)
            }
            (Home::Static, _) if self.site.is_none() && is_local_pointer(instructions, value) => {
                Known::Same(address_of(value))
            }
            (Home::Static | Home::Identified(_), _) => Known::Uniform,
            (_, Known::Nothing) => Known::Varying,
            (_, known) => known.clone(),
        }
    }

    fn callee(&self, call: Value) -> Callee<'a> {
        match self
            .definition
            .instructions
            .operand(call, 0)
            .and_then(|callee| self.definition.identity(callee))
        {
            Some(Identity::Symbol(name, _)) => (self.launch.callees)(name),
            _ => Callee::Unknown,
        }
    }

    fn order(&self, value: Value) -> Order {
        let instructions = &self.definition.instructions;
        let (op, is_guess) = (instructions[value].op, self.launch.certainty == Certainty::Possible);
        let is_for_other_memory = || {
            let semantics = instructions.operand(value, 2).and_then(|semantics| instructions.bits(semantics));
            semantics.is_some_and(|bits| bits & u64::from(MemorySemantics::WORKGROUP_MEMORY.bits()) == 0)
        };
        match Effect::of(op) {
            Effect::Collective
                if op == Op::ControlBarrier
                    && collective_group(instructions, value) == Some(Group::Work)
                    && is_for_other_memory() =>
            {
                Order::Seeming
            }
            // A fence alone makes nobody wait, but with atomics it is a way to synchronize by hand.
            Effect::Fence if is_guess => Order::Seeming,
            Effect::Call if is_guess && matches!(self.callee(value), Callee::WithoutBarrier) => Order::None,
            Effect::Call | Effect::Fence | Effect::Collective | Effect::Atomic(_) => Order::Possible,
            _ => Order::None,
        }
    }

    fn execute(&mut self, value: Value, items: &[usize]) -> Result<Known, Stop> {
        let instructions = &self.definition.instructions;
        let op = instructions[value].op;
        let at = self.site.unwrap_or(instructions[value].at);
        match Effect::of(op) {
            Effect::None | Effect::Library => return self.compute(value),
            _ if matches!(op, Op::Load | Op::Store) => return self.load_or_store(value, items, at),
            Effect::Call
                if self.launch.depth < MAX_DEPTH
                    && self.passes_address(value)
                    && let Callee::Followed(callee) = self.callee(value) =>
            {
                let arguments =
                    instructions.inputs(value).skip(1).map(|argument| self.known(argument)).collect();
                self.launch.call(callee, arguments, items, Some(at))?;
            }
            _ => match self.order(value) {
                Order::None => {}
                Order::Seeming => self.launch.other_fences = (self.launch.other_fences.0 + 1, at),
                Order::Possible => self.launch.accesses.clear(),
            },
        }
        Ok(Known::Varying)
    }

    fn passes_address(&self, call: Value) -> bool {
        let instructions = &self.definition.instructions;
        instructions.inputs(call).any(|argument| is_local_pointer(instructions, argument))
    }

    /// `volatile` marks code that relies on work-items running in step.
    fn load_or_store(&mut self, value: Value, items: &[usize], at: Position) -> Result<Known, Stop> {
        let instructions = &self.definition.instructions;
        let Some(pointer) = instructions.operand(value, 0) else { return Ok(Known::Varying) };
        let addresses = self.known(pointer);
        if addresses.is_number() && !instructions.is_volatile(value) {
            self.launch.access(&addresses, instructions[value].op == Op::Store, items, at)?;
        }
        let is_shared = || {
            matches!(
                instructions.space_of(pointer),
                Some(AddressSpace::Global | AddressSpace::Constant | AddressSpace::Local)
            )
        };
        Ok(if addresses.is_uniform() && is_shared() { Known::Uniform } else { Known::Varying })
    }

    /// It is worked out for all the work-items. Those that are waiting elsewhere have the same operands as they had.
    fn compute(&self, value: Value) -> Result<Known, Stop> {
        let instructions = &self.definition.instructions;
        if let [Operand::Value(vector), Operand::Literal(dimension @ 0..3)] = *instructions.operands(value)
            && let Some(builtin) = self.definition.loaded_builtin(vector)
        {
            return Ok(self.launch.dimension(builtin, dimension as usize));
        }
        let (mut inputs, mut known) = (SmallVec::<[Value; 4]>::new(), SmallVec::<[Known; 4]>::new());
        // A library instruction begins with its library.
        for input in instructions.inputs(value).skip((instructions[value].op == Op::ExtInst).into()) {
            match self.known(input) {
                Known::Varying => return Ok(Known::Varying),
                other => known.push(other),
            }
            inputs.push(input);
        }
        let is_uniform = known.iter().all(Known::is_uniform);
        let unknown = if is_uniform { Known::Uniform } else { Known::Varying };
        let is_computable = known.len() <= 3 && known.iter().all(Known::is_number);
        let Some(operation) = is_computable.then(|| Operation::new(instructions, value, &inputs)).flatten()
        else {
            return Ok(unknown);
        };
        if is_uniform {
            return Ok(operation.apply_to_first(&known).map_or(unknown, Known::Same));
        }
        self.launch.spend(self.launch.items / ITEMS_PER_STEP)?;
        Ok(operation.apply_to_each(&known, self.launch.items).map_or(unknown, Known::Each))
    }
}
