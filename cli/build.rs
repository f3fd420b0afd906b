//! Links the command statically and at a fixed address, where the system has the libraries for that.
//!
//! Loading shared libraries and relocating tables takes longer than compiling a small kernel. Cargo cannot ask for
//! `crt-static` on behalf of one program, so each library that rustc names gets a stand-in: a linker script that
//! leads to the static one.
//!
//! Mapping the program's own pages costs as much again, so `order.ld` gathers the code that a compile runs.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// What the standard library links on Linux with glibc, and the archives that take its place.
const STAND_INS: [(&str, &str); 7] = [
    ("gcc_s", "-lgcc_eh -lgcc"),
    ("util", "-l:libutil.a"),
    ("rt", "-l:librt.a"),
    ("pthread", "-l:libpthread.a"),
    ("m", "-l:libm.a"),
    ("dl", "-l:libdl.a"),
    ("c", "-l:libc.a -lgcc_eh -lgcc"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=order.ld");
    println!("cargo::rerun-if-env-changed=SPVC_LINK_DYNAMICALLY");
    let is_native_glibc =
        variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    if !is_native_glibc || env::var_os("SPVC_LINK_DYNAMICALLY").is_some() {
        return Ok(());
    }
    let folder = variable("OUT_DIR");
    for (library, archives) in STAND_INS {
        fs::write(Path::new(&folder).join(format!("lib{library}.so")), format!("GROUP({archives})"))?;
    }
    let statically = ["-static", "-no-pie", &format!("-L{folder}")];
    let in_order = [&*format!("-T{}/order.ld", variable("CARGO_MANIFEST_DIR"))];
    let is_release = variable("PROFILE") == "release";
    for arguments in [&statically[..]].into_iter().chain(is_release.then_some(&in_order[..])) {
        if can_link_with(arguments, Path::new(&folder))? {
            arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
        }
    }
    Ok(())
}

/// Whether a program that is linked so starts, and can unwind in a thread, as a cancelled build does.
fn can_link_with(arguments: &[&str], folder: &Path) -> io::Result<bool> {
    const TRIAL: &str = "fn main() { std::thread::spawn(|| panic!()).join().unwrap_err(); }";
    fs::write(folder.join("trial.rs"), TRIAL)?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(folder.join("trial.rs")).arg("--out-dir").arg(folder);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(folder.join("trial"))))
}

fn variable(name: &str) -> String {
    env::var(name).expect("cargo sets it")
}
