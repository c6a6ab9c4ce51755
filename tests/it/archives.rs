//! Tests for cases that are stored inside another file: a zip archive, or a `.prob` file of the
//! Competitive Programming Helper (CPH) extension.

use bstr::ByteSlice;
use serde_json::json;

use crate::support::{
    BOARD, ELF_HEADER, ERROR, FAILURE, SUCCESS, Sandbox, ZipMember, assert_contains, json_str,
    zip_archive,
};

#[test]
fn zip_archive_from_any_system_is_read_like_a_directory() {
    let sandbox = Sandbox::new();
    let archive = zip_archive(&[
        // Korean Windows writes names in CP949, with backslashes. These bytes spell "뱀".
        ZipMember::new(b"\xb9\xec\\in\\1.txt", BOARD),
        ZipMember::new(b"\xb9\xec\\out\\1.txt", "4\r\n"),
        ZipMember::new(b"\xb9\xec\\in\\", ""),
        // These two form one case, although their names start differently.
        ZipMember::new("./x.in", BOARD),
        ZipMember::new("/x.out", "5\n"),
        // These are not cases.
        ZipMember::new("__MACOSX/._x.in", "junk"),
        ZipMember::new("d/.DS_Store", "junk"),
        ZipMember::new("a.out", format!("{ELF_HEADER} and more")),
        // This input is too large to be a board.
        ZipMember::new("huge.in", " ".repeat(2 << 20)),
        ZipMember::new("huge.out", "4\n"),
        ZipMember::new("inner.zip", ""),
    ]);
    sandbox.write("t.ZIP", archive);

    let verdicts =
        ["t.ZIP/%B9%EC/in/1.txt pass", "t.ZIP/huge.in io-error", "t.ZIP/x.in wrong-answer"];
    assert_eq!(sandbox.verdicts(FAILURE, "t.ZIP ./t.ZIP"), verdicts);
    assert_eq!(sandbox.verdicts(FAILURE, "t.ZIP/x.in t.ZIP/%B9%EC"), [verdicts[0], verdicts[2]]);
    assert_contains(
        &sandbox.run(ERROR, "t.ZIP --filter 뱀").stderr,
        "names in t.ZIP are not UTF-8",
    );

    assert_contains(&sandbox.run(FAILURE, "t.ZIP").stdout, "t.ZIP/inner.zip: unpack it");
    assert_contains(&sandbox.run(ERROR, "t.ZIP/y.in").stderr, "cannot find t.ZIP/y.in");
    assert_contains(&sandbox.run(ERROR, ".").stderr, "t.ZIP: give its PATH on the command line");
    for command in ["bless", "check --fix"] {
        let output = sandbox.run(ERROR, &format!("{command} t.ZIP"));
        assert_contains(&output.stderr, "cannot change t.ZIP/");
    }
}

#[test]
fn corrupt_or_unsupported_zip_archive_is_an_error() {
    // These are offsets in a member's central directory header. The last two are the high bytes of
    // their fields, so setting them makes the sizes much larger.
    const FLAGS: usize = 8;
    const COMPRESSION_METHOD: usize = 10;
    const COMPRESSED_SIZE: usize = 22;
    const UNCOMPRESSED_SIZE: usize = 27;
    // These are offsets in the record that ends the archive.
    const MEMBERS_ON_THIS_DISK: usize = 8;
    const MEMBERS_IN_TOTAL: usize = 10;
    // This offset is inside the first member's compressed data.
    const FIRST_DATA: usize = 40;
    const ENCRYPTED_FLAG: u8 = 1;
    const BZIP2_METHOD: u8 = 12;

    let sandbox = Sandbox::new();
    let assert_refused = |archive: &[u8], message: &str| {
        sandbox.write("t.zip", archive);
        let output = sandbox.run(ERROR, "t.zip --format json");
        assert_contains(&output.stderr, message);
        assert_contains(&output.stderr, "t.zip");
        assert_contains(json_str(&output.json()["error"]), message);
    };

    let valid = zip_archive(&[ZipMember::new("1.in", BOARD), ZipMember::new("1.out", "4\n")]);
    let header = valid.find("PK\x01\x02").unwrap();
    let end_record = valid.find("PK\x05\x06").unwrap();
    let with_byte = |offset: usize, byte: u8| {
        let mut archive = valid.clone();
        archive[offset] = byte;
        archive
    };

    assert_refused(&valid[..100], "damaged");
    assert_refused(&with_byte(FIRST_DATA, 0), "t.zip/1.in: the archive is damaged");
    assert_refused(&with_byte(header + FLAGS, ENCRYPTED_FLAG), "1.in is encrypted");
    assert_refused(
        &with_byte(header + COMPRESSION_METHOD, BZIP2_METHOD),
        "1.in uses the unsupported compression method",
    );
    assert_refused(&with_byte(header + COMPRESSED_SIZE, 1), "overlap");
    assert_refused(&with_byte(header + UNCOMPRESSED_SIZE, 0x70), "wrong size or checksum");

    let mut claims_three_members = with_byte(end_record + MEMBERS_ON_THIS_DISK, 3);
    claims_three_members[end_record + MEMBERS_IN_TOTAL] = 3;
    assert_refused(&claims_three_members, "missing");

    let duplicate = zip_archive(&[ZipMember::new("1.in", BOARD), ZipMember::new("./1.in", BOARD)]);
    assert_refused(&duplicate, "1.in twice");

    let long_name = zip_archive(&[ZipMember::new("x".repeat(2000), BOARD)]);
    assert_refused(&long_name, "longer than 1024 bytes");
}

#[test]
fn everything_that_a_wildcard_names_is_used() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/x");
    let failing_case = [ZipMember::new("1.in", BOARD), ZipMember::new("1.out", "5\n")];
    sandbox.write("s/old.zip", zip_archive(&failing_case));

    // On Unix the shell expands the wildcard. On Windows snakejudge does.
    #[cfg(unix)]
    let output = sandbox.run_shell(FAILURE, "$SNAKEJUDGE s/*");
    #[cfg(windows)]
    let output = sandbox.run(FAILURE, "s/*");
    assert_contains(&output.stdout, "s/old.zip/1.in: wrong answer");
    assert_contains(&output.stdout, "1 passed, 1 failed");
}

#[test]
fn cph_file_holds_numbered_cases() {
    let sandbox = Sandbox::new();
    let tests =
        ["4", "5", " "].map(|output| json!({"id": 7, "input": BOARD.trim(), "output": output}));
    sandbox.write(".cph/.a.prob", format!("\u{feff}{}", json!({"name": "a", "tests": tests})));

    let verdicts =
        [".cph/.a.prob#1 pass", ".cph/.a.prob#2 wrong-answer", ".cph/.a.prob#3 missing-output"];
    assert_eq!(sandbox.verdicts(FAILURE, ".cph .cph/.a.prob"), verdicts);
    assert_eq!(sandbox.verdicts(SUCCESS, "'.cph/.a.prob#1'"), verdicts[..1]);
    assert_contains(&sandbox.run(ERROR, "'.cph/.a.prob#4'").stderr, "no test with that number");
}

#[test]
fn malformed_cph_file_is_an_error_with_a_line_number() {
    let sandbox = Sandbox::new();
    sandbox.write("b.prob", "{\"tests\": [\n{}]}");
    assert_contains(&sandbox.run(ERROR, "b.prob").stderr, "missing field `input` at line 2");
}
