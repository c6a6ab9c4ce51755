//! Builds C and C++ with GCC or Clang.
//!
//! The preprocessor's output holds the source and every header that it uses. That output is both
//! the cache key and the text that is compiled, so the two cannot differ.

mod compiler;
mod headers;
mod preprocessed;

use std::cell::Cell;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};
use bstr::ByteSlice;
use compiler::Compiler;

use crate::os::{EnvChange, stack};
use crate::program::cache::{self, Artifact};
use crate::program::errors::{MissingToolchain, is_machine_error};
use crate::program::language::Recipe;
use crate::program::prepared::Program;
use crate::program::tool::{EXECUTABLE_NAME, Tool, ToolOutput};
use crate::program::util::os_strings;
use crate::text::escape;

/// The name and the flag of each standard, in the order in which they are tried.
const C_STANDARDS: &[(&str, &str)] = &[("C11", "-std=gnu11"), ("C23", "-std=gnu2x")];
const CPP_STANDARDS: &[(&str, &str)] =
    &[("C++17", "-std=gnu++17"), ("C++20", "-std=gnu++20"), ("C++23", "-std=gnu++2b")];

/// Leak detection is off, because no judge rejects a solution for leaking memory.
const SANITIZER_ENV: [(&str, &str); 2] =
    [("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"), ("UBSAN_OPTIONS", "print_stacktrace=1")];

/// What compilers say about a corrupt precompiled header.
const BAD_HEADER_SYMPTOMS: [&str; 4] =
    ["PCH file", ".h.gch", "precompiled header", "internal compiler error"];

const NEEDS_NEWER_STANDARD: &str = "it needs a newer -std flag";
const OBJECT_FILE: &str = "solution.o";

struct Compilation<'a> {
    tool: &'a Tool<'a>,
    is_cpp: bool,
    version: Vec<u8>,
    compiler: Compiler,
    /// Those that come before the source file and the user's flags, for the current standard.
    flags: Vec<OsString>,
    /// The user's own files give errors their exact positions, but that build cannot be cached.
    uses_originals: bool,
    /// It has a `bits/stdc++.h` for the C++ libraries that lack one.
    fallback_header: Option<Artifact>,
    /// Any error after compiling comes from the linker, where the standard plays no part.
    has_compiled: Cell<bool>,
    /// Identifies the preprocessed text and the flags of the last attempt that was not cached.
    attempt_hash: Cell<Option<u64>>,
}

/// Builds with the oldest standard that works. If none does, the error is the one that is most
/// likely to show the real mistake.
pub fn build(tool: &Tool) -> Result<Program> {
    let request = tool.request;
    let is_cpp = request.language.recipe == Recipe::Cpp;
    let version = tool.run(os_strings!["--version"])?.stdout;
    let mut compilation = Compilation {
        tool,
        is_cpp,
        compiler: Compiler::identify(&version.to_str_lossy()),
        version,
        flags: Vec::new(),
        // Such a pragma may define macros such as `__AVX2__`. GCC does that when it compiles C, but
        // not when it only preprocesses, so the program would differ.
        uses_originals: !is_cpp
            && ["GCC target", "GCC optimize"].iter().any(|text| request.inputs.contains_text(text)),
        fallback_header: is_cpp.then(headers::build_fallback).transpose()?,
        has_compiled: Cell::new(false),
        attempt_hash: Cell::new(None),
    };
    let standards = if is_cpp { CPP_STANDARDS } else { C_STANDARDS };
    let count = if request.has_flag("-std=") { 1 } else { standards.len() };

    let mut best: Option<(usize, Error)> = None;
    let mut failed_attempts = Vec::new();
    for index in 0..count {
        let error = match compilation.build(standards, index) {
            Ok(program) => {
                // The same text need not be compiled in vain again.
                for hash in failed_attempts {
                    cache::count_miss(&(NEEDS_NEWER_STANDARD, hash));
                }
                return Ok(program);
            }
            Err(error) if is_machine_error(&error) || compilation.has_compiled.get() => {
                return Err(error);
            }
            Err(error) => error,
        };
        failed_attempts.extend(compilation.attempt_hash.take());
        let new = format!("{error:#}");
        match best.as_ref().map(|(_, error)| format!("{error:#}")) {
            // Such an error is unrelated to the standard, so an even newer one will not help.
            Some(old) if new == old && !new.contains("std") => break,
            // This one may only mean that the compiler is too old for the flag.
            Some(_) if new.contains("-std") => {}
            Some(old) if new.matches("error").count() >= old.matches("error").count() => {}
            _ => best = Some((index, error)),
        }
    }

    let (index, error) = best.expect("the default standard is always tried");
    if !request.has_cacheable_flags() {
        return Err(error);
    }
    // Errors in preprocessed text have the wrong columns and do not show macros, so the user gets
    // those of the original. In rare cases, as with `-Werror`, the original even compiles.
    compilation.uses_originals = true;
    compilation.build(standards, index)
}

