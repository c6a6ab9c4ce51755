//! Compiles and links one C or C++ file with one language standard.

use std::cell::{Cell, OnceCell};
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use super::compiler::Compiler;
use super::{fallback_header, precompiled_header, preprocessed, testlib};
use crate::os::{EnvChange, stack};
use crate::program::build_request::BuildRequest;
use crate::program::cache::{self, Artifact};
use crate::program::compiler_warnings;
use crate::program::errors::MissingToolchain;
use crate::program::errors::is_machine_error;
use crate::program::language::{CDialect, CStandard};
use crate::program::prepared::Program;
use crate::program::tool::ToolFingerprint;
use crate::program::util::os_strings;
use crate::text::escape;

/// The flags that `--sanitize` adds.
const SANITIZER_FLAGS: &[&str] = &[
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    // Newer kernels may load a position-independent executable at an address that older sanitizers
    // reserve for themselves.
    #[cfg(target_os = "linux")]
    "-no-pie",
];

/// The environment variables for a program that is built with `--sanitize`. Leak detection is off,
/// because no judge rejects a solution for leaking memory.
const SANITIZER_ENV: [(&str, &str); 2] =
    [("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"), ("UBSAN_OPTIONS", "print_stacktrace=1")];

/// The names of the intermediate files in the build directory.
const PREPROCESSED_FILE: &str = "preprocessed";
const OBJECT_FILE: &str = "solution.o";

/// An empty file that is in the build directory if static linking failed.
const DYNAMIC_LINK_MARKER: &str = "linked-dynamically";

const BOOST_ADVICE: &str = "it needs the Boost library: install it, for example as libboost-dev";

const NEEDS_NEWER_STANDARD: &str = "it needs a newer -std flag";

/// The text that is given to the compiler.
#[derive(Clone, Copy, PartialEq)]
pub enum CompilerInput {
    /// The preprocessor's output. The build can be cached.
    Preprocessed,
    /// The user's own files. The build is not cached, but errors have their exact positions.
    Original,
}

/// An attempt to compile one source file with one standard.
pub struct CCompilation<'a> {
    request: &'a BuildRequest<'a>,
    dialect: CDialect,
    compiler: Compiler,
    fingerprint: ToolFingerprint,
    /// The flags that come before the source file and the user's flags.
    base_flags: Vec<OsString>,
    /// This must stay alive until the build ends, because it may be a temporary directory.
    fallback_header: Option<Artifact>,
    has_compiled: Cell<bool>,
    /// Identifies the preprocessed text and the flags, once they are known.
    text_hash: OnceCell<String>,
}

