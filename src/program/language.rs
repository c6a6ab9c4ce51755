//! The table of built-in languages, and the lookup of a language by file extension.
//!
//! An ordinary language is one row of [`BUILTIN_LANGUAGES`] with [`Recipe::Commands`]. Only one
//! that needs more than two command lines gets a variant of its own, and code in `recipes/`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::limits::{Allowance, LanguageLimits, RequestedLimits};
use crate::os::EnvChange;

#[derive(Clone, Copy)]
pub struct Language {
    pub(super) extensions: &'static [&'static str],
    /// The compilers or interpreters that can be used, in order of preference.
    pub(super) tools: &'static [&'static str],
    /// How the names of the programs that run it start, by which a `-c` command is recognised.
    runtimes: &'static [&'static str],
    /// The words that follow "install" in the error for a missing tool.
    pub(super) install_hint: &'static str,
    pub(super) recipe: Recipe,
    pub default_limits: LanguageLimits,
    allowance: Allowance,
    env_to_set: &'static [(&'static str, &'static str)],
    /// These could change what a program does.
    env_to_remove: &'static [&'static str],
    /// The text that its runtime prints when it reaches its own heap limit.
    pub(super) out_of_memory_message: Option<&'static str>,
    /// Whether its programs are in the habit of opening `./dev/stdin`.
    pub(super) needs_device_link: bool,
}

/// Selects the code in `recipes/` that builds a language.
///
/// In `Commands`, `{source}` and `{out}` stand for paths, as in the settings file, and `build` is
/// empty for an interpreted language. `None` is for a file that is executed as it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Recipe {
    None,
    C,
    Cpp,
    Rust,
    Go,
    Java,
    Kotlin,
    CSharp,
    Python,
    Node,
    Ruby,
    Commands { build: &'static [&'static str], run: &'static [&'static str] },
}

impl Recipe {
    pub fn is_c(self) -> bool {
        matches!(self, Recipe::C | Recipe::Cpp)
    }

    pub fn has_compiler(self) -> bool {
        use Recipe::{Commands, Node, Python, Ruby};
        !matches!(self, Recipe::None | Python | Node | Ruby | Commands { build: [], .. })
    }
}

/// A program in no known language. Other rows take from it the fields that they do not set.
pub(super) const NATIVE: Language = Language {
    extensions: &[],
    tools: &[],
    runtimes: &[],
    install_hint: "",
    recipe: Recipe::None,
    default_limits: LanguageLimits { cpu_time: Duration::from_secs(1), memory_megabytes: 512 },
    allowance: Allowance {
        time_factor: 1,
        extra_seconds: 0,
        memory_factor: 1,
        extra_megabytes: 0,
        min_megabytes: 0,
    },
    env_to_set: &[],
    env_to_remove: &[],
    out_of_memory_message: None,
    needs_device_link: false,
};

/// The base for a language with a virtual machine, in which an empty program needs nearly 64 MB.
const MANAGED: Language = Language {
    default_limits: LanguageLimits { cpu_time: Duration::from_secs(3), memory_megabytes: 1024 },
    allowance: Allowance {
        time_factor: 2,
        extra_seconds: 1,
        memory_factor: 2,
        extra_megabytes: 16,
        min_megabytes: 64,
    },
    ..NATIVE
};

const INTERPRETED: Language = Language {
    default_limits: LanguageLimits { cpu_time: Duration::from_secs(5), memory_megabytes: 1024 },
    allowance: Allowance {
        time_factor: 3,
        extra_seconds: 2,
        extra_megabytes: 32,
        ..MANAGED.allowance
    },
    ..NATIVE
};

const JAVA: Language = Language {
    extensions: &["java"],
    tools: &["javac"],
    runtimes: &["java", "kotlin"],
    install_hint: "a JDK (such as default-jdk or openjdk)",
    recipe: Recipe::Java,
    // In the C locale, Java cannot create or open the file for a class with a non-ASCII name.
    env_to_set: &[("LC_ALL", "C.UTF-8")],
    env_to_remove: &["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS"],
    out_of_memory_message: Some("java.lang.OutOfMemoryError"),
    ..MANAGED
};

