//! `cargo bench`: the judge against the work that cannot be avoided, as ratios of runs taken in
//! turn. `cargo bench -- --million` adds a suite of a million cases, which needs 8 GB more disk.
//! `-- --static FILE` adds the start-up of that binary, and `-- --waiting` leaves out most rows.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Instant, UNIX_EPOCH};

const JUDGE: &str = env!("CARGO_BIN_EXE_snakejudge");

/// Distinct boards, which the suites repeat.
const POOL: usize = 5000;

struct Bench {
    folder: PathBuf,
    /// Inputs and their outputs.
    pool: Vec<(String, String)>,
}

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return;
    }
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let bench = Bench::new(scratch.path());
    println!("| Work | Against | Time | Against's | Ratio |\n|---|---|---|---|---|");
    bench.built_in_solver();
    bench.cases_on_disk();
    bench.edits();
    bench.programs();
    if let Some(binary) = std::env::args().skip_while(|word| word != "--static").nth(1) {
        let ours = format!(
            "{} two",
            shell_words::quote(&std::path::absolute(binary).unwrap().to_string_lossy())
        );
        bench.compare("2 cases, static", &ours, "reading their files", "./floor read two", 501);
    }
    if !std::env::args().any(|word| word == "--waiting") {
        bench.other_shapes();
        bench.classes();
        bench.other_problems();
    }
    if std::env::args().any(|word| word == "--million") {
        bench.fill("million", 1_000_000);
        bench.compare("1,000,000 cases", &judge("million"), "100,000 cases", &judge("big"), 3);
        bench.peak("1,000,000 cases", &judge("million"));
    }
}

fn judge(arguments: &str) -> String {
    format!("{} {arguments} -j 2", shell_words::quote(JUDGE))
}

impl Bench {
    fn new(folder: &Path) -> Bench {
        let mut bench = Bench { folder: folder.to_owned(), pool: Vec::new() };
        fs::write(folder.join("floor.c"), include_str!("floor.c")).unwrap();
        fs::write(folder.join("solution.cpp"), include_str!("../../tests/solutions/right.c"))
            .unwrap();
        fs::write(folder.join("checker.c"), include_str!("checker.c")).unwrap();
        bench.output("cc -O2 -pthread -o floor floor.c");
        bench.output("c++ -O2 -DONLINE_JUDGE -DBOJ -o solution solution.cpp");
        bench.output(&judge(&format!("gen pool --kind uniform --seed 1 --count {POOL}")));
        let read = |number, ending| {
            fs::read_to_string(folder.join(format!("pool/{number:04}-uniform.{ending}"))).unwrap()
        };
        bench.pool = (1..=POOL).map(|number| (read(number, "in"), read(number, "out"))).collect();
        bench
    }

    fn built_in_solver(&self) {
        for (name, count) in [("two", 2), ("small", 10_000), ("big", 100_000)] {
            self.fill(name, count);
        }
        let big = judge("big");
        self.compare("100,000 cases", &big, "reading their files", "./floor read big", 15);
        self.compare("100,000 cases, JSON", &judge("big --format json"), "without", &big, 15);
        self.compare("100,000 cases", &big, "10,000 cases", &judge("small"), 15);
        self.compare("2 cases", &judge("two"), "reading their files", "./floor read two", 501);
        self.peak("10,000 cases", &judge("small"));
        self.peak("100,000 cases", &big);
    }

    fn cases_on_disk(&self) {
        self.fill("cold", 20_000);
        let ours = format!("{} cold", shell_words::quote(JUDGE));
        let evict = || drop(self.output("./floor evict cold"));
        self.compare_after(
            evict,
            ["20,000 cases from disk", &ours, "reading them", "./floor read cold"],
            5,
        );
    }

