//! Links objects for Vulkan: spvc's, clang's, and those that are damaged.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use spvc_db::{Compilation, Options, Output, Session, Severity, assemble, disassemble};

use crate::assembly::survives_assembly;
use crate::cases::check_values;
use crate::compile::{listing, module};
use crate::isolate::Test;
use crate::linking::{self, run_clang};
use crate::source::Source;
use crate::target::Target::{self, OpenCl, Vulkan};

const FORMS: &str = "linking/forms.spvasm";

/// Each main source, what it is linked with, and the source of the object that it needs.
const PROGRAMS: [(&str, &[&str], &str); 3] = [
    ("linking/main.cl", &["linking/plain.c"], "linking/foreign.cl"),
    ("linking/main.clcpp", &[], "linking/foreign.clcpp"),
    ("linking/once.clcpp", &[], "linking/once-foreign.clcpp"),
];

/// One case in so many is compiled for OpenCL and linked for Vulkan.
const CASE_SPACING: usize = 4;

pub fn tests() -> Result<Vec<Test>> {
    let name = |name: &str| Vulkan.test_name(format_args!("objects/{name}"));
    let mut tests = vec![
        Test::new(name("forms of other compilers"), forms_of_other_compilers),
        Test::new(name("an object runs and links"), an_object_runs_and_links),
        Test::new(name("errors"), errors),
        Test::new(name("loops that may have been gotos"), loops_that_may_have_been_gotos),
        Test::new(name("damaged objects"), damaged_objects),
    ];
    for (main, others, foreign) in PROGRAMS {
        let run = move |object: Vec<u8>| {
            let sources = [&[main], others].concat();
            run_as_expected(&Source::read(main)?, module(&*link(&object, &sources)?)?)
        };
        for level in ["-O0", "-O2"] {
            let test = move || run(run_clang(foreign, &["-c", level])?);
            tests.push(Test::new(name(&format!("{foreign} from clang {level}")), test));
        }
        for target in [OpenCl, Vulkan] {
            let test = move || run(object(target, &Source::read(foreign)?)?);
            tests.push(Test::new(name(&format!("{foreign} for {target:?}")), test));
        }
    }
    // The cases in plain C are linked in any case.
    let runs = |case: &Source| {
        !case.path.starts_with("cases/c")
            && case.header("expect").is_some()
            && case.header("not-on-vulkan").is_none()
    };
    for case in Source::all_in("cases")?.into_iter().filter(runs).step_by(CASE_SPACING) {
        tests.push(Test::new(name(&case.name()), move || {
            run_as_expected(&case, module(&*link(&object(OpenCl, &case)?, &[])?)?)
        }));
    }
    Ok(tests)
}

/// It is not validated, since one for Vulkan may be in either dialect.
fn object(target: Target, source: &Source) -> Result<Vec<u8>> {
    let mut session = Session::new();
    session.set_file(&source.path, source.text.as_str());
    let unit = session.add_unit(&source.path, source.options_for(target)?, Output::Object);
    Ok(module(&*session.compile(unit)?)?.to_vec())
}

/// A fault or an invalid module fails, but errors do not.
fn link(object: &[u8], sources: &[&str]) -> Result<Arc<Compilation>> {
    let mut session = Session::new();
    session.set_file("object.spv", object);
    let options = Options::parse(Vulkan.options().iter().copied())?;
    let inputs = sources.iter().chain(&["object.spv"]).map(|path| (path, options.clone()));
    let unit = session.add_linked_unit(inputs, Output::Program);
    let linked = session.compile(unit)?;
    let is_at_fault = linked.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Fault);
    ensure!(!is_at_fault, "the compiler is at fault:\n{}", listing(&linked));
    linked.modules.iter().try_for_each(|module| Vulkan.validate(&module.bytes))?;
    Ok(linked)
}

fn run_as_expected(source: &Source, program: &[u8]) -> Result<()> {
    check_values(source, &Vulkan.load(program, "", "test")?, source.header("expect").context("no values")?)
}

fn forms_of_other_compilers() -> Result<()> {
    let mut source = Source::read(FORMS)?;
    let object = assemble(&source.text)?;
    OpenCl.validate(&object)?;
    source.text = source.text.replace("; expect", "// expect");
    run_as_expected(&source, module(&*link(&object, &[])?)?)
}

