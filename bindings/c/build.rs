//! Gives the shared library a name of its own, so that a program records that and not the path it was linked by.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libspvcl.so");
        // A freed session's threads end a moment later, so `dlclose` must not take their code away.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
