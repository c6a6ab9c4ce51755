//! Cases in zip archives, in CPH files and on standard input.

use std::io::Write;

use bstr::ByteSlice;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::json;

use crate::old_support::{BOARD, Sandbox, assert_has};

/// A library would refuse the names, so they are put in afterwards, in place of as many letters.
pub fn zip(members: &[(&[u8], &[u8])]) -> Vec<u8> {
    let stand_in =
        |index: usize, name: &[u8]| char::from(b'A' + index as u8).to_string().repeat(name.len());
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (index, (name, contents)) in members.iter().enumerate() {
        let name = stand_in(index, name);
        let file = archive.new_file(&name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(contents).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    let rename = |bytes: Vec<u8>, (index, &(name, _))| bytes.replace(stand_in(index, name), name);
    members.iter().enumerate().fold(archive.finish().unwrap(), rename)
}

const INPUT: &[u8] = BOARD.as_bytes();

#[test]
fn an_archive_from_any_system_is_a_folder() {
    let sandbox = Sandbox::new();
    let members: [(&[u8], &[u8]); 11] = [
        (b"\xb9\xec\\in\\1.txt", INPUT),
        (b"\xb9\xec\\out\\1.txt", b"4\r\n"),
        (b"\xb9\xec\\in\\", b""),
        (b"./x.in", INPUT),
        (b"/x.out", b"5\n"),
        (b"__MACOSX/._x.in", b"junk"),
        (b"d/.DS_Store", b"junk"),
        (b"a.out", b"\x7fELF and more"),
        (b"huge.in", &[b' '; 2 << 20]),
        (b"huge.out", b"4\n"),
        (b"inner.zip", b""),
    ];
    sandbox.write("t.ZIP", zip(&members));
    let all = ["t.ZIP/huge.in io-error", "t.ZIP/x.in wrong-answer", "t.ZIP/뱀/in/1.txt pass"];
    assert_eq!(sandbox.verdicts(1, "t.ZIP ./t.ZIP"), all);
    assert_eq!(sandbox.verdicts(1, "t.ZIP/x.in t.ZIP/뱀"), all[1..]);
    assert_has(&sandbox.run(1, "t.ZIP").out, "t.ZIP/inner.zip: unpack it");
    assert_has(&sandbox.run(2, "t.ZIP/y.in").err, "cannot find t.ZIP/y.in");
    assert_has(&sandbox.run(2, ".").err, "t.ZIP: give it as a PATH");
    for command in ["bless", "check --fix"] {
        assert_has(&sandbox.run(2, &format!("{command} t.ZIP")).err, "cannot change t.ZIP/");
    }
}

#[test]
fn an_archive_that_cannot_be_trusted_is_exit_2() {
    let sandbox = Sandbox::new();
    let sound = zip(&[(b"1.in", INPUT), (b"1.out", b"4\n")]);
    let (first, end) = (sound.find("PK\x01\x02").unwrap(), sound.find("PK\x05\x06").unwrap());
    let with = |at: usize, byte: u8| [&sound[..at], &[byte], &sound[at + 1..]].concat();
    for (bytes, cause) in [
        (sound[..100].to_vec(), "damaged"),
        (with(40, 0), "damaged at t.zip/1.in"),
        (with(first + 8, 1), "1.in is encrypted"),
        (with(first + 10, 12), "1.in is packed with"),
        (with(first + 22, 1), "overlap"),
        (with(first + 27, 0x70), "size or its checksum is wrong"),
        ([&with(end + 8, 3)[..end + 10], &with(end + 10, 3)[end + 10..]].concat(), "missing"),
        (zip(&[(b"1.in", INPUT), (b"./1.in", INPUT)]), "1.in twice"),
        (zip(&[(&[b'x'; 2000], INPUT)]), "over 1024 bytes"),
    ] {
        sandbox.write("t.zip", bytes);
        let ran = sandbox.run(2, "t.zip --format json");
        assert_has(&ran.err, cause);
        assert_has(&ran.err, "t.zip");
        assert_eq!(ran.out, "");
    }
}

#[test]
fn a_star_opens_no_archive_and_names_no_solution() {
    let sandbox = Sandbox::new();
    sandbox.good("s/x");
    sandbox.write("s/old.zip", zip(&[(b"1.in", INPUT), (b"1.out", b"5\n")]));
    sandbox.write("s/gen.py", "print(0)");
    #[cfg(unix)]
    let ran = sandbox.shell(0, "$SJ s/*");
    #[cfg(windows)]
    let ran = sandbox.run(0, "s/*");
    assert_has(&ran.err, "skipped s/old.zip: it came with the rest");
    assert_has(&ran.out, "left out 1 file");
    assert_eq!(sandbox.verdicts(1, "s/x.in s/x.out s/old.zip").len(), 2);
}

#[test]
fn a_cph_file_holds_numbered_cases() {
    let sandbox = Sandbox::new();
    let tests =
        ["4", "5", " "].map(|output| json!({"id": 7, "input": BOARD.trim(), "output": output}));
    sandbox.write(".cph/.a.prob", format!("\u{feff}{}", json!({"name": "a", "tests": tests})));
    let all =
        [".cph/.a.prob#1 pass", ".cph/.a.prob#2 wrong-answer", ".cph/.a.prob#3 missing-output"];
    assert_eq!(sandbox.verdicts(1, ".cph .cph/.a.prob"), all);
    assert_eq!(sandbox.verdicts(0, "'.cph/.a.prob#1'"), all[..1]);
    assert_has(&sandbox.run(2, "'.cph/.a.prob#4'").err, "no such test");
    sandbox.write("b.prob", "{\"tests\": [\n{}]}");
    assert_has(&sandbox.run(2, "b.prob").err, "missing field `input` at line 2");
}

#[test]
fn a_pasted_board_is_judged_against_the_solver() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.feed(0, "- -c 'echo 4'", BOARD).out, "1 passed");
    assert_has(&sandbox.feed(1, "- -c 'echo 5'", BOARD).out, "-: wrong answer: expected `4`");
    assert_has(&sandbox.feed(1, "check -", "1 1\n2 x").out, "--> -:2:3");
}
