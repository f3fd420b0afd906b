//! `--exec`: runs the user's command after each good rebuild.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::{Child, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, mem};

use crate::report::{Format, Message, Rebuild};

const CHANGED_MODULES: &str = "SPVC_CHANGED";
/// Linux refuses to start a program with a variable of more than 128 KiB.
const LONGEST_LIST: usize = 100_000;
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

/// Dropping it ends the run in progress.
pub struct Exec<'a> {
    command: &'a OsStr,
    format: Format,
    /// Kept until all that its shell started has ended too.
    running: Option<Run>,
    /// The modules written since the last run began. Rebuilds with errors write some too.
    changed: BTreeSet<PathBuf>,
}

struct Run {
    shell: Child,
    is_reported: bool,
}

impl<'a> Exec<'a> {
    pub fn new(command: &'a OsStr, format: Format) -> Self {
        Self { command, format, running: None, changed: BTreeSet::new() }
    }

    pub fn after(&mut self, rebuild: &Rebuild) {
        self.changed.retain(|module| !rebuild.removed.contains(module));
        self.changed.extend(rebuild.written.iter().cloned());
        if rebuild.errors() > 0 {
            return;
        }
        self.stop();
        match self.start() {
            Ok(shell) => {
                self.running = Some(Run { shell, is_reported: false });
                self.changed.clear();
            }
            Err(error) => {
                Message::error(format!("cannot run the command of `--exec`: {error}")).print(self.format)
            }
        }
    }

    fn start(&self) -> io::Result<Child> {
        let mut shell = system::shell(self.command);
        let modules: Vec<&OsStr> = self.changed.iter().map(|module| module.as_os_str()).collect();
        let list: OsString = modules.join(OsStr::new("\n"));
        if list.len() <= LONGEST_LIST {
            shell.env(CHANGED_MODULES, list);
        } else {
            shell.env_remove(CHANGED_MODULES);
        }
        if self.format == Format::Json {
            shell.stdout(io::stderr());
        }
        shell.stdin(Stdio::null()).spawn()
    }

    /// When to call [`Self::take_status`] again.
    pub fn next_look(&self) -> Option<Instant> {
        self.running.is_some().then(|| Instant::now() + LOOK_INTERVAL)
    }

    /// How the run ended, if it has just done so.
    pub fn take_status(&mut self) -> Option<ExitStatus> {
        let run = self.running.as_mut()?;
        let status = run.shell.try_wait().ok()??;
        let was_reported = mem::replace(&mut run.is_reported, true);
        self.running.take_if(|run| !system::has_survivors(&run.shell));
        (!was_reported).then_some(status)
    }

    fn stop(&mut self) {
        if let Some(mut run) = self.running.take() {
            system::end(&mut run.shell);
            // How a run ended is of no interest when it was made to.
            let _ = run.shell.wait();
        }
    }
}

impl Drop for Exec<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

#[cfg(unix)]
mod system {
    use std::ffi::OsStr;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::thread;
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

    /// How long a run has to clean up before it is killed.
    const GRACE: Duration = Duration::from_millis(500);

    /// The shell leads a process group, so that ending it ends what it has started.
    pub fn shell(command: &OsStr) -> Command {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(command).process_group(0);
        shell
    }

    pub fn has_survivors(shell: &Child) -> bool {
        test_kill_process_group(Pid::from_child(shell)).is_ok()
    }

    pub fn end(child: &mut Child) {
        let group = Pid::from_child(child);
        let deadline = Instant::now() + GRACE;
        // Signalling fails only once the group is gone, which it is not until its leader is waited for.
        let _ = kill_process_group(group, Signal::TERM);
        while child.try_wait().is_ok() && has_survivors(child) {
            if Instant::now() > deadline {
                let _ = kill_process_group(group, Signal::KILL);
                break;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::ffi::OsStr;
    use std::process::{Child, Command};

    pub fn shell(command: &OsStr) -> Command {
        let mut shell = Command::new("cmd");
        shell.arg("/C").arg(command);
        shell
    }

    pub fn has_survivors(_: &Child) -> bool {
        false
    }

    pub fn end(child: &mut Child) {
        // It may have ended already.
        let _ = child.kill();
    }
}
