//! Starts a program in a job object, and measures and kills it together with its descendants.

use std::collections::HashMap;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{FALSE, STATUS_INFO_LENGTH_MISMATCH, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SetErrorMode};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenProcess, OpenThread,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, ResumeThread,
    THREAD_SUSPEND_RESUME, WaitForSingleObject,
};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION as ProcessRecord, SYSTEM_THREAD_INFORMATION as ThreadRecord,
};

use super::job_object::{JobObject, take_handle};
use crate::os::meter::{Activity, UsageSample};
use crate::os::process::{ProcessLimits, Usage};

/// How far a program may go over its CPU time limit before Windows itself kills it. The judge
/// normally does so first, so this only matters if the judge is delayed.
const JOB_CPU_LIMIT_MARGIN: Duration = Duration::from_secs(1);

/// How long the judge waits for each killed process to exit and release its files.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// How long the CPU time must stay the same before a program may count as asleep. Windows updates
/// it in steps of 15.6 ms, so a shorter pause means nothing.
const MIN_IDLE_TIME: Duration = Duration::from_millis(40);

/// A job that contains the judge itself, or `None` if it could not be set up.
///
/// Its handle is only closed when the judge dies. That kills any program that the judge had
/// started but not yet assigned to a job of its own.
static JUDGE_JOB: LazyLock<Option<JobObject>> = LazyLock::new(|| {
    suppress_error_dialogs();
    let job = JobObject::new(None).ok()?;
    job.assign_current_process().ok()?;
    Some(job)
});

/// The main process of a program and all its descendants. Dropping the tree kills them.
pub struct ProcessTree {
    job: JobObject,
    main_process: Child,
    /// A handle for each process that has been seen in the job, by process ID. An open handle
    /// keeps the counters of a process readable after it exits, and stops its ID from being reused.
    process_handles: HashMap<u32, OwnedHandle>,
    last_cpu_change: Option<Instant>,
}

impl ProcessTree {
    /// Starts a program in a new job.
    ///
    /// The program is created suspended and resumed once it is in the job, so that it cannot start
    /// any process outside the job.
    pub fn start(mut command: Command, limits: &ProcessLimits) -> io::Result<ProcessTree> {
        LazyLock::force(&JUDGE_JOB);
        let job = JobObject::new(Some(limits.cpu_time + JOB_CPU_LIMIT_MARGIN))?;

        // In its own process group, the program does not receive the user's Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        // From here on, an early return drops the tree, which kills the program.
        let tree = ProcessTree {
            job,
            main_process: command.spawn()?,
            process_handles: HashMap::new(),
            last_cpu_change: None,
        };
        tree.job.assign(&tree.main_process)?;

        let threads = list_threads(&[tree.main_process.id()])?;
        if threads.is_empty() {
            return Err(io::Error::other("cannot find its main thread in order to start it"));
        }
        for thread in &threads {
            thread.resume()?;
        }
        Ok(tree)
    }

    /// Waits up to `timeout` for the main process to exit, and returns true if it has.
    pub fn wait_for_main_process(&self, timeout: Duration) -> bool {
        wait_for_exit(self.main_process.as_handle(), timeout)
    }

    pub fn sample(&mut self, started: Instant, usage_so_far: &Usage) -> UsageSample {
        let process_ids = self.job.process_ids();
        self.open_new_processes(&process_ids);

        let cpu = self.cpu_time();
        let mut total_working_set = 0;
        for process in self.process_handles.values() {
            total_working_set += memory_counters(process.as_handle()).WorkingSetSize as u64;
        }

        if cpu != usage_so_far.cpu_time {
            self.last_cpu_change = Some(Instant::now());
        }
        let activity = self.activity(&process_ids);
        UsageSample {
            wall: started.elapsed(),
            cpu,
            resident_memory: self.peak_working_set().map(|peak| peak.max(total_working_set)),
            activity,
        }
    }

    pub fn finish(&mut self, usage: &mut Usage) -> io::Result<ExitStatus> {
        self.open_new_processes(&self.job.process_ids());
        self.job.terminate()?;
        let status = self.main_process.wait()?;
        for process in self.process_handles.values() {
            wait_for_exit(process.as_handle(), EXIT_TIMEOUT);
        }

        usage.cpu_time = usage.cpu_time.max(self.cpu_time());
        usage.peak_memory = usage.peak_memory.max(self.peak_working_set());
        Ok(status)
    }

