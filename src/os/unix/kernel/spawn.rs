//! Starts a program on Linux.
//!
//! `Command` would add a tenth to the time of a short run. For each one it sorts the environment,
//! maps a stack, and makes two system calls for each of the 64 signals.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, NulError, OsStr, OsString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;
use std::{env, io, ptr};

use rustix::process::{Pid, WaitOptions, waitpid};

use crate::os::process::ProcessSpec;

/// The child only makes system calls, but a signal handler may also run on its stack.
const STACK_BYTES: usize = 32 << 10;

static INHERITED_VARIABLES: LazyLock<Vec<(OsString, CString)>> = LazyLock::new(|| {
    let variables = env::vars_os().map(|(name, value)| (variable(&name, &value), name));
    variables.filter_map(|(text, name)| Some((name, text.ok()?))).collect()
});

/// What the child needs, prepared in advance because it must not allocate.
struct Launch<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    directory: Option<&'a CStr>,
    streams: [OwnedFd; 3],
    error: Option<io::Error>,
}

/// The program gets a process group of its own, and `streams` as its standard input, output and
/// error. It is not searched for in `PATH`.
#[expect(unsafe_code, reason = "The safe interface is too slow; see the top of the file.")]
pub fn spawn(spec: &ProcessSpec, streams: [OwnedFd; 3]) -> io::Result<Pid> {
    let to_c_string = |text: &OsStr| CString::new(text.as_bytes());
    let argv: Vec<_> = spec.argv.iter().map(|word| to_c_string(word)).collect::<Result<_, _>>()?;
    let directory = spec.working_directory.as_ref().map(|path| to_c_string(path.as_ref()));
    let directory = directory.transpose()?;
    let changes: BTreeMap<&OsStr, _> =
        spec.env.iter().map(|change| (change.name.as_ref(), change.value.as_ref())).collect();
    let changed = changes.iter().filter_map(|(name, &value)| Some(variable(name, value?)));
    let changed: Vec<_> = changed.collect::<Result<_, _>>()?;
    let kept = INHERITED_VARIABLES.iter().filter(|(name, _)| !changes.contains_key(&**name));
    let mut launch = Launch {
        argv: pointers(argv.iter()),
        env: pointers(kept.map(|(_, text)| text).chain(&changed)),
        directory: directory.as_deref(),
        streams,
        error: None,
    };

    let mut stack = [const { MaybeUninit::<u128>::uninit() }; STACK_BYTES / size_of::<u128>()];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: The stack is aligned, and grows down from its end. `CLONE_VFORK` suspends this thread
    // until the child has started the program or exited, so only the child uses `stack` and `launch`.
    let pid = unsafe {
        libc::clone(run_child, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut launch).cast())
    };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    let Some(error) = launch.error else { return Ok(pid) };
    waitpid(Some(pid), WaitOptions::empty())?;
    Err(error)
}

/// Returns only if the program could not be started.
#[expect(unsafe_code, reason = "The child shares its parent's memory until it starts the program.")]
extern "C" fn run_child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Launch`, whose lists end in a null pointer, and does not touch it
    // meanwhile. Nothing here takes a lock or allocates, and that includes an error from the system.
    unsafe {
        let Launch { argv, env, directory, streams, error } = &mut *launch.cast::<Launch>();
        // Rust ignores this signal, and a program would inherit that.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        if libc::setpgid(0, 0) == 0
            && (0..).zip(&*streams).all(|(to, from)| libc::dup2(from.as_raw_fd(), to) == to)
            && directory.is_none_or(|path| libc::chdir(path.as_ptr()) == 0)
        {
            libc::execve(argv[0], argv.as_ptr(), env.as_ptr());
        }
        *error = Some(io::Error::last_os_error());
    }
    libc::EXIT_FAILURE
}

fn variable(name: &OsStr, value: &OsStr) -> Result<CString, NulError> {
    CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.map(|text| text.as_ptr()).chain([ptr::null()]).collect()
}
