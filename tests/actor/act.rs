//! The stand-in for a user's program. The tests judge it instead of shell scripts, because it
//! behaves the same on every system.
//!
//! It runs a script. A script is a list of steps, separated by line breaks or by `; `. A step is a
//! verb followed by words, and [`run_step`] lists the verbs. Single quotes keep spaces in a word.
//! `$1` stands for the script's first argument, and a last word `$@` stands for all its arguments.
//!
//! | Command | Meaning |
//! |---|---|
//! | `act FILE [ARGUMENT]...` | Runs the script in `FILE` |
//! | `act VERB [WORD]...` | Runs one step |
//! | `NAME.exe [ARGUMENT]...` | A copy under another name runs the script in the file `NAME` |
//! | `VERB.exe [WORD]...` | If there is no such file, the name is the verb of one step |
//!
//! `tests/it/support/actor.rs` compiles this file with plain `rustc`, so it may use only the
//! standard library.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::{self, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

/// The program exits after this long, so that a failed test leaves nothing running for ever.
/// It equals `RUNAWAY_SECONDS` in `tests/it/support/wait.rs`.
const LIFETIME: Duration = Duration::from_secs(300);

/// The exit code at the end of [`LIFETIME`].
const EXPIRED_EXIT_CODE: i32 = 99;

/// The pause in the steps that poll or that print slowly.
const PAUSE: Duration = Duration::from_millis(50);

const MEGABYTE: usize = 1 << 20;

/// All of standard input. It is kept so that several steps can look at it.
static STDIN: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).unwrap();
    input
});

fn main() -> io::Result<()> {
    thread::spawn(|| {
        thread::sleep(LIFETIME);
        process::exit(EXPIRED_EXIT_CODE);
    });

    let mut arguments: Vec<String> = env::args().collect();
    let own_path = arguments.remove(0).trim_end_matches(".exe").to_owned();
    let own_name = Path::new(&own_path).file_name().unwrap().to_str().unwrap().to_owned();
    let (script_path, verb) = if own_name == "act" {
        let first_argument = arguments.remove(0);
        (first_argument.clone(), first_argument)
    } else {
        (own_path, own_name)
    };

    let steps = match fs::read_to_string(script_path) {
        Ok(script) => parse_script(&script, &arguments),
        Err(_) => vec![[vec![verb], arguments].concat()],
    };
    for step in steps {
        let words: Vec<&str> = step.iter().map(String::as_str).collect();
        run_step(&words, &mut io::stdout())?;
    }
    Ok(())
}

/// Returns the words of each step, with the script's arguments filled in.
fn parse_script(script: &str, arguments: &[String]) -> Vec<Vec<String>> {
    let mut steps = Vec::new();
    let lines = script.lines().filter(|line| !line.starts_with("#!"));
    for step in lines.flat_map(|line| line.split("; ")) {
        let mut words = split_words(step);
        for word in &mut words {
            for (index, argument) in arguments.iter().enumerate() {
                *word = word.replace(&format!("${}", index + 1), argument);
            }
        }
        if words.pop_if(|last| last == "$@").is_some() {
            words.extend_from_slice(arguments);
        }
        steps.push(words);
    }
    steps
}

/// Splits a step at spaces, except between single quotes.
fn split_words(step: &str) -> Vec<String> {
    let mut words = Vec::new();
    for (index, part) in step.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part.to_owned());
        } else {
            words.extend(part.split_whitespace().map(str::to_owned));
        }
    }
    words
}

