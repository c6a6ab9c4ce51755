//! The languages that `-s` takes source in.

use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;

use crate::os::EnvVar;

/// Time and MB: the problem's own limits.
pub const NATIVE_LIMITS: (Duration, u64) = (Duration::from_secs(1), 512);

#[derive(Clone, Copy)]
pub struct Language {
    extensions: &'static [&'static str],
    /// The compilers or interpreters that will do, the best first.
    pub tools: &'static [&'static str],
    /// What to install if none of them is on PATH.
    pub install_hint: &'static str,
    pub recipe: Recipe,
    /// Time and MB.
    pub limits: (Duration, u64),
    /// Variables that its tools get, and those that would change what a program does.
    sets: &'static [(&'static str, &'static str)],
    hides: &'static [&'static str],
    /// What its runtime prints when it reaches the memory limit by its own count.
    pub out_of_memory_message: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Recipe {
    /// Its name to the compiler, and the flag and the name of each standard to try.
    C {
        name: &'static str,
        standards: &'static [(&'static str, &'static str)],
    },
    Rust,
    Go,
    Java,
    Kotlin,
    CSharp,
    Python,
    Node,
    Ruby,
    /// Command lines, in which `{source}` and `{out}` stand for paths.
    Commands {
        build: &'static [&'static str],
        run: &'static [&'static str],
    },
}

impl Recipe {
    pub fn has_compiler(self) -> bool {
        !matches!(
            self,
            Recipe::Python | Recipe::Node | Recipe::Ruby | Recipe::Commands { build: [], .. }
        )
    }
}

const C: Language = Language {
    extensions: &["c"],
    tools: &["gcc", "cc", "clang"],
    install_hint: "a C compiler (gcc or clang)",
    recipe: Recipe::C { name: "c", standards: &[("-std=gnu11", "C11"), ("-std=gnu2x", "C23")] },
    limits: NATIVE_LIMITS,
    sets: &[],
    hides: &[],
    out_of_memory_message: None,
};

const JAVA: Language = Language {
    extensions: &["java"],
    tools: &["javac"],
    install_hint: "a JDK (such as default-jdk or openjdk)",
    recipe: Recipe::Java,
    limits: (Duration::from_secs(3), 1024),
    // In the C locale, Java cannot name the file of a class whose name is not ASCII.
    sets: &[("LC_ALL", "C.UTF-8")],
    hides: &["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS"],
    out_of_memory_message: Some("java.lang.OutOfMemoryError"),
};

