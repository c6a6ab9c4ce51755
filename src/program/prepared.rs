//! Defines [`Program`], a program that has been built and is ready to run, and applies its limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bstr::ByteSlice;

use super::cache::Artifact;
use super::input_log::StampedFile;
use super::run_failure::RunFailure;
use super::submission::Renaming;
use crate::os::{Exit, ProcessLimits, ProcessResult, ProcessSpec, Usage};
use crate::suite::Secrets;
use crate::text::escape;

/// The output limit in bytes. It is raised to twice the size of the expected output if that is
/// more.
const DEFAULT_OUTPUT_LIMIT: u64 = 64 << 20;

/// A program is killed only when its CPU time reaches this multiple of its time limit.
///
/// A run that finishes between the two is a near miss, and the runner may retry it.
const NEAR_MISS_FACTOR: f64 = 1.3;

/// What a program is to the judge, which decides where it starts and what it may do.
pub(super) enum Role {
    /// A compiler or a build script. If it builds a submission, it may not read these secrets.
    Tool(Option<Arc<Secrets>>),
    /// The user's own command. Its first run shows whether all its runs must be alone.
    Command(OnceLock<bool>),
    /// A helper program, or a solution, which has secrets.
    Confined { secrets: Option<Arc<Secrets>>, readable: OnceLock<Arc<Vec<OsString>>> },
}

/// Whether a Python program may have been written for PyPy, which is several times faster.
pub enum Pypy {
    NotMeant,
    NotInstalled,
    /// A run that exceeds the time limit is repeated with this interpreter.
    SecondTry {
        path: PathBuf,
        was_needed: AtomicBool,
    },
}

/// A command that is ready to run, with its limits.
pub struct Program {
    /// The name to use in messages. It is already escaped, so it is safe to print.
    pub name: String,
    /// Notes for the user about how the program was built.
    pub build_notes: Vec<String>,
    /// The limit on CPU time for one run.
    pub time_limit: Duration,
    /// How often a slow run has been repeated in order to record its dialogue with an interactor.
    pub slow_recordings: AtomicU32,
    pub pypy: Pypy,
    /// Whether it is source code in a built-in language, whose recipe finds the files that it uses.
    pub(super) has_known_inputs: bool,
    pub(super) role: Role,
    /// What `--files` names.
    pub(super) data_files: Vec<PathBuf>,
    pub(super) needs_device_link: bool,
    /// The output limit in bytes, if the problem states one.
    pub(super) stated_output_limit: Option<u64>,
    /// The paths that the user named, as returned by
    /// [`Source::candidate_files`](super::source::Source::candidate_files).
    pub(super) files: Vec<PathBuf>,
    /// The command line, the environment and the limits that every run starts from.
    pub(super) spec: ProcessSpec,
    /// The text that the language's runtime prints when it reaches its own heap limit.
    pub(super) out_of_memory_message: Option<&'static str>,
    /// The user's files that the command reads again each time it runs. If one of them changes, the
    /// results would be those of two different programs, so the run stops.
    pub(super) files_read_in_place: Vec<StampedFile>,
    /// The built files that the command needs.
    pub(super) artifact: Option<Artifact>,
    /// The temporary copy of the program's directory, if it runs from one. The copy is deleted when
    /// this field is dropped.
    pub(super) directory_copy: Option<Artifact>,
    /// The copy that a submission was built from.
    pub(super) private_copy: Option<Artifact>,
    pub(super) renaming: Option<Renaming>,
    /// A command that starts the language's runtime without the program. If this command fails
    /// too, a crash is not the program's fault.
    pub(super) runtime_check: Option<Vec<OsString>>,
    /// Set once `runtime_check` has passed, so that it is not repeated after every crash.
    pub(super) runtime_works: AtomicBool,
}

