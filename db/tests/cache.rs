//! What a session takes from the disk cache and gives to it. The faults are tested through the command.

use std::fs;

use spvc_db::{Cache, Cancelled, FunctionCounts, Options, Output, Reflection, Session, UnitId};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128;

const MAIN: &str = "\
#include \"twice.h\"
#include \"again.h\"
kernel void run(global int *out) { *out = twice(1); }
";
const HEADER: &str = "#pragma once\nint twice(int a) { return a + a; }\n";

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in [("main.cl", MAIN), ("twice.h", HEADER), ("again.h", "")] {
            fs::write(project.0.path().join(name), text).unwrap();
        }
        project
    }

    fn cache(&self) -> Cache {
        Cache::new(self.0.path().join("cache"), 1 << 20)
    }

    /// A new session that has built the unit.
    fn start(&self) -> (Session, UnitId) {
        let mut session = Session::new();
        session.set_cache(self.cache());
        let unit = session.add_unit(self.0.path().join("main.cl"), Options::default(), Output::Program);
        session.compile(unit).unwrap();
        (session, unit)
    }

    fn fill_cache(&self) {
        let (session, unit) = self.start();
        session.save_to_cache(&[unit]).unwrap();
    }
}

#[test]
fn warming_can_be_cancelled_counts_nothing_and_makes_the_first_edit_cheap() {
    let project = Project::new();
    project.fill_cache();
    let (mut session, unit) = project.start();
    session.canceller().cancel();
    assert_eq!(session.warm(&[unit]), Err(Cancelled));
    assert!(session.is_from_cache(unit));
    assert_eq!(session.warm(&[unit]), Ok(()));
    assert_eq!(session.take_counts(), FunctionCounts::default());

    session.set_file(project.0.path().join("main.cl"), MAIN.replace('1', "2"));
    session.compile(unit).unwrap();
    assert_eq!(session.take_counts().checked, 1);
}

#[test]
fn a_definition_is_not_remembered_as_clean_for_its_layout_or_its_macros() {
    const QUIET: &str = "#define NOTHING\nstatic void unreached(int a) { if (a) NOTHING; }\n";
    let project = Project::new();
    let header = project.0.path().join("again.h");
    fs::write(&header, QUIET).unwrap();
    project.fill_cache();
    fs::write(&header, QUIET.replace(") NOTHING", ")")).unwrap();
    let (mut session, unit) = project.start();
    let diagnostics = &session.compile(unit).unwrap().diagnostics;
    assert_eq!(Vec::from_iter(diagnostics.iter().map(|found| found.kind.as_str())), ["empty-body"]);
}

#[test]
fn unsaved_text_never_reaches_the_cache() {
    let project = Project::new();
    let (mut session, unit) = project.start();
    let header = project.0.path().join("twice.h");
    let records_after_build = |session: &mut Session| {
        session.compile(unit).unwrap();
        session.save_to_cache(&[unit]).unwrap();
        project.cache().usage().unwrap().records
    };
    session.set_file(&header, HEADER.replace('+', "*"));
    assert_eq!(records_after_build(&mut session), 0);
    session.reload(&header);
    assert_eq!(records_after_build(&mut session), 2, "the compilation and the clean definitions");
}

#[test]
fn a_record_is_of_the_text_that_was_compiled() {
    let project = Project::new();
    let (session, unit) = project.start();
    fs::write(project.0.path().join("twice.h"), HEADER.replace('+', "*")).unwrap();
    session.save_to_cache(&[unit]).unwrap();
    let (session, unit) = project.start();
    assert!(!session.is_from_cache(unit));
}

#[cfg(unix)]
#[test]
fn a_copy_does_not_pass_for_a_link() {
    let project = Project::new();
    let again = project.0.path().join("again.h");
    fs::remove_file(&again).unwrap();
    std::os::unix::fs::symlink("twice.h", &again).unwrap();
    project.fill_cache();
    let (mut session, unit) = project.start();
    assert!(session.is_from_cache(unit) && !session.compile(unit).unwrap().has_errors());

    fs::remove_file(&again).unwrap();
    fs::write(&again, HEADER).unwrap();
    let (mut session, unit) = project.start();
    assert!(session.compile(unit).unwrap().has_errors());
}

