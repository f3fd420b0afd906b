//! A session as a host sees it: where its files come from, and that no call panics.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use spvc_db::{
    Compilation, EditorError, FileSystem, Listing, MemoryFileSystem, Options, Output, Session, Severity,
    Stage, UnitId,
};

const MAIN: &str = "#include \"value.h\"\nkernel void run(global int *out) { *out = VALUE; }\n";

/// Files in memory that note each request, and can be made to fail as a fault in the compiler would.
#[derive(Clone, Default)]
struct Watched {
    files: MemoryFileSystem,
    requests: Arc<Mutex<Vec<PathBuf>>>,
    is_broken: Arc<AtomicBool>,
}

impl Watched {
    fn note(&self, path: &Path) {
        assert!(!self.is_broken.load(Ordering::Relaxed), "the test broke this");
        self.requests.lock().unwrap().push(path.into());
    }
}

impl FileSystem for Watched {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.note(path);
        self.files.read(path, limit)
    }

    fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        self.note(path);
        None
    }
}

fn kinds(compilation: &Compilation) -> Vec<&str> {
    compilation.diagnostics.iter().map(|found| &*found.kind).collect()
}

fn module(session: &mut Session, unit: UnitId) -> Arc<[u8]> {
    let compilation = session.compile(unit).unwrap();
    assert_eq!(compilation.diagnostics, []);
    compilation.modules[0].bytes.clone()
}

/// What a new session makes of `MAIN`.
fn module_with(value: u32) -> Arc<[u8]> {
    let mut session = Session::new();
    session.set_file("main.cl", MAIN);
    session.set_file("value.h", format!("#define VALUE {value}"));
    let unit = session.add_unit("main.cl", Options::default(), Output::Program);
    module(&mut session, unit)
}

#[test]
fn a_file_system_in_memory_stands_in_for_the_disk() {
    let files = MemoryFileSystem::default();
    files.write("src/main.cl", MAIN);
    files.write("/include/value.h", "#define VALUE 1");
    files.write("include/more/other.h", "");
    let mut session = Session::with_file_system(files.clone());
    let options = Options::parse(["-I", "src/../include"]).unwrap();
    let unit = session.add_unit("src/main.cl", options, Output::Program);
    assert_eq!(module(&mut session, unit), module_with(1));

    files.write("src/value.h", "#define VALUE 2");
    assert!(session.reload("src/value.h"));
    assert_eq!(module(&mut session, unit), module_with(2));
    files.remove("src/value.h");
    session.reload_all();
    assert_eq!(module(&mut session, unit), module_with(1));

    let editor = session.add_unit("src/main.cl", Options::parse(["-Iinclude"]).unwrap(), Output::Editor);
    let offers = session.completions(editor, "src/main.cl", "#include \"".len()).unwrap();
    assert_eq!(Vec::from_iter(offers.iter().map(|offer| &offer.name)), ["more", "value.h"]);
}

#[test]
fn a_session_in_memory_cannot_include_what_is_on_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let header = folder.path().join("value.h");
    std::fs::write(&header, "#define VALUE 1").unwrap();
    let compile = |mut session: Session| {
        session.set_file("main.cl", MAIN.replace("value.h", header.to_str().unwrap()));
        let unit = session.add_unit("main.cl", Options::default(), Output::Program);
        session.compile(unit).unwrap()
    };
    assert!(!compile(Session::new()).has_errors());
    assert_eq!(kinds(&compile(Session::with_file_system(MemoryFileSystem::default()))), ["missing-include"]);
}

#[test]
fn text_that_is_given_needs_no_file_system() {
    let system = Watched::default();
    let mut session = Session::with_file_system(system.clone());
    session.set_file("main.cl", MAIN);
    session.set_file("value.h", "#pragma once\n#define VALUE 1");
    let unit = session.add_unit("main.cl", Options::default(), Output::Program);
    assert_eq!(module(&mut session, unit), module_with(1));
    session.remove_unit(unit);
    session.forget_file("main.cl");
    assert_eq!(*system.requests.lock().unwrap(), [] as [PathBuf; 0]);
}

#[test]
fn a_forgotten_file_is_freed_and_is_new_when_it_is_next_needed() {
    let files = MemoryFileSystem::default();
    files.write("value.h", "#define VALUE 1");
    let mut session = Session::with_file_system(files);
    session.set_file("main.cl", MAIN);
    session.set_file("value.h", "#define VALUE 2");
    let unit = session.add_unit("main.cl", Options::default(), Output::Program);
    assert_eq!(module(&mut session, unit), module_with(2));

    let text = Arc::downgrade(&session.editor_text("value.h").unwrap());
    session.forget_file("./value.h");
    assert_eq!(session.editor_text("value.h"), None);
    // This takes the place that the forgotten file had, and must not be taken for it.
    session.set_file("other.h", "#define VALUE 3");
    assert_eq!(module(&mut session, unit), module_with(1));
    // What the last results held goes with the next change.
    session.set_file("other.h", "");
    assert!(text.upgrade().is_none());

    session.forget_file("main.cl");
    assert_eq!(kinds(&session.compile(unit).unwrap()), ["unreadable-file"]);
}