impl Program {
    /// Creates a program that runs `command`, whose first item must be the executable.
    pub(super) fn new(command: Vec<OsString>, time_limit: Duration, megabytes: u64) -> Program {
        let memory_limit = megabytes << 20;
        let limits = ProcessLimits {
            cpu_time: time_limit.mul_f64(NEAR_MISS_FACTOR),
            cpu_and_sleep_time: time_limit * 2 + Duration::from_secs(1),
            memory_bytes: memory_limit,
            stack_bytes: memory_limit,
            output_bytes: DEFAULT_OUTPUT_LIMIT,
        };
        Program {
            name: escape::path(command[0].as_ref()),
            build_notes: Vec::new(),
            time_limit,
            slow_recordings: AtomicU32::new(0),
            pypy: Pypy::NotMeant,
            has_known_inputs: false,
            role: Role::Tool(None),
            data_files: Vec::new(),
            needs_device_link: false,
            stated_output_limit: None,
            files: Vec::new(),
            spec: ProcessSpec {
                argv: command,
                env: Vec::new(),
                working_directory: None,
                limits,
                output_file: None,
                rights: None,
            },
            out_of_memory_message: None,
            files_read_in_place: Vec::new(),
            artifact: None,
            directory_copy: None,
            private_copy: None,
            renaming: None,
            runtime_check: None,
            runtime_works: AtomicBool::new(false),
        }
    }

    /// Returns the memory limit in bytes.
    pub fn memory_limit(&self) -> u64 {
        self.spec.limits.memory_bytes
    }

    /// Returns the copy of the program's directory in which its `build` script ran, if it has one.
    pub fn built_directory(&self) -> Option<&Path> {
        self.directory_copy.as_ref().map(|copy| copy.path.as_path())
    }

    /// Returns true if a run exceeded the time limit by so little that another run might pass.
    pub fn is_near_miss(&self, usage: &Usage) -> bool {
        // Wall-clock time does not show how slow a program really is on a busy machine. So where
        // CPU time is not measured, every run over the limit counts as a near miss.
        usage.cpu_or_wall_time() > self.time_limit
            && usage.cpu_time.is_none_or(|cpu| cpu <= self.spec.limits.cpu_time)
    }

    /// Makes a stack trace name the user's files instead of their copies.
    pub(super) fn restore_names(&self, stderr: Vec<u8>) -> Vec<u8> {
        match &self.renaming {
            Some(renaming) => renaming.apply(&stderr),
            None => stderr,
        }
    }

    /// Returns true if `path` refers to an existing file that the user named as part of the
    /// program.
    pub(super) fn is_own_file(&self, path: &Path) -> bool {
        self.files.iter().any(|file| path.ends_with(file) && file.is_file())
    }

    /// Returns the reason why a run under `limits` failed, or `None` if it ended normally.
    ///
    /// The limits are checked first, because a program that is killed for exceeding one also looks
    /// as if it had crashed.
    pub(super) fn check_result(
        &self,
        result: &ProcessResult,
        limits: &ProcessLimits,
    ) -> Option<RunFailure> {
        let usage = &result.usage;
        let crashed = result.exit != Exit::Code(0);
        let runtime_ran_out_of_memory = crashed
            && self
                .out_of_memory_message
                .is_some_and(|message| result.output.stderr.contains_str(message));

        if usage.output_bytes > limits.output_bytes {
            Some(RunFailure::OutputLimit { limit: limits.output_bytes })
        } else if usage.peak_memory > Some(limits.memory_bytes) || runtime_ran_out_of_memory {
            Some(RunFailure::MemoryLimit { limit: limits.memory_bytes })
        } else if usage.cpu_or_wall_time() > self.time_limit.min(limits.cpu_time) {
            Some(RunFailure::CpuTimeLimit {
                limit: self.time_limit,
                is_cpu_time_measured: usage.cpu_time.is_some(),
            })
        } else if usage.cpu_and_sleep_time() > limits.cpu_and_sleep_time {
            Some(RunFailure::WallClockLimit { limit: limits.cpu_and_sleep_time })
        } else if crashed {
            Some(RunFailure::Crash(result.exit.clone()))
        } else {
            None
        }
    }
}