    fn edits(&self) {
        self.fill("87", 87);
        let edit = || {
            let source = include_str!("../../tests/solutions/right.c");
            let time = UNIX_EPOCH.elapsed().unwrap().as_nanos();
            let source =
                format!("#include <bits/stdc++.h>\n{source}std::map<int, int> edit_{time};\n");
            fs::write(self.folder.join("a.cpp"), source).unwrap();
        };
        let (ours, spawn) = (judge("87 -s a.cpp"), "./floor spawn 87 ./a");
        let by_hand =
            format!("sh -c 'c++ -O2 -std=gnu++17 -DONLINE_JUDGE -DBOJ a.cpp -o a && {spawn}'");
        for (work, rounds) in [("C++, the second build", 1), ("C++ after an edit", 9)] {
            self.compare_after(edit, [work, &ours, "compiling and spawning", &by_hand], rounds);
        }
        self.compare("C++, unchanged", &ours, "a bare spawn loop", spawn, 21);
    }

    fn other_shapes(&self) {
        self.fill_with(100_000, |number, input, output| {
            (format!("folders/{}/{number}", number / 10), input.into(), output.into())
        });
        self.fill_with(100_000, |number, input, _| {
            (format!("failing/{number}"), input.into(), "99\n".into())
        });
        self.fill_with(100_000, |number, input, output| {
            (format!("crlf/{number}"), input.replace('\n', "\r\n"), output.replace('\n', "\r\n"))
        });
        let few_files = format!(
            "sh -c {}",
            shell_words::quote(&format!("ulimit -n 24; exec {}", judge("big")))
        );
        for (shape, command) in [
            ("10,000 folders of 10 cases", judge("folders")),
            ("100,000 failing cases", judge("failing")),
            ("100,000 failing cases, JUnit", judge("failing --junit report.xml")),
            ("100,000 cases with CRLF", judge("crlf")),
            ("`check` on 100,000 cases", judge("check big")),
            ("100,000 cases, 24 open files", few_files),
        ] {
            self.compare(shape, &command, "100,000 cases", &judge("big"), 5);
        }
        self.peak("100,000 failing cases, JUnit", &judge("failing --junit report.xml"));
        for name in ["small", "big"] {
            self.output(&judge(&format!("export {name} --to {name}.zip")));
        }
        self.compare("100,000 cases in a zip", &judge("big.zip"), "in a folder", &judge("big"), 5);
        self.compare("100,000 cases in a zip", &judge("big.zip"), "10,000", &judge("small.zip"), 5);
        self.output(&judge("big --json big.json"));
        self.peak("100,000 cases with a baseline", &judge("big --baseline big.json"));
    }

    fn programs(&self) {
        self.fill("runs", 1000);
        let xargs = concat!(
            "sh -c 'ls runs/*.in | xargs -P2 -n1 ",
            r#"sh -c "./solution < \$0 | cmp -s - \${0%.in}.out"'"#
        );
        for (name, tool, command, rounds) in [
            ("snakejudge", JUDGE, &*judge("runs -c ./solution"), 21),
            ("`xargs -P2` with `cmp`", "xargs", xargs, 5),
            ("toster", "toster", "toster --io runs ./solution", 21),
            ("`oj test -j2`", "oj", "oj test -j 2 -d runs -c ./solution", 3),
        ] {
            let work = format!("1,000 runs: {name}");
            if which::which(tool).is_ok() {
                self.compare(
                    &work,
                    command,
                    "a bare spawn loop",
                    "./floor spawn runs ./solution",
                    rounds,
                );
            } else {
                println!("| {work} | not installed | | | |");
            }
        }
    }

    fn classes(&self) {
        self.fill("1740", 20 * 87);
        let solutions = |count| -> String {
            let link = |number| {
                let _ = fs::hard_link(
                    self.folder.join("solution"),
                    self.folder.join(format!("s{number}")),
                );
                format!(" -s s{number}")
            };
            (0..count).map(link).collect()
        };
        let table = judge(&format!("87{}", solutions(20)));
        self.compare(
            "20 solutions on 87 cases",
            &table,
            "a bare spawn loop",
            "./floor spawn 1740 ./solution",
            11,
        );
        let all = format!("runs{} --json all.json --junit all.xml --html all.html", solutions(200));
        self.peak("200 solutions on 1,000 cases, with three reports", &judge(&all));
    }

