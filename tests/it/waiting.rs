//! Tests what keeps a run on a problem directory short: cached outputs, skipped cases, and the
//! substitutes for a program that cannot do its job.

use crate::support::{FAILURE, PYTHON, SUCCESS, Sandbox, assert_contains, has_tool};

const DOUBLE: &str = "print(2 * int(input()))";
const SPINS: &str = "import time\nwhile time.process_time() < 60: pass";

#[test]
fn a_later_run_starts_no_helper_until_something_that_it_uses_changes() {
    if !has_tool(PYTHON) {
        return;
    }
    let (sandbox, marks) = (Sandbox::new(), Sandbox::open_to_programs());
    // The name is computed, because a file that a helper program names is part of the key.
    let place = marks.root().to_str().unwrap().replace('\\', "/");
    let mark = format!("open('{place}' + '/log', 'a').write('x')\n");
    let reference = "import os, factor
table = int(open(os.path.dirname(__file__) + '/table.dat').read())
print(factor.N * table * int(open('given.dat').read()) * int(input()))";
    sandbox.write("p/correct.py", mark.clone() + reference);
    sandbox.write("p/validator.py", &mark);
    sandbox.write("p/singlegen.py", mark + "print(3)");
    sandbox.write("main.py", DOUBLE);
    let files = [("p/factor.py", "N = 2"), ("p/table.dat", "1"), ("given.dat", "1")];
    files.iter().for_each(|(name, text)| sandbox.write(name, text));

    let command = "-p p main.py --files given.dat";
    for _ in 0..2 {
        sandbox.run(SUCCESS, command);
        assert_eq!(marks.read("log"), "xxx");
    }
    for (name, text) in files {
        sandbox.write(name, format!("{text}0"));
        assert_eq!(sandbox.bare_verdicts(FAILURE, command), ["wrong-answer"], "{name}");
        sandbox.write(name, text);
    }

    let log = marks.read("log");
    for entry in std::fs::read_dir(sandbox.build_cache()).unwrap().flatten() {
        if let Ok(bytes) = std::fs::read(entry.path()) {
            std::fs::write(entry.path(), &bytes[..bytes.len().saturating_sub(3)]).unwrap();
        }
    }
    sandbox.run(SUCCESS, command);
    assert_eq!(marks.read("log"), log + "xxx");
}

#[test]
fn cases_are_skipped_after_three_limits_except_in_a_class_or_where_they_are_expected() {
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "class/slow.py", SPINS) else { return };
    for number in 1..=5 {
        sandbox.write_case(&format!("p/{number}"), "3\n", "6\n");
    }
    let run = |exit_code, arguments: &str| {
        sandbox.run_json(exit_code, &format!("{arguments} -t 0.1 -j 1"))
    };
    assert_eq!(run(FAILURE, "p class/slow.py")["summary"]["skipped"], 2);
    assert_eq!(run(FAILURE, "p class/slow.py --max-fail 9")["summary"]["failed"], 5);
    assert_eq!(run(FAILURE, "p -s class")["solutions"][0]["summary"]["failed"], 5);
    sandbox.write("p/rejected.py", SPINS);
    assert_eq!(run(SUCCESS, "-p p")["solutions"][0]["summary"]["failed"], 5);
}

#[test]
fn a_reference_that_does_not_build_gives_way_to_the_next() {
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "main.py", DOUBLE) else { return };
    sandbox.write("p/1.in", "3\n");
    sandbox.write("p/correct_a.py", "oops oops");
    sandbox.write("p/correct_b.py", DOUBLE);
    sandbox.run(SUCCESS, "-p p main.py");
}

#[test]
#[cfg(unix)]
fn python_that_is_too_slow_for_a_stated_limit_gets_a_second_try_with_pypy() {
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "main.py", SPINS) else { return };
    sandbox.write_case("p/1", "3\n", "6\n");
    sandbox.write("p/metadata.yaml", "timeLimitMs: 1");
    sandbox.write_executable("bin/pypy3", "#!/bin/sh\necho 6");
    assert_contains(&sandbox.run(SUCCESS, "-p p main.py").stderr, "it was run with PyPy");
    sandbox.run(FAILURE, "-p p main.py -t 0.2");
}

#[test]
fn a_solution_that_passes_nothing_is_asked_about_its_number() {
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "mine/1000.py", DOUBLE) else { return };
    sandbox.write_case("library/1000/1", "3\n", "7\n");
    sandbox.write("library/1000/metadata.yaml", "timeLimitMs: 0");
    let report = sandbox.run(FAILURE, "verify mine --library library").stdout;
    assert_contains(&report, "library/1000  2 s");
    assert_contains(&report, "is it really a solution to library/1000?");
    let list = sandbox.run(SUCCESS, "verify mine --library library --list -v").stdout;
    assert_eq!(list, "mine/1000.py\tlibrary/1000\n");
}