fn an_object_runs_and_links() -> Result<()> {
    let text = "// expect: 6 3\n\
        int twice(int x) { return 2 * x; }\n\
        kernel void test(global int *out) { out[0] = twice(3); out[1] = floor(out[0] / 1.9f); }";
    let source = Source { path: "whole.cl".into(), text: text.into() };
    let object = object(Vulkan, &source)?;
    run_as_expected(&source, &object)?;
    let listed = disassemble(&object)?;
    ensure!(listed.contains(" Floor ") && listed.contains(" ArgumentInfo "), "instructions have no names");
    let reassembled = assemble(&listed)?;
    run_as_expected(&source, &reassembled)?;

    let program = link(&reassembled, &[])?;
    run_as_expected(&source, module(&program)?)?;
    let library = linking::link(&object, &[], Output::Object)?;
    survives_assembly(&library)?;
    ensure!(disassemble(&library)?.contains("\"twice\" Export"), "the object lost an export");

    let refusal = listing(&*link(module(&program)?, &[])?);
    ensure!(refusal.contains("`object.spv`: it is a finished module for Vulkan"), "{refusal}");
    Ok(())
}

/// Work-items come to one barrier after different numbers of turns, though the loop has one way back. Those that call a
/// non-uniform function in different turns stay apart.
fn loops_that_may_have_been_gotos() -> Result<()> {
    let text = "// options: -cl-std=CL2.0\n// items: 4\n// expect: 11 12 13 10 1 1 1 1\n\
        int alone(int id) {\n\
            int count = 0;\n\
            for (int i = 0; i < get_local_size(0); i++) if (i == id) count = sub_group_non_uniform_reduce_add(1);\n\
            return count;\n\
        }\n\
        kernel void test(global int *out) {\n\
            local int shared[4];\n\
            int id = get_local_id(0), turn = 0;\n\
            shared[id] = 0;\n\
        again:\n\
            if (turn == id) {\n\
                shared[id] = 10 + id;\n\
                barrier(CLK_LOCAL_MEM_FENCE);\n\
                out[id] = shared[(id + 1) % 4];\n\
            }\n\
            if (++turn < 4 + out[100]) goto again;\n\
            out[4 + id] = alone(id);\n\
        }";
    let source = Source { path: "goto.cl".into(), text: text.into() };
    run_as_expected(&source, module(&*link(&object(OpenCl, &source)?, &[])?)?)
}

fn errors() -> Result<()> {
    let mut session = Session::new();
    session.set_file("main.cl", "void say(constant char *); kernel void test(constant char *p) { say(p); }");
    session.set_file(
        "say.cl",
        "\nvoid say(constant char *p) { char big[1L << 31]; big[p[0]] = 1; printf(\"%d\", big[p[1]]); }",
    );
    let options = Options::parse(Vulkan.options().iter().copied())?;
    let unit =
        session.add_linked_unit(["main.cl", "say.cl"].map(|path| (path, options.clone())), Output::Program);
    let linked = session.compile(unit)?;
    let error = linked.diagnostics.iter().find(|found| found.is_error()).context("it was linked")?;
    let place = error.location.as_ref().map(|at| (at.path.to_str(), at.line));
    ensure!(place == Some((Some("say.cl"), 2)) && error.message.contains("1 GiB"), "{}", listing(&linked));

    let forms = Source::read(FORMS)?.text.replace("OpSMod %int %minus_7 %three", "OpSMod %int %minus_7 %f3");
    let refusal = listing(&*link(&assemble(&forms)?, &[])?);
    ensure!(refusal.contains("`object.spv`: in `test`, the operands of an OpSMod do not fit"), "{refusal}");
    Ok(())
}

/// Each use of an id in turn gets another. The result is an error or a valid module.
fn damaged_objects() -> Result<()> {
    const SPACING: usize = 3;
    let text = Source::read(FORMS)?.text;
    let words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let is_use = |&index: &usize| words[index].starts_with('%') && words[index + 1] != "= ";
    let uses: Vec<usize> = (0..words.len() - 1).filter(is_use).collect();
    let (mut refused, mut linked) = (0, 0);
    for (number, &index) in uses.iter().enumerate().step_by(SPACING) {
        let other = words[uses[(number * 37 + 11) % uses.len()]].trim_end();
        let damaged = format!("{}{other}\n{}", words[..index].concat(), words[index + 1..].concat());
        let Ok(object) = assemble(&damaged) else { continue };
        let outcome = link(&object, &[]).with_context(|| format!("with {other} for use {number}"))?;
        *if outcome.has_errors() { &mut refused } else { &mut linked } += 1;
    }
    ensure!(refused > 0 && linked > 0, "{refused} were refused and {linked} linked");
    Ok(())
}
