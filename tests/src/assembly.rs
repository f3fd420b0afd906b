//! Assembly text beside Khronos's `spirv-as` and `spirv-dis`, and modules that have been damaged.

use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use spvc_db::{Options, Output, Session, Severity, assemble, disassemble};

use crate::compile::{compile, listing, module};
use crate::isolate::Test;
use crate::source::Source;

const HEADER_BYTES: usize = 20;
const MUTANTS: usize = 400;

pub fn tests() -> [Test; 3] {
    [
        Test::new("assembly/rare operands", rare_operands),
        Test::new("assembly/either byte order", either_byte_order),
        Test::new("assembly/damaged modules", damaged_modules),
    ]
}

/// What one of SPIRV-Tools makes of some input.
fn tool(name: &str, options: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    let output = Command::new(name).args(options).args(["-o", "-", "-"]).stdin(file).output();
    let output = output.with_context(|| format!("cannot start {name}: `tests/run` installs it"))?;
    ensure!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// Both assemblers number ids as they first appear, so equal modules come out with equal words.
pub fn survives_assembly(module: &[u8]) -> Result<()> {
    let (ours, theirs) = (disassemble(module)?, String::from_utf8(tool("spirv-dis", &[], module)?)?);
    let expected = tool("spirv-as", &[], theirs.as_bytes())?;
    for (way, result) in [
        ("our text through spirv-as", tool("spirv-as", &[], ours.as_bytes())?),
        ("our text through our assembler", assemble(&ours)?),
        ("spirv-dis's text through our assembler", assemble(&theirs)?),
    ] {
        ensure!(result[HEADER_BYTES..] == expected[HEADER_BYTES..], "{way} gives another module:\n{ours}");
    }
    Ok(())
}

fn rare_operands() -> Result<()> {
    let text = Source::read("linking/syntax.spvasm")?.text;
    let expected = tool("spirv-as", &[], text.as_bytes())?;
    ensure!(assemble(&text)?[HEADER_BYTES..] == expected[HEADER_BYTES..], "the assemblers disagree");
    survives_assembly(&expected)
}

fn either_byte_order() -> Result<()> {
    let little = assemble(&Source::read("linking/syntax.spvasm")?.text)?;
    let big: Vec<u8> = little.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    ensure!(disassemble(&big)? == disassemble(&little)?, "the order of bytes changed the text");
    Ok(())
}

/// Whatever is done to a module or its text, linking it gives a module or an error.
fn damaged_modules() -> Result<()> {
    let object =
        |path| Ok::<_, anyhow::Error>(module(&*compile(&Source::read(path)?, Output::Object)?)?.to_vec());
    let victim = object("linking/foreign.cl")?;
    let text = disassemble(&victim)?;
    let mut session = Session::new();
    session.set_file("main.spv", object("linking/main.cl")?);
    let unit = session
        .add_linked_unit(["main.spv", "victim.spv"].map(|path| (path, Options::default())), Output::Object);

    // Knuth's linear congruential generator.
    let mut state = 1_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let (mut linked, mut refused) = (0, 0);
    for round in 0..MUTANTS {
        let mut bytes = if round % 3 == 0 { text.clone().into_bytes() } else { victim.clone() };
        let (word, other) = (below(bytes.len() / 4) * 4, below(bytes.len() / 4) * 4);
        match below(8) {
            0 => bytes.truncate(word + below(4)),
            1 => _ = bytes.drain(word..word + 4),
            2 => bytes[word + below(4)] ^= 1 << below(8),
            3 | 4 => bytes.copy_within(other..other + 4, word),
            _ => bytes[word] = below(64) as u8,
        }
        session.set_file("victim.spv", bytes);
        let compilation = session.compile(unit)?;
        let is_faulty = compilation.diagnostics.iter().any(|found| found.severity == Severity::Fault);
        ensure!(!is_faulty, "round {round}: {}", listing(&compilation));
        match compilation.modules.first() {
            Some(module) => {
                linked += disassemble(&module.bytes).map(|_| 1).context(format!("round {round}"))?
            }
            None => refused += usize::from(compilation.has_errors()),
        }
    }
    ensure!(
        linked + refused == MUTANTS && linked > 0 && refused > 0,
        "{linked} linked, and {refused} refused"
    );
    Ok(())
}
