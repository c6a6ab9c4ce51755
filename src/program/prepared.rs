//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bstr::ByteSlice;

use super::cache;
use super::run_failure::RunFailure;
use super::run_request::RunRequest;
use crate::os::{self, Exit, ProcessResult, ProcessSpec, Usage};
use crate::text::escape;

/// Or twice the expected output, if that is more.
const OUTPUT_LIMIT: u64 = 64 << 20;

/// A program may run this far past its CPU limit. One that ends in between is a near miss.
const NEAR_MISS: f64 = 1.3;

/// A command that is ready to run, with its limits.
pub struct Program {
    /// Safe to print.
    pub name: String,
    /// See [`Source::files`].
    pub(super) files: Vec<PathBuf>,
    /// What its author should know of how it was built.
    pub notes: Vec<String>,
    pub(super) spec: ProcessSpec,
    pub time_limit: Duration,
    /// What the language's runtime prints when it reaches the memory limit by its own count.
    pub(super) out_of_memory_message: Option<&'static str>,
    pub(super) artifact: Option<cache::Artifact>,
    /// The copy of a folder that it runs from, which is deleted when this is dropped.
    pub(super) _directory_copy: Option<cache::Artifact>,
    /// See [`build::Runnable::idle`].
    pub(super) runtime_check: Option<Vec<OsString>>,
    /// Set once the idle runtime has been seen to work.
    pub(super) runtime_works: AtomicBool,
}

impl Program {
    pub(super) fn new(words: Vec<OsString>, time_limit: Duration, megabytes: u64) -> Program {
        let limits = os::ProcessLimits {
            cpu: time_limit.mul_f64(NEAR_MISS),
            clock: time_limit * 2 + Duration::from_secs(1),
            memory: megabytes << 20,
            stack: megabytes << 20,
            output: OUTPUT_LIMIT,
        };
        Program {
            name: escape::path(words[0].as_ref()),
            spec: ProcessSpec { words, env: Vec::new(), directory: None, limits },
            files: Vec::new(),
            notes: Vec::new(),
            time_limit,
            out_of_memory_message: None,
            artifact: None,
            _directory_copy: None,
            runtime_check: None,
            runtime_works: AtomicBool::new(false),
        }
    }

    pub fn memory_limit(&self) -> u64 {
        self.spec.limits.memory
    }

    /// Whether a run was over the CPU limit by so little that the next may be under it.
    pub fn barely_exceeds_time_limit(&self, usage: &Usage) -> bool {
        // The clock says nothing of how far off a program was that had to share the machine.
        usage.time() > self.time_limit && usage.cpu.is_none_or(|cpu| cpu <= self.spec.limits.cpu)
    }

    pub(super) fn process_spec(&self, call: RunRequest) -> ProcessSpec {
        let mut job = self.spec.clone();
        if let Some(directory) = call.directory {
            let own = job.words.iter_mut().filter(|word| {
                self.files.iter().any(|file| Path::new(word).ends_with(file) && file.is_file())
            });
            own.for_each(|word| {
                *word = std::path::absolute(&word).map_or(word.clone(), Into::into)
            });
            job.directory = Some(directory.into());
        }
        job.words.extend_from_slice(call.arguments);
        job.limits.output = job.limits.output.max(2 * call.expected_size as u64);
        job.limits.cpu = job.limits.cpu.min(call.time_limit_override.unwrap_or(Duration::MAX));
        job
    }

    pub(super) fn check_result(
        &self,
        run: &ProcessResult,
        limits: &os::ProcessLimits,
    ) -> Option<RunFailure> {
        let os::ProcessLimits { clock, memory, output, .. } = *limits;
        let crashed = run.exit != Exit::Code(0);
        let gave_up = |words| crashed && run.printed.stderr.contains_str(words);
        if run.usage.output > output {
            Some(RunFailure::Output { limit: output })
        } else if run.usage.peak_memory > Some(memory)
            || self.out_of_memory_message.is_some_and(gave_up)
        {
            Some(RunFailure::Memory { limit: memory })
        } else if run.usage.time() > self.time_limit.min(limits.cpu) {
            Some(RunFailure::Cpu { limit: self.time_limit, is_measured: run.usage.cpu.is_some() })
        } else if run.usage.cpu_and_sleep_time() > clock {
            Some(RunFailure::Clock { limit: clock })
        } else {
            crashed.then(|| RunFailure::Crash(run.exit.clone()))
        }
    }
}