#[test]
fn a_forged_record_is_refused_or_usable() {
    let project = Project::new();
    let main = project.0.path().join("main.cl");
    fs::write(&main, "struct s { struct { int i; } t; };\nkernel void k(struct s é) { 1 / 0; }").unwrap();
    let build = || {
        let mut session = Session::new();
        session.set_cache(project.cache());
        let unit = session.add_unit(&main, Options::parse(["--reflect=c"]).unwrap(), Output::Program);
        let compilation = session.compile(unit).unwrap();
        for at in compilation.diagnostics.iter().flat_map(|found| &found.location) {
            assert!(at.text.get(at.span.clone()).is_some());
        }
        compilation.modules.iter().for_each(|module| _ = module.reflect(Reflection::C, "main"));
        (session, unit)
    };
    let (session, unit) = build();
    session.save_to_cache(&[unit]).unwrap();
    let entries = |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let genuine = entries(project.0.path().join("cache/spvc-records")).flat_map(entries).next().unwrap();
    let record = fs::read(&genuine).unwrap();
    fs::remove_file(&genuine).unwrap();
    // The description and the diagnostics come last.
    let is_number = |&index: &usize| (1..b'A').contains(&record[index]);
    for (index, byte) in
        (record.len() - 500..record.len()).filter(is_number).flat_map(|index| [(index, 0), (index, 200)])
    {
        let mut forged = record.clone();
        forged[index] = byte;
        let path = genuine.with_file_name(format!("{:032x}", xxh3_128(&forged)));
        fs::write(&path, forged).unwrap();
        build();
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn a_function_that_reads_a_table_is_checked_again_when_that_changes() {
    let project = Project::new();
    let write = |second: u32| {
        let table = format!("constant int table[2] = {{1, {second}}};");
        let unused = "void unused(int a) { switch (a) { case table[0]: case table[1]:; } }";
        fs::write(project.0.path().join("main.cl"), format!("{MAIN}{table}{unused}")).unwrap();
    };
    write(2);
    project.fill_cache();
    write(1);
    let (mut session, unit) = project.start();
    assert_eq!(session.compile(unit).unwrap().diagnostics.len(), 1);
}

#[test]
fn cpp_checks_again_only_what_changed_and_what_is_reached() {
    let project = Project::new();
    let main = project.0.path().join("main.clcpp");
    let restart = |template: &str, value: &str| {
        let text = format!(
            "template <typename T> T same(T a) {{ return {template}; }}
            struct Box {{ int a; int get() const {{ return a; }} }};
            int unreached(int a) {{ return a; }}
            int instantiates(int a) {{ return same(a); }}
            int calls(int a) {{ return instantiates(a); }}
            kernel void run(global int *out) {{ *out = {value}; }}"
        );
        fs::write(&main, text).unwrap();
        let mut session = Session::new();
        session.set_cache(project.cache());
        session.start_profiling();
        let unit = session.add_unit(&main, Options::default(), Output::Program);
        let has_errors = session.compile(unit).unwrap().has_errors();
        let checked = session.take_profile().checked.join(" ");
        session.warm(&[unit]).unwrap();
        session.save_to_cache(&[unit]).unwrap();
        (checked, has_errors)
    };
    assert_eq!(restart("a", "1"), ("calls get instantiates run same same unreached".into(), false));
    assert_eq!(restart("a", "2"), ("run".into(), false));
    assert_eq!(restart("a", "3"), ("run".into(), false));
    assert_eq!(restart("a", "calls(1)"), ("calls instantiates run same".into(), false));
    // Only the instance has an error, and only a function that nothing reaches needs it.
    assert_eq!(restart("a.absent", "4"), ("instantiates run same same".into(), true));
    assert_eq!(restart("a.absent", "5"), ("instantiates run same".into(), true));
}

#[test]
fn every_kind_of_instance_is_trusted_until_its_body_is_edited() {
    for library in [
        "int f(int a) { return [](auto b) { return b VALUE; }(a); }",
        "template <class T> struct A { T b; friend T get(A a) { return a.b VALUE; } }; int f() { return get(A<int>{}); }",
        "template <class T> struct A { T get(T); }; template <class T> T A<T>::get(T b) { return b VALUE; }
        int f() { return A<int>().get(1); }",
    ] {
        let project = Project::new();
        let main = project.0.path().join("main.clcpp");
        let restart = |value: &str, number: u32| {
            let kernel = format!("kernel void run(global int *out) {{ *out = {number}; }}");
            fs::write(&main, library.replace("VALUE", value) + &kernel).unwrap();
            let mut session = Session::new();
            session.set_cache(project.cache());
            let unit = session.add_unit(&main, Options::default(), Output::Program);
            let has_errors = session.compile(unit).unwrap().has_errors();
            session.save_to_cache(&[unit]).unwrap();
            (session.take_counts().checked, has_errors)
        };
        restart("", 1);
        assert_eq!(restart("", 2), (1, false), "{library}");
        assert!(restart(".absent", 2).1, "{library}");
    }
}

#[test]
fn a_cancellation_of_no_build_does_not_stop_a_save() {
    let project = Project::new();
    let (mut session, unit) = project.start();
    session.compile(unit).unwrap();
    session.canceller().cancel();
    session.save_to_cache(&[unit]).unwrap();
    let (mut session, unit) = project.start();
    session.compile(unit).unwrap();
    assert!(session.is_from_cache(unit));
}
