//! Tests the choice of the problem on file systems that exist only in memory.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::Resolver;
use crate::cli::command::Command;
use crate::cli::parse::parse;
use crate::spec::{CheckerSpec, ProblemSpec};
use crate::suite::{Archive, BuiltinFile, Entries, FileSystem, Inventory, SizeLimit, Subdirectory};
use crate::text::{Diagnostic, escape};

const BOARD: &str = "1 1\n7 94\n50 10\n";
const ROOT: &str = "/work";

struct Memory {
    files: BTreeMap<PathBuf, String>,
    listed: Rc<RefCell<Vec<PathBuf>>>,
}

impl Memory {
    /// In `tree`, `a=TEXT` is a file, `a+` a pair that is no board, and `a*` a pair that is one.
    /// `~` in TEXT stands for a line break.
    fn of(tree: &str) -> Memory {
        let mut files = BTreeMap::new();
        for entry in tree.split(' ') {
            let mut add =
                |name: String, text: &str| files.insert(Path::new(ROOT).join(name), text.into());
            match (entry.split_once('='), entry.split_at(entry.len() - 1)) {
                (Some((name, text)), _) => {
                    add(name.into(), &text.replace('~', "\n").replace(':', ": "))
                }
                (_, (stem, mark @ ("+" | "*"))) => {
                    add(format!("{stem}.out"), "2\n");
                    add(format!("{stem}.in"), if mark == "*" { BOARD } else { "1\n" })
                }
                _ => add(entry.into(), ""),
            };
        }
        Memory { files, listed: Rc::default() }
    }
}

