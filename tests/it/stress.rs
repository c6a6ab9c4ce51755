//! `gen`, `stress` and `grade`.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::languages::source;
use crate::old_support::{BOARD, Sandbox, assert_has, have, list, project};
use crate::second_solver;

/// A sandbox with `a.c`: the right solution with one marked part replaced.
fn with_solution(mark: &str, code: &str) -> Option<Sandbox> {
    let sandbox = have("gcc").then(Sandbox::new)?;
    sandbox.write("a.c", source("right.c").replace(&format!("/*{mark}*/"), code));
    Some(sandbox)
}

#[test]
fn gen_is_valid_distinct_and_repeatable() {
    let sandbox = Sandbox::new();
    for kind in ["hard", "uniform"] {
        let generate = |seed, jobs| {
            sandbox.run(
                0,
                &format!(
                    "gen {kind}-{seed}-{jobs} --kind {kind} --count 120 --seed {seed} -j {jobs}"
                ),
            );
            sandbox.files(&format!("{kind}-{seed}-{jobs}"))
        };
        let files = generate(7, 1);
        assert_eq!(files, generate(7, 3));
        assert_ne!(files, generate(8, 3));
        let mut boards = HashSet::new();
        for (stem, board) in
            files.iter().filter_map(|(name, text)| Some((name.strip_suffix(".in")?, text)))
        {
            let mut jumps = second_solver::pairs(board);
            assert!(second_solver::is_valid(board), "{board}");
            assert_eq!(
                files[&format!("{stem}.out")],
                format!("{}\n", second_solver::answer(&jumps))
            );
            jumps.sort_unstable();
            boards.insert(jumps);
        }
        assert_eq!(boards.len(), 120);
    }
}

#[test]
fn gen_takes_free_names_and_prints_its_seed() {
    let sandbox = Sandbox::new();
    sandbox.write("g/1-uniform.ANS", "mine");
    let out = sandbox.run(0, "gen g --kind uniform --count 1").out;
    let seed: u32 = out.trim().trim_end_matches(')').rsplit(' ').next().unwrap().parse().unwrap();
    sandbox.run(0, &format!("gen g --kind uniform --count 1 --seed {seed}"));
    let files = sandbox.files("g");
    assert_eq!((files.len(), &*files["1-uniform.ANS"]), (5, "mine"));
    assert_eq!(files["1-uniform-2.in"], files["1-uniform-3.in"]);
}

#[test]
fn stress_clears_a_right_solution() {
    let Some(sandbox) = with_solution("none", "") else { return };
    assert_eq!(
        sandbox.run(0, "stress -s a.c --count 150 --seed 3").out,
        "no counterexample in 150 boards (seed 3)\n"
    );
    let hurried = sandbox.json(0, "stress -s a.c --count 1000000 --seconds 0.001");
    assert!(hurried["tried"].as_u64().unwrap() >= 1 && hurried["counterexample"].is_null());
}

#[test]
fn stress_shrinks_names_and_saves_a_wrong_answer() {
    let Some(sandbox) = with_solution("lines", "&& k < 15") else { return };
    let found = sandbox.json(1, "stress -s a.c --seed 1 --save found")["counterexample"].take();
    assert_eq!(
        (&found["verdict"], &found["resembles"]),
        (&json!("wrong-answer"), &json!(["room-for-15-jumps"]))
    );
    assert_eq!(sandbox.verdicts(1, "found -s a.c"), ["found/room-for-15-jumps.in wrong-answer"]);

    let jumps = second_solver::pairs(found["input"].as_str().unwrap());
    assert_eq!(jumps.len(), 16);
    assert_eq!(found["expected"], second_solver::answer(&jumps).to_string());
}

#[test]
fn stress_and_run_say_which_mistake_it_resembles() {
    let Some(sandbox) = with_solution("lines", "- m") else { return };
    sandbox.run(1, "stress -s a.c --seed 1").assert_snapshot("stress");
    let resembles = |flags: &str| {
        sandbox.json(1, &format!("run '{}' {flags}", project("cases")))["summary"]["resembles"]
            .take()
    };
    assert_eq!(resembles("-s a.c"), json!(["snakes-ignored"]));
    assert_eq!(resembles("-c 'echo 4'"), json!([]));
}

#[test]
fn stress_finds_and_shrinks_crashes_and_explosions() {
    for (mark, code, verdict) in [
        ("before printing", "if (m > 2) return 1;", "runtime-error"),
        ("again", "|| rolls[next] == rolls[at] + 1", "memory-limit"),
    ] {
        let Some(sandbox) = with_solution(mark, code) else { return };
        let found = sandbox.json(1, "stress -s a.c -t 20 -m 40 --seed 1")["counterexample"].take();
        assert_eq!(found["verdict"], verdict);
        assert!(second_solver::is_valid(found["input"].as_str().unwrap()));
        assert!(second_solver::pairs(found["input"].as_str().unwrap()).len() <= 4);
        match verdict {
            "runtime-error" => assert!(found["input"].as_str().unwrap().starts_with("1 3\n")),
            // By the clock alone, its runs may be too slow to tell.
            _ if cfg!(windows) && found["resembles"] == json!([]) => {}
            _ => assert_eq!(found["resembles"], json!(["marked-too-late"])),
        }
    }
}

#[test]
fn the_shipped_suite_is_clean_and_misses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(0, &format!("check --strict '{}'", project("cases")));
    let grade = sandbox.json(0, &format!("grade '{}'", project("cases")));
    assert_eq!(grade["summary"]["caught"], grade["summary"]["total"]);
    assert!(
        list(&grade["bounds"], |bound| bound["reached"].clone())
            .iter()
            .all(|reached| *reached == Value::Bool(true))
    );
}

#[test]
fn grade_counts_only_valid_cases_and_add_closes_the_gaps() {
    let sandbox = Sandbox::new();
    sandbox.good("s/mine");
    sandbox.pair("broken/wrong", BOARD, "5\n");
    sandbox.pair("broken/beyond-the-rules", "0 0\n", "17\n");
    assert_eq!(sandbox.json(1, "grade broken")["summary"]["caught"], 0);
    sandbox.run(1, "grade s broken").assert_snapshot("grade");

    assert_has(&sandbox.run(0, "grade s --add s").out, "added s/");
    sandbox.run(0, "grade s");
    sandbox.run(0, "check s --strict");
    assert!(sandbox.files("s").len() <= 2 * 15);
}
