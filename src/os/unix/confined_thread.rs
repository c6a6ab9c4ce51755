//! A confined thread of a supervisor, whose main thread must stay free to use any file.
//!
//! Confinement binds a thread for good, and is inherited. So a thread is confined once and then
//! starts many runs, which is cheaper than confining each child after a `fork`.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::{io, thread};

use super::kernel;
use crate::os::process::Rights;

/// The default would be large, and counts towards `ulimit -v`.
const STACK_BYTES: usize = 256 << 10;

/// The thread ends when this is dropped.
pub struct ConfinedThread<In, Out> {
    inputs: Sender<In>,
    outputs: Receiver<io::Result<Out>>,
}

impl<In: Send + 'static, Out: Send + 'static> ConfinedThread<In, Out> {
    pub fn start(rights: Rights, work: fn(In) -> io::Result<Out>) -> io::Result<Self> {
        let (inputs, requested) = channel();
        let (finished, outputs) = channel();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            if let Err(error) = kernel::confine_this_thread(&rights) {
                let _ = requested.recv();
                return finished.send(Err(error));
            }
            requested.into_iter().try_for_each(|input| finished.send(work(input)))
        })?;
        Ok(ConfinedThread { inputs, outputs })
    }

    pub fn call(&self, input: In) -> io::Result<Out> {
        self.inputs.send(input).map_err(|_| io::ErrorKind::BrokenPipe)?;
        self.outputs.recv().map_err(io::Error::other)?
    }
}
