//! Tests that the build cache never serves a stale build and never causes a verdict.

use std::fs::{self, File};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, run_to_exit, wait_for_exit, wait_until,
};

/// Asserts that a solution is rebuilt only when an included file has contents that are new.
/// `write_answer` writes that file so that the solution prints the given number.
fn assert_rebuilt_on_change(sandbox: &Sandbox, solution: &str, write_answer: impl Fn(u32)) {
    let builds_after_run = |answer, exit_code| {
        write_answer(answer);
        sandbox.run(exit_code, &format!("x.in -s {solution}"));
        sandbox.cached_executables().len()
    };
    assert_eq!(builds_after_run(4, SUCCESS), 1);
    assert_eq!(builds_after_run(4, SUCCESS), 1);
    assert_eq!(builds_after_run(5, FAILURE), 2);
    assert_eq!(builds_after_run(4, SUCCESS), 2);
}

#[test]
fn cpp_build_is_reused_until_an_included_header_changes() {
    let source = r#"#include <cerrno>
#include <cstdio>
#include "a part.h"
int main() { printf("%d", ANSWER); }"#;
    let Some(sandbox) = Sandbox::with_solution("g++", "a.cpp", source) else { return };
    assert_rebuilt_on_change(&sandbox, "a.cpp", |answer| {
        sandbox.write("a part.h", format!("#define ANSWER {answer}\n"));
    });
}

#[test]
fn rust_build_is_reused_until_an_included_file_changes() {
    let source = r#"fn main() { print!("{}", include!("a part.txt")); }"#;
    let Some(sandbox) = Sandbox::with_solution("rustc", "a.rs", source) else { return };
    assert_rebuilt_on_change(&sandbox, "a.rs", |answer| {
        sandbox.write("a part.txt", format!("{answer}\n"));
    });
}

#[test]
fn rust_build_is_redone_when_a_variable_that_it_reads_changes() {
    let source = r#"fn main() { print!("{}", option_env!("ANSWER").unwrap_or_default()) }"#;
    let Some(sandbox) = Sandbox::with_solution("rustc", "a.rs", source) else { return };
    sandbox.run_with_env(SUCCESS, "x.in -s a.rs", &[("ANSWER", "4")]);
    sandbox.run_with_env(FAILURE, "x.in -s a.rs", &[("ANSWER", "5")]);
}

#[test]
fn c_build_is_redone_when_a_file_that_the_assembler_embeds_changes() {
    let source = r#"#include <stdio.h>
        __asm__(".data\nanswer: .incbin \"answer\"\n.byte 0\n.text");
        extern char answer[] __asm__("answer");
        int main() { puts(answer); }"#;
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", source) else { return };
    sandbox.write("answer", "4");
    sandbox.run(SUCCESS, "x.in -s a.c");
    sandbox.write("answer", "5");
    sandbox.run(FAILURE, "x.in -s a.c");
}

#[test]
fn concurrent_runs_share_one_build() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    let judges: Vec<_> = (0..3).map(|_| sandbox.command("x.in -s a.c").spawn().unwrap()).collect();
    for judge in judges {
        wait_for_exit(SUCCESS, judge);
    }
    assert_eq!(sandbox.cached_executables().len(), 1);
}

#[test]
fn different_compiler_gets_a_build_of_its_own() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    sandbox.run(SUCCESS, "x.in -s a.c");
    sandbox.write_wrapper("gcc", "gcc");
    sandbox.run(SUCCESS, "x.in -s a.c");
    assert_eq!(sandbox.cached_executables().len(), 2);
}

#[test]
fn solution_builds_when_the_cache_cannot_be_created() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    let regular_file = sandbox.path("a.c");
    run_to_exit(SUCCESS, sandbox.command("x.in -s a.c").env("XDG_CACHE_HOME", regular_file));
}

/// Describes each file in a cache entry by its name, size and permissions.
fn describe_entry(entry: &Path) -> Vec<String> {
    let mut descriptions = Vec::new();
    for file in fs::read_dir(entry).unwrap() {
        let file = file.unwrap();
        let metadata = file.metadata().unwrap();
        let name = file.file_name();
        descriptions.push(format!("{name:?} {} {:?}", metadata.len(), metadata.permissions()));
    }
    descriptions.sort();
    descriptions
}

#[test]
fn corrupt_build_is_replaced() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    sandbox.run(SUCCESS, "x.in -s a.c");
    let executable = sandbox.cached_executables().remove(0);
    let entry = executable.parent().unwrap();
    let intact_entry = describe_entry(entry);
    let assert_repaired = || {
        sandbox.run(SUCCESS, "x.in -s a.c");
        assert!(executable.exists());
        assert!(!entry.join("stray").exists());
        if cfg!(unix) {
            assert_eq!(describe_entry(entry), intact_entry);
        }
    };

    File::options().write(true).open(&executable).unwrap().set_len(5000).unwrap();
    assert_repaired();

    fs::rename(&executable, entry.join("stray")).unwrap();
    assert_repaired();

    fs::remove_file(entry.join("checksum")).unwrap();
    fs::remove_file(&executable).unwrap();
    assert_repaired();

    #[cfg(unix)]
    {
        fs::set_permissions(&executable, fs::Permissions::from_mode(0o644)).unwrap();
        assert_repaired();
        // Other users must not be able to plant a build.
        assert_eq!(sandbox.build_cache().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}

/// A Java solution that deletes one of its own classes if it finds the file `delete-a-class`.
const JAVA_WITH_NESTED_CLASS: &str = r#"class Main {
    static class Four { static int get() { return 4; } }
    public static void main(String[] args) throws Exception {
        java.io.File mark = new java.io.File("MARK");
        if (mark.createNewFile())
            for (int i = 0; i < 9000 && mark.exists(); i++) Thread.sleep(20);
        System.out.println(Four.get());
    }
}"#;

