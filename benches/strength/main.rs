//! `cargo bench --bench strength`: how many wrong programs the shipped suite lets through, among
//! those that differ from a right solver in one token or statement. It needs GCC 12 or later.
//!
//! A mutant counts as wrong if any board here fails it. Only those of the solvers in `choosing/`
//! have a say in which boards are shipped, so those of `held-out/` measure the suite.
//! `-- --choose DIR` writes the boards that would add the most, up to a suite of 100.

mod mutate;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use regex::Regex;
use walkdir::WalkDir;

const LARGEST_SUITE: usize = 100;

/// A mutant that so many shipped cases fail needs no more.
const ENOUGH: usize = 7;

/// The arguments of `gen` for the boards that tell a wrong mutant from a right one.
const POOL: [&str; 2] =
    ["--kind uniform --count 20000 --seed 1", "--kind hard --count 10000 --seed 1"];

/// Cases, and a file of them for the harness.
struct Boards {
    cases: Vec<[String; 2]>,
    file: PathBuf,
}

impl Boards {
    fn read(folder: &Path, file: PathBuf) -> Boards {
        let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let inputs = files.filter(|file| file.path().extension().is_some_and(|it| it == "in"));
        let read = |input: &Path| {
            ["in", "out"].map(|it| fs::read_to_string(input.with_extension(it)).unwrap())
        };
        let cases: Vec<_> = inputs.map(|input| read(input.path())).collect();
        fs::write(&file, cases.as_flattened().concat()).unwrap();
        Boards { cases, file }
    }

    fn generate(folder: PathBuf, recipes: &[&str]) -> Boards {
        for recipe in recipes {
            run(Command::new(env!("CARGO_BIN_EXE_snakejudge"))
                .arg("gen")
                .arg(&folder)
                .args(recipe.split(' ')));
        }
        Boards::read(&folder, folder.with_extension("txt"))
    }
}

/// A mutant that some board fails.
struct Wrong {
    name: String,
    /// How many cases of each suite fail it, up to [`ENOUGH`]. The first is the shipped one.
    failures: Vec<usize>,
    /// The boards of the pool that do, if the shipped suite has too few.
    exposed_by: Vec<usize>,
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !words.iter().any(|word| word == "--bench") {
        return;
    }
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let place = |name: &str| scratch.path().join(name);
    let pool = Boards::generate(place("pool"), &POOL);
    let mut suites =
        vec![("Shipped".to_owned(), Boards::read("cases".as_ref(), place("cases.txt")))];
    let size = suites[0].1.cases.len();
    let wrong_in = |group: &str, suites: &[(String, Boards)]| -> Vec<Wrong> {
        let solvers = fs::read_dir(Path::new("benches/strength").join(group)).unwrap();
        let solvers: Vec<PathBuf> = solvers.map(|it| it.unwrap().path()).collect();
        solvers
            .par_iter()
            .with_max_len(1)
            .flat_map(|it| wrong(it, scratch.path(), suites, &pool))
            .collect()
    };
    if let Some([_, folder]) = words.array_windows().find(|[flag, _]| flag == "--choose") {
        return choose(wrong_in("choosing", &suites), &pool, LARGEST_SUITE - size, folder.as_ref());
    }

    for kind in ["hard", "uniform"] {
        let recipe = format!("--kind {kind} --count {size} --seed 2");
        suites.push((format!("`gen {recipe}`"), Boards::generate(place(kind), &[&recipe])));
    }
    println!(
        "| Solvers | Wrong mutants | Suite | Let through | Caught by one case only |\n|---|---|---|---|---|"
    );
    let mut missed = Vec::new();
    for group in ["choosing", "held-out"] {
        let all = wrong_in(group, &suites);
        for (index, (suite, _)) in suites.iter().enumerate() {
            let failing = |times| all.iter().filter(|it| it.failures[index] == times).count();
            println!("| {group} | {} | {suite} | {} | {} |", all.len(), failing(0), failing(1));
        }
        missed.extend(all.into_iter().filter(|it| it.failures[0] == 0));
    }
    for Wrong { name, exposed_by, .. } in missed {
        println!(
            "let through: {name} (failed by {} of {} boards)",
            exposed_by.len(),
            pool.cases.len()
        );
    }
}

