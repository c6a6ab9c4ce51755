//! A safe wrapper for Windows job objects, which limit, measure and kill groups of processes.
//!
//! The `win32job` crate is not used because it cannot set a CPU time limit, suppress the crash
//! dialog or terminate a job, so those calls would still need `unsafe` code here. It also fails to
//! list a job with too many processes, and it would add the large `windows` crate to the build.

#![expect(unsafe_code, reason = "Job objects have no safe interface in `windows-sys`.")]

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::Child;
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{FALSE, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_TIME, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;
use windows_sys::core::BOOL;

const NANOSECONDS_PER_TICK: u64 = 100;

const MAX_LISTED_PROCESSES: usize = 1024;

/// A group of processes, which their children join automatically. Dropping it kills them all.
pub struct JobObject(OwnedHandle);

/// The totals that Windows keeps for all the processes of a job, including those that have exited.
pub struct JobAccounting {
    pub cpu: Duration,
    pub page_faults: u32,
}

impl JobObject {
    /// Creates an empty job, whose processes exit without showing a dialog when they crash.
    ///
    /// If `cpu_limit` is given, Windows kills them once they have used that much user CPU time.
    pub fn new(cpu_limit: Option<Duration>) -> io::Result<JobObject> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic_limits = &mut limits.BasicLimitInformation;
        basic_limits.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(cpu_limit) = cpu_limit {
            let ticks = cpu_limit.as_nanos() / u128::from(NANOSECONDS_PER_TICK);
            basic_limits.LimitFlags |= JOB_OBJECT_LIMIT_JOB_TIME;
            basic_limits.PerJobUserTimeLimit = ticks as i64;
        }

        // SAFETY: The null pointers ask for a job that has no name and is not inherited. The
        // returned handle is new, so it has no other owner.
        let handle = unsafe { take_handle(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        // SAFETY: `limits` is the structure for this information class, and its size is passed.
        check_success(unsafe {
            SetInformationJobObject(
                handle.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(JobObject(handle))
    }

    pub fn assign(&self, child: &Child) -> io::Result<()> {
        let process = child.as_raw_handle();
        // SAFETY: Both handles are open, and the call takes no pointers.
        check_success(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    pub fn assign_current_process(&self) -> io::Result<()> {
        let job = self.0.as_raw_handle();
        // SAFETY: The job's handle is open, and the handle of the current process is always valid.
        check_success(unsafe { AssignProcessToJobObject(job, GetCurrentProcess()) })
    }

    /// Kills every process in the job, and does not wait for them to exit.
    pub fn terminate(&self) -> io::Result<()> {
        const EXIT_CODE: u32 = 1;
        // SAFETY: The handle is open, and the call takes no pointers.
        check_success(unsafe { TerminateJobObject(self.0.as_raw_handle(), EXIT_CODE) })
    }

    /// Returns the totals of the job. They are zero on a system that keeps none, such as Wine.
    pub fn accounting(&self) -> JobAccounting {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: `totals` is the structure for this information class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut totals) };

        let ticks = (totals.TotalUserTime + totals.TotalKernelTime) as u64;
        JobAccounting {
            cpu: Duration::from_nanos(ticks * NANOSECONDS_PER_TICK),
            page_faults: totals.TotalPageFaultCount,
        }
    }

    pub fn process_ids(&self) -> Vec<u32> {
        /// The same layout as `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one ID.
        #[repr(C)]
        struct ProcessIdList {
            assigned_count: u32,
            listed_count: u32,
            ids: [usize; MAX_LISTED_PROCESSES],
        }

        let mut list = ProcessIdList { assigned_count: 0, listed_count: 0, ids: [0; _] };
        // SAFETY: `list` has the layout of the structure for this information class.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.iter().take(list.listed_count as usize).map(|&id| id as u32).collect()
    }

    /// Fills `buffer` with information about the job. Errors are ignored, because a list that does
    /// not fit is reported as an error although its first part has been written.
    ///
    /// # Safety
    ///
    /// `T` must have the layout of the structure that Windows documents for `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, buffer: &mut T) {
        let size = size_of::<T>() as u32;
        let buffer = ptr::from_mut(buffer).cast();
        // SAFETY: The call writes at most `size` bytes, and the caller guarantees that they form a
        // valid `T`.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, buffer, size, ptr::null_mut())
        };
    }
}

pub fn check_success(succeeded: BOOL) -> io::Result<()> {
    if succeeded == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes ownership of the handle from a call that returns null when it fails.
///
/// # Safety
///
/// `handle` must be null, or an open handle that nothing else owns.
pub unsafe fn take_handle(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: The caller guarantees that the handle is null, or is open and has no other owner.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())
}