impl FileSystem for Memory {
    fn read_directory(&self, path: &Path) -> io::Result<Entries> {
        let path = self.real_path(path)?;
        let (mut entries, mut contents) = (Entries::default(), Vec::new());
        for (file, text) in &self.files {
            let Ok(inside) = file.strip_prefix(&path) else { continue };
            match Vec::from_iter(inside)[..] {
                [name] => {
                    entries.push_file(name.as_encoded_bytes(), None).archive_index =
                        contents.len() as u32;
                    contents.push(Cow::Owned(text.clone().into_bytes()));
                }
                [name, ..] => {
                    entries.subdirectories.push(Subdirectory { name: name.into(), is_link: false })
                }
                [] => {}
            }
        }
        entries.subdirectories.dedup_by(|first, second| first.name == second.name);
        entries.archive = Some(Arc::new(Archive::InMemory(contents)));
        self.listed.borrow_mut().push(path);
        Ok(entries)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let mut real_path = PathBuf::from(ROOT);
        for part in path.components().filter(|part| *part != Component::CurDir) {
            real_path.push(part);
        }
        let exists = self.files.keys().any(|file| file.starts_with(&real_path));
        if exists { Ok(real_path) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn is_directory(&self, path: &Path) -> io::Result<bool> {
        Ok(!self.files.contains_key(&self.real_path(path)?))
    }

    fn read_file(&self, path: &Path, _: SizeLimit) -> Result<Vec<u8>, Diagnostic> {
        Ok(self.files[&self.real_path(path).unwrap()].clone().into_bytes())
    }
}

fn builtin_files() -> Vec<BuiltinFile> {
    let file = |name, text: &'static str| BuiltinFile { name, contents: text.as_bytes() };
    vec![file("b/1.in", BOARD), file("b/1.out", "2\n")]
}

fn problems(tree: &str, line: &str) -> Result<Vec<ProblemSpec>> {
    let (line, pasted) = line.split_once(" <").unwrap_or((line, "1"));
    let line = parse(["snakejudge"].into_iter().chain(line.split(' ')).map(Into::into).collect())?;
    let memory = Memory::of(tree);
    let listed = memory.listed.clone();
    let resolver = Resolver::new(&line, Inventory::new(Box::new(memory), builtin_files))?;
    let problems = match line.command {
        Command::Run => resolver.run()?.problems,
        Command::Verify => resolver.verify()?.problems,
        Command::Stress => vec![resolver.problem_with_solution()?],
        Command::Add => {
            let input = if pasted == "board" { BOARD } else { pasted };
            let suite =
                crate::suite::Suite::of_pasted_case(input.as_bytes(), None, &resolver.inventory);
            vec![resolver.new_case(Some(&suite))?.problem]
        }
        _ => vec![resolver.problem()?],
    };
    let mut listed = listed.take();
    listed.sort();
    assert!(listed.is_sorted_by(|first, second| first != second), "listed twice: {listed:?}");
    Ok(problems)
}

/// Gives the kind and the directory, then the cases, and then the helper programs and the limit.
fn describe(problem: &ProblemSpec) -> String {
    let kind = if problem.kind.helpers().is_some() { "other" } else { "game" };
    let mut words =
        vec![format!("{kind}@{}", escape::path(&problem.origin.as_ref().unwrap().directory))];
    let (generated, stored): (Vec<_>, Vec<_>) =
        problem.suite.cases().partition(|case| case.file().generator_call().is_some());
    words.extend(stored.iter().map(|case| case.file().display_name().replace(".in", "")));
    words.extend((!generated.is_empty()).then(|| format!("+{}", generated.len())));
    for helpers in problem.kind.helpers().into_iter() {
        words.extend(helpers.programs().map(|helper| escape::path(&helper.path)));
        if matches!(helpers.checker, CheckerSpec::Compare(how) if how.tolerance.is_some()) {
            words.push("tolerance".into());
        }
    }
    if let crate::program::Limit::Exact(time) | crate::program::Limit::WithAllowance(time) =
        problem.limits.cpu_time
    {
        words.push(format!("{time:?}"));
    }
    words.extend(
        problem.boards_among_inputs.map(|count| format!("{}/{}", count.valid, count.inputs)),
    );
    words.join(" ")
}

/// Each row has the files, a command line, and the problems that it gets. A result that starts
/// with `!` is part of an error message.
#[track_caller]
fn check(rows: &[(&str, &str, &str)]) {
    let mut wrong_rows = Vec::new();
    for &(tree, line, expected) in rows {
        let actual = match problems(tree, line) {
            Ok(problems) => problems.iter().map(describe).collect::<Vec<_>>().join(" | "),
            Err(error) => format!("!{error:#}"),
        };
        let is_right = match expected.strip_prefix('!') {
            Some(part) => actual.starts_with('!') && actual.contains(part),
            None => actual == expected,
        };
        if !is_right {
            wrong_rows
                .push(format!("`{line}` in `{tree}`\n  expected {expected}\n  got      {actual}"));
        }
    }
    assert!(wrong_rows.is_empty(), "{}", wrong_rows.join("\n"));
}

#[test]
fn the_first_rule_that_applies_gives_the_directory() {
    let all = "p/1+ t/2+ lib/1000/3+ s/4+ s/1000.py";
    check(&[
        (all, "run -p p t s/1000.py", "other@p t/2"),
        (all, "run -p p s/1000.py", "other@p p/1"),
        (all, "run t s/1000.py", "other@t t/2"),
        (all, "run s/1000.py --library lib", "other@lib/1000 s/4 lib/1000/3"),
        (all, "run s/1000.py", "other@s s/4"),
        (all, "run -s s/1000.py", "other@s s/4"),
        (all, "run t s/1000.py --library lib", "!--library has no effect"),
        (all, "verify s --library lib", "other@lib/1000 s/4 lib/1000/3"),
        ("lib/1000/validator.py 1+ 1000.py", "run 1000.py --library lib", "other@. 1"),
        (
            "lib/1000/1+ lib/1000/testcase_2.txt 1000.py",
            "run 1000.py --library lib",
            "other@lib/1000 lib/1000/1",
        ),
        ("lib/1000/1+ 1000/b_2805.py", "run 1000/b_2805.py --library lib", "!2805 and 1000"),
        ("tests/1+ s/a.py", "run s/a.py", "other@. tests/1"),
        ("tests/1+ s/a.py s/2+", "run s/a.py", "!both s and the current directory"),
        ("checker.py s/a.py s/2+", "run s/a.py", "!both s and the current directory"),
        ("tests/1+ s/correct.py", "run s/correct.py", "other@. tests/1"),
        ("tests/1+ s/a.py s/2+", "verify s", "other@s s/2"),
        ("tests/1+ s/a.py", "verify s", "!nothing to judge"),
    ]);
}

#[test]
fn a_path_through_a_directory_of_cases_has_the_problem_above_it() {
    let tree = "q/tests/big/1+ q/checker.py q/a.py";
    check(&[
        (tree, "run q/tests q/a.py", "other@q q/tests/big/1 q/checker.py"),
        (tree, "run q/tests/big/1.in q/a.py", "other@q q/tests/big/1 q/checker.py"),
        (tree, "run q q/a.py", "other@q q/tests/big/1 q/checker.py"),
        ("tests/data/1+ checker.py a.py", "run tests/data a.py", "other@. tests/data/1 checker.py"),
        (
            "data/q/1+ data/q/checker.py data/q/a.py",
            "run data/q data/q/a.py",
            "other@data/q data/q/1 data/q/checker.py",
        ),
        ("cases/1+ mine/2+ a.py", "run cases mine a.py", "other@. cases/1 mine/2"),
        ("cases/1+ mine/2+ a.py checker.py", "run mine cases a.py", "!different helper programs"),
        (
            "a/1+ b/2+ b/metadata.yaml=timeLimitMs:500 c.py",
            "run a b c.py",
            "!different helper programs",
        ),
        ("cases/1* mine/2* generator.py a.py", "run cases mine a.py", "game@. cases/1 mine/2"),
    ]);
}

#[test]
fn a_directory_that_the_user_has_not_chosen_runs_nothing() {
    let checker = "t/1+ t/checker.py t/metadata.yaml=timeLimitMs:500 t/a.py t/b.py a.py";
    let settings = "t/1+ t/snakejudge.toml=time-limit=2 a.py";
    check(&[
        (checker, "run t a.py", "!give `-p t`"),
        (checker, "run t/a.py t/b.py", "!give `-p t`"),
        (checker, "run t a.py --any-problem", "other@t t/1 500ms"),
        (checker, "run t a.py --checker a.py", "other@t t/1 a.py 500ms"),
        (checker, "run -p t a.py", "other@t t/1 t/checker.py 500ms"),
        (checker, "run t/a.py", "other@t t/1 t/checker.py 500ms"),
        (checker, "check t", "other@t t/1 500ms"),
        ("t/1+ t/validator.py", "check t", "!give `-p t`"),
        ("t/1+ t/validator.py", "add t", "!give `-p t`"),
        ("t/1+ t/validator.py", "export t", "other@t t/1"),
        ("tests/1+ validator.py", "check tests", "other@. tests/1 validator.py"),
        ("t/1* t/validator.py", "check t", "game@t t/1"),
        ("t/1+ t/generator.py a.py", "run t a.py", "other@t t/1"),
        (settings, "run t a.py", "!t/snakejudge.toml is used only"),
        (settings, "run t a.py --no-config", "other@t t/1"),
        (settings, "run -p t a.py", "other@t t/1 2s"),
        (settings, "run t", "game@t t/1"),
    ]);
}

#[test]
fn the_cases_are_the_paths_or_the_directorys() {
    let generated = "1+ correct.py generator.py singlegen.py a.py";
    check(&[
        ("cases/1+ tests/2+ 3+ a.py", "run a.py", "other@. cases/1"),
        ("cases/1+ tests/2+ 3+ a.py", "run a.py -p .", "other@. 3 cases/1 tests/2"),
        ("cases/1+ tests/2+ 3+ a.py", "verify", "other@. 3 cases/1 tests/2"),
        ("cases/1* 16928.py", "run 16928.py", "game@. cases/1 builtin:b/1"),
        ("cases/1* 16928.py", "run cases 16928.py", "game@. cases/1"),
        ("16928/a.py", "verify", "game@16928 builtin:b/1"),
        ("other/1+ a.py input.txt output.txt", "run a.py", "!builtin: a.py"),
        ("a.py", "stress a.py", "!stress builtin: a.py"),
        ("a.py", "check", "!snakejudge add"),
        ("a.py", "stress builtin: a.py", "game@builtin: builtin:b/1"),
        ("a.py correct.py generator.py", "stress a.py", "other@. correct.py generator.py"),
        (generated, "run a.py", "other@. 1 +101 correct.py generator.py singlegen.py"),
        (generated, "run 1.in a.py", "other@. 1 correct.py"),
        (generated, "run generator.py#7 a.py", "other@. +1 correct.py generator.py"),
        (generated, "bless", "other@. 1 correct.py"),
        (
            "cases/1+ cases/notes.md",
            "check cases/1.in cases/notes.md",
            "!notes.md is not the input",
        ),
    ]);
}

#[test]
fn a_case_that_is_named_after_a_source_is_that_sources_alone() {
    let flat = "1000+ 1000.py 1912-1+ 1912.py 7+ class/1000.py";
    check(&[
        (flat, "run 1000.py", "other@. 1000 7"),
        (flat, "run . 1000.py", "other@. 1000 7"),
        (flat, "run 1912-1.in 1000.py", "other@. 1912-1"),
        (flat, "run -s class", "other@. 7"),
        (flat, "run -c cat", "other@. 7 1000 1912-1"),
        (flat, "verify", "other@. 1000 7 | other@. 1912-1 7"),
        ("cases/gen.py cases/gen_1+ a.py", "run cases a.py", "other@. cases/gen_1"),
        ("generator.py generator_1+ a.py", "run a.py", "other@. generator_1"),
        ("test.py test1+ a.py", "run a.py", "!named after other sources"),
    ]);
}

#[test]
fn the_first_rule_that_applies_says_whether_it_is_the_game() {
    let mostly_boards = "t/1* t/2* t/3+ a.py";
    check(&[
        ("1* 16928.py", "run 16928.py --any-problem", "other@. 1"),
        ("1* 16928.py checker.py", "run 16928.py", "other@. 1 checker.py"),
        ("1* a.py interactor.py", "run a.py", "other@. 1 interactor.py"),
        ("cases/1* snakejudge.toml=generator='g.py'", "export", "other@. cases/1"),
        ("t/1+ 16928.py", "run t 16928.py", "game@t t/1"),
        ("t/1+ a.py", "run t builtin: a.py", "game@t builtin:b/1 t/1"),
        ("cases/1+ class/16928.py", "run -s class", "other@. cases/1"),
        (mostly_boards, "run t a.py", "game@t t/1 t/2 t/3"),
        (mostly_boards, "run t/3.in a.py", "game@t t/3"),
        (mostly_boards, "run t a.py --filter 3", "game@t t/3"),
        ("1* correct.py validator.py a.py", "run a.py", "game@. 1"),
        ("t/1* t/2+ a.py", "run t a.py", "other@t t/1 t/2 1/2"),
        ("t/1* t/2+ a.py", "run t/1.in a.py", "other@t t/1 1/2"),
        ("1+ generator.py", "check", "other@. 1"),
        ("1+ generator.py", "grade", "game@. 1"),
        ("a.py", "add <board", "game@."),
        ("a.py", "add <3", "other@."),
        ("tests/1+", "add <board", "other@. tests/1"),
        ("samples/1+", "add tests <board", "other@."),
        ("t/1+", "run t", "game@t t/1"),
        ("t/1+", "check t", "game@t t/1"),
        ("a.py", "gen new", "game@new"),
        ("t/1+", "gen t", "!no boards are added"),
        ("1+", "gen tests", "!no boards are added"),
        ("correct.py generator.py", "gen tests", "other@. correct.py generator.py"),
    ]);
}

#[test]
fn a_flag_beats_the_directorys_key_which_beats_the_users() {
    let tree = "snakejudge.toml=time-limit=1~tolerance=0.1 q/snakejudge.toml=time-limit=2 q/1+ \
                r/1+ r/checker.py r/metadata.yaml=timeLimitMs:500 q/a.py r/a.py";
    check(&[
        (tree, "run q/a.py -t 3", "other@q q/1 tolerance 3s"),
        (tree, "run q/a.py", "other@q q/1 tolerance 2s"),
        (tree, "run r/a.py", "other@r r/1 r/checker.py 1s"),
        (tree, "run r/a.py --tolerance 0.1", "other@r r/1 tolerance 1s"),
        (tree, "verify", "other@q q/1 2s | other@r r/1 r/checker.py 1s"),
        ("snakejudge.toml=paths=['t','a.py'] t/1+ cases/2+ a.py", "run", "other@t t/1"),
        ("snakejudge.toml=paths=['t','a.py'] t/1* cases/2+ a.py", "check", "game@t t/1"),
        (
            "snakejudge.toml=paths='t'~library='l' t/1+ l/1000/2+ 1000.py",
            "run 1000.py",
            "other@l/1000 l/1000/2",
        ),
        ("snakejudge.toml=paths='t'~library='l' t/1+ l/1000/2+ a.py", "run a.py", "other@t t/1"),
        ("snakejudge.toml=paths='t' t/1+ p/2+ a.py", "run a.py -p p", "other@p p/2"),
    ]);
}

#[test]
fn a_typed_flag_that_can_have_no_effect_is_an_error_but_a_key_is_not() {
    let keys = "cases/1* snakejudge.toml=time-limit=2~compare='exact'~repeat=2~kind='hard'";
    check(&[
        ("cases/1*", "export --interactor a.py", "!unexpected argument"),
        ("cases/1*", "bless --validator a.py", "!unexpected argument"),
        ("cases/1*", "run -t 2", "!--time-limit has no effect"),
        ("cases/1*", "check --compare exact", "!--compare has no effect"),
        ("cases/1+", "run -c cat --checker c --tolerance 0.1", "!cannot be used with"),
        ("cases/1+ interactor.py", "run -c cat --tolerance 0.1", "!--tolerance has no effect"),
        ("cases/1+", "run -c cat --generator g.py", "!--generator has no effect"),
        ("correct.py generator.py", "gen tests --kind hard", "!--kind has no effect"),
        (keys, "run", "game@. cases/1 2s"),
        (keys, "export", "game@. cases/1"),
    ]);
}
