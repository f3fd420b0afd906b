//! A scratch project, and ways to run the binary in it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub const BROKEN: &str = "kernel void broken(global int *out) {\n    out[0] = nowhere;\n}\n";

/// A kernel that stores the value of an expression.
pub fn kernel(name: &str, value: &str) -> String {
    format!("kernel void {name}(global int *out) {{ out[0] = {value}; }}\n")
}

/// A kernel that stores `VALUE`, from a header.
pub fn including(header: &str, name: &str) -> String {
    format!("#include \"{header}\"\n{}", kernel(name, "VALUE"))
}

pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    /// Saves as most editors do, so that the file is never seen in part.
    pub fn save(&self, path: &str, text: &str) {
        self.write(".draft", text);
        self.rename(".draft", path);
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    #[cfg(unix)]
    pub fn link(&self, link: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(".link")).unwrap();
        self.rename(".link", link);
    }

    #[cfg(unix)]
    pub fn pipe(&self, path: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        Run::of(Command::new("mkfifo").arg(self.path(path))).succeeds();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn manifest(&self) -> Value {
        serde_json::from_slice(&self.read("spvc-out/spvc-manifest.json")).unwrap()
    }

    /// All but the folders under a folder, in order.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder).min_depth(1).into_iter().flatten();
        let name = |entry: walkdir::DirEntry| {
            entry.path().strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/")
        };
        let mut files: Vec<String> = entries.filter(|entry| !entry.file_type().is_dir()).map(name).collect();
        files.sort();
        files
    }

    /// The modules in the default output folder.
    pub fn modules(&self) -> Vec<String> {
        self.files_in("spvc-out").into_iter().filter(|name| name.ends_with(".spv")).collect()
    }

    /// The module of a program that is compiled by itself.
    pub fn module_of(source: &str) -> Vec<u8> {
        let project = Self::new(&[("alone.cl", source)]);
        project.run("alone.cl").succeeds();
        project.read("alone.spv")
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spvc"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env("NO_COLOR", "1").env("SPVC_CACHE_DIR", self.path(".cache"));
        command.env_remove("CPATH").env_remove("C_INCLUDE_PATH").env_remove("CPLUS_INCLUDE_PATH");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// The `finished` event of a build that succeeds.
    pub fn build(&self, options: &str) -> Value {
        self.run(&format!("build --message-format json {options}")).succeeds().events().pop().unwrap()
    }

    pub fn watch(&self, options: &str) -> Watcher {
        Watcher::start(self.command(&format!("watch --message-format json {options}")))
    }
}

pub struct Run {
    status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.ends_with(0)
    }

    #[track_caller]
    pub fn ends_with(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "`{text}` is not in:\n{}", self.stderr);
        self
    }

    pub fn events(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
    }
}

pub struct Watcher {
    pub process: Child,
    events: Receiver<Value>,
}

impl Watcher {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let (sender, events) = mpsc::channel();
        thread::spawn(move || {
            lines
                .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
                .try_for_each(|event| sender.send(event))
        });
        Self { process, events }
    }

    #[track_caller]
    pub fn next_event(&self) -> Value {
        self.events.recv_timeout(PATIENCE).expect("the watcher sends an event")
    }

    /// The next event of one kind.
    #[track_caller]
    pub fn next(&self, kind: &str) -> Value {
        loop {
            let event = self.next_event();
            if event["event"] == kind {
                return event;
            }
        }
    }

    /// Asserts that the very next rebuild has no errors, and writes just these modules.
    #[track_caller]
    pub fn writes(&self, modules: &[&str]) -> Value {
        let event = self.next("finished");
        let paths: Vec<String> = modules.iter().map(|module| format!("spvc-out/{module}")).collect();
        assert_eq!((&event["errors"], &event["written"]), (&Value::from(0), &Value::from(paths)), "{event}");
        event
    }

    #[track_caller]
    pub fn fails(&self) {
        assert_ne!(self.next("finished")["errors"], 0);
    }

    /// Waits for a good rebuild after which something holds. A change of several steps may take several.
    #[track_caller]
    pub fn reaches(&self, holds: impl Fn() -> bool) {
        while self.next("finished")["errors"] != 0 || !holds() {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
