//! The table of built-in languages, and the lookup of a language by file extension.
//!
//! An ordinary language is one row of [`BUILTIN_LANGUAGES`] with [`Recipe::Commands`]. Only one
//! that needs more than two command lines gets a variant of its own, and a file in `recipes/`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::limits::{Allowance, LanguageLimits};
use crate::os::EnvChange;

/// The limits that the problem itself sets. They apply to languages that compile to native code
/// without a runtime, and to programs in no known language.
pub const NATIVE_LIMITS: LanguageLimits =
    LanguageLimits { cpu_time: Duration::from_secs(1), memory_megabytes: 512 };

/// The limits for compiled languages that have a garbage collector.
const MANAGED_LIMITS: LanguageLimits =
    LanguageLimits { cpu_time: Duration::from_secs(3), memory_megabytes: 1024 };

/// The limits for interpreted languages.
const INTERPRETED_LIMITS: LanguageLimits =
    LanguageLimits { cpu_time: Duration::from_secs(5), memory_megabytes: 1024 };

/// An empty program needs most of this under a virtual machine or an interpreter.
const RUNTIME_MEGABYTES: u64 = 64;

/// The allowance for Java, Kotlin and C#.
const MANAGED_ALLOWANCE: Allowance = Allowance {
    time_factor: 2,
    extra_seconds: 1,
    memory_factor: 2,
    extra_megabytes: 16,
    min_megabytes: RUNTIME_MEGABYTES,
};

/// The allowance for Python and Ruby.
const INTERPRETED_ALLOWANCE: Allowance = Allowance {
    time_factor: 3,
    extra_seconds: 2,
    memory_factor: 2,
    extra_megabytes: 32,
    min_megabytes: RUNTIME_MEGABYTES,
};

/// A programming language: how to recognise its files, build them and run them.
#[derive(Clone, Copy)]
pub struct Language {
    /// The extensions of its source files, without the dot.
    extensions: &'static [&'static str],
    /// The names of the compilers or interpreters that can be used, in order of preference.
    pub(super) tools: &'static [&'static str],
    /// How the names of the programs that run it start, by which a `-c` command is recognised.
    runtimes: &'static [&'static str],
    /// The words that follow "install" in the error for when none of the tools is on `PATH`.
    pub(super) install_hint: &'static str,
    /// How its source files are built and started.
    pub(super) recipe: Recipe,
    /// The limits that apply unless others are requested.
    pub default_limits: LanguageLimits,
    /// What it gets on top of limits that are stated for C and C++.
    pub(super) allowance: Allowance,
    /// The names and values of the environment variables that are set for its tools and programs.
    env_to_set: &'static [(&'static str, &'static str)],
    /// The environment variables that are removed, because they could change what a program does.
    env_to_remove: &'static [&'static str],
    /// The text that its runtime prints when it reaches its own heap limit.
    pub(super) out_of_memory_message: Option<&'static str>,
    /// Whether its programs are in the habit of opening `./dev/stdin`.
    pub(super) needs_device_link: bool,
}

/// Selects the code in `recipes/` that builds a language.
#[derive(Clone, Copy)]
pub enum Recipe {
    /// C or C++.
    C(CDialect),
    Rust,
    Go,
    Java,
    Kotlin,
    CSharp,
    Python,
    Node,
    Ruby,
    /// Command lines in which `{source}` and `{out}` stand for paths, as in the settings file.
    /// `build` is empty for an interpreted language.
    Commands {
        build: &'static [&'static str],
        run: &'static [&'static str],
    },
}

impl Recipe {
    /// Returns true if the recipe runs a compiler, which can receive the user's build flags.
    pub fn has_compiler(self) -> bool {
        !matches!(
            self,
            Recipe::Python | Recipe::Node | Recipe::Ruby | Recipe::Commands { build: [], .. }
        )
    }
}

/// The differences between building C and building C++.
#[derive(Clone, Copy)]
pub struct CDialect {
    /// The name of the language for the compiler's `-x` flag.
    pub name: &'static str,
    /// The standard that is tried first.
    pub default_standard: CStandard,
    /// The standards to try, in order, if the source does not compile with the default one.
    pub newer_standards: &'static [CStandard],
}

