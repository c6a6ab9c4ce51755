//! A program and its descendants in a job object: starting, measuring and killing them.
#![expect(unsafe_code, reason = "job objects have no safe interface")]

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SetErrorMode};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::*;

use super::{checked, owned, threads};
use crate::os::meter::{Activity, UsageSample};
use crate::os::{ProcessLimits, Usage};

/// How long the killed get to let go of their files.
const DYING: Duration = Duration::from_secs(5);

/// CPU time that has not moved for this long is not between two of its steps.
const STANDSTILL: Duration = Duration::from_millis(40);

/// The judge's own job, which is never closed but by its death. That also ends a program which it
/// had started and not yet put in a job.
static OWN_JOB: LazyLock<Option<JobObject>> = LazyLock::new(|| {
    // SAFETY: neither call takes a pointer. The first keeps a program that lacks a DLL from opening
    // a dialog.
    let own = unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS);
        GetCurrentProcess()
    };
    JobObject::new(None).ok().filter(|job| job.adopt(own).is_ok())
});

struct JobObject(OwnedHandle);

impl JobObject {
    /// The system itself stops its processes after `time`, should the judge be held up.
    fn new(time: Option<Duration>) -> io::Result<JobObject> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        basic.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(time) = time {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_JOB_TIME;
            basic.PerJobUserTimeLimit = (time.as_nanos() / 100) as i64;
        }
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: null asks for no name and no inheritance, and `limits` is of that class and size.
        unsafe {
            let job = owned(CreateJobObjectW(ptr::null(), ptr::null()))?;
            let limits = (&raw const limits).cast();
            checked(SetInformationJobObject(job.as_raw_handle(), class, limits, size))?;
            Ok(JobObject(job))
        }
    }

    fn adopt(&self, process: HANDLE) -> io::Result<()> {
        // SAFETY: it takes no pointers.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    /// # Safety
    /// `T` must be the record of that `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut record: T) -> T {
        let (at, size) = ((&raw mut record).cast(), size_of::<T>() as u32);
        // SAFETY: it writes at most `size` bytes of that record. A list that is too long is cut.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, at, size, ptr::null_mut())
        };
        record
    }

    fn accounts(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: this is the class of the record.
        unsafe { self.query(JobObjectBasicAccountingInformation, Default::default()) }
    }

    /// That of its processes, alive and dead. A system that keeps no accounts answers with zeros,
    /// which is also the time of a short run. But no process gets by without a page fault.
    fn cpu(&self) -> Option<Duration> {
        let accounts = self.accounts();
        let ticks = (accounts.TotalUserTime + accounts.TotalKernelTime) as u64;
        let has_faults = |job: &JobObject| job.accounts().TotalPageFaultCount > 0;
        let is_kept = ticks > 0 || has_faults(self) || OWN_JOB.as_ref().is_some_and(has_faults);
        is_kept.then(|| Duration::from_nanos(ticks * 100))
    }

    fn members(&self) -> Vec<u32> {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
        #[repr(C)]
        struct List([u32; 2], [usize; 1024]);
        // SAFETY: this is the class of the record.
        let List([_, listed], ids) =
            unsafe { self.query(JobObjectBasicProcessIdList, List([0; 2], [0; 1024])) };
        ids.into_iter().take(listed as usize).map(|id| id as u32).collect()
    }
}

pub struct ProcessTree {
    job: JobObject,
    leader: Child,
    /// Each process that was seen. Its handle keeps its figures, and its number from being reused.
    seen: HashMap<u32, OwnedHandle>,
    /// When its CPU time last moved.
    moved: Option<Instant>,
}

impl ProcessTree {
    /// The program is in its job before it runs its first instruction.
    pub fn start(mut command: Command, limits: &ProcessLimits) -> io::Result<ProcessTree> {
        LazyLock::force(&OWN_JOB);
        let job = JobObject::new(Some(limits.cpu + Duration::from_secs(1)))?;
        // In a group of its own, Ctrl-C does not reach it.
        let leader = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let process_tree = ProcessTree { job, leader, seen: HashMap::new(), moved: None };
        process_tree.job.adopt(process_tree.leader.as_raw_handle())?;
        let threads = threads::of(&[process_tree.leader.id()])?;
        threads.first().ok_or_else(|| io::Error::other("it has no thread to start"))?;
        threads.iter().try_for_each(threads::Thread::resume).map(|()| process_tree)
    }

    /// Whether the leader has, after waiting up to `patience` for it.
    pub fn has_ended(&self, patience: Duration) -> bool {
        ends_within(self.leader.as_raw_handle(), patience)
    }

    pub fn look(&mut self, started: Instant, before: &Usage) -> UsageSample {
        let (members, cpu) = (self.meet_members(), self.job.cpu());
        let counters = self.seen.values().map(|process| memory(process.as_raw_handle()));
        let resident = counters.map(|counters| counters.WorkingSetSize as u64).sum();
        // The list of threads is dear, and a program that uses time is plainly not asleep.
        self.moved = (cpu != before.cpu).then(Instant::now).or(self.moved);
        let is_asleep = self.moved.is_some_and(|moved| moved.elapsed() > STANDSTILL)
            && threads::of(&members).is_ok_and(|all| !all.iter().any(threads::Thread::is_busy));
        UsageSample {
            wall: started.elapsed(),
            cpu,
            resident_memory: self.peak().map(|peak| peak.max(resident)),
            activity: if is_asleep {
                Activity::Asleep { run_queue_time: Duration::ZERO }
            } else {
                Activity::Busy
            },
        }
    }

    /// Kills what is left, raises `usage` to the final figures, and gives the leader's status.
    pub fn end(&mut self, usage: &mut Usage) -> io::Result<ExitStatus> {
        self.meet_members();
        // SAFETY: it takes no pointers.
        checked(unsafe { TerminateJobObject(self.job.0.as_raw_handle(), 1) })?;
        let status = self.leader.wait()?;
        self.seen.values().for_each(|process| _ = ends_within(process.as_raw_handle(), DYING));
        (usage.cpu, usage.peak_memory) =
            (usage.cpu.max(self.job.cpu()), usage.peak_memory.max(self.peak()));
        Ok(status)
    }

    fn meet_members(&mut self) -> Vec<u32> {
        const ACCESS: u32 =
            PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        let members = self.job.members();
        for &id in &members {
            // SAFETY: it takes no pointers, and the handle is new.
            let open = || unsafe { owned(OpenProcess(ACCESS, false.into(), id)) };
            if let Some(Ok(process)) = (!self.seen.contains_key(&id)).then(open) {
                self.seen.insert(id, process);
            }
        }
        members
    }

    /// The largest working set that any one process has had.
    fn peak(&self) -> Option<u64> {
        let all =
            self.seen.values().map(AsRawHandle::as_raw_handle).chain([self.leader.as_raw_handle()]);
        all.map(|process| memory(process).PeakWorkingSetSize as u64).max().filter(|&peak| peak > 0)
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // It may never have entered the job.
        let _ = self.leader.kill();
    }
}

fn ends_within(process: HANDLE, patience: Duration) -> bool {
    // SAFETY: it takes no pointers.
    unsafe { WaitForSingleObject(process, patience.as_millis() as u32) == WAIT_OBJECT_0 }
}

/// All zeros if the system does not say.
fn memory(process: HANDLE) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the pointer leads to a live value of the size that is given.
    unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of_val(&counters) as u32) };
    counters
}
