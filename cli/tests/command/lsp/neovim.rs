//! A real client: headless Neovim runs `neovim.lua`.

use std::process::{Command, Stdio};

use crate::support::{Project, Run};

#[test]
fn neovim_edits_a_kernel() {
    let project = Project::new(&[
        ("spvc.toml", "build-on-save = true"),
        ("item.h", "typedef struct { float weight; } Item;\n"),
        ("my kernel.cl", "#include \"item.h\"\nkernel void run(global Item *item) {\n}\n"),
        ("test.lua", include_str!("neovim.lua")),
    ]);
    let advice = "this test needs Neovim 0.7 or later on the PATH as `nvim`; `tests/run` installs it";
    Command::new("nvim").arg("--version").output().expect(advice);
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--clean", "--headless", "-n", "-c", "luafile test.lua"])
        .env("SPVC", env!("CARGO_BIN_EXE_spvc"));
    // It goes on to the next command after an error, and the script quits if all went well.
    neovim.args(["-c", "cquit"]).env("XDG_CACHE_HOME", project.path(".cache"));
    neovim.current_dir(project.path("")).env("XDG_STATE_HOME", project.path(".state")).stdin(Stdio::null());
    Run::of(&mut neovim).succeeds();
    assert_eq!(project.read("item.h"), b"typedef struct { float mass; } Item;\n");
    assert_eq!(project.modules(), ["my kernel.spv"]);
}
