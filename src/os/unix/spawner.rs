//! Starts confined processes for a supervisor, which itself must stay free to read any file.
//!
//! Confinement binds a thread for good, and is inherited. So a thread is confined once and then
//! starts many runs, which is cheaper than confining each child after a `fork`.

use std::env;
use std::ffi::OsString;
use std::io;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::kernel;
use crate::os::process::{EnvChange, Rights};

/// The default would be large, and counts towards `ulimit -v`.
const STACK_BYTES: usize = 256 << 10;

/// The thread ends when this is dropped.
pub struct Spawner {
    commands: Sender<Command>,
    children: Receiver<io::Result<Child>>,
}

impl Spawner {
    pub fn start(rights: Rights) -> io::Result<Spawner> {
        let (commands, requested) = channel::<Command>();
        let (started, children) = channel();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            if let Err(error) = kernel::confine_this_thread(&rights) {
                let _ = requested.recv();
                return started.send(Err(error));
            }
            requested.into_iter().try_for_each(|command| started.send(spawn_and_drop(command)))
        })?;
        Ok(Spawner { commands, children })
    }

    pub fn spawn(&self, command: Command) -> io::Result<Child> {
        self.commands.send(command).map_err(io::Error::other)?;
        self.children.recv().map_err(io::Error::other)?
    }
}

/// Dropping the command closes the supervisor's copies of the write ends of the pipes.
pub fn spawn_and_drop(mut command: Command) -> io::Result<Child> {
    command.spawn()
}

/// Calls `spawn` with the supervisor's own environment changed. `Command::env` would copy and sort
/// every variable, which takes a twentieth of the time of a short run.
#[expect(unsafe_code, reason = "The environment belongs to the whole process.")]
pub fn with_environment<T>(changes: &[EnvChange], spawn: impl FnOnce() -> T) -> T {
    let replace = |name: &str, value: Option<&OsString>| {
        let earlier = env::var_os(name);
        // SAFETY: The only other threads of a supervisor are spawners, which are waiting for a command.
        unsafe {
            match value {
                Some(value) => env::set_var(name, value),
                None => env::remove_var(name),
            }
        }
        earlier
    };
    let earlier: Vec<_> =
        changes.iter().map(|change| replace(&change.name, change.value.as_ref())).collect();
    let result = spawn();
    for (change, value) in changes.iter().zip(&earlier).rev() {
        replace(&change.name, value.as_ref());
    }
    result
}