    fn other_problems(&self) {
        for (name, ending) in [("spaced", " "), ("rounded", "01")] {
            let numbers =
                |ending| (0..1_000_000).map(|n| format!("{n}.123456{ending}\n")).collect();
            self.fill_with(1, |_, _, _| (format!("{name}/1"), numbers(ending), numbers("")));
        }
        let near = judge("rounded -c cat --tolerance 1e-6");
        self.compare(
            "A million numbers, with a tolerance",
            &near,
            "without",
            &judge("spaced -c cat --any-problem"),
            11,
        );
        self.output("cc -O2 -o checker checker.c");
        let checked = judge("runs -c ./solution --checker checker");
        let both = "sh -c './floor spawn runs ./solution; ./floor spawn runs ./checker'";
        self.compare("1,000 runs with a checker", &checked, "bare spawning of both", both, 11);
    }

    fn fill(&self, name: &str, count: usize) {
        self.fill_with(count, |number, input, output| {
            (format!("{name}/{number}"), input.into(), output.into())
        });
    }

    /// `case` turns a number and a pair from the pool into a stem and the pair to write.
    fn fill_with(
        &self,
        count: usize,
        case: impl Fn(usize, &str, &str) -> (String, String, String),
    ) {
        for (number, (input, output)) in (0..count).zip(self.pool.iter().cycle()) {
            let (stem, input, output) = case(number, input, output);
            let stem = self.folder.join(stem);
            fs::create_dir_all(stem.parent().unwrap()).unwrap();
            fs::write(stem.with_extension("in"), input).unwrap();
            fs::write(stem.with_extension("out"), output).unwrap();
        }
        self.output("sync");
    }

    /// Prints the median ratio of `rounds` pairs of runs, after a pair that warms the caches.
    fn compare(&self, work: &str, ours: &str, against: &str, theirs: &str, rounds: usize) {
        self.compare_after(|| (), [work, ours, against, theirs], rounds);
    }

    /// The same, with `prepare` called before each run.
    fn compare_after(
        &self,
        prepare: impl Fn(),
        [work, ours, against, theirs]: [&str; 4],
        rounds: usize,
    ) {
        let seconds = |line| {
            prepare();
            self.seconds(line)
        };
        let pairs: Vec<(f64, f64)> =
            (0..=rounds).map(|_| (seconds(ours), seconds(theirs))).collect();
        let median = |figure: fn(&(f64, f64)) -> f64| {
            let mut figures: Vec<f64> = pairs[1..].iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        let (ours, theirs, ratio) = (
            median(|pair| pair.0 * 1e3),
            median(|pair| pair.1 * 1e3),
            median(|pair| pair.0 / pair.1),
        );
        println!("| {work} | {against} | {ours:.1} ms | {theirs:.1} ms | {ratio:.2} |");
    }

    fn peak(&self, work: &str, command: &str) {
        let kibibytes: f64 =
            self.output(&format!("./floor peak {command}")).trim().parse().unwrap();
        println!("| Peak memory: {work} | | | | {:.1} MiB |", kibibytes / 1024.0);
    }

    fn seconds(&self, line: &str) -> f64 {
        let mut command = self.command(line);
        let started = Instant::now();
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!(status.code(), Some(line.contains(" failing ").into()), "{line}");
        seconds
    }

    fn output(&self, line: &str) -> String {
        let output = self.command(line).stderr(Stdio::inherit()).output().unwrap();
        assert!(output.status.success(), "{line}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let words = shell_words::split(line).unwrap();
        // With a full path, every command starts the same way.
        let mut command = Command::new(
            which::which_in(&words[0], std::env::var_os("PATH"), &self.folder).unwrap(),
        );
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .env("XDG_CACHE_HOME", self.folder.join("cache"));
        // Cargo's library path would add failed look-ups to every start, the floor's included.
        command.env_remove("LD_LIBRARY_PATH").env_remove("GITHUB_ACTIONS");
        command
    }
}
