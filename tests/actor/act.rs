//! A program for the tests to judge, which does the same on every system.
//!
//! It follows a script: steps parted by `;` or line breaks, each a verb of [`step`] and its words.
//! `act FILE [ARGUMENT]...` reads the script from a file, and `act VERB [WORD]...` is one step.
//! Under the name of a verb it is that step, and under any other name `X.exe` it follows the file
//! `X`. In a script, `$1` is its first argument, and a last word `$@` is all of them.  It ends by itself within a minute.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, exit};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use bstr::{ByteSlice, ByteVec};

static INPUT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).unwrap();
    input
});

fn main() {
    thread::spawn(|| {
        thread::sleep(Duration::from_secs(60));
        exit(99);
    });
    let mut words: Vec<String> = env::args().collect();
    words[0] = words[0].trim_end_matches(".exe").into();
    let name = Path::new(&words[0]).file_name().unwrap().to_str().unwrap().to_owned();
    words.drain(..usize::from(name == "act"));
    let Ok(script) = fs::read_to_string(&words[0]) else {
        words[0] = if name == "act" { words[0].clone() } else { name };
        return step(&words.iter().map(String::as_str).collect::<Vec<_>>(), &mut io::stdout());
    };
    for line in script.lines().filter(|line| !line.starts_with("#!")).flat_map(|it| it.split("; "))
    {
        let fill = |word: String| {
            (1..words.len()).fold(word, |word, n| word.replace(&format!("${n}"), &words[n]))
        };
        let mut line: Vec<_> = shell_words::split(line).unwrap().into_iter().map(fill).collect();
        if line.pop_if(|last| last == "$@").is_some() {
            line.extend_from_slice(&words[1..]);
        }
        step(&line.iter().map(String::as_str).collect::<Vec<_>>(), &mut io::stdout());
    }
}

fn step(words: &[&str], out: &mut dyn Write) {
    let number = |word: &str| word.parse::<u64>().unwrap();
    let seconds = |word: &str| Duration::from_secs_f64(word.parse().unwrap());
    let read = |file: &str| if file == "-" { INPUT.clone() } else { fs::read(file).unwrap() };
    let done = match *words {
        ["if-has", file, text, ref then @ ..] if read(file).contains_str(text) => {
            return step(then, out);
        }
        ["if-same", a, b, ref then @ ..] if read(a) == read(b) => return step(then, out),
        [ref rest @ .., ">&2"] => return step(rest, &mut io::stderr()),
        [ref rest @ .., ">", file] => return step(rest, &mut fs::File::create(file).unwrap()),
        [] | ["true" | "if-has" | "if-same", ..] => Ok(()),
        ["false"] => exit(1),
        ["exit", code] => exit(number(code) as i32),
        ["crash"] => std::process::abort(),
        ["echo", ref rest @ ..] => writeln!(out, "{}", rest.join(" ")),
        ["printf", text] => out.write_all(&Vec::unescape_bytes(text)),
        ["repeat", times, text] => {
            let (mut out, text) = (io::BufWriter::new(&mut *out), Vec::unescape_bytes(text));
            (0..number(times)).try_for_each(|_| out.write_all(&text))
        }
        ["flood", megabytes] => {
            (0..number(megabytes)).try_for_each(|_| out.write_all(&[0; 1 << 20]))
        }
        ["seq", last] => (1..=number(last)).try_for_each(|line| writeln!(out, "{line}")),
        ["cat"] => out.write_all(&INPUT),
        ["cat", file] => out.write_all(&read(file)),
        ["touch", file] => fs::write(file, ""),
        ["sleep", time] => return thread::sleep(seconds(time)),
        ["spin", time] => {
            let end = Instant::now() + seconds(time);
            while Instant::now() < end {}
            Ok(())
        }
        ["work", millions] => {
            return (0..number(millions) * 1_000_000)
                .for_each(|turn| _ = std::hint::black_box(turn));
        }
        ["take", megabytes] => {
            std::hint::black_box(vec![1_u8; (number(megabytes) << 20) as usize].leak());
            Ok(())
        }
        // The lock shows that this process lives.
        ["lock", file] => {
            let held = Box::leak(Box::new(fs::File::create(file).unwrap()));
            held.lock().and_then(|()| fs::write(format!("{file}ed"), ""))
        }
        ["await", file] => {
            while !Path::new(file).exists() {
                thread::sleep(Duration::from_millis(10));
            }
            Ok(())
        }
        ["start", program, ref rest @ ..] => Command::new(program).args(rest).spawn().map(drop),
        ["run", program, ref rest @ ..] => {
            exit(Command::new(program).args(rest).status().unwrap().code().unwrap())
        }
        ["check", file] if read(file).contains_str("oops") => {
            eprintln!("{file}:2: syntax error");
            exit(2)
        }
        ["check", _] => Ok(()),
        #[cfg(windows)]
        ["ctrl-c", process] => return press_ctrl_c(number(process) as u32),
        _ => panic!("no such step: {words:?}"),
    };
    done.and_then(|()| out.flush()).unwrap();
}

/// In the console of a process, which this one joins.
#[cfg(windows)]
#[expect(unsafe_code, reason = "consoles have no safe interface")]
fn press_ctrl_c(process: u32) {
    use windows_sys::Win32::System::Console::*;
    // SAFETY: none of these takes a pointer. The third makes this process ignore the event.
    unsafe {
        FreeConsole();
        assert_ne!(AttachConsole(process), 0);
        SetConsoleCtrlHandler(None, true.into());
        assert_ne!(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0), 0);
    }
}
