//! Runs another program as if it had been started in spvc's place: it gets the streams and the signals, and its status
//! becomes spvc's. spvc stays only to say one line afterwards.

pub use system::{exit_as, run};

#[cfg(unix)]
mod system {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{self, Child, Command, ExitStatus};
    use std::{io, mem, ptr};

    use libc::{
        SIGABRT, SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGIO, SIGPROF, SIGQUIT, SIGTERM, SIGURG, SIGUSR1,
        SIGUSR2, SIGVTALRM, SIGWINCH,
    };
    use rustix::process::{Resource, Rlimit, setrlimit};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    /// All but those that stop a process, or that tell of a fault or a limit of its own.
    fn passed_on() -> impl Iterator<Item = i32> {
        let named = [
            SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGIO,
            SIGURG, SIGWINCH,
        ]
        .into_iter();
        #[cfg(target_os = "linux")]
        let named = named.chain(libc::SIGRTMIN()..=libc::SIGRTMAX());
        named
    }

    pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
        // A child inherits that a signal is ignored, as under `nohup`, but not if it has a handler here.
        let handled = passed_on().filter(|&signal| !is_ignored(signal)).chain([SIGCHLD]);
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
                let is_from_terminal =
                    matches!(info.si_signo, SIGINT | SIGQUIT | SIGWINCH) && info.si_code > 0;
                if !is_from_terminal {
                    send(info.si_signo, &child);
                }
            }
        }
    }

    #[expect(unsafe_code, reason = "no safe wrapper sends a real-time signal")]
    fn send(signal: i32, child: &Child) {
        // SAFETY: the child has not been waited for, so its id is still its own, even if it has ended.
        unsafe { libc::kill(child.id() as libc::pid_t, signal) };
    }

    /// `SIGKILL` cannot be caught, so the system passes that one on.
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code, reason = "the request must come from the child")]
    fn end_with_spvc(command: &mut Command) {
        use rustix::process::{Signal, set_parent_process_death_signal};
        use std::os::unix::process::CommandExt;
        let request = || Ok(set_parent_process_death_signal(Some(Signal::KILL))?);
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