#[test]
fn java_solution_is_not_blamed_for_trouble_with_its_class_files() {
    let marks = Sandbox::open_to_programs();
    let mark = marks.path("waiting").to_str().unwrap().replace('\\', "/");
    let source = JAVA_WITH_NESTED_CLASS.replace("MARK", &mark);
    let Some(sandbox) = Sandbox::with_solution("javac", "Main.java", &source) else { return };
    let judge = sandbox.command("x.in -s Main.java -t 600").spawn().unwrap();
    wait_until("the solution has started", || marks.exists("waiting"));
    fs::remove_file(&sandbox.cached_files("classes/Main$Four.class")[0]).unwrap();
    fs::remove_file(&mark).unwrap();
    assert_contains(&wait_for_exit(ERROR, judge).stderr, "deleted while it was running");
    marks.write("waiting", "");
    sandbox.run(SUCCESS, "x.in -s Main.java");

    // A colon separates the entries of a class path, so this directory cannot be put on one.
    let cache_home = sandbox.path("a:b");
    run_to_exit(SUCCESS, sandbox.command("x.in -s Main.java").env("XDG_CACHE_HOME", cache_home));
}

#[test]
fn oldest_entries_are_evicted_to_keep_the_cache_within_its_size() {
    struct FakeEntry {
        name: &'static str,
        age_in_hours: u64,
        megabytes: u64,
        is_kept: bool,
    }
    let entries = [
        FakeEntry { name: "000000000000000a", age_in_hours: 800, megabytes: 0, is_kept: false },
        FakeEntry { name: "000000000000000b", age_in_hours: 9, megabytes: 400, is_kept: false },
        FakeEntry { name: "000000000000000c", age_in_hours: 2, megabytes: 400, is_kept: true },
        FakeEntry { name: "000000000000000d", age_in_hours: 0, megabytes: 400, is_kept: true },
        // A directory that is not named like an entry is never deleted.
        FakeEntry { name: "the user's own", age_in_hours: 800, megabytes: 0, is_kept: true },
    ];

    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    sandbox.run(SUCCESS, "x.in a.c");
    for entry in &entries {
        let directory = sandbox.build_cache().join(entry.name);
        fs::create_dir(&directory).unwrap();
        let checksum = File::create(directory.join("checksum")).unwrap();
        checksum.set_len(entry.megabytes << 20).unwrap();
        checksum
            .set_modified(SystemTime::now() - Duration::from_hours(entry.age_in_hours))
            .unwrap();
    }

    // New flags force a new build, and a new build cleans up the cache.
    sandbox.run(SUCCESS, "x.in a.c --build-flags -DMORE");
    for entry in &entries {
        assert_eq!(
            sandbox.build_cache().join(entry.name).exists(),
            entry.is_kept,
            "{}",
            entry.name
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn precompiled_header_never_changes_the_meaning_of_a_program() {
    const SOURCE: &str = r#"#include <bits/stdc++.h>
#include <bits/stdc++.h>
int main() { printf("%d", ANSWER); }"#;
    let Some(sandbox) = Sandbox::with_solution("g++", "a.cpp", SOURCE) else { return };

    // Wrap the compiler so that it finds a small `bits/stdc++.h`, which the test can change and
    // which is quick to compile. The directory `first` is searched before `second`.
    let wrapper = format!(
        "run '{}' -isystem '{}' -isystem '{}' $@",
        which::which("g++").unwrap().display(),
        sandbox.path("first").display(),
        sandbox.path("second").display(),
    );
    sandbox.write_program("bin/g++", &wrapper);
    sandbox.write("second/bits/stdc++.h", "#include <cstdio>\n#include <deep/answer.h>");
    sandbox.write("first/deep/other.h", "");
    let write_header = |name: &str, answer: u32| {
        sandbox.write(name, format!("#ifndef ANSWER\n#define ANSWER {answer}\n#endif\n"));
    };
    write_header("second/deep/answer.h", 4);
    let run_precompiles = |exit_code, flags: &str| {
        sandbox.run(exit_code, &format!("x.in a.cpp {flags}")).stderr.contains("precompiled")
    };

    // The header is precompiled once, on the third run.
    for expected in [false, false, true, false] {
        assert_eq!(run_precompiles(SUCCESS, ""), expected);
    }

    // A macro that is defined before the header still takes effect.
    assert!(!run_precompiles(FAILURE, "--build-flags -DANSWER=5"));
    sandbox.write("a.cpp", format!("#define ANSWER 5\n{SOURCE}"));
    assert!(!run_precompiles(FAILURE, ""));
    sandbox.write("a.cpp", SOURCE);

    // It is precompiled again when a header that it includes changes, or is hidden by a new one.
    write_header("second/deep/answer.h", 55);
    assert!(run_precompiles(FAILURE, ""));
    write_header("first/deep/answer.h", 4);
    assert!(run_precompiles(SUCCESS, ""));

    // A corrupt precompiled header does not fail the build.
    fs::write(&sandbox.cached_files("bits/stdc++.h.gch")[0], "corrupt").unwrap();
    sandbox.run(SUCCESS, "x.in a.cpp");
}
