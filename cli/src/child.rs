//! Runs another program as if it had been started in spvc's place: it gets the streams and the signals, and its status
//! becomes spvc's. spvc stays only to say one line afterwards.

pub use system::{exit_as, run};

#[cfg(unix)]
mod system {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{self, Command, ExitStatus};
    use std::{io, mem, ptr};

    use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, setrlimit};
    use signal_hook::consts::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    const PASSED_ON: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];

    pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
        // A child inherits that a signal is ignored, as under `nohup`, but not if it has a handler here.
        let handled = PASSED_ON.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGCHLD]);
        let mut signals = SignalsInfo::<WithRawSiginfo>::new(handled)?;
        #[cfg(target_os = "linux")]
        end_with_spvc(command);
        let mut child = command.spawn()?;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            for info in signals.wait().filter(|info| info.si_signo != SIGCHLD) {
                // A key at the terminal signals the child too. The code of a signal from a process is not above zero.
                let is_from_terminal = matches!(info.si_signo, SIGINT | SIGQUIT) && info.si_code > 0;
                if let Some(signal) = Signal::from_named_raw(info.si_signo).filter(|_| !is_from_terminal) {
                    // The child has not been waited for, so its id is still its own. It may have ended.
                    let _ = kill_process(Pid::from_child(&child), signal);
                }
            }
        }
    }

    /// `SIGKILL` cannot be caught, so the system passes that one on.
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code, reason = "the request must come from the child")]
    fn end_with_spvc(command: &mut Command) {
        use std::os::unix::process::CommandExt;
        let request = || Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?);
        // SAFETY: between the fork and the exec, it makes one system call and allocates nothing.
        unsafe { command.pre_exec(request) };
    }

    #[expect(unsafe_code, reason = "no safe wrapper reads a signal's action")]
    fn is_ignored(signal: i32) -> bool {
        // SAFETY: the structure is plain data, and with a null action the call only fills it.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// A shell tells a command that a signal ended from one that exited, and stops a script for the first.
    pub fn exit_as(status: ExitStatus) -> ! {
        let Some(signal) = status.signal() else { process::exit(status.code().unwrap_or(1)) };
        // spvc's core would overwrite the child's. If either call fails, the status below still tells the signal.
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        process::exit(128 + signal)
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{self, Command, ExitStatus};

    pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
        command.status()
    }

    pub fn exit_as(status: ExitStatus) -> ! {
        process::exit(status.code().unwrap_or(1))
    }
}
