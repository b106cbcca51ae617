//! Running commands so that, however they end, there is a report and nothing is left behind.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fs, io, thread};

use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

use crate::report::Report;
use crate::session::{Session, Settings, locked};
use crate::wire::SOCKET_VARIABLE;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.so"));
/// How long an interrupted program gets to end in its own way.
const GRACE: Duration = Duration::from_secs(1);
/// As much as a main thread has, on which the emulator otherwise runs.
const STACK_BYTES: usize = 8 << 20;

pub enum Ending {
    Ended(ExitStatus),
    /// `warpwise` itself got this signal.
    Interrupted(i32),
}

enum Event {
    Signal(i32),
    Exit(io::Result<ExitStatus>),
    Connected,
    /// Whether the session came to its end, or else panicked.
    Served(bool),
}

/// A scratch folder, which lasts as long as this does.
pub struct Stage {
    folder: TempDir,
    events: Receiver<Event>,
    sender: Sender<Event>,
}

impl Stage {
    /// From now on, a signal to end this process ends the command that is running instead.
    pub fn new() -> io::Result<Self> {
        let (sender, events): (Sender<Event>, Receiver<Event>) = mpsc::channel();
        let (mut signals, told): (Signals, Sender<Event>) = (
            Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up()))?,
            sender.clone(),
        );
        thread::spawn(move || {
            signals
                .forever()
                .try_for_each(|signal: i32| told.send(Event::Signal(signal)))
        });

        // Whoever can reach the socket is served, so the folder is private.
        let folder: TempDir = (tempfile::Builder::new().prefix("warpwise-"))
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir_in(std::path::absolute(env::temp_dir())?)?;
        fs::create_dir(folder.path().join("lib"))?;
        let stage: Self = Self {
            folder,
            events,
            sender,
        };
        fs::write(stage.library(), LIBRARY)?;
        symlink(
            stage.library(),
            stage.library().with_file_name("libcuda.so"),
        )?;
        Ok(stage)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// What stands in for both the driver and the runtime.
    pub fn library(&self) -> PathBuf {
        self.folder().join("lib/libcuda.so.1")
    }

    /// For a tool that has helpers of its own, and files that it may not get to remove.
    pub fn build(&self, command: &mut Command) -> io::Result<Ending> {
        let child: Child = command
            .env("TMPDIR", self.folder())
            .process_group(0)
            .spawn()?;
        self.watch(-(child.id() as i32), child)
    }

    pub fn run(&self, command: &mut Command) -> io::Result<Ending> {
        let child: Child = command.spawn()?;
        self.watch(child.id() as i32, child)
    }

    /// Each process that the command starts gets an emulator of its own.
    pub fn emulate(
        &self,
        command: &mut Command,
        settings: Settings,
    ) -> io::Result<(Ending, Report)> {
        // By this way the socket's path is short, however long the folder's is.
        let folder: fs::File = fs::File::open(self.folder())?;
        let socket: String = format!(
            "/proc/{}/fd/{}/socket",
            std::process::id(),
            folder.as_raw_fd()
        );
        let (listener, report): (UnixListener, Arc<Mutex<Report>>) =
            (UnixListener::bind(&socket)?, Arc::default());
        let (shared, sender): (Arc<Mutex<Report>>, Sender<Event>) =
            (Arc::clone(&report), self.sender.clone());
        thread::spawn(move || accept(&listener, &settings, &shared, &sender));

        let mut path: OsString = self.folder().join("lib").into();
        if let Some(others) =
            env::var_os("LD_LIBRARY_PATH").filter(|others: &OsString| !others.is_empty())
        {
            path.extend([":".into(), others]);
        }
        let ending: Ending = self.run(
            command
                .env(SOCKET_VARIABLE, &socket)
                .env("LD_LIBRARY_PATH", path),
        )?;
        let report: Report = locked(&report).clone();
        Ok((ending, report.finished()))
    }

    /// Waits for the child, and for the sessions that it began. `target` is what a signal goes on to.
    fn watch(&self, target: i32, mut child: Child) -> io::Result<Ending> {
        let sender: Sender<Event> = self.sender.clone();
        thread::spawn(move || sender.send(Event::Exit(child.wait())));
        let (mut status, mut sessions): (Option<ExitStatus>, usize) = (None, 0);
        loop {
            match self.events.recv().map_err(io::Error::other)? {
                Event::Exit(exit) => status = Some(exit?),
                Event::Connected => sessions += 1,
                Event::Served(true) => sessions -= 1,
                Event::Served(false) => return Err(io::Error::other("the emulator has failed")),
                Event::Signal(signal) => {
                    if status.is_none() && !self.stop(target, signal) {
                        self.stop(target, SIGKILL);
                    }
                    return Ok(Ending::Interrupted(signal));
                }
            }
            if let (Some(status), 0) = (status, sessions) {
                return Ok(Ending::Ended(status));
            }
        }
    }

    /// Says whether the child ended in time.
    fn stop(&self, target: i32, signal: i32) -> bool {
        // SAFETY: it touches no memory.
        unsafe { libc::kill(target, signal) };
        let mut events = std::iter::from_fn(|| self.events.recv_timeout(GRACE).ok());
        events.any(|event: Event| matches!(event, Event::Exit(_)))
    }
}

/// Unless it is ignored, as under `nohup`.
fn hang_up() -> Option<i32> {
    // SAFETY: zeros make a `sigaction`, and with no new action the call only fills it in.
    let action: libc::sigaction = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(SIGHUP)
}

fn accept(
    listener: &UnixListener,
    settings: &Settings,
    report: &Arc<Mutex<Report>>,
    events: &Sender<Event>,
) {
    // Each process connects for its requests, and then for its errands.
    let mut halves: HashMap<i32, UnixStream> = HashMap::new();
    for socket in listener.incoming().map_while(Result::ok) {
        let process: i32 = process_at(&socket);
        let Some(requests) = halves.remove(&process) else {
            halves.insert(process, socket);
            continue;
        };
        let (settings, report, events): (Settings, Arc<Mutex<Report>>, Sender<Event>) =
            (settings.clone(), Arc::clone(report), events.clone());
        let serve = move || {
            _ = events.send(Event::Connected);
            let session = || Session::new(process, socket, settings, report).serve(&requests);
            _ = events.send(Event::Served(
                panic::catch_unwind(AssertUnwindSafe(session)).is_ok(),
            ));
        };
        // If there is no thread to be had, the process finds its sockets closed, and ends.
        _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(serve);
    }
}

fn process_at(socket: &UnixStream) -> i32 {
    let mut peer: libc::ucred = libc::ucred {
        pid: 0,
        uid: 0,
        gid: 0,
    };
    let mut size: libc::socklen_t = size_of::<libc::ucred>() as libc::socklen_t;
    // SAFETY: this option fills a `ucred`, and that is its size.
    unsafe {
        libc::getsockopt(
            socket.as_raw_fd(),
            libc::SOL_SOCKET,
            libc::SO_PEERCRED,
            (&raw mut peer).cast(),
            &mut size,
        )
    };
    peer.pid
}