impl CDialect {
    /// Returns true for C++ and false for C.
    pub fn is_cpp(self) -> bool {
        self.name == "c++"
    }
}

/// One version of the C or C++ standard.
#[derive(Clone, Copy)]
pub struct CStandard {
    /// The name that is shown to the user.
    pub name: &'static str,
    /// The compiler flag that selects it.
    pub flag: &'static str,
}

/// The C language. Other entries in the table take from it the fields that they do not set.
const C: Language = Language {
    extensions: &["c"],
    tools: &["gcc", "cc", "clang"],
    runtimes: &[],
    install_hint: "a C compiler (gcc or clang)",
    recipe: Recipe::C(CDialect {
        name: "c",
        default_standard: CStandard { name: "C11", flag: "-std=gnu11" },
        newer_standards: &[CStandard { name: "C23", flag: "-std=gnu2x" }],
    }),
    default_limits: NATIVE_LIMITS,
    allowance: Allowance::NONE,
    env_to_set: &[],
    env_to_remove: &[],
    out_of_memory_message: None,
    needs_device_link: false,
};

/// The Java language. Kotlin shares its limits and its environment.
const JAVA: Language = Language {
    extensions: &["java"],
    tools: &["javac"],
    runtimes: &["java", "kotlin"],
    install_hint: "a JDK (such as default-jdk or openjdk)",
    recipe: Recipe::Java,
    default_limits: MANAGED_LIMITS,
    allowance: MANAGED_ALLOWANCE,
    // In the C locale, Java cannot create or open the file for a class with a non-ASCII name.
    env_to_set: &[("LC_ALL", "C.UTF-8")],
    env_to_remove: &["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS"],
    out_of_memory_message: Some("java.lang.OutOfMemoryError"),
    ..C
};