const PYTHON: Language = Language {
    extensions: &["py", "py3"],
    // On Windows, `python` and `python3` may be Microsoft Store aliases, so `py` comes first.
    tools: if cfg!(windows) { &["py", "python", "python3"] } else { &["python3", "python"] },
    runtimes: &["python", "pypy"],
    install_hint: "Python 3",
    recipe: Recipe::Python,
    env_to_set: &[("PYTHONUTF8", "1"), ("PYTHONHASHSEED", "0")],
    env_to_remove: &[
        "PYTHONDEVMODE",
        "PYTHONINSPECT",
        "PYTHONINTMAXSTRDIGITS",
        "PYTHONIOENCODING",
        "PYTHONMALLOC",
        "PYTHONOPTIMIZE",
        "PYTHONSAFEPATH",
        "PYTHONTRACEMALLOC",
        "PYTHONUNBUFFERED",
        "PYTHONVERBOSE",
        "PYTHONWARNINGS",
    ],
    ..INTERPRETED
};

/// Python 3 as the tools of the Kattis format run it.
pub(super) const PYPY_OR_PYTHON: Language = Language {
    tools: if cfg!(windows) {
        &["pypy3", "py", "python", "python3"]
    } else {
        &["pypy3", "python3", "python"]
    },
    ..PYTHON
};

pub(super) const PYTHON_2: Language = Language {
    extensions: &["py2"],
    tools: &["python2", "python2.7", "pypy2"],
    install_hint: "Python 2",
    ..PYTHON
};

