//! Tests that text in a legacy encoding is never converted on a guess.

use std::io::Write;

use rawzip::extra_fields::ExtraFieldId;
use rawzip::{Header, ZipArchiveWriter};

use crate::support::{BOARD, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, has_tool};

/// Words in legacy encodings. Most of them are also valid, but different, text in the others.
const LEGACY_WORDS: [&[u8]; 6] = [
    b"\xc4\xe3\xba\xc3", // "你好" in GBK
    b"\xbf\xb9\xc1\xa6", // "예제" in CP949
    b"\xc3\xb7\xba\xce", // "첨부" in CP949, whose first two bytes are "÷" in UTF-8
    b"\x97\xe1\x91\xe8", // "例題" in Shift JIS
    b"\xd2\xe5\xf1\xf2", // "Тест" in Windows-1251
    b"\xc9t\xe9",        // "Été" in Latin-1
];

#[test]
fn legacy_text_keeps_its_bytes_and_check_says_so() {
    for word in LEGACY_WORDS {
        let sandbox = Sandbox::new();
        let text = [word, b"\n"].concat();
        sandbox.write_case("s/1", &text, &text);

        let report = sandbox.run(SUCCESS, "check s --any-problem --fix").stdout;
        assert_contains(&report, "the file is not valid UTF-8");
        assert_contains(&report, "save it as UTF-8");
        let export = sandbox.run(SUCCESS, "export s --any-problem --to t");
        assert_contains(&export.stderr, "2 files could not be converted");
        for name in ["s/1.in", "s/1.out", "t/1.in", "t/1.out"] {
            assert_eq!(sandbox.read_bytes(name), text, "{name}");
        }
    }
}

#[test]
fn binary_file_is_exported_unchanged() {
    // The last two start like UTF-16, but are UTF-32 and an unpaired surrogate.
    for bytes in [&b"\x89PNG\r\n\0"[..], b"\xff\xfe\0\0a\0\0\0", b"\xff\xfe\x01\xd8a"] {
        let sandbox = Sandbox::new();
        sandbox.write_case("s/1", bytes, bytes);
        sandbox.run(SUCCESS, "check s --any-problem --fix");
        sandbox.run(SUCCESS, "export s --any-problem --to t");
        assert_eq!(sandbox.read_bytes("t/1.in"), bytes);
        assert_eq!(sandbox.read_bytes("t/1.out"), bytes);
    }
}

#[test]
fn board_with_a_legacy_title_and_comment_is_read_but_not_rewritten() {
    for word in LEGACY_WORDS {
        let sandbox = Sandbox::new();
        let board = [word, b" 1\r\n", BOARD.as_bytes(), b"# ", word].concat();
        sandbox.write_case("s/1", &board, [word, b"\n4\n"].concat());
        sandbox.run(SUCCESS, "run s");
        assert_contains(&sandbox.run(SUCCESS, "check s --fix").stdout, "save the file as UTF-8");
        assert_eq!(sandbox.read_bytes("s/1.in"), board);
    }
}

#[test]
fn numbers_in_a_legacy_encoding_are_an_error_that_names_the_cause() {
    let sandbox = Sandbox::new();
    // In CP949, a full-width digit is 0xA3 and then 0xB0 plus its value.
    sandbox.write_case("header", b"\xa3\xb2 1\n4 55\n33 96\n58 30\n", "4\n");
    sandbox.write_case("jump", b"2 1\n\xa3\xb4 55\n33 96\n58 30\n", "4\n");
    sandbox.write_case("answer", BOARD, b"\xa3\xb4\n");
    for name in ["header.in", "jump.in", "answer.in"] {
        assert_contains(&sandbox.run(FAILURE, name).stdout, "the file is not valid UTF-8");
    }
}

#[test]
fn settings_and_cph_files_may_have_legacy_text_only_where_it_is_not_used() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prob", b"{\"name\": \"\xb9\xec\", \"tests\": [{\"input\": \"1\"}]}");
    sandbox.write("b.prob", b"{\"tests\": [{\"input\": \"\xb9\xec\"}]}");
    sandbox.write("snakejudge.toml", b"exclude = [ # \xb9\xec\n'x']\n");
    sandbox.run(SUCCESS, "a.prob --list");
    assert_contains(&sandbox.run(ERROR, "b.prob --list").stderr, "not valid UTF-8");

    sandbox.write("snakejudge.toml", b"exclude = ['\xb9\xec']\n");
    assert_contains(&sandbox.run(ERROR, "a.prob --list").stderr, "not valid UTF-8");
}

#[test]
fn unicode_path_field_names_a_zip_member_unless_it_is_out_of_date() {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (extension, contents) in [("in", BOARD), ("out", "4\n")] {
        for (stem, stem_in_checksum) in [("a", "a"), ("renamed", "b")] {
            let checksum = rawzip::crc32(format!("{stem_in_checksum}.{extension}").as_bytes());
            let unicode_name = format!("你好{stem}.{extension}");
            let field = [&[1], &checksum.to_le_bytes()[..], unicode_name.as_bytes()].concat();

            let name = format!("{stem}.{extension}");
            let file = archive.new_file(&name);
            let file =
                file.extra_field(ExtraFieldId::INFO_ZIP_UNICODE_PATH, &field, Header::default());
            let (mut entry, config) = file.unwrap().start().unwrap();
            let mut data = config.wrap(&mut entry);
            data.write_all(contents.as_bytes()).unwrap();
            let (_, descriptor) = data.finish().unwrap();
            entry.finish(descriptor).unwrap();
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("t.zip", archive.finish().unwrap());
    assert_eq!(
        sandbox.verdicts(SUCCESS, "t.zip"),
        ["t.zip/renamed.in pass", "t.zip/你好a.in pass"]
    );
}

#[test]
fn package_may_have_legacy_text_in_its_name_but_not_in_arguments() {
    let sandbox = Sandbox::new();
    sandbox.write("p/data/secret/1.in", "1\n");
    sandbox.write("p/data/secret/1.ans", "1\n");
    sandbox.write("p/problem.yaml", b"name: \xb9\xec\n");
    sandbox.run(SUCCESS, "check --package p");
    sandbox.write("p/data/testdata.yaml", b"input_validator_flags: \xb9\xec\n");
    assert_contains(&sandbox.run(ERROR, "check --package p").stderr, "not valid UTF-8");
}

#[test]
fn java_source_with_legacy_text_builds_and_a_lost_string_gets_a_note() {
    if !has_tool("javac") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write_case("1", "", "뱀\n");
    sandbox.write(
        "a.java",
        b"class A { // \"\xb9\xec\"\n\
          public static void main(String[] a) { System.out.println(\"\xb9\xec\"); } }\n",
    );
    let output = sandbox.run(FAILURE, "1.in --any-problem -s a.java -t 60");
    assert_contains(&output.stderr, "a.java is not valid UTF-8, so the quoted text on line 2");
}

#[test]
fn failed_case_warns_that_its_input_could_not_be_decoded() {
    let sandbox = Sandbox::new();
    // This is UTF-16 after a tool has appended a line feed of one byte.
    sandbox.write_case("t/1", b"\xff\xfe5\0\n\0\n", "5\n");
    let report = sandbox.run_json(FAILURE, "t --any-problem -c cat");
    assert_eq!(report["cases"][0]["diagnostics"][0]["code"], "encoding");
}
