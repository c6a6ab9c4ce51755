//! The strength benchmark, which uses mutation testing to measure how many wrong programs pass all
//! the built-in cases. It needs GCC 12 or later and takes over 12 minutes, so it runs only when
//! it is named: `cargo bench --bench strength`.
//!
//! A *mutant* differs from a correct solver in one token or statement. It counts as wrong if it
//! fails any case that this benchmark tries, including a large *pool* of generated cases. It fails
//! by a wrong answer, an index that is out of range, or more than 2^24 loop iterations. A mutant
//! that no case exposes is not counted.
//!
//! The mutants of the solvers in `choosing/` were used to choose built-in cases. Those of the
//! solvers in `held-out/` were not, so they give an unbiased measure of the suite. A different model
//! wrote them, without seeing the other solvers or the cases.
//!
//! With `-- --choose DIR`, it instead writes to `DIR` the pool cases that would strengthen the
//! built-in suite most, until the suite would have 120 cases. With `-- --only TEXT`, it uses only
//! the solvers whose file names contain `TEXT`.

mod command;
mod harness;
mod mutate;
mod suite;

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use harness::{Harness, ORIGINAL_SOLVER};
use suite::Suite;

/// `--choose` adds cases until the built-in suite would have this many.
const MAX_SUITE_SIZE: usize = 120;

/// Once a mutant has failed this many cases of a suite, further failures are not counted.
const ENOUGH_FAILURES: usize = 7;

/// To `--choose`, a mutant's first failure is worth this many times as much as its second, its
/// second this many times as much as its third, and so on.
const FAILURE_WEIGHT_RATIO: usize = 8;

/// The arguments of `snakejudge gen` for the pool.
const POOL_GEN_ARGUMENTS: [&str; 2] =
    ["--kind uniform --count 20000 --seed 1", "--kind hard --count 10000 --seed 1"];

/// The directory, under `benches/strength`, of the solvers that may be used to choose cases.
const CHOOSING: &str = "choosing";

/// All directories of solvers.
const GROUPS: [&str; 2] = [CHOOSING, "held-out"];

/// The index of the built-in suite in [`Experiment::suites`] and [`WrongMutant::failure_counts`].
const BUILT_IN: usize = 0;

/// A suite whose strength is measured, and its name in the results table.
struct NamedSuite {
    name: String,
    suite: Suite,
}

/// The cases on which mutants are run.
struct Experiment<'a> {
    /// The directory for generated cases and compiled mutants.
    scratch: &'a Path,
    /// The built-in suite, followed by any suites that it is compared with.
    suites: Vec<NamedSuite>,
    /// Many generated cases, which reveal whether a mutant that passes the suites is really wrong.
    pool: Suite,
}

/// A mutant that fails at least one case.
struct WrongMutant {
    /// The solver's file name and the change that was made to it.
    name: String,
    /// The number of cases that it fails in each suite, up to [`ENOUGH_FAILURES`].
    failure_counts: Vec<usize>,
    /// The indices of the pool cases that it fails. This is left empty if it already fails enough
    /// built-in cases.
    failed_pool_cases: Vec<usize>,
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    // `cargo test` also runs this program, but does not pass `--bench`.
    if !args.iter().any(|arg| arg == "--bench") {
        return;
    }

    let option = |name: &str| {
        let position = args.iter().position(|arg| arg == name)?;
        let value = args.get(position + 1).filter(|value| !value.starts_with("--"));
        Some(value.unwrap_or_else(|| panic!("{name} needs a value")).as_str())
    };
    let name_filter = option("--only").unwrap_or("");
    let choose_directory = option("--choose");
    let groups = if choose_directory.is_some() { &[CHOOSING][..] } else { &GROUPS };
    assert!(
        groups.iter().any(|group| !find_solvers(group, name_filter).is_empty()),
        "no solver in {groups:?} has `{name_filter}` in its name"
    );

    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut experiment = Experiment::new(scratch.path());
    if let Some(directory) = choose_directory {
        choose_cases(&experiment, &find_solvers(CHOOSING, name_filter), Path::new(directory));
    } else {
        experiment.add_generated_suite("hard");
        experiment.add_generated_suite("uniform");
        print_strength(&experiment, name_filter);
    }
}

/// Returns the solvers in `benches/strength/{group}` whose file names contain `name_filter`.
fn find_solvers(group: &str, name_filter: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new("benches/strength").join(group)).unwrap();
    entries
        .map(Result::unwrap)
        .filter(|entry| entry.file_name().to_string_lossy().contains(name_filter))
        .map(|entry| entry.path())
        .collect()
}

