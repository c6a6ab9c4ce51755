//! The languages that `-s` takes source in.

use std::path::Path;

use crate::os::Variable;

/// Seconds and MB: the problem's own limits.
pub const NATIVE_LIMITS: (u64, u64) = (1, 512);

pub struct Language {
    endings: &'static [&'static str],
    /// The compilers or interpreters that will do, the best first.
    pub tools: &'static [&'static str],
    /// What to install if none of them is on PATH.
    pub install: &'static str,
    pub recipe: Recipe,
    /// Seconds and MB.
    pub limits: (u64, u64),
    /// Variables that its tools get, and those that would change what a program does.
    sets: &'static [(&'static str, &'static str)],
    hides: &'static [&'static str],
    /// What its runtime prints when it reaches the memory limit by its own count.
    pub out_of_memory: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Recipe {
    C { dialect: [&'static str; 2] },
    Rust,
    Java,
    Python,
    Node,
}

const C: Language = Language {
    endings: &["c"],
    tools: &["gcc", "cc", "clang"],
    install: "a C compiler (gcc or clang)",
    recipe: Recipe::C { dialect: ["-xc", "-std=gnu11"] },
    limits: NATIVE_LIMITS,
    sets: &[],
    hides: &[],
    out_of_memory: None,
};

const LANGUAGES: &[Language] = &[
    C,
    Language {
        endings: &["cc", "cpp", "cxx"],
        tools: &["g++", "c++", "clang++"],
        install: "a C++ compiler (g++ or clang)",
        recipe: Recipe::C { dialect: ["-xc++", "-std=gnu++17"] },
        ..C
    },
    Language {
        endings: &["rs"],
        tools: &["rustc"],
        install: "Rust (with rustup)",
        recipe: Recipe::Rust,
        hides: &["RUST_MIN_STACK"],
        ..C
    },
    Language {
        endings: &["java"],
        tools: &["javac"],
        install: "a JDK (such as default-jdk or openjdk)",
        recipe: Recipe::Java,
        limits: (3, 1024),
        // In the C locale, Java cannot name the file of a class whose name is not ASCII.
        sets: &[("LC_ALL", "C.UTF-8")],
        hides: &["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS"],
        out_of_memory: Some("java.lang.OutOfMemoryError"),
    },
    Language {
        endings: &["py"],
        tools: &["python3", "python"],
        install: "Python 3",
        recipe: Recipe::Python,
        limits: (5, 1024),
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
        endings: &["js"],
        tools: &["node", "nodejs"],
        install: "Node.js",
        recipe: Recipe::Node,
        limits: (5, 1024),
        sets: &[],
        hides: &["NODE_OPTIONS", "NODE_DEBUG", "NODE_V8_COVERAGE"],
        out_of_memory: Some("JavaScript heap out of memory"),
    },
];

impl Language {
    pub fn of(path: &Path) -> Option<&'static Language> {
        let ending = path.extension()?;
        LANGUAGES.iter().find(|language| {
            language.endings.iter().any(|known| ending.eq_ignore_ascii_case(known))
        })
    }

    pub fn environment(&self) -> Vec<Variable> {
        let set = self.sets.iter().map(|&(name, value)| (name.into(), Some(value.into())));
        set.chain(self.hides.iter().map(|&name| (name.into(), None))).collect()
    }

    /// Such as ".c, .cc, .cpp".
    pub fn endings() -> String {
        let endings = LANGUAGES.iter().flat_map(|language| language.endings);
        endings.map(|ending| format!(".{ending}")).collect::<Vec<_>>().join(", ")
    }
}
