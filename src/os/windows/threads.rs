//! The threads of some processes, from the system's list of them all.

use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::Threading::{OpenThread, ResumeThread, THREAD_SUSPEND_RESUME};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION as ProcessRecord, SYSTEM_THREAD_INFORMATION as ThreadRecord,
};

use super::{checked, owned};

/// Ready, running, on standby, waiting for its stack to be paged in, and about to be ready.
const WANTING_A_CORE: [u32; 5] = [1, 2, 3, 6, 7];

/// The reasons to wait that are for a free page, or for one to be read from disk.
const PAGING: [u32; 4] = [1, 2, 8, 9];

pub struct Thread(ThreadRecord);

impl Thread {
    /// Whether it has a core, or waits for one or for a disk.
    pub fn is_busy(&self) -> bool {
        WANTING_A_CORE.contains(&self.0.ThreadState) || PAGING.contains(&self.0.WaitReason)
    }

    #[expect(unsafe_code, reason = "the standard library keeps a child's first thread to itself")]
    pub fn resume(&self) -> io::Result<()> {
        let id = self.0.ClientId.UniqueThread.addr() as u32;
        // SAFETY: the calls take no pointers, and the handle is new.
        let count = unsafe {
            let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, false.into(), id))?;
            ResumeThread(thread.as_raw_handle())
        };
        checked((count != u32::MAX).into())
    }
}

#[expect(unsafe_code, reason = "the list is of records in a buffer of bytes")]
pub fn of(processes: &[u32]) -> io::Result<Vec<Thread>> {
    let list = list()?;
    let (mut threads, mut rest) = (Vec::new(), &list[..]);
    while rest.len() >= size_of::<ProcessRecord>() {
        // SAFETY: there are enough bytes, and any are a value of a record of plain numbers.
        let process = unsafe { rest.as_ptr().cast::<ProcessRecord>().read_unaligned() };
        if processes.contains(&(process.UniqueProcessId.addr() as u32)) {
            let records =
                rest[size_of::<ProcessRecord>()..].chunks_exact(size_of::<ThreadRecord>());
            threads.extend(records.take(process.NumberOfThreads as usize).map(|record| {
                // SAFETY: as above.
                Thread(unsafe { record.as_ptr().cast::<ThreadRecord>().read_unaligned() })
            }));
        }
        let next = process.NextEntryOffset as usize;
        rest = rest.get(next..).filter(|_| next > 0).unwrap_or_default();
    }
    Ok(threads)
}

#[expect(unsafe_code, reason = "only this call tells a thread's state")]
fn list() -> io::Result<Vec<u8>> {
    let mut size = 1 << 20;
    loop {
        // Of words, as the system wants it aligned.
        let mut words = vec![0_u64; size as usize / 8];
        let (start, mut used) = (words.as_mut_ptr().cast(), 0);
        // SAFETY: the call writes at most `size` bytes at `start`, and their number to `used`.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, start, size, &mut used) }
        {
            STATUS_INFO_LENGTH_MISMATCH if size < 1 << 30 => size *= 2,
            0.. => {
                words.truncate(used.div_ceil(8) as usize);
                return Ok(words.into_iter().flat_map(u64::to_ne_bytes).collect());
            }
            status => return Err(io::Error::other(format!("cannot list threads: {status:#x}"))),
        }
    }
}
