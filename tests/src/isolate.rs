//! Runs each test in a process of its own, so that a crash or a hang in a kernel fails that test alone.

use std::process::{self, Command, ExitCode};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};

/// Names the one test that this process is to run.
const CHILD: &str = "SPVC_TEST_CHILD";

pub struct Test {
    name: String,
    body: Box<dyn FnOnce() -> Result<()>>,
    prints: Option<&'static str>,
    patience: Duration,
}

impl Test {
    pub fn new(name: impl Into<String>, body: impl FnOnce() -> Result<()> + 'static) -> Self {
        Self { name: name.into(), body: Box::new(body), prints: None, patience: Duration::from_secs(120) }
    }

    /// Requires the test's whole standard output to be `text`.
    pub fn printing(self, text: &'static str) -> Self {
        Self { prints: Some(text), ..self }
    }

    /// Sets the time after which the test is taken to hang.
    pub fn within(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }
}

pub fn run(tests: Vec<Test>) -> Result<ExitCode> {
    if let Ok(name) = env::var(CHILD) {
        let test = tests.into_iter().find(|test| test.name == name).context("no such test")?;
        thread::spawn(move || {
            thread::sleep(test.patience);
            eprintln!("no result in {:?}", test.patience);
            process::exit(1);
        });
        let Err(error) = (test.body)() else { return Ok(ExitCode::SUCCESS) };
        eprintln!("{error:#}");
        return Ok(ExitCode::FAILURE);
    }
    let trials = tests
        .into_iter()
        .map(|Test { name, prints, .. }| Trial::test(name.clone(), move || Ok(run_in_child(&name, prints)?)));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}

fn run_in_child(name: &str, prints: Option<&str>) -> Result<()> {
    let child = Command::new(env::current_exe()?).env(CHILD, name).output()?;
    let (output, errors) = (String::from_utf8_lossy(&child.stdout), String::from_utf8_lossy(&child.stderr));
    ensure!(child.status.success(), "{output}{errors}({})", child.status);
    if let Some(expected) = prints {
        ensure!(output == expected, "printed:\n{output}\nexpected:\n{expected}");
    }
    Ok(())
}
