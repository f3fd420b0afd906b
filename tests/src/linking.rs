//! Links the sources in `linking/` with objects of clang's, and runs the programs.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spvc_db::{Options, Output, Session, disassemble};

use crate::assembly::survives_assembly;
use crate::cases;
use crate::compile::{compile, module};
use crate::isolate::Test;
use crate::source::Source;
use crate::validate::validate;

const FOREIGN: &str = "linking/foreign.cl";
const FOREIGN_CPP: &str = "linking/foreign.clcpp";
const ONCE: &str = "linking/once.clcpp";
const ONCE_FOREIGN: &str = "linking/once-foreign.clcpp";

pub fn tests() -> [Test; 15] {
    let program = |name: &str, foreign: fn() -> Result<Vec<u8>>| {
        Test::new(format!("linking/{name}"), move || run(foreign()?))
    };
    [
        program("with clang -O0", || clang(FOREIGN, &["-c", "-O0"])),
        program("with clang -O2", || clang(FOREIGN, &["-c", "-O2"])),
        program("with clang -S", || clang(FOREIGN, &["-S", "-O2"])),
        program("with our own object", || own_object(FOREIGN)),
        Test::new("linking/through a library", through_a_library),
        Test::new("linking/C++ with clang -O0", || run_cpp(&clang(FOREIGN_CPP, &["-c", "-O0"])?)),
        Test::new("linking/C++ with clang -O2", || run_cpp(&clang(FOREIGN_CPP, &["-c", "-O2"])?)),
        Test::new("linking/C++ with our own object", || run_cpp(&own_object(FOREIGN_CPP)?)),
        Test::new("linking/once with clang -O0", || run_once(&clang(ONCE_FOREIGN, &["-c", "-O0"])?)),
        Test::new("linking/once with clang -O2", || run_once(&clang(ONCE_FOREIGN, &["-c", "-O2"])?)),
        Test::new("linking/once with our own object", || run_once(&own_object(ONCE_FOREIGN)?)),
        Test::new("linking/once through a library", || {
            run_once(&link(&own_object(ONCE_FOREIGN)?, &[], Output::Object)?)
        }),
        Test::new("linking/a result that clang cannot reach", a_result_that_clang_cannot_reach),
        Test::new("linking/spirv-link with C", || {
            with_spirv_link("linking/imports.cl", "linking/exports.cl")
        }),
        Test::new("linking/spirv-link with C++", || with_spirv_link("linking/main.clcpp", FOREIGN_CPP)),
    ]
}

fn run_as_expected(main: &str, program: &[u8]) -> Result<()> {
    let main = Source::read(main)?;
    cases::run(&main, program, main.header("expect").context("the source expects no values")?)
}

fn run_once(foreign: &[u8]) -> Result<()> {
    let program = link(foreign, &[ONCE], Output::Program)?;
    for module in [&program, &own_object(ONCE)?] {
        ensure!(!disassemble(module)?.contains("linkonce"), "a module needs the extension for `LinkOnceODR`");
    }
    run_as_expected(ONCE, &program)
}

fn a_result_that_clang_cannot_reach() -> Result<()> {
    let foreign = clang(FOREIGN_CPP, &["-c", "-O2"])?;
    let sources = ["linking/main.clcpp", "linking/global-result.clcpp"];
    let refusal = link(&foreign, &sources, Output::Program).err().context("it was linked")?.to_string();
    ensure!(refusal.contains("only in private memory"), "{refusal}");
    link(&own_object(FOREIGN_CPP)?, &sources, Output::Program).map(drop)
}

fn with_spirv_link(main: &str, other: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("main.spv"), own_object(main)?)?;
    fs::write(folder.path().join("other.spv"), own_object(other)?)?;
    let linked = Command::new("spirv-link")
        .args(["main.spv", "other.spv", "-o", "-"])
        .current_dir(&folder)
        .output()?;
    ensure!(linked.status.success(), "spirv-link: {}", String::from_utf8_lossy(&linked.stderr));
    validate(&linked.stdout)?;
    run_as_expected(main, &linked.stdout)
}

/// What clang writes to its standard output.
pub fn run_clang(source: &str, options: &[&str]) -> Result<Vec<u8>> {
    let clang =
        env::var_os("SPVC_TEST_CLANG").context("no clang is named: `tests/run` finds or installs one")?;
    let output =
        Command::new(clang).args(["-target", "spirv64", "-o", "-", source]).args(options).output()?;
    ensure!(output.status.success(), "clang: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// clang's object.
fn clang(source: &str, options: &[&str]) -> Result<Vec<u8>> {
    let output = run_clang(source, options)?;
    if options.contains(&"-S") {
        return Ok(spvc_db::assemble(str::from_utf8(&output)?)?);
    }
    survives_assembly(&output)?;
    Ok(output)
}

fn own_object(source: &str) -> Result<Vec<u8>> {
    Ok(module(&*compile(&Source::read(source)?, Output::Object)?)?.to_vec())
}

/// Links an object with some sources, and validates the result.
pub fn link(object: &[u8], sources: &[&str], output: Output) -> Result<Vec<u8>> {
    let mut session = Session::new();
    session.set_file("object.spv", object);
    let inputs = sources.iter().chain(&["object.spv"]).map(|path| (path, Options::default()));
    let unit = session.add_linked_unit(inputs, output);
    let linked = module(&*session.compile(unit)?)?.to_vec();
    validate(&linked).context("once linked")?;
    Ok(linked)
}

fn run(foreign: Vec<u8>) -> Result<()> {
    check(&link(&foreign, &["linking/main.cl", "linking/plain.c"], Output::Program)?)
}

fn run_cpp(foreign: &[u8]) -> Result<()> {
    run_as_expected("linking/main.clcpp", &link(foreign, &["linking/main.clcpp"], Output::Program)?)
}

fn through_a_library() -> Result<()> {
    let library = link(&clang(FOREIGN, &["-c", "-O2"])?, &["linking/plain.c"], Output::Object)?;
    ensure!(disassemble(&library)?.contains("\"never_called\" Export"), "the library lost an export");
    check(&link(&library, &["linking/main.cl"], Output::Program)?)
}

fn check(program: &[u8]) -> Result<()> {
    let text = disassemble(program)?;
    for unwanted in ["never_called", "Float64", "Linkage"] {
        ensure!(!text.contains(unwanted), "the program still has {unwanted}");
    }
    ensure!(text.matches("BuiltIn GlobalSize").count() == 1, "a builtin variable was not merged");
    run_as_expected("linking/main.cl", program)
}