fn wrong(solver: &Path, scratch: &Path, suites: &[(String, Boards)], pool: &Boards) -> Vec<Wrong> {
    let source = fs::read_to_string(solver).unwrap();
    let mut mutants = mutate::mutants(&source);
    mutants.insert(0, mutate::Mutant { source, change: String::new() });
    let harness = scratch.join(solver.file_stem().unwrap());
    build(&mut mutants, &harness);
    let failures = |boards: &Boards, most: usize, mutants: &[usize]| -> Vec<Vec<usize>> {
        let numbers = [&most].into_iter().chain(mutants).map(usize::to_string);
        let lines = run(Command::new(&harness).arg(&boards.file).args(numbers));
        lines
            .lines()
            .map(|line| line.split_whitespace().map(|it| it.parse().unwrap()).collect())
            .collect()
    };
    let all: Vec<usize> = (0..mutants.len()).collect();
    let by_suite: Vec<_> = suites.iter().map(|(_, suite)| failures(suite, ENOUGH, &all)).collect();
    let rare: Vec<usize> =
        all.iter().copied().filter(|&it| by_suite[0][it].len() < ENOUGH).collect();
    let mut by_pool = vec![Vec::new(); mutants.len()];
    rare.iter()
        .zip(failures(pool, pool.cases.len(), &rare))
        .for_each(|(&it, boards)| by_pool[it] = boards);

    let wrong = |(index, exposed_by): (usize, Vec<usize>)| {
        let failures: Vec<usize> = by_suite.iter().map(|suite| suite[index].len()).collect();
        let is_wrong = !exposed_by.is_empty() || failures.iter().any(|&count| count > 0);
        assert!(index > 0 || !is_wrong, "{} is wrong itself", solver.display());
        let name = format!("{}:{}", solver.file_name()?.display(), mutants[index].change);
        is_wrong.then_some(Wrong { name, failures, exposed_by })
    };
    by_pool.into_iter().enumerate().filter_map(wrong).collect()
}

/// All in one program, without those that do not compile.
fn build(mutants: &mut Vec<mutate::Mutant>, harness: &Path) {
    let (file, named) =
        (harness.with_extension("c"), Regex::new(r"(?m)^mutant(\d+):.* error").unwrap());
    let gcc = |mutants: &[mutate::Mutant]| {
        let mut text = include_str!("kit.h").to_owned();
        for (index, mutant) in mutants.iter().enumerate() {
            text += &format!(
                "#line 1 \"mutant{index}\"\n{}",
                mutant.source.replace("solve(", &format!("m{index}("))
            );
        }
        let names: String = (0..mutants.len()).map(|index| format!("m{index},")).collect();
        fs::write(&file, text + &format!("int (*const mutants[])(void) = {{{names}}};")).unwrap();
        let mut gcc = Command::new("gcc");
        gcc.env("LC_ALL", "C").args(["-w", "-fno-diagnostics-show-caret"]).arg(&file);
        gcc
    };
    let complaint = gcc(mutants).arg("-fsyntax-only").output().unwrap().stderr;
    let complaint = String::from_utf8_lossy(&complaint);
    let broken: HashSet<usize> =
        named.captures_iter(&complaint).map(|it| it[1].parse().unwrap()).collect();
    assert!(!broken.contains(&0), "{complaint}");
    let mut indices = 0..;
    mutants.retain(|_| indices.next().is_some_and(|index| !broken.contains(&index)));
    let defined = [
        "-fwrapv",
        "-ftrivial-auto-var-init=zero",
        "-fsanitize=bounds-strict",
        "-fsanitize-undefined-trap-on-error",
    ];
    run(gcc(mutants)
        .args(["-O1", "benches/strength/harness.c"])
        .args(defined)
        .arg("-o")
        .arg(harness));
}

/// Takes the best board each time. A first failure of a mutant is worth eight second ones.
fn choose(mut wrong: Vec<Wrong>, pool: &Boards, count: usize, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    let mut chosen = Vec::new();
    for number in 1..=count {
        let mut worth = vec![0; pool.cases.len()];
        for mutant in wrong.iter().filter(|it| it.failures[0] < ENOUGH) {
            let weight = 8_usize.pow((ENOUGH - mutant.failures[0]) as u32);
            mutant.exposed_by.iter().for_each(|&board| worth[board] += weight);
        }
        let new = (0..worth.len()).filter(|board| !chosen.contains(board));
        let best = *chosen.push_mut(new.max_by_key(|&board| worth[board]).unwrap());
        wrong
            .iter_mut()
            .for_each(|it| it.failures[0] += usize::from(it.exposed_by.contains(&best)));
        for (ending, text) in ["in", "out"].iter().zip(&pool.cases[best]) {
            fs::write(folder.join(format!("{number:02}.{ending}")), text).unwrap();
        }
        let left = [0, 1].map(|times| wrong.iter().filter(|it| it.failures[0] == times).count());
        println!(
            "with {number} more: {} let through, {} caught by one case only",
            left[0], left[1]
        );
    }
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
