//! Random expressions on scalars and vectors give the specification's values, with operands that are loaded, that are
//! literals, and that initialize `constant` variables. The driver's build of the same source stands beside them.

mod forms;
mod generate;
mod operations;
mod swizzle;
mod value;

use std::fs;

use anyhow::{Result, ensure};
use spvc_example_host::device::{Argument, Device};

use self::generate::{Expression, Generator, Repertoire};
use self::value::{Slot, Value};
use crate::isolate::Test;
use crate::seeds;
use crate::source::Source;
use crate::target::{Kernel, Target};

/// So many of a seed's expressions are constant, and so many need not be.
const EXPRESSIONS: [(Repertoire, usize); 2] = [(Repertoire::Constant, 80), (Repertoire::Full, 120)];
/// More would mean that the expected values are at fault, or that nothing ran.
const MOST_EXCUSED: usize = 10;
const OPTIONS: &str = "-cl-std=CL3.0";

pub fn tests(target: Target) -> Result<Vec<Test>> {
    Ok(seeds::chosen("SPVC_VECTOR_SEEDS", 1..=2)?
        .map(|seed| Test::new(target.test_name(format!("vectors/{seed}")), move || check(target, seed)))
        .collect())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operands {
    Loaded,
    Literal,
    InConstants,
}

struct Program {
    expressions: Vec<(Repertoire, Expression)>,
    declarations: Vec<String>,
    inputs: Vec<Slot>,
}

impl Program {
    fn new(seed: u64) -> Self {
        let mut generator = Generator::new(seed);
        let repertoires = EXPRESSIONS.into_iter().flat_map(|(repertoire, count)| vec![repertoire; count]);
        let expressions =
            repertoires.map(|repertoire| (repertoire, generator.any_expression(repertoire))).collect();
        Self { expressions, declarations: generator.declarations, inputs: generator.inputs }
    }

    /// The expressions that can have such operands, which are the first ones.
    fn expressions(&self, operands: Operands) -> impl Iterator<Item = &Expression> {
        let suits = move |repertoire| operands != Operands::InConstants || repertoire == Repertoire::Constant;
        self.expressions
            .iter()
            .take_while(move |(repertoire, _)| suits(*repertoire))
            .map(|(_, expression)| expression)
    }

    fn source(&self, operands: Operands) -> Source {
        let input = if operands == Operands::Loaded { "*(global type *)&in[slot]" } else { "(type)lanes" };
        let (mut constants, mut body) = (String::new(), self.declarations.join("\n"));
        for (index, Expression { text, value: Value { ty, .. } }) in self.expressions(operands).enumerate() {
            body += &format!("\n*(global {ty} *)&out[{index}] = ");
            if operands == Operands::InConstants {
                constants += &format!("constant {ty} c{index} = {text};\n");
                body += &format!("c{index};");
            } else {
                body += &format!("{text};");
            }
        }
        let text = format!(
            "// options: {OPTIONS}\n\
             #pragma OPENCL EXTENSION cl_khr_fp16 : enable\n\
             #pragma OPENCL FP_CONTRACT OFF\n\
             #define INPUT(slot, type, lanes) ({input})\n\
             {constants}\
             kernel __attribute__((reqd_work_group_size(1, 1, 1)))\n\
             void test(global long16 *restrict out, global long16 *restrict in) {{\n{body}\n}}\n"
        );
        Source { path: "vectors.cl".into(), text }
    }

    /// The value of each expression, as text.
    fn run(&self, kernel: &Kernel, operands: Operands) -> Result<Vec<String>> {
        let (mut out, mut inputs) = (vec![[0xA5; _]; self.expressions.len()], self.inputs.clone());
        kernel.run([1], [1], &mut [Argument::buffer(&mut out), Argument::buffer(&mut inputs)])?;
        let slots = self.expressions(operands).zip(&out);
        Ok(slots.map(|(expression, slot)| Value::load(expression.value.ty, slot).to_string()).collect())
    }
}

/// spvc must give the specification's values. Intel's runtime has faults in `mad_sat` and `shuffle`, so another
/// value is excused if the driver's own build gives it too. Those are listed in a file beside the sources.
fn check(target: Target, seed: u64) -> Result<()> {
    let program = Program::new(seed);
    let stem = format!("{}/vectors-{target:?}-{seed}", env!("CARGO_TARGET_TMPDIR"));
    let (mut wrong, mut excused) = (Vec::new(), Vec::new());
    for operands in [Operands::Loaded, Operands::Literal, Operands::InConstants] {
        let (source, path) = (program.source(operands), format!("{stem}-{operands:?}.cl"));
        fs::write(&path, &source.text)?;
        // A crash in the driver leaves only these lines to go by.
        eprintln!("spvc builds {path}");
        let ours = program.run(&target.build(&source, OPTIONS, "test")?, operands)?;
        let expected: Vec<_> = program.expressions(operands).map(|it| it.value.to_string()).collect();
        if operands != Operands::Loaded && ours == expected {
            continue;
        }
        let theirs = match target {
            Target::OpenCl => {
                eprintln!("the driver builds {path}");
                let device = Device::open()?;
                let kernel = device.load_source(&source.text, OPTIONS, "test")?;
                Some(program.run(&Kernel::OpenCl(kernel, device), operands)?)
            }
            // No Vulkan driver takes the source, so nothing is excused.
            Target::Vulkan => None,
        };

        for (index, Expression { text, .. }) in program.expressions(operands).enumerate() {
            let (expected, ours) = (&expected[index], &ours[index]);
            let theirs = theirs.as_ref().map(|values| &values[index]);
            if ours != expected || theirs.is_some_and(|theirs| theirs != expected) {
                let list = if ours == expected || Some(ours) == theirs { &mut excused } else { &mut wrong };
                let driver = theirs.map(|theirs| format!("    driver {theirs}\n")).unwrap_or_default();
                list.push(format!(
                    "{operands:?} {index}: {text}\n  expected {expected}\n      spvc {ours}\n{driver}"
                ));
            }
        }
    }
    fs::write(format!("{stem}-excused.txt"), excused.concat())?;
    ensure!(wrong.is_empty(), "{}", wrong.concat());
    ensure!(excused.len() <= MOST_EXCUSED, "the driver differs too often:\n{}", excused.concat());
    Ok(())
}
