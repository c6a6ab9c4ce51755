//! Tests for `gen`, which writes new cases.

use std::collections::HashSet;

use crate::support::{SUCCESS, Sandbox, second_solver};

#[test]
fn boards_are_valid_distinct_and_depend_only_on_the_seed() {
    const COUNT: usize = 120;
    let sandbox = Sandbox::new();
    for kind in ["hard", "uniform"] {
        let generate = |seed: u64, jobs: usize| {
            let directory = format!("{kind}-{seed}-{jobs}");
            let flags = format!("--kind {kind} --count {COUNT} --seed {seed} -j {jobs}");
            sandbox.run(SUCCESS, &format!("gen {directory} {flags}"));
            sandbox.read_directory(&directory)
        };
        let files = generate(7, 1);
        assert_eq!(files, generate(7, 3), "the number of jobs should not matter");
        assert_ne!(files, generate(8, 3), "the seed should matter");

        let mut distinct_boards = HashSet::new();
        for (name, board) in &files {
            let Some(stem) = name.strip_suffix(".in") else { continue };
            assert!(second_solver::is_valid(board), "{board}");

            let mut jumps = second_solver::parse_jumps(board);
            let answer = second_solver::solve(&jumps);
            assert_eq!(files[&format!("{stem}.out")], format!("{answer}\n"));

            jumps.sort_unstable();
            distinct_boards.insert(jumps);
        }
        assert_eq!(distinct_boards.len(), COUNT);
    }
}

#[test]
fn existing_names_are_avoided_and_the_printed_seed_repeats_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("g/1-uniform.ANS", "mine");

    // The message ends with "(seed N)".
    let message = sandbox.run(SUCCESS, "gen g --kind uniform --count 1").stdout;
    let last_word = message.split_whitespace().last().unwrap();
    let seed: u32 = last_word.trim_end_matches(')').parse().unwrap();
    sandbox.run(SUCCESS, &format!("gen g --kind uniform --count 1 --seed {seed}"));

    let files = sandbox.read_directory("g");
    assert_eq!(files.len(), 5);
    assert_eq!(files["1-uniform.ANS"], "mine");
    assert_eq!(files["1-uniform-2.in"], files["1-uniform-3.in"]);
}