/// Runs one step. Wherever a step reads a file, the name `-` means standard input.
fn run_step(words: &[&str], output: &mut dyn Write) -> io::Result<()> {
    match *words {
        // A condition is followed by the step to run if it holds.
        ["if-contains", file, text, ref step @ ..] => {
            if file_contains(file, text) {
                run_step(step, output)?;
            }
        }
        ["if-same", first_file, second_file, ref step @ ..] => {
            if read_file(first_file) == read_file(second_file) {
                run_step(step, output)?;
            }
        }

        // A redirection follows the step whose output it takes.
        [ref step @ .., ">&2"] => run_step(step, &mut io::stderr())?,
        [ref step @ .., ">", file] => run_step(step, &mut File::create(file)?)?,

        // These steps decide how the program ends.
        [] | ["true"] => {}
        ["false"] => process::exit(1),
        ["exit", code] => process::exit(code.parse().unwrap()),
        ["crash"] => process::abort(),

        // These steps print.
        ["echo", ref text @ ..] => writeln!(output, "{}", text.join(" "))?,
        ["printf", text] => output.write_all(&unescape(text))?,
        ["repeat", count, text] => output.write_all(&unescape(text).repeat(parse_count(count)))?,
        ["cat"] => output.write_all(&STDIN)?,
        ["cat", file] => output.write_all(&read_file(file))?,
        ["seq", last] => {
            let mut buffered = BufWriter::new(&mut *output);
            for number in 1..=parse_count(last) {
                writeln!(buffered, "{number}")?;
            }
            buffered.flush()?;
        }
        ["flood", megabytes] => {
            let zeros = vec![0; MEGABYTE];
            for _ in 0..parse_count(megabytes) {
                output.write_all(&zeros)?;
            }
        }

        // This step reads one line of a dialogue, and exits with code 1 unless it is the given one.
        ["expect", text] => {
            let mut line = String::new();
            io::stdin().read_line(&mut line)?;
            if line.trim() != text {
                eprintln!("wanted {text}, but got {line:?}");
                process::exit(1);
            }
        }
        // This step reads to the end of standard input, and keeps all of it in memory.
        ["read-all"] => _ = LazyLock::force(&STDIN),

        // These steps use time or memory.
        ["spin", seconds] => {
            let end = Instant::now() + Duration::from_secs_f64(seconds.parse().unwrap());
            while Instant::now() < end {}
        }
        ["sleep", seconds] => thread::sleep(Duration::from_secs_f64(seconds.parse().unwrap())),
        ["count-millions", millions] => {
            for number in 0..parse_count(millions) * 1_000_000 {
                black_box(number);
            }
        }
        ["allocate", megabytes] => {
            black_box(vec![1_u8; parse_count(megabytes) * MEGABYTE].leak());
        }

        // These steps go on until the program is killed or reaches its lifetime.
        ["hang"] => loop {
            thread::park();
        },
        ["spin"] => loop {
            std::hint::spin_loop();
        },
        ["trickle"] => loop {
            writeln!(output)?;
            thread::sleep(PAUSE);
        },

        // These steps let a test, or another process, follow the program's progress.
        ["touch", file] => fs::write(file, "")?,
        ["remove", file] => fs::remove_file(file)?,
        ["wait-for", file] => {
            while !Path::new(file).exists() {
                thread::sleep(PAUSE);
            }
        }
        ["lock", file] => {
            // The lock is never released, so it shows whether this process is still alive.
            Box::leak(Box::new(File::create(file)?)).lock()?;
        }

        // `spawn` leaves a child running. `run` waits for the child and exits with its exit code.
        ["spawn", program, ref arguments @ ..] => {
            Command::new(program).args(arguments).spawn()?;
        }
        ["run", program, ref arguments @ ..] => {
            let status = Command::new(program).args(arguments).status()?;
            process::exit(status.code().unwrap());
        }

        // This step is a compiler that rejects any source with the word "oops" in it.
        ["compile", file] => {
            if file_contains(file, "oops") {
                eprintln!("{file}:2: syntax error");
                process::exit(2);
            }
        }

        #[cfg(windows)]
        ["ctrl-c", process_id] => press_ctrl_c(process_id.parse().unwrap()),

        _ => panic!("unknown step: {words:?}"),
    }
    output.flush()
}

fn parse_count(word: &str) -> usize {
    word.parse().unwrap()
}

fn read_file(name: &str) -> Vec<u8> {
    if name == "-" { STDIN.clone() } else { fs::read(name).unwrap() }
}

fn file_contains(name: &str, text: &str) -> bool {
    String::from_utf8_lossy(&read_file(name)).contains(text)
}

/// Replaces the escape sequences `\n`, `\r` and `\xNN` with the bytes that they stand for.
fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, escape_length) = match &escape[..1] {
            "n" => (b'\n', 1),
            "r" => (b'\r', 1),
            "x" => (u8::from_str_radix(&escape[1..3], 16).unwrap(), 3),
            _ => panic!("unknown escape sequence in {text:?}"),
        };
        bytes.extend_from_slice(plain.as_bytes());
        bytes.push(byte);
        rest = &escape[escape_length..];
    }
    bytes.extend_from_slice(rest.as_bytes());
    bytes
}

/// Joins the console of another process and sends Ctrl-C to it.
#[cfg(windows)]
#[expect(unsafe_code, reason = "consoles have no safe interface")]
fn press_ctrl_c(process_id: u32) {
    const CTRL_C_EVENT: u32 = 0;
    const WHOLE_CONSOLE: u32 = 0;
    const TRUE: i32 = 1;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn FreeConsole() -> i32;
        fn AttachConsole(process_id: u32) -> i32;
        fn SetConsoleCtrlHandler(handler: Option<extern "system" fn(u32) -> i32>, add: i32) -> i32;
        fn GenerateConsoleCtrlEvent(event: u32, process_group: u32) -> i32;
    }

    // SAFETY: The declarations match the Windows API, and no call is given a pointer to follow.
    unsafe {
        FreeConsole();
        assert_ne!(AttachConsole(process_id), 0);
        // Adding a null handler makes this process ignore the event that it is about to send.
        SetConsoleCtrlHandler(None, TRUE);
        assert_ne!(GenerateConsoleCtrlEvent(CTRL_C_EVENT, WHOLE_CONSOLE), 0);
    }
}