const LANGUAGES: &[Language] = &[
    C,
    Language {
        extensions: &["cc", "cpp", "cxx", "C"],
        tools: &["g++", "c++", "clang++"],
        install_hint: "a C++ compiler (g++ or clang)",
        recipe: Recipe::C {
            name: "c++",
            standards: &[
                ("-std=gnu++17", "C++17"),
                ("-std=gnu++20", "C++20"),
                ("-std=gnu++2b", "C++23"),
            ],
        },
        ..C
    },
    Language {
        extensions: &["rs"],
        tools: &["rustc"],
        install_hint: "Rust (with rustup)",
        recipe: Recipe::Rust,
        hides: &["RUST_MIN_STACK"],
        ..C
    },
    Language {
        extensions: &["go"],
        tools: &["go"],
        install_hint: "Go",
        recipe: Recipe::Go,
        limits: (Duration::from_secs(3), 1024),
        sets: &[("GOMAXPROCS", "2"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0")],
        hides: &["GOARCH", "GODEBUG", "GOFLAGS", "GOGC", "GOOS"],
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
        install_hint: "the .NET SDK, or Mono with `mcs`",
        recipe: Recipe::CSharp,
        limits: (Duration::from_secs(3), 1024),
        // The locale would choose the decimal point.
        sets: &[
            ("LC_ALL", "C.UTF-8"),
            ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_EnableDiagnostics", "0"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ],
        hides: &["MONO_ENV_OPTIONS", "MONO_GC_PARAMS"],
        out_of_memory_message: Some("Out of memory"),
    },
    Language {
        extensions: &["rb"],
        tools: &["ruby"],
        install_hint: "Ruby",
        recipe: Recipe::Ruby,
        limits: (Duration::from_secs(5), 1024),
        hides: &["RUBYOPT"],
        ..C
    },
    Language {
        extensions: &["py"],
        // On Windows the other two may be shortcuts to a shop.
        tools: if cfg!(windows) { &["py", "python", "python3"] } else { &["python3", "python"] },
        install_hint: "Python 3",
        recipe: Recipe::Python,
        limits: (Duration::from_secs(5), 1024),
        sets: &[("PYTHONUTF8", "1"), ("PYTHONHASHSEED", "0")],
        hides: &[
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
    },
    Language {
        extensions: &["js"],
        tools: &["node", "nodejs"],
        install_hint: "Node.js",
        recipe: Recipe::Node,
        limits: (Duration::from_secs(5), 1024),
        sets: &[],
        hides: &["NODE_OPTIONS", "NODE_DEBUG", "NODE_V8_COVERAGE"],
        out_of_memory_message: Some("JavaScript heap out of memory"),
    },
];

impl Language {
    /// One that the user defines. It has the limits of the one that it replaces, if any.
    ///
    /// Its words are never freed, so that it is of one type with those of the table.
    pub fn custom(extension: &str, build: Vec<String>, run: Vec<String>) -> Language {
        let keep = |words: Vec<String>| -> &'static [&'static str] {
            words.into_iter().map(|word| &*word.leak()).collect::<Vec<_>>().leak()
        };
        let replaced = Language::for_path(Path::new(&format!("x.{extension}")), &[]).unwrap_or(C);
        Language {
            extensions: keep(vec![extension.to_owned()]),
            tools: &[],
            install_hint: "it, or change the settings",
            recipe: Recipe::Commands { build: keep(build), run: keep(run) },
            ..replaced
        }
    }

    /// Python 2, if the source is in it: by its `#!` line, or else by words that only it has.
    pub fn or_python_2(self, source: &[u8]) -> Language {
        let first =
            source.lines().next().filter(|line| line.starts_with(b"#!")).unwrap_or_default();
        let is_old = |line: &[u8]| {
            let statement = line.trim_ascii().strip_prefix(b"print ").map(<[u8]>::trim_ascii);
            statement.is_some_and(|rest| !rest.starts_with(b"(") && !rest.starts_with(b"="))
                || ["raw_input(", "xrange("].iter().any(|word| line.contains_str(word))
        };
        let is_2 = first.contains_str("python2")
            || (!first.contains_str("python3") && source.lines().any(is_old));
        let old = Language {
            tools: &["python2", "python2.7", "pypy2"],
            install_hint: "Python 2",
            ..self
        };
        if is_2 && matches!(self.recipe, Recipe::Python) { old } else { self }
    }

    pub fn has_same_extensions(&self, other: &Language) -> bool {
        self.extensions == other.extensions
    }

    /// By the file's ending, in its own letter case if one has it so.
    pub fn for_path(path: &Path, custom: &[Language]) -> Option<Language> {
        let extension = path.extension()?;
        let find = |is_same: &dyn Fn(&&str) -> bool| {
            custom.iter().chain(LANGUAGES).find(|language| language.extensions.iter().any(is_same))
        };
        find(&|known| extension == *known)
            .or_else(|| find(&|known| extension.eq_ignore_ascii_case(known)))
            .copied()
    }

    pub fn environment(&self) -> Vec<EnvVar> {
        let set = self.sets.iter().map(|&(name, value)| (name.into(), Some(value.into())));
        set.chain(self.hides.iter().map(|&name| (name.into(), None))).collect()
    }

    /// Such as ".c, .cc, .cpp".
    pub fn extensions() -> String {
        let extensions = LANGUAGES.iter().flat_map(|language| language.extensions);
        extensions.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }
}
