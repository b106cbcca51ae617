//! Runs a command that may never end, or may want all the memory there is.
//!
//! This keeps one answer's accident from spoiling the rest. It is no sandbox.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(10);
const MOST_READ: u64 = 1 << 20;

pub struct Ended {
    /// `None` if it was stopped.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

/// Stops it, and all that it has started, when `patience` runs out.
pub fn run(command: &mut Command, patience: Duration) -> io::Result<Ended> {
    let (stdout, stderr): (File, File) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null());
    command
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    platform::confine(command, patience);
    let mut child: Child = command.spawn()?;
    let status: Option<ExitStatus> = wait(&mut child, patience)?;
    if status.is_none() {
        platform::stop(&mut child)?;
        child.wait()?;
    }
    Ok(Ended {
        status,
        stdout: start_of(stdout)?,
        stderr: start_of(stderr)?,
    })
}

fn wait(child: &mut Child, patience: Duration) -> io::Result<Option<ExitStatus>> {
    let start: Instant = Instant::now();
    while child.try_wait()?.is_none() && start.elapsed() < patience {
        thread::sleep(PAUSE);
    }
    child.try_wait()
}

fn start_of(mut file: File) -> io::Result<String> {
    let mut bytes: Vec<u8> = Vec::new();
    file.rewind()?;
    file.take(MOST_READ).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::time::Duration;
    use std::{io, thread};

    const MOST_MEMORY: u64 = 4 << 30;
    const LARGEST_FILE: u64 = 1 << 30;
    const TIME_TO_TIDY: Duration = Duration::from_millis(500);

    pub fn confine(command: &mut Command, patience: Duration) {
        let set_limits = move || {
            // Ctrl-C does not reach another group of processes, so they must also end by themselves.
            let seconds: u64 = 2 * patience.as_secs() + 10;
            for (what, most) in [
                (libc::RLIMIT_CPU, seconds),
                (libc::RLIMIT_DATA, MOST_MEMORY),
                (libc::RLIMIT_FSIZE, LARGEST_FILE),
                (libc::RLIMIT_CORE, 0),
            ] {
                let limit: libc::rlimit = libc::rlimit {
                    rlim_cur: most,
                    rlim_max: most,
                };
                // SAFETY: it only reads `limit`. It fails where a lower limit holds already.
                unsafe { libc::setrlimit(what, &limit) };
            }
            Ok(())
        };
        // SAFETY: between `fork` and `exec`, it takes no lock and allocates nothing.
        unsafe { command.process_group(0).pre_exec(set_limits) };
    }

    pub fn stop(child: &mut Child) -> io::Result<()> {
        for signal in [libc::SIGTERM, libc::SIGKILL] {
            // SAFETY: the group is the child's, whose number stays taken until it is waited for.
            unsafe { libc::killpg(child.id() as libc::pid_t, signal) };
            thread::sleep(TIME_TO_TIDY);
        }
        Ok(())
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{Child, Command};
    use std::time::Duration;

    pub fn confine(_: &mut Command, _: Duration) {}

    pub fn stop(child: &mut Child) -> io::Result<()> {
        let number: String = child.id().to_string();
        _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &number])
            .output();
        child.kill()
    }
}
