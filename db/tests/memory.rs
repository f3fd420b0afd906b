//! Memory belongs to a session, and does not grow with its age. The counts are of this thread's live bytes.

use std::sync::Arc;

use allocation_counter::measure;
use spvc_db::{MemoryFileSystem, Options, Output, Session, UnitId};

fn c(n: usize) -> String {
    format!(
        "struct S{n} {{ int a{n}[{n} + 1]; }}; constant char text{n}[] = \"{n}\";
        kernel void k{n}(global struct S{n} *out) {{ out->a{n}[0] = text{n}[0] + {n}; }}"
    )
}

/// Each version of the body has a class and two instances of its own.
fn cpp(n: usize) -> String {
    format!(
        "template <class F> int once(F f) {{ return f(1); }}
        template <class F> int twice(F f) {{ return f(once(f)); }}
        kernel void k(global int *out) {{ *out = twice([](int x) {{ return x + {n}; }}); }}"
    )
}

fn session() -> Session {
    Session::with_file_system(MemoryFileSystem::default())
}

fn add(session: &mut Session, path: &str, text: String) -> UnitId {
    session.set_file(path, text);
    session.add_unit(path, Options::default(), Output::Program)
}

fn build(session: &mut Session, unit: UnitId) -> Vec<u8> {
    let compilation = session.compile(unit).unwrap();
    assert_eq!(compilation.diagnostics, []);
    compilation.modules[0].bytes.to_vec()
}

fn clean_build(path: &str, text: String) -> Vec<u8> {
    let mut session = session();
    let unit = add(&mut session, path, text);
    build(&mut session, unit)
}

/// The most that is ever held over so many steps is little more than over the first third of them.
#[track_caller]
fn assert_flat(steps: usize, mut step: impl FnMut(usize)) {
    let early = measure(|| (0..steps / 3).for_each(&mut step));
    let late = measure(|| (steps / 3..steps).for_each(&mut step));
    let (early, late) = (early.bytes_max as i64, early.bytes_current + late.bytes_max as i64);
    assert!(late < early + early / 4, "{early} bytes, and then {late}");
}

#[test]
fn a_thousand_sessions_leave_nothing_behind() {
    let compile = |n: usize| {
        _ = if n.is_multiple_of(2) { clean_build("k.cl", c(n)) } else { clean_build("k.clcpp", cpp(n)) }
    };
    // The first ones fill what the process makes once, such as the index of SPIR-V's grammar.
    (0..2).for_each(compile);
    assert_eq!(measure(|| (2..1002).for_each(compile)).bytes_current, 0);
}

#[test]
fn edits_to_cpp_do_not_add_up() {
    let mut session = session();
    let unit = add(&mut session, "k.clcpp", cpp(0));
    assert_flat(1500, |n| {
        session.set_file("k.clcpp", cpp(n));
        build(&mut session, unit);
    });
}

#[test]
fn units_that_come_and_go_do_not_add_up() {
    let mut session = session();
    assert_flat(3000, |n| {
        let path = format!("k{n}.cl");
        let unit = add(&mut session, &path, c(n));
        build(&mut session, unit);
        session.remove_unit(unit);
        session.forget_file(path);
    });
}

#[test]
fn a_renewal_keeps_compilations_and_still_sees_edits() {
    let mut session = session();
    session.set_file("idle.h", c(1));
    let idle = add(&mut session, "idle.cl", "#include \"idle.h\"".into());
    let busy = add(&mut session, "busy.cl", c(2));
    let before = session.compile(idle).unwrap();
    build(&mut session, busy);

    let numbers: String = (0..20_000).map(|n| format!("{n},")).collect();
    for text in [format!("{} constant int table[] = {{{numbers}}};", c(2)), c(3)] {
        assert!(!session.is_cold(idle));
        session.set_file("busy.cl", text);
        build(&mut session, busy);
    }
    assert!(session.is_cold(idle) && !session.is_from_cache(idle));
    assert!(Arc::ptr_eq(&before, &session.compile(idle).unwrap()));
    assert_eq!(build(&mut session, busy), clean_build("busy.cl", c(3)));

    session.set_file("idle.h", c(4));
    assert_eq!(build(&mut session, idle), clean_build("idle.cl", c(4)));
}

#[test]
fn a_large_unit_is_not_mistaken_for_waste() {
    let mut session = session();
    let numbers: String = (0..20_000).map(|n| format!("{n},")).collect();
    let text = |n| format!("constant int table[] = {{{numbers}}}; int f(void) {{ return {n}; }} {}", c(0));
    let unit = add(&mut session, "k.cl", text(0));
    build(&mut session, unit);
    for n in 1..4 {
        session.take_counts();
        session.set_file("k.cl", text(n));
        build(&mut session, unit);
        assert_eq!(session.take_counts().checked, 1);
    }
}

#[test]
fn headers_that_are_no_longer_included_do_not_add_up() {
    let files = MemoryFileSystem::default();
    let mut session = Session::with_file_system(files.clone());
    let unit = add(&mut session, "k.cl", c(0));
    let comment = format!("/* {} */", "x".repeat(20_000));
    assert_flat(600, |n| {
        let header = format!("generated{n}.h");
        files.write(&header, comment.clone());
        session.set_file("k.cl", format!("#include \"{header}\"\n{}", c(0)));
        build(&mut session, unit);
        files.remove(&header);
    });
}

#[test]
fn a_header_is_not_waste_once_its_first_user_is_gone() {
    let mut session = session();
    let header: String = (0..6000).map(|n| format!("int f{n}(void) {{ return {n}; }}\n")).collect();
    session.set_file("large.h", header);
    let text = |n| format!("#include \"large.h\"\nkernel void k(global float *out) {{ *out = -{n}.5f; }}");
    let first = add(&mut session, "first.cl", text(0));
    build(&mut session, first);
    let second = add(&mut session, "second.cl", text(1));
    build(&mut session, second);
    session.remove_unit(first);
    for n in 2..6 {
        session.take_counts();
        session.set_file("second.cl", text(n));
        build(&mut session, second);
        assert_eq!(session.take_counts().checked, 1);
    }
}
