//! A program that has been built and is ready to run, and its limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use bstr::ByteSlice;

use super::cache::Artifact;
use super::execution::RunFailure;
use super::inputs::StampedFile;
use super::source::Renaming;
use crate::os::{EnvChange, Exit, ProcessLimits, ProcessResult, Usage};
use crate::suite::Secrets;

/// It is raised to twice the size of the expected output if that is more.
const DEFAULT_OUTPUT_LIMIT: u64 = 64 << 20;

/// A program is killed only when its CPU time reaches this multiple of its time limit. A run that
/// finishes between the two is a near miss, and the runner may retry it.
const NEAR_MISS_FACTOR: f64 = 1.3;

/// What a program is to the judge, which decides where it starts and what it may do.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    /// A compiler or a build script.
    #[default]
    Tool,
    /// The user's own command.
    Command,
    /// A solution or a helper program.
    Confined,
}

/// Whether a Python program may have been written for PyPy, which is several times faster.
#[derive(Default)]
pub enum Pypy {
    #[default]
    NotMeant,
    NotInstalled,
    /// A run that exceeds the time limit is repeated with this interpreter.
    SecondTry {
        path: PathBuf,
        was_needed: AtomicBool,
    },
}

#[derive(Default)]
pub struct Program {
    /// It is safe to print.
    pub name: String,
    pub build_notes: Vec<String>,
    /// The limit on CPU time for one run.
    pub time_limit: Duration,
    /// How often a slow run has been repeated in order to record its dialogue with an interactor.
    pub slow_recordings: AtomicU32,
    pub pypy: Pypy,
    pub(super) megabytes: u64,
    /// It is the memory limit unless this is set.
    pub(super) stack_bytes: Option<u64>,
    pub(super) stated_output_limit: Option<u64>,
    /// The text that the language's runtime prints when it reaches its own heap limit.
    pub(super) out_of_memory_message: Option<&'static str>,

    pub(super) argv: Vec<OsString>,
    pub(super) env: Vec<EnvChange>,
    /// A command that starts the language's runtime without the program. If it fails too, a crash
    /// is not the program's fault.
    pub(super) runtime_check: Option<Vec<OsString>>,
    pub(super) runtime_works: AtomicBool,

    pub(super) role: Role,
    pub(super) secrets: Option<Arc<Secrets>>,
    /// Everything but the secrets, which takes time to list. A run has thousands of programs, so
    /// the list lives only while a supervisor holds it.
    pub(super) readable_paths: Mutex<Weak<Vec<OsString>>>,
    /// The first run of a command decides this.
    pub(super) must_run_alone: OnceLock<bool>,
    pub(super) data_files: Vec<PathBuf>,
    pub(super) needs_device_link: bool,

    /// The paths that the user named.
    pub(super) files: Vec<PathBuf>,
    /// The user's files that each run reads again. If one of them changes, the results would be
    /// those of two different programs, so judging stops.
    pub(super) files_read_in_place: Vec<StampedFile>,
    /// Whether it is source code in a built-in language, whose recipe finds the files that it uses.
    pub(super) has_known_inputs: bool,
    /// The built files that the command needs.
    pub(super) artifact: Option<Artifact>,
    /// The copy of a submission, or of a directory that has scripts.
    pub(super) copy: Option<Artifact>,
    pub(super) renaming: Option<Renaming>,
}

impl Program {
    pub(super) fn built(argv: Vec<OsString>, artifact: Artifact) -> Program {
        Program {
            argv,
            build_notes: artifact.notes(),
            artifact: Some(artifact),
            ..Program::default()
        }
    }

    /// In bytes.
    pub fn memory_limit(&self) -> u64 {
        self.megabytes << 20
    }

    /// The copy of the program's directory in which its `build` script ran.
    pub fn built_directory(&self) -> Option<&Path> {
        self.copy.as_ref().map(|copy| copy.path.as_path())
    }

    pub(super) fn limits(&self) -> ProcessLimits {
        ProcessLimits {
            cpu_time: self.time_limit.mul_f64(NEAR_MISS_FACTOR),
            cpu_and_sleep_time: self.time_limit * 2 + Duration::from_secs(1),
            memory_bytes: self.memory_limit(),
            stack_bytes: self.stack_bytes.unwrap_or(self.memory_limit()),
            output_bytes: DEFAULT_OUTPUT_LIMIT,
        }
    }

    /// Whether a run exceeded the time limit by so little that another run might pass.
    pub fn is_near_miss(&self, usage: &Usage) -> bool {
        // Wall-clock time does not show how slow a program really is on a busy machine. So where
        // CPU time is not measured, every run over the limit counts as a near miss.
        usage.cpu_or_wall_time() > self.time_limit
            && usage.cpu_time.is_none_or(|cpu| cpu <= self.limits().cpu_time)
    }

    /// The limits are checked first, because a program that is killed for exceeding one also looks
    /// as if it had crashed.
    pub(super) fn failure_of(
        &self,
        result: &ProcessResult,
        limits: &ProcessLimits,
    ) -> Option<RunFailure> {
        let usage = &result.usage;
        let crashed = result.exit != Exit::Code(0);
        let was_printed = |message| result.output.stderr.contains_str(message);
        let is_heap_full = crashed && self.out_of_memory_message.is_some_and(was_printed);

        if usage.output_bytes > limits.output_bytes {
            Some(RunFailure::OutputLimit { limit: limits.output_bytes })
        } else if usage.peak_memory > Some(limits.memory_bytes) || is_heap_full {
            Some(RunFailure::MemoryLimit { limit: limits.memory_bytes })
        } else if usage.cpu_or_wall_time() > self.time_limit.min(limits.cpu_time) {
            let is_cpu_time_measured = usage.cpu_time.is_some();
            Some(RunFailure::CpuTimeLimit { limit: self.time_limit, is_cpu_time_measured })
        } else if usage.cpu_and_sleep_time() > limits.cpu_and_sleep_time {
            Some(RunFailure::WallClockLimit { limit: limits.cpu_and_sleep_time })
        } else {
            crashed.then(|| RunFailure::Crash(result.exit.clone()))
        }
    }
}