impl<'a> CCompilation<'a> {
    pub fn new(
        request: &'a BuildRequest,
        dialect: CDialect,
        standard: CStandard,
    ) -> Result<CCompilation<'a>> {
        let fingerprint = request.tool.fingerprint(os_strings!["--version"])?;
        let compiler = Compiler::identify(&fingerprint.version_text());
        let mut base_flags = os_strings![
            "-O2",
            ..request.judge_macros(&["-DONLINE_JUDGE", "-DBOJ"]),
            standard.flag,
            ..compiler.compatibility_flags(dialect.is_cpp())
        ];
        if request.build_options.sanitize {
            base_flags.extend(os_strings![..SANITIZER_FLAGS]);
        }
        if testlib::is_used(request) {
            base_flags.extend(testlib::flags(request, compiler));
        }
        let fallback_header = if dialect.is_cpp() { Some(fallback_header::build()?) } else { None };
        let has_compiled = Cell::new(false);
        Ok(CCompilation {
            request,
            dialect,
            compiler,
            fingerprint,
            base_flags,
            fallback_header,
            has_compiled,
            text_hash: OnceCell::new(),
        })
    }

    /// Returns true once the source has been compiled to an object file. Any error after that comes
    /// from the linker, where the language standard plays no part.
    pub fn has_compiled(&self) -> bool {
        self.has_compiled.get()
    }

    /// Records that this attempt failed and that a newer standard worked, so that the same text is
    /// not compiled in vain again.
    pub fn remember_failure(&self) {
        if let Some(hash) = self.text_hash.get() {
            cache::count_miss(&(NEEDS_NEWER_STANDARD, hash));
        }
    }

    pub fn build(&self, input: CompilerInput) -> Result<Program> {
        let mut runnable = if self.dialect.is_cpp() {
            self.build_with_precompiled_header(input)?
        } else {
            self.build_with(input, None)?
        };

        let directory = runnable.artifact.as_ref().map(|artifact| &artifact.path);
        if directory.is_some_and(|directory| directory.join(DYNAMIC_LINK_MARKER).exists()) {
            runnable.build_notes.push(format!(
                "{} cannot be linked statically, so a judge that does that would reject it; the \
                 usual causes are a huge array, or a global with the name of a C library function",
                escape::path(&self.request.source)
            ));
        }
        if self.request.build_options.sanitize {
            runnable.env.extend(SANITIZER_ENV.map(|(name, value)| EnvChange::set(name, value)));
        }
        Ok(runnable)
    }

    /// Builds C++, with a precompiled `bits/stdc++.h` if one is available and works.
    fn build_with_precompiled_header(&self, input: CompilerInput) -> Result<Program> {
        let flags = os_strings![..self.preprocessor_flags(None), ..self.request.user_flags()];
        let Some(header) =
            precompiled_header::find_or_build(self.request, &self.fingerprint, &flags)
        else {
            return self.build_with(input, None);
        };

        match self.build_with(input, Some(&header.artifact)) {
            Ok(mut runnable) => {
                if header.is_new {
                    let note = "bits/stdc++.h has been precompiled to speed up later builds";
                    runnable.build_notes.push(note.into());
                }
                Ok(runnable)
            }
            Err(error) if is_precompiled_header_error(&error) || !header.artifact.is_intact() => {
                header.artifact.discard();
                self.build_with(input, None)
            }
            Err(error) => Err(error),
        }
    }

    fn build_with(&self, input: CompilerInput, header: Option<&Artifact>) -> Result<Program> {
        let request = self.request;
        // `-x none` lets the compiler recognise any files among the user's flags by their
        // extensions.
        let source = os_strings!["-x", self.dialect.name, &request.source, "-x", "none"];
        let arguments =
            os_strings![..self.preprocessor_flags(header), ..source, ..request.user_flags()];
        let text = self.preprocess(&arguments, header)?;
        let input =
            if self.has_pragma_that_defines_macros() { CompilerInput::Original } else { input };
        if input == CompilerInput::Original || preprocessed::has_user_assembly(&text) {
            request.inputs.mark_incomplete();
        }

        // The preprocessor's output only names a precompiled header, so its checksum is needed too.
        let settings = (
            &self.fingerprint,
            &arguments,
            header.map(|header| &header.checksum),
            &text,
            request.build_options.is_helper,
        );
        request.build_native(&settings, &|directory, executable| {
            let hash = self.text_hash.get_or_init(|| cache::hash_to_hex(&settings));
            let is_known_to_fail = cache::has_missed(&(NEEDS_NEWER_STANDARD, hash));
            if is_known_to_fail && input == CompilerInput::Preprocessed {
                bail!(NEEDS_NEWER_STANDARD);
            }
            if !request.has_cacheable_flags() {
                // An unknown flag may name further sources or libraries, so a single command
                // both compiles and links.
                let command = os_strings![..&arguments, ..self.linker_flags(), "-o", executable];
                return request.compile_in(directory, command);
            }
            let object = directory.join(OBJECT_FILE);
            match input {
                CompilerInput::Preprocessed => {
                    // Some warnings, such as those about indentation and macros, cannot be given
                    // for preprocessed text, and others would have the wrong columns.
                    if compiler_warnings::are_requested(request.user_flags()) {
                        self.compile_original(&arguments, directory, &object)?;
                    }
                    self.compile_preprocessed(&text, directory, &object)?;
                }
                CompilerInput::Original => self.compile_original(&arguments, directory, &object)?,
            }
            self.has_compiled.set(true);
            self.link(&object, directory, executable)?;
            Ok(fs::remove_file(object)?)
        })
    }

    /// Returns true for C source in which a pragma may define macros such as `__AVX2__`. GCC does
    /// that when it compiles C, but not when it only preprocesses, so the program would differ.
    fn has_pragma_that_defines_macros(&self) -> bool {
        let inputs = self.request.inputs;
        !self.dialect.is_cpp()
            && ["GCC target", "GCC optimize"].iter().any(|text| inputs.contains_text(text))
    }

    /// Compiles the user's own files, and keeps the warnings if they were asked for.
    fn compile_original(
        &self,
        arguments: &[OsString],
        directory: &Path,
        object: &Path,
    ) -> Result<()> {
        let warnings = self.compile(arguments, directory, object)?;
        compiler_warnings::save(directory, self.request.user_flags(), &warnings)
    }

    fn preprocessor_flags(&self, precompiled_header: Option<&Artifact>) -> Vec<OsString> {
        let mut flags = self.base_flags.clone();
        if let Some(header) = &self.fallback_header {
            // `-idirafter` is searched last, so the real header is used wherever there is one.
            flags.extend(os_strings!["-idirafter", &header.path]);
        }
        if let Some(header) = precompiled_header {
            flags.extend(os_strings!["-I", &header.path, "-fpch-preprocess"]);
        }
        flags
    }

    /// Runs the preprocessor, and adds the files that it read to the inputs even if it fails.
    fn preprocess(&self, arguments: &[OsString], header: Option<&Artifact>) -> Result<Vec<u8>> {
        let BuildRequest { tool, inputs, .. } = self.request;
        let execution = tool.run_unchecked(os_strings![..arguments, "-E"])?;

        let is_our_own = |path: &Path| header.is_some_and(|header| path.starts_with(&header.path));
        let mut files = preprocessed::user_headers(&execution.stdout);
        files.extend(self.request.user_flags().iter().map(Into::into));
        for path in files.iter().filter(|path| path.is_file() && !is_our_own(path)) {
            inputs.read(path)?;
        }
        Ok(tool.check(execution).map_err(explain_missing_header)?.stdout)
    }

    fn compile_preprocessed(&self, text: &[u8], directory: &Path, object: &Path) -> Result<()> {
        let file = directory.join(PREPROCESSED_FILE);
        fs::write(&file, text)?;
        let language = if self.dialect.is_cpp() { "c++-cpp-output" } else { "cpp-output" };
        let flags = os_strings![..&self.base_flags, ..self.request.user_flags()];
        self.compile(&os_strings![..flags, "-x", language, &file], directory, object)?;
        Ok(fs::remove_file(file)?)
    }

    /// Compiles to an object file, and returns the compiler's warnings.
    fn compile(&self, arguments: &[OsString], directory: &Path, object: &Path) -> Result<String> {
        let tool = &self.request.tool;
        let arguments = os_strings![..arguments, "-c", "-o", object];
        tool.build_with_warnings(directory, arguments.clone()).or_else(|error| {
            match self.compiler.flag_to_avoid(&error.to_string()) {
                Some(flag) => tool.build_with_warnings(directory, os_strings![..arguments, flag]),
                None => Err(error),
            }
        })
    }

    /// Links statically if that works, and otherwise dynamically.
    fn link(&self, object: &Path, directory: &Path, executable: &Path) -> Result<()> {
        let tool = &self.request.tool;
        let flags = os_strings![..&self.base_flags, ..self.request.user_flags()];
        // These flags make a static executable a third of its size.
        let is_stripped = cfg!(target_os = "linux") && !self.request.build_options.sanitize;
        let strip = if is_stripped { &["-s", "-Wl,--gc-sections"][..] } else { &[] };
        let arguments =
            os_strings![..flags, object, ..self.linker_flags(), ..strip, "-o", executable];
        if !self.can_link_statically() {
            return tool.build_in(directory, arguments);
        }
        // The Baekjoon Online Judge links statically too, and the program starts twice as fast.
        match tool.build_in(directory, os_strings![..&arguments, "-static"]) {
            Err(error) if !is_machine_error(&error) => {
                tool.build_in(directory, arguments)?;
                Ok(fs::write(directory.join(DYNAMIC_LINK_MARKER), "")?)
            }
            result => result,
        }
    }

    fn linker_flags(&self) -> Vec<OsString> {
        let stack_flag = stack::linker_flag(self.request.stack_size());
        os_strings![..self.compiler.math_library_flag(), ..stack_flag]
    }

    fn can_link_statically(&self) -> bool {
        // The sanitizers need dynamic linking.
        if self.request.build_options.sanitize {
            return false;
        }
        if cfg!(windows) {
            return true;
        }
        cfg!(target_os = "linux")
            && !self.request.build_options.is_helper
            && self.has_static_library("c")
            && (!self.dialect.is_cpp() || self.has_static_library("stdc++"))
    }

    fn has_static_library(&self, name: &str) -> bool {
        // The compiler prints an absolute path if it finds the library, and only the name if not.
        let stdout = self.request.tool.run(os_strings![format!("-print-file-name=lib{name}.a")]);
        stdout.is_ok_and(|path| path.starts_with(b"/"))
    }
}

/// Replaces the error for a library that is missing with advice on how to get it.
fn explain_missing_header(error: anyhow::Error) -> anyhow::Error {
    let message = format!("{error:#}");
    let is_missing = |line: &&str| line.contains("No such file") || line.contains("file not found");
    match message.lines().find(is_missing) {
        Some(line) if line.contains("boost/") => MissingToolchain(BOOST_ADVICE.into()).into(),
        Some(line) if line.contains("testlib.h") => anyhow::anyhow!(testlib::ADVICE),
        _ => error,
    }
}

/// Returns true if a compiler error may have been caused by a corrupt precompiled header.
fn is_precompiled_header_error(error: &anyhow::Error) -> bool {
    const SYMPTOMS: [&str; 4] =
        ["PCH file", ".h.gch", "precompiled header", "internal compiler error"];
    let message = format!("{error:#}");
    SYMPTOMS.iter().any(|symptom| message.contains(symptom))
}