impl Experiment<'_> {
    /// Generates the pool and loads the built-in suite.
    fn new(scratch: &Path) -> Experiment<'_> {
        let pool = Suite::generate(&scratch.join("pool"), &POOL_GEN_ARGUMENTS);
        let built_in = NamedSuite {
            name: "Built-in".to_owned(),
            suite: Suite::load(Path::new("cases"), scratch.join("cases.txt")),
        };
        Experiment { scratch, suites: vec![built_in], pool }
    }

    fn built_in_case_count(&self) -> usize {
        self.suites[BUILT_IN].suite.cases.len()
    }

    /// Adds a suite from `snakejudge gen --kind KIND` that is as large as the built-in suite.
    fn add_generated_suite(&mut self, kind: &str) {
        let arguments = format!("--kind {kind} --count {} --seed 2", self.built_in_case_count());
        let suite = Suite::generate(&self.scratch.join(kind), &[&arguments]);
        self.suites.push(NamedSuite { name: format!("`gen {arguments}`"), suite });
    }

    fn wrong_mutants(&self, solvers: &[PathBuf]) -> Vec<WrongMutant> {
        // Each solver takes a long time, so each is a separate parallel task.
        solvers
            .par_iter()
            .with_max_len(1)
            .flat_map(|solver| self.wrong_mutants_of_solver(solver))
            .collect()
    }

    fn wrong_mutants_of_solver(&self, solver: &Path) -> Vec<WrongMutant> {
        let harness = Harness::build(solver, self.scratch);
        let mutant_count = harness.mutants.len();
        let all_mutants: Vec<usize> = (0..mutant_count).collect();

        let mut failure_counts = vec![Vec::new(); mutant_count];
        for NamedSuite { suite, .. } in &self.suites {
            let results = harness.failed_cases(suite, ENOUGH_FAILURES, &all_mutants);
            for (counts, failed_cases) in failure_counts.iter_mut().zip(results) {
                counts.push(failed_cases.len());
            }
        }

        // The pool is large, so it is run only on the mutants that few built-in cases catch.
        let rarely_caught: Vec<usize> = (0..mutant_count)
            .filter(|&index| failure_counts[index][BUILT_IN] < ENOUGH_FAILURES)
            .collect();
        let pool_results = harness.failed_cases(&self.pool, self.pool.cases.len(), &rarely_caught);
        let mut pool_failures = vec![Vec::new(); mutant_count];
        for (index, failed_cases) in rarely_caught.into_iter().zip(pool_results) {
            pool_failures[index] = failed_cases;
        }

        let solver_name = solver.file_name().unwrap().display();
        let mut wrong_mutants = Vec::new();
        let results = failure_counts.into_iter().zip(pool_failures);
        for (index, (failure_counts, failed_pool_cases)) in results.enumerate() {
            if failed_pool_cases.is_empty() && failure_counts.iter().all(|&count| count == 0) {
                continue;
            }
            assert!(
                index != ORIGINAL_SOLVER,
                "{} fails a case even without a mutation",
                solver.display()
            );
            let name = format!("{solver_name}:{}", harness.mutants[index].description);
            wrong_mutants.push(WrongMutant { name, failure_counts, failed_pool_cases });
        }
        wrong_mutants
    }
}

/// Counts the mutants that fail exactly `failures` cases of the suite with index `suite_index`.
fn count_with_failures(mutants: &[WrongMutant], suite_index: usize, failures: usize) -> usize {
    mutants.iter().filter(|mutant| mutant.failure_counts[suite_index] == failures).count()
}

/// Prints a Markdown table of how many wrong mutants each suite misses, and then lists the mutants
/// that the built-in suite misses.
fn print_strength(experiment: &Experiment, name_filter: &str) {
    println!("| Solvers | Wrong mutants | Suite | Missed | Caught by one case only |");
    println!("|---|---|---|---|---|");

    let mut missed_by_built_in = Vec::new();
    for group in GROUPS {
        let solvers = find_solvers(group, name_filter);
        if solvers.is_empty() {
            continue;
        }
        let mutants = experiment.wrong_mutants(&solvers);
        for (suite_index, NamedSuite { name, .. }) in experiment.suites.iter().enumerate() {
            let missed = count_with_failures(&mutants, suite_index, 0);
            let caught_once = count_with_failures(&mutants, suite_index, 1);
            println!("| {group} | {} | {name} | {missed} | {caught_once} |", mutants.len());
        }
        missed_by_built_in
            .extend(mutants.into_iter().filter(|mutant| mutant.failure_counts[BUILT_IN] == 0));
    }

    let pool_size = experiment.pool.cases.len();
    for mutant in missed_by_built_in {
        let failures = mutant.failed_pool_cases.len();
        println!("missed: {} (fails {failures} of {pool_size} generated cases)", mutant.name);
    }
}

/// Greedily chooses the pool cases that strengthen the built-in suite most, and writes them to
/// `directory`.
fn choose_cases(experiment: &Experiment, solvers: &[PathBuf], directory: &Path) {
    let mut mutants = experiment.wrong_mutants(solvers);
    let pool = &experiment.pool.cases;
    fs::create_dir_all(directory).unwrap();

    let mut chosen = Vec::new();
    for number in 1..=MAX_SUITE_SIZE - experiment.built_in_case_count() {
        let scores = score_pool_cases(&mutants, pool.len());
        let candidates = (0..pool.len()).filter(|index| !chosen.contains(index));
        let best = candidates.max_by_key(|&index| scores[index]).unwrap();
        chosen.push(best);

        // From now on, the chosen case counts as part of the built-in suite.
        for mutant in &mut mutants {
            if mutant.failed_pool_cases.contains(&best) {
                mutant.failure_counts[BUILT_IN] += 1;
            }
        }
        fs::write(directory.join(format!("{number:02}.in")), &pool[best].input).unwrap();
        fs::write(directory.join(format!("{number:02}.out")), &pool[best].expected).unwrap();

        let missed = count_with_failures(&mutants, BUILT_IN, 0);
        let caught_once = count_with_failures(&mutants, BUILT_IN, 1);
        println!(
            "cases added: {number}; {missed} mutants missed, {caught_once} caught by one case only"
        );
    }
}

/// Scores each pool case by the mutants that it catches. The fewer built-in cases a mutant fails,
/// the more it adds to the score.
fn score_pool_cases(mutants: &[WrongMutant], pool_size: usize) -> Vec<usize> {
    let mut scores = vec![0; pool_size];
    for mutant in mutants {
        let failures = mutant.failure_counts[BUILT_IN];
        if failures >= ENOUGH_FAILURES {
            continue;
        }
        let weight = FAILURE_WEIGHT_RATIO.pow((ENOUGH_FAILURES - failures) as u32);
        for &case_index in &mutant.failed_pool_cases {
            scores[case_index] += weight;
        }
    }
    scores
}
