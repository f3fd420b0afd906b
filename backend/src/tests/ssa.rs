//! Random programs of `goto`s, run once as they are written and once as SSA.

use spirv::{FunctionControl, Op};

use super::{builder, int};
use crate::{Definition, Operand, Type, Value};

const VARIABLES: usize = 4;
const STEPS: usize = 200;

/// `variables[sum[0]] = variables[sum[1]] + variables[sum[2]] + its own number`, and then a branch that
/// reports the variable `reported`.
struct Statement {
    sum: Option<[usize; 3]>,
    reported: usize,
    targets: [usize; 2],
}

fn random_program(random: &mut fastrand::Rng) -> Vec<Statement> {
    let length = random.usize(2..40);
    let statement = |position: usize| {
        let mut target =
            || if random.u8(..8) == 0 { random.usize(..length) } else { position + random.usize(1..4) };
        let targets = [target() % length, target() % length];
        let mut variable = || random.usize(..VARIABLES);
        let (sum, reported) = ([variable(), variable(), variable()], variable());
        Statement { sum: random.bool().then_some(sum), reported, targets }
    };
    (0..length).map(statement).collect()
}

/// What the program reports, when `choices` decides its branches.
fn run(program: &[Statement], choices: &[bool]) -> Vec<u32> {
    let (mut variables, mut position) = ([1u32; VARIABLES], 0);
    let report = |&choice: &bool| {
        let statement = &program[position];
        if let Some([target, left, right]) = statement.sum {
            variables[target] = variables[left].wrapping_add(variables[right]).wrapping_add(position as u32);
        }
        position = statement.targets[usize::from(!choice)];
        variables[statement.reported]
    };
    choices.iter().map(report).collect()
}

fn build(program: &[Statement]) -> Definition {
    let mut b = builder("f");
    let (ty, bool, one) = (int(&mut b), b.ty(Type::Bool), b.int(32, 1));
    let variables = [(); VARIABLES].map(|()| b.variable(ty));
    variables.iter().for_each(|&variable| b.write(variable, one));
    let blocks: Vec<_> = program.iter().map(|_| b.block()).collect();
    let last_jump_to =
        |target: usize| program.iter().rposition(|statement| statement.targets.contains(&target));
    for (position, statement) in program.iter().enumerate() {
        if last_jump_to(position) < Some(position) {
            b.seal_and_enter(blocks[position]);
        } else {
            b.enter(blocks[position]);
        }
        if let Some([target, left, right]) = statement.sum {
            let operands = [b.read(variables[left]), b.read(variables[right])];
            let operands = [b.op(Op::IAdd, ty, &operands), b.int(32, position as u64)];
            let sum = b.op(Op::IAdd, ty, &operands);
            b.write(variables[target], sum);
        }
        let reported = b.read(variables[statement.reported]);
        let choice = b.call("report", bool, &[reported]);
        b.branch_if(choice, blocks[statement.targets[0]], blocks[statement.targets[1]]);
        for target in
            statement.targets.into_iter().filter(|&t| t <= position && last_jump_to(t) == Some(position))
        {
            b.seal(blocks[target]);
        }
    }
    b.finish_function(ty, FunctionControl::NONE, None, crate::ContractionRule::WithinExpressions)
}

fn interpret(definition: &Definition, choices: &[bool]) -> Vec<u32> {
    let instructions = &definition.instructions;
    let blocks: Vec<&[Value]> = definition.function().unwrap().blocks().collect();
    let mut results: Vec<_> =
        (0..instructions.len() as u32).map(|value| instructions.bits(Value(value))).collect();
    let (mut reports, mut previous, mut block) = (Vec::new(), 0, 0);
    while reports.len() < choices.len() {
        let (on_entry, from) = (results.clone(), std::mem::replace(&mut previous, block));
        for &value in blocks[block] {
            let operands = instructions.operands(value);
            let get = |operand: Operand| results[operand.value().unwrap().index()].unwrap() as u32;
            let target = |operand: Operand| operand.block().unwrap().index();
            match instructions[value].op {
                Op::Phi => {
                    let entry = operands.chunks(2).find(|entry| target(entry[1]) == from).unwrap();
                    results[value.index()] = on_entry[entry[0].value().unwrap().index()];
                }
                Op::IAdd => {
                    results[value.index()] = Some(get(operands[0]).wrapping_add(get(operands[1])).into())
                }
                Op::FunctionCall => {
                    reports.push(get(operands[1]));
                    results[value.index()] =
                        Some(choices.get(reports.len() - 1).is_some_and(|&yes| yes).into());
                }
                Op::Branch => block = target(operands[0]),
                Op::BranchConditional => block = target(operands[if get(operands[0]) != 0 { 1 } else { 2 }]),
                op => panic!("{op:?} was not built"),
            }
        }
    }
    reports.truncate(choices.len());
    reports
}

#[test]
fn ssa_form_computes_what_the_variables_would() {
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let program = random_program(&mut random);
        let choices: Vec<bool> = (0..STEPS).map(|_| random.bool()).collect();
        let definition = build(&program);
        assert_eq!(interpret(&definition, &choices), run(&program, &choices), "seed {seed}:\n{definition}");
    }
}