const PYTHON: Language = Language {
    extensions: &["py", "py3"],
    // On Windows, `python` and `python3` may be Microsoft Store aliases, so `py` comes first.
    tools: if cfg!(windows) { &["py", "python", "python3"] } else { &["python3", "python"] },
    runtimes: &["python", "pypy"],
    install_hint: "Python 3",
    recipe: Recipe::Python,
    default_limits: INTERPRETED_LIMITS,
    allowance: INTERPRETED_ALLOWANCE,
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
    ..C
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

/// Every language that works without an entry in the settings file.
const BUILTIN_LANGUAGES: &[Language] = &[
    C,
    Language {
        extensions: &["cc", "cpp", "cxx", "c++", "C"],
        tools: &["g++", "c++", "clang++"],
        install_hint: "a C++ compiler (g++ or clang)",
        recipe: Recipe::C(CDialect {
            name: "c++",
            default_standard: CStandard { name: "C++17", flag: "-std=gnu++17" },
            newer_standards: &[
                CStandard { name: "C++20", flag: "-std=gnu++20" },
                CStandard { name: "C++23", flag: "-std=gnu++2b" },
            ],
        }),
        ..C
    },
    Language {
        extensions: &["rs"],
        tools: &["rustc"],
        install_hint: "Rust (with rustup)",
        recipe: Recipe::Rust,
        allowance: Allowance { extra_megabytes: 16, ..Allowance::NONE },
        env_to_remove: &["RUST_MIN_STACK"],
        ..C
    },
    Language {
        extensions: &["go"],
        tools: &["go"],
        install_hint: "Go",
        recipe: Recipe::Go,
        default_limits: MANAGED_LIMITS,
        allowance: Allowance { extra_seconds: 2, extra_megabytes: 512, ..Allowance::NONE },
        env_to_set: &[("GOMAXPROCS", "2"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0")],
        env_to_remove: &["GOARCH", "GODEBUG", "GOFLAGS", "GOGC", "GOOS"],
        ..C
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
        default_limits: MANAGED_LIMITS,
        allowance: MANAGED_ALLOWANCE,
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
        ..C
    },
    Language {
        extensions: &["rb"],
        tools: &["ruby"],
        runtimes: &["ruby"],
        install_hint: "Ruby",
        recipe: Recipe::Ruby,
        default_limits: INTERPRETED_LIMITS,
        allowance: INTERPRETED_ALLOWANCE,
        env_to_remove: &["RUBYOPT"],
        ..C
    },
    PYTHON,
    PYTHON_2,
    Language {
        extensions: &["js"],
        tools: &["node", "nodejs"],
        runtimes: &["node"],
        install_hint: "Node.js",
        recipe: Recipe::Node,
        default_limits: INTERPRETED_LIMITS,
        allowance: Allowance { extra_megabytes: 0, ..INTERPRETED_ALLOWANCE },
        env_to_set: &[],
        env_to_remove: &["NODE_OPTIONS", "NODE_DEBUG", "NODE_V8_COVERAGE"],
        out_of_memory_message: Some("JavaScript heap out of memory"),
        needs_device_link: true,
    },
];

impl Language {
    /// Creates a language that the settings file defines.
    ///
    /// If it replaces a built-in language, it keeps that language's limits and environment.
    /// Otherwise it gets those of C.
    pub fn custom(extension: &str, build: Vec<String>, run: Vec<String>) -> Language {
        let example_file = format!("x.{extension}");
        let defaults = Language::for_path(Path::new(&example_file), &[]).unwrap_or(C);
        Language {
            extensions: leak_strings(vec![extension.to_owned()]),
            tools: &[],
            install_hint: "it, or change the command in the settings file",
            recipe: Recipe::Commands { build: leak_strings(build), run: leak_strings(run) },
            ..defaults
        }
    }

    /// Finds the language of a file from its extension, searching `custom` before the built-in
    /// ones.
    ///
    /// Letter case is ignored unless there is an exact match, so `.C` is C++ and `.PY` is Python.
    pub fn for_path(path: &Path, custom: &[Language]) -> Option<Language> {
        let extension = path.extension()?;
        let languages = || custom.iter().chain(BUILTIN_LANGUAGES).copied();

        let matches_exactly =
            |language: &Language| language.extensions.iter().any(|&known| extension == known);
        let matches_ignoring_case = |language: &Language| {
            language.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        languages().find(matches_exactly).or_else(|| languages().find(matches_ignoring_case))
    }

    /// Finds the language that a command line runs, from its runtime or else from a source file.
    pub(super) fn of_command(words: &[PathBuf]) -> Option<Language> {
        let program = words.first()?.file_name()?.to_str()?;
        let is_run_by_it =
            |language: &Language| language.runtimes.iter().any(|name| program.starts_with(name));
        let by_runtime = BUILTIN_LANGUAGES.iter().copied().find(is_run_by_it);
        by_runtime.or_else(|| words.iter().find_map(|path| Language::for_path(path, &[])))
    }

    /// Lists the extensions of the built-in languages for a message, as in ".c, .cc, .cpp".
    pub fn builtin_extension_list() -> String {
        let extensions = BUILTIN_LANGUAGES.iter().flat_map(|language| language.extensions);
        extensions.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn is_python_3(&self) -> bool {
        matches!(self.recipe, Recipe::Python) && self.has_same_extensions(&PYTHON)
    }

    /// Returns true if the two are the same language, judging by their extensions.
    pub(super) fn has_same_extensions(&self, other: &Language) -> bool {
        self.extensions == other.extensions
    }

    /// Returns the changes to the environment that the language's tools and programs need.
    pub(super) fn environment(&self) -> Vec<EnvChange> {
        let mut env = Vec::new();
        for &(name, value) in self.env_to_set {
            env.push(EnvChange::set(name, value));
        }
        for &name in self.env_to_remove {
            env.push(EnvChange::remove(name));
        }
        env
    }
}

/// Leaks a few short strings, so that a custom language can have the same type as a built-in one.
fn leak_strings(strings: Vec<String>) -> &'static [&'static str] {
    strings.into_iter().map(|string| &*string.leak()).collect::<Vec<_>>().leak()
}