    fn open_new_processes(&mut self, process_ids: &[u32]) {
        for &id in process_ids {
            if !self.process_handles.contains_key(&id)
                && let Ok(handle) = open_process(id)
            {
                self.process_handles.insert(id, handle);
            }
        }
    }

    fn cpu_time(&self) -> Option<Duration> {
        // A system without job accounting reports zero, but so does Windows for a short run. Page
        // faults tell the two apart, because every process causes some.
        let accounting = self.job.accounting();
        let is_measured = !accounting.cpu.is_zero()
            || accounting.page_faults > 0
            || JUDGE_JOB.as_ref().is_some_and(|job| job.accounting().page_faults > 0);
        is_measured.then_some(accounting.cpu)
    }

    fn activity(&self, process_ids: &[u32]) -> Activity {
        // Enumerating threads is expensive, so it is skipped while the CPU time keeps rising.
        if self.last_cpu_change.is_some_and(|change| change.elapsed() > MIN_IDLE_TIME)
            && let Ok(threads) = list_threads(process_ids)
            && !threads.iter().any(ThreadInfo::is_busy)
        {
            Activity::Asleep { run_queue_time: Duration::ZERO }
        } else {
            Activity::Busy
        }
    }

    /// Returns the largest working set that any one process has had, in bytes, or `None` if the
    /// system does not report it.
    fn peak_working_set(&self) -> Option<u64> {
        let mut peak = memory_counters(self.main_process.as_handle()).PeakWorkingSetSize;
        for process in self.process_handles.values() {
            peak = peak.max(memory_counters(process.as_handle()).PeakWorkingSetSize);
        }
        (peak > 0).then_some(peak as u64)
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // Closing the job kills its members, but the main process may never have been assigned.
        let _ = self.main_process.kill();
    }
}

/// Stops a program that lacks a DLL from opening a dialog. Programs inherit this from the judge.
#[expect(unsafe_code, reason = "The error mode has no safe interface.")]
fn suppress_error_dialogs() {
    // SAFETY: The call takes no pointers and has no preconditions.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS) };
}

#[expect(unsafe_code, reason = "The standard library cannot open a process by its ID.")]
fn open_process(id: u32) -> io::Result<OwnedHandle> {
    let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
    // SAFETY: The call takes no pointers, and the handle that it returns has no other owner.
    unsafe { take_handle(OpenProcess(access, FALSE, id)) }
}

#[expect(unsafe_code, reason = "The standard library cannot wait for a process with a timeout.")]
fn wait_for_exit(process: BorrowedHandle, timeout: Duration) -> bool {
    let milliseconds = timeout.as_millis() as u32;
    // SAFETY: The handle stays open during the call, which takes no pointers.
    unsafe { WaitForSingleObject(process.as_raw_handle(), milliseconds) == WAIT_OBJECT_0 }
}

/// Returns the memory counters of a process. They are all zero if the system does not report them.
#[expect(unsafe_code, reason = "Memory counters have no safe interface.")]
fn memory_counters(process: BorrowedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: The handle is open, and the pointer refers to a live value of `size` bytes.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

/// The values of `KTHREAD_STATE` in which a thread has or wants a CPU: `Ready`, `Running`,
/// `Standby`, `Transition` (its stack is being paged in) and `DeferredReady`.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// The values of `KWAIT_REASON` that mean waiting for a free page or for a page to be read from
/// disk: `FreePage`, `PageIn`, `WrFreePage` and `WrPageIn`.
const PAGING_WAIT_REASONS: [u32; 4] = [1, 2, 8, 9];

const INITIAL_SNAPSHOT_SIZE: u32 = 1 << 20;

const MAX_SNAPSHOT_SIZE: u32 = 1 << 30;

pub struct ThreadInfo(ThreadRecord);

impl ThreadInfo {
    pub fn is_busy(&self) -> bool {
        RUNNABLE_STATES.contains(&self.0.ThreadState)
            || PAGING_WAIT_REASONS.contains(&self.0.WaitReason)
    }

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

/// Windows only reveals the state of a thread in a snapshot of every process on the machine.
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