impl Compilation<'_> {
    fn build(&mut self, standards: &[(&str, &str)], index: usize) -> Result<Program> {
        let request = self.tool.request;
        let (name, flag) = standards[index];
        self.flags = self.compiler.flags(request, flag);
        let mut program = self.build_with_any_header()?;
        if index > 0 {
            let (source, default) = (escape::path(request.source), standards[0].0);
            program.build_notes.push(format!(
                "{source} needs {name} ({flag}); a judge that uses {default} would not compile it"
            ));
        }
        if request.options.sanitize {
            program.env.extend(SANITIZER_ENV.map(|(name, value)| EnvChange::set(name, value)));
        }
        Ok(program)
    }

    /// Uses a precompiled `bits/stdc++.h` if one is available and works.
    fn build_with_any_header(&self) -> Result<Program> {
        let flags = os_strings![..self.preprocessor_flags(None), ..self.tool.request.flags];
        let Some((header, is_new)) = headers::precompiled(self.tool, &self.version, &flags) else {
            return self.build_with(None);
        };
        let blames_header = |error: &Error| {
            BAD_HEADER_SYMPTOMS.iter().any(|symptom| format!("{error:#}").contains(symptom))
        };
        match self.build_with(Some(&header)) {
            Ok(mut program) if is_new => {
                let note = "bits/stdc++.h has been precompiled to speed up later builds";
                program.build_notes.push(note.into());
                Ok(program)
            }
            Err(error) if blames_header(&error) || !header.is_intact() => {
                header.discard();
                self.build_with(None)
            }
            result => result,
        }
    }

    fn build_with(&self, header: Option<&Artifact>) -> Result<Program> {
        let (tool, request) = (self.tool, self.tool.request);
        // `-x none` lets the compiler recognise any files among the user's flags by their
        // extensions.
        let language = if self.is_cpp { "c++" } else { "c" };
        let source = os_strings!["-x", language, request.source, "-x", "none"];
        let arguments = os_strings![..self.preprocessor_flags(header), ..source, ..request.flags];
        let text = self.preprocess(&arguments, header)?;
        if self.uses_originals || preprocessed::has_user_assembly(&text) {
            request.inputs.is_complete.set(false);
        }

        // The preprocessor's output only names a precompiled header, so its checksum is needed too.
        let checksum = header.map(|header| header.checksum);
        let settings = (&self.version, &arguments, checksum, &text, request.options.is_helper);
        tool.build_native(&settings, &|directory| {
            let hash = cache::hash_of(&(tool.fingerprint()?, settings));
            self.attempt_hash.set(Some(hash));
            if !self.uses_originals && cache::has_missed(&(NEEDS_NEWER_STANDARD, hash)) {
                bail!(NEEDS_NEWER_STANDARD);
            }
            if !request.has_cacheable_flags() {
                // An unknown flag may name further sources or libraries, so a single command
                // both compiles and links.
                let arguments = os_strings![..&arguments, ..self.linker_flags(directory)];
                return tool.note_warnings(directory, &tool.build_in(directory, arguments)?);
            }
            // Some warnings, such as those about indentation and macros, cannot be given for
            // preprocessed text, and others would have the wrong columns.
            if self.uses_originals || request.wants_warnings() {
                tool.note_warnings(directory, &self.compile(&arguments, directory)?)?;
            }
            if !self.uses_originals {
                let file = directory.join("preprocessed");
                fs::write(&file, &text)?;
                let language = if self.is_cpp { "c++-cpp-output" } else { "cpp-output" };
                let arguments = os_strings![..&self.flags, ..request.flags, "-x", language, &file];
                self.compile(&arguments, directory)?;
                fs::remove_file(file)?;
            }
            self.has_compiled.set(true);
            self.link(directory)?;
            Ok(fs::remove_file(directory.join(OBJECT_FILE))?)
        })
    }

    fn preprocessor_flags(&self, precompiled_header: Option<&Artifact>) -> Vec<OsString> {
        let mut flags = self.flags.clone();
        if let Some(header) = &self.fallback_header {
            // `-idirafter` is searched last, so the real header is used wherever there is one.
            flags.extend(os_strings!["-idirafter", &header.path]);
        }
        if let Some(header) = precompiled_header {
            flags.extend(os_strings!["-I", &header.path, "-fpch-preprocess"]);
        }
        flags
    }

    /// The files that the preprocessor reads are added to the inputs even if it fails.
    fn preprocess(&self, arguments: &[OsString], header: Option<&Artifact>) -> Result<Vec<u8>> {
        let output = self.tool.run_unchecked(os_strings![..arguments, "-E"])?;
        let is_our_own = |path: &Path| header.is_some_and(|header| path.starts_with(&header.path));
        let mut files = preprocessed::user_headers(&output.stdout);
        files.extend(self.tool.request.flags.iter().map(PathBuf::from));
        for path in files.iter().filter(|path| path.is_file() && !is_our_own(path)) {
            self.tool.request.inputs.read(path)?;
        }
        Ok(self.tool.check(output).map_err(explain_missing_header)?.stdout)
    }

    fn compile(&self, arguments: &[OsString], directory: &Path) -> Result<ToolOutput> {
        let arguments = os_strings![..arguments, "-c", "-o", directory.join(OBJECT_FILE)];
        match self.tool.build_in(directory, arguments.clone()) {
            // Clang reserves the names of library functions, such as `free`, even without their
            // headers. The flag can make a program slower, so it is used only when it is needed.
            Err(error)
                if self.compiler.is_clang()
                    && error.to_string().contains("as different kind of symbol") =>
            {
                self.tool.build_in(directory, os_strings![..arguments, "-fno-builtin"])
            }
            result => result,
        }
    }

    /// Baekjoon links statically too, and such a program starts twice as fast.
    fn link(&self, directory: &Path) -> Result<()> {
        let (tool, request) = (self.tool, self.tool.request);
        let object = directory.join(OBJECT_FILE);
        let mut arguments =
            os_strings![..&self.flags, ..request.flags, object, ..self.linker_flags(directory)];
        if cfg!(target_os = "linux") && !request.options.sanitize {
            // These flags make a static executable a third of its size.
            arguments.extend(os_strings!["-s", "-Wl,--gc-sections"]);
        }
        if self.can_link_statically() {
            match tool.build_in(directory, os_strings![..&arguments, "-static"]) {
                Err(error) if !is_machine_error(&error) => {}
                result => return result.map(drop),
            }
            let note = "cannot be linked statically, so a judge that does that would reject it; the \
                        usual causes are a huge array, or a global with the name of a C library function";
            cache::add_note(directory, &format!("{} {note}", escape::path(request.source)))?;
        }
        tool.build_in(directory, arguments).map(drop)
    }

    fn linker_flags(&self, directory: &Path) -> Vec<OsString> {
        // Microsoft's C library already includes the mathematical functions.
        let math_library = (self.compiler != Compiler::ClangForMsvc).then_some("-lm");
        let stack_flag = stack::linker_flag(self.tool.request.stack_bytes());
        os_strings![..math_library, ..stack_flag, "-o", directory.join(EXECUTABLE_NAME)]
    }

    fn can_link_statically(&self) -> bool {
        let options = self.tool.request.options;
        let has_library = |name: &str| {
            // The compiler prints an absolute path if it finds the library, and only the name if not.
            let output = self.tool.run(os_strings![format!("-print-file-name=lib{name}.a")]);
            output.is_ok_and(|output| output.stdout.starts_with(b"/"))
        };
        let has_libraries = || has_library("c") && (!self.is_cpp || has_library("stdc++"));
        // The sanitizers need dynamic linking.
        !options.sanitize
            && (cfg!(windows)
                || (cfg!(target_os = "linux") && !options.is_helper && has_libraries()))
    }
}

/// Replaces the error for a library that is missing with advice on how to get it.
fn explain_missing_header(error: Error) -> Error {
    const BOOST: &str = "it needs the Boost library: install it, for example as libboost-dev";
    const TESTLIB: &str = "testlib.h is missing: download it from https://github.com/MikeMirzayanov/testlib \
         and put it beside the source, or in files/ or third_party/testlib/ of a directory above it";
    let is_missing = |line: &&str| line.contains("No such file") || line.contains("file not found");
    match format!("{error:#}").lines().find(is_missing) {
        Some(line) if line.contains("boost/") => MissingToolchain(BOOST.into()).into(),
        Some(line) if line.contains("testlib.h") => anyhow!(TESTLIB),
        _ => error,
    }
}