const BUILTIN_LANGUAGES: &[Language] = &[
    Language {
        extensions: &["c"],
        tools: &["gcc", "cc", "clang"],
        install_hint: "a C compiler (gcc or clang)",
        recipe: Recipe::C,
        ..NATIVE
    },
    Language {
        extensions: &["cc", "cpp", "cxx", "c++", "C"],
        tools: &["g++", "c++", "clang++"],
        install_hint: "a C++ compiler (g++ or clang)",
        recipe: Recipe::Cpp,
        ..NATIVE
    },
    Language {
        extensions: &["rs"],
        tools: &["rustc"],
        install_hint: "Rust (with rustup)",
        recipe: Recipe::Rust,
        allowance: Allowance { extra_megabytes: 16, ..NATIVE.allowance },
        env_to_remove: &["RUST_MIN_STACK"],
        ..NATIVE
    },
    Language {
        extensions: &["go"],
        tools: &["go"],
        install_hint: "Go",
        recipe: Recipe::Go,
        default_limits: MANAGED.default_limits,
        allowance: Allowance { extra_seconds: 2, extra_megabytes: 512, ..NATIVE.allowance },
        env_to_set: &[("GOMAXPROCS", "2"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0")],
        env_to_remove: &["GOARCH", "GODEBUG", "GOFLAGS", "GOGC", "GOOS"],
        ..NATIVE
    },
    JAVA,
    Language {
        extensions: &["kt"],
        tools: &["kotlinc"],
        install_hint: "Kotlin",
        recipe: Recipe::Kotlin,
        ..JAVA
    },
    Language {
        extensions: &["cs"],
        tools: &["dotnet", "mcs"],
        runtimes: &["dotnet", "mono"],
        install_hint: "the .NET SDK, or Mono with `mcs`",
        recipe: Recipe::CSharp,
        // Otherwise the user's locale would decide whether numbers have a decimal point or comma.
        env_to_set: &[
            ("LC_ALL", "C.UTF-8"),
            ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_EnableDiagnostics", "0"),
            ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
            ("DOTNET_NOLOGO", "1"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ],
        env_to_remove: &["MONO_ENV_OPTIONS", "MONO_GC_PARAMS"],
        out_of_memory_message: Some("Out of memory"),
        ..MANAGED
    },
    Language {
        extensions: &["rb"],
        tools: &["ruby"],
        runtimes: &["ruby"],
        install_hint: "Ruby",
        recipe: Recipe::Ruby,
        env_to_remove: &["RUBYOPT"],
        ..INTERPRETED
    },
    PYTHON,
    PYTHON_2,
    Language {
        extensions: &["js"],
        tools: &["node", "nodejs"],
        runtimes: &["node"],
        install_hint: "Node.js",
        recipe: Recipe::Node,
        allowance: Allowance { extra_megabytes: 0, ..INTERPRETED.allowance },
        env_to_remove: &["NODE_OPTIONS", "NODE_DEBUG", "NODE_V8_COVERAGE"],
        out_of_memory_message: Some("JavaScript heap out of memory"),
        needs_device_link: true,
        ..INTERPRETED
    },
];

impl Language {
    /// A language of the settings file. If it replaces a built-in one, it keeps that language's
    /// limits and environment.
    pub fn custom(extension: &str, build: Vec<String>, run: Vec<String>) -> Language {
        let (build, run) = (leak_strings(build), leak_strings(run));
        Language {
            extensions: leak_strings(vec![extension.to_owned()]),
            tools: build.get(..1).or(run.get(..1)).unwrap_or_default(),
            install_hint: "it, or change the command in the settings file",
            recipe: Recipe::Commands { build, run },
            ..Language::for_extension(extension.as_ref(), &[]).unwrap_or(NATIVE)
        }
    }

    pub fn for_path(path: &Path, custom: &[Language]) -> Option<Language> {
        Language::for_extension(path.extension()?, custom)
    }

    /// Letter case is ignored unless there is an exact match, so `.C` is C++ and `.PY` is Python.
    pub(super) fn for_extension(extension: &OsStr, custom: &[Language]) -> Option<Language> {
        let find = |is_match: &dyn Fn(&&str) -> bool| {
            let mut languages = custom.iter().chain(BUILTIN_LANGUAGES).copied();
            languages.find(|language| language.extensions.iter().any(is_match))
        };
        find(&|&known| extension == known)
            .or_else(|| find(&|known| extension.eq_ignore_ascii_case(known)))
    }

    /// A command has the limits of the language whose runtime or source file it names.
    pub(super) fn of_command(words: &[PathBuf]) -> Language {
        let program = words.first().and_then(|word| word.file_name()?.to_str()).unwrap_or_default();
        let is_run_by_it =
            |language: &Language| language.runtimes.iter().any(|name| program.starts_with(name));
        let by_runtime = BUILTIN_LANGUAGES.iter().copied().find(is_run_by_it);
        let by_source = words.iter().find_map(|path| Language::for_path(path, &[]));
        let Language { default_limits, allowance, .. } = by_runtime.or(by_source).unwrap_or(NATIVE);
        Language { default_limits, allowance, ..NATIVE }
    }

    /// This is for a message, as in ".c, .cc, .cpp".
    pub fn builtin_extension_list() -> String {
        let extensions = BUILTIN_LANGUAGES.iter().flat_map(|language| language.extensions);
        extensions.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn is_python_3(&self) -> bool {
        self.recipe == Recipe::Python && self.extensions == PYTHON.extensions
    }

    pub(super) fn limits(&self, requested: RequestedLimits) -> LanguageLimits {
        let Allowance { time_factor, extra_seconds, memory_factor, extra_megabytes, min_megabytes } =
            self.allowance;
        let more_time = |time| time * time_factor + Duration::from_secs(extra_seconds);
        let more_memory = |size: u64| (size * memory_factor + extra_megabytes).max(min_megabytes);
        let LanguageLimits { cpu_time, memory_megabytes } = self.default_limits;
        LanguageLimits {
            cpu_time: requested.cpu_time.resolve(cpu_time, more_time),
            memory_megabytes: requested.memory_megabytes.resolve(memory_megabytes, more_memory),
        }
    }

    /// The changes that the language's tools and programs need.
    pub(super) fn environment(&self) -> Vec<EnvChange> {
        let set = self.env_to_set.iter().map(|(name, value)| EnvChange::set(name, value));
        set.chain(self.env_to_remove.iter().copied().map(EnvChange::remove)).collect()
    }
}

/// The built-in recipe for a file, whatever the settings say.
pub(super) fn recipe_of(path: &Path) -> Recipe {
    Language::for_path(path, &[]).unwrap_or(NATIVE).recipe
}

/// Leaks a few short strings, so that a custom language can have the same type as a built-in one.
fn leak_strings(strings: Vec<String>) -> &'static [&'static str] {
    strings.into_iter().map(|string| &*string.leak()).collect::<Vec<_>>().leak()
}