#[test]
fn a_unit_that_is_gone_or_foreign_is_an_error() {
    let (mut session, mut other) = (Session::new(), Session::new());
    session.set_file("main.cl", "kernel void run() {}");
    let foreign = other.add_unit("main.cl", Options::default(), Output::Program);
    let [own, gone] = [(); 2].map(|()| session.add_unit("main.cl", Options::default(), Output::Program));
    let linked = session.add_linked_unit([("main.cl", Options::default())], Output::Program);
    session.remove_unit(gone);
    for unit in [gone, foreign] {
        session.mark_linked(&[unit]);
        session.remove_unit(unit);
        assert_eq!(kinds(&session.compile(unit).unwrap()), ["unknown-unit"]);
        assert_eq!(kinds(&session.preprocess(unit, Listing::Source).unwrap().1), ["unknown-unit"]);
        assert!(session.warm(&[unit]).is_ok() && !session.is_from_cache(unit));
    }
    assert_eq!(kinds(&session.print(linked, Stage::Tree).unwrap().1), ["not-one-source"]);
    for unit in [gone, foreign, linked] {
        assert!(matches!(session.hover(unit, "main.cl", 13), Err(EditorError::Refused(_))));
        assert!(matches!(session.find_declarations(&[unit], ""), Err(EditorError::Refused(_))));
        assert!(matches!(session.rename(own, "main.cl", 13, &[unit], "go"), Err(EditorError::Refused(_))));
    }
    for unit in [own, linked] {
        assert_eq!(session.compile(unit).unwrap().modules[0].kernels[0].name, "run");
    }
}

#[test]
fn any_offset_has_an_answer() {
    let text = "// é\nint twice(int x) { return x + x; }\nkernel void run(global int *out) { *out = twice(";
    for path in ["main.cl", "main.clcpp"] {
        let mut session = Session::new();
        session.set_buffer(path, Some(text));
        let unit = session.add_unit(path, Options::default(), Output::Editor);
        for offset in [text.find('é').unwrap() + 1, text.len() + 1, u32::MAX as usize + 11, usize::MAX] {
            assert_eq!(session.hover(unit, path, offset), Ok(None));
            assert_eq!(session.definitions(unit, path, offset), Ok(Vec::new()));
            assert_eq!(session.references(unit, path, offset, &[]), Ok(Vec::new()));
            assert_eq!(session.assembly(unit, path, offset), Ok(None));
            assert!(
                session.completions(unit, path, offset).is_ok()
                    && session.signatures(unit, path, offset).is_ok()
            );
            assert!(matches!(session.rename(unit, path, offset, &[], "y"), Err(EditorError::Refused(_))));
        }
    }
}

#[test]
fn a_fault_is_a_value_and_the_session_goes_on() {
    let system = Watched::default();
    system.files.write("value.h", "#define VALUE 1");
    let mut session = Session::with_file_system(system.clone());
    session.set_file("main.cl", MAIN);
    let program = session.add_unit("main.cl", Options::default(), Output::Program);
    let editor = session.add_unit("main.cl", Options::default(), Output::Editor);
    assert_eq!(module(&mut session, program), module_with(1));
    system.files.write("value.h", "#define VALUE 2");

    // Each of these asks where a link leads. The first is left half done, so the session starts afresh.
    system.is_broken.store(true, Ordering::Relaxed);
    session.set_buffer("value.h", Some("#define VALUE 3"));
    assert_eq!(session.compile(editor).unwrap().diagnostics[0].severity, Severity::Fault);
    assert_eq!(kinds(&session.preprocess(editor, Listing::Source).unwrap().1), ["internal-fault"]);
    let hover = |session: &mut Session| session.hover(editor, "main.cl", MAIN.find("VALUE").unwrap());
    assert!(
        matches!(hover(&mut session), Err(EditorError::Fault(text)) if text.contains("the test broke this"))
    );

    // It still has its units, its texts, its buffers, and the files as it read them.
    system.is_broken.store(false, Ordering::Relaxed);
    assert_eq!(hover(&mut session).unwrap().unwrap().code, "#define VALUE 3");
    assert_eq!(module(&mut session, program), module_with(1));

    system.is_broken.store(true, Ordering::Relaxed);
    assert!(session.reload("value.h"));
    assert_eq!(kinds(&session.compile(program).unwrap()), ["unreadable-file"]);
}

#[test]
#[should_panic(expected = "the caller's own")]
fn a_panic_in_the_callback_is_not_hidden() {
    let mut session = Session::new();
    let unit = session.add_unit("none.cl", Options::default(), Output::Program);
    _ = session.compile_all(&[unit], |_, _| panic!("the caller's own"));
}

#[test]
fn a_lint_sees_a_function_that_an_earlier_build_lowered() {
    let source = |statement| {
        format!(
            "int id(void) {{ return get_local_id(0); }}
             kernel void run(global int *out) {{ if (id()) {statement}; }}"
        )
    };
    let mut session = Session::new();
    session.set_file("main.cl", source("*out = 1"));
    let unit = session.add_unit("main.cl", Options::default(), Output::Program);
    module(&mut session, unit);
    session.set_file("main.cl", source("barrier(CLK_LOCAL_MEM_FENCE)"));
    let compilation = session.compile(unit).unwrap();
    assert_eq!(compilation.diagnostics[0].name.as_deref(), Some("divergent-barrier"));
}
