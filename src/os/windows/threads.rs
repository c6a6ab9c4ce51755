//! Lists the threads of given processes, in order to check their state or to resume them.
//!
//! Windows only reveals the state of a thread in a snapshot of every process on the machine.

use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{FALSE, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::System::Threading::{OpenThread, ResumeThread, THREAD_SUSPEND_RESUME};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION as ProcessRecord, SYSTEM_THREAD_INFORMATION as ThreadRecord,
};

use super::ffi::take_handle;

/// The values of `KTHREAD_STATE` in which a thread has or wants a CPU: `Ready`, `Running`,
/// `Standby`, `Transition` (its stack is being paged in) and `DeferredReady`.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// The values of `KWAIT_REASON` that mean waiting for a free page or for a page to be read from
/// disk: `FreePage`, `PageIn`, `WrFreePage` and `WrPageIn`.
const PAGING_WAIT_REASONS: [u32; 4] = [1, 2, 8, 9];

/// The size of the first buffer that is tried for the snapshot, in bytes.
const INITIAL_SNAPSHOT_SIZE: u32 = 1 << 20;

/// The size beyond which the buffer for the snapshot is not doubled again, in bytes.
const MAX_SNAPSHOT_SIZE: u32 = 1 << 30;

/// A snapshot of one thread.
pub struct ThreadInfo(ThreadRecord);

impl ThreadInfo {
    /// Returns true if the thread was running, or was waiting for a CPU or for paging.
    pub fn is_busy(&self) -> bool {
        RUNNABLE_STATES.contains(&self.0.ThreadState)
            || PAGING_WAIT_REASONS.contains(&self.0.WaitReason)
    }

    /// Resumes a thread that was created suspended.
    #[expect(unsafe_code, reason = "The standard library does not expose a child's main thread.")]
    pub fn resume(&self) -> io::Result<()> {
        const RESUME_FAILED: u32 = u32::MAX;

        let id = self.0.ClientId.UniqueThread.addr() as u32;
        // SAFETY: The call takes no pointers, and the handle that it returns has no other owner.
        let thread = unsafe { take_handle(OpenThread(THREAD_SUSPEND_RESUME, FALSE, id)) }?;
        // SAFETY: The handle is open, and the call takes no pointers.
        if unsafe { ResumeThread(thread.as_raw_handle()) } == RESUME_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    }
}

/// Returns the threads of the processes in `process_ids`.
#[expect(unsafe_code, reason = "The snapshot is a byte buffer that contains C structures.")]
pub fn list_threads(process_ids: &[u32]) -> io::Result<Vec<ThreadInfo>> {
    let snapshot = take_system_snapshot()?;
    let mut threads = Vec::new();

    // Each entry is a process record, followed directly by one record for each of its threads.
    let mut entry = snapshot.as_slice();
    while let Some((process_bytes, thread_bytes)) =
        entry.split_at_checked(size_of::<ProcessRecord>())
    {
        // SAFETY: The slice is as long as the record. The record contains only integers and raw
        // pointers, so any bytes are a valid value.
        let process = unsafe { process_bytes.as_ptr().cast::<ProcessRecord>().read_unaligned() };
        if process_ids.contains(&(process.UniqueProcessId.addr() as u32)) {
            let records = thread_bytes.chunks_exact(size_of::<ThreadRecord>());
            for bytes in records.take(process.NumberOfThreads as usize) {
                // SAFETY: The chunk is as long as the record. The record contains only integers
                // and raw pointers, so any bytes are a valid value.
                let record = unsafe { bytes.as_ptr().cast::<ThreadRecord>().read_unaligned() };
                threads.push(ThreadInfo(record));
            }
        }

        if process.NextEntryOffset == 0 {
            break;
        }
        entry = entry.get(process.NextEntryOffset as usize..).unwrap_or_default();
    }
    Ok(threads)
}

/// Returns the raw records of all the processes and threads on the machine.
#[expect(unsafe_code, reason = "Only `NtQuerySystemInformation` reports the state of a thread.")]
fn take_system_snapshot() -> io::Result<Vec<u8>> {
    const WORD_SIZE: u32 = size_of::<u64>() as u32;

    let mut size = INITIAL_SNAPSHOT_SIZE;
    loop {
        // The buffer is made of `u64` values because Windows requires it to be aligned.
        let mut buffer = vec![0_u64; (size / WORD_SIZE) as usize];
        let pointer = buffer.as_mut_ptr().cast();
        let mut used_size = 0;
        // SAFETY: The call writes at most `size` bytes to the buffer, which is that large, and
        // stores their number in `used_size`.
        let status = unsafe {
            NtQuerySystemInformation(SystemProcessInformation, pointer, size, &mut used_size)
        };

        if status == STATUS_INFO_LENGTH_MISMATCH && size < MAX_SNAPSHOT_SIZE {
            size *= 2;
        } else if status < 0 {
            return Err(io::Error::other(format!("cannot list threads (NTSTATUS {status:#x})")));
        } else {
            buffer.truncate(used_size.div_ceil(WORD_SIZE) as usize);
            return Ok(buffer.into_iter().flat_map(u64::to_ne_bytes).collect());
        }
    }
}
