//! Tests for `export`, which copies cases in canonical form to a directory or a zip archive.

use crate::support::{
    BOARD, ERROR, FAILURE, HACKERRANK_BOARDS, SUCCESS, Sandbox, ZipMember, assert_contains, lines,
    zip_archive,
};

/// Returns a sandbox whose directory `s` has five pairs of files in several layouts and forms.
fn sandbox_with_varied_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    let untidy_board = format!("\u{feff}Mine\r\n{}", BOARD.replace('\n', " # why\r\n"));
    sandbox.write_case("s/a/x", untidy_board, "04");
    sandbox.write_case("s/two", lines(HACKERRANK_BOARDS), "4 -1");
    for (input, output) in [
        ("s/a/X.in.txt", "s/a/X.out.txt"),
        ("s/b/in/p.txt", "s/b/out/p.txt"),
        ("s/q.in.1", "s/q.out.1"),
    ] {
        sandbox.write(input, BOARD);
        sandbox.write(output, "4");
    }
    sandbox
}

#[test]
fn copies_are_canonical_and_keep_their_subdirectories() {
    let sandbox = sandbox_with_varied_cases();
    assert_eq!(sandbox.run(SUCCESS, "export s --to t --ans").stdout, "wrote 6 cases to t\n");

    // Names that differ only in case are kept apart, and a file with two boards becomes two cases.
    let stems = ["a/X", "a/x-2", "b/p", "q-1", "two-1", "two-2"];
    let expected_files = stems.map(|stem| [format!("{stem}.ans"), format!("{stem}.in")]).concat();
    assert_eq!(sandbox.list_files("t"), expected_files);
    assert_eq!(sandbox.read("t/a/x-2.in"), BOARD);
    assert_eq!(sandbox.read("t/a/x-2.ans"), "4\n");
    assert_eq!(sandbox.read("t/two-1.in"), BOARD);
}

#[test]
fn cases_can_be_exported_to_a_zip_archive() {
    let sandbox = sandbox_with_varied_cases();
    sandbox.run(SUCCESS, "export s/a s/b --to new/t.zip");
    assert_eq!(
        sandbox.run(SUCCESS, "new/t.zip --list").stdout,
        "new/t.zip/a/X.in\nnew/t.zip/a/x-2.in\nnew/t.zip/b/p.in\n"
    );
}

#[test]
fn built_in_cases_can_be_exported() {
    let sandbox = Sandbox::new();
    sandbox.run(SUCCESS, "export builtin: --to t");
    assert!(sandbox.exists("t/basics/one-ladder.in"));
}

#[test]
fn existing_destination_is_an_error() {
    let sandbox = sandbox_with_varied_cases();
    sandbox.run(SUCCESS, "export s --to t");
    sandbox.run(SUCCESS, "export s --to new/t.zip");
    for destination in ["t", "new/t.zip", "s/two.in"] {
        let output = sandbox.run(ERROR, &format!("export s --to {destination}"));
        assert_contains(&output.stderr, "already exists");
    }
}

#[test]
fn invalid_case_or_full_disk_leaves_no_destination() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/a", "1\n", "1\n");
    sandbox.write_case("s/b/large", "x".repeat(5000), "");
    assert_contains(&sandbox.run(FAILURE, "export s --to t").stdout, "nothing was written");
    assert!(!sandbox.exists("t"));

    // The limit on the size of files lets the first case be written, but not the second.
    #[cfg(unix)]
    {
        sandbox.run_shell(ERROR, "ulimit -f 2; $SNAKEJUDGE export s --any-problem --to t/u");
        assert!(!sandbox.exists("t"));
    }
}

#[test]
fn with_any_problem_only_the_encoding_and_line_endings_change() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", "\u{feff}뱀  007 # x\r\n\r\n", "\u{feff}3.0\r1");
    sandbox.run(SUCCESS, "export s/x.in --any-problem --to t");
    assert_eq!(sandbox.read("t/x.in"), "뱀  007 # x\n\n");
    assert_eq!(sandbox.read("t/x.out"), "3.0\n1");
}

#[test]
fn names_from_an_archive_cannot_escape_the_destination() {
    let sandbox = Sandbox::new();
    let absolute_path = sandbox.path("absolute").display().to_string();
    let mut members = Vec::new();
    // The last name is a device on Windows.
    for stem in ["../../up", r"a\..\..\b", r"C:\drive", &absolute_path, "Con"] {
        members.push(ZipMember::new(format!("{stem}.in"), BOARD));
        members.push(ZipMember::new(format!("{stem}.out"), "4"));
    }
    sandbox.write("t.zip", zip_archive(&members));
    sandbox.run(SUCCESS, "export t.zip --to a/b/c");

    let mut files_outside = sandbox.list_files("");
    files_outside.retain(|name| !name.starts_with("a/b/c/"));
    assert_eq!(files_outside, ["t.zip"]);
    assert_eq!(sandbox.verdicts(SUCCESS, "a").len(), 5);
    assert!(sandbox.exists("a/b/c/case-Con.in"));
}

#[test]
fn empty_directory_is_filled_and_nothing_else_is_left() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/a/1");
    sandbox.write_valid_case("s/2");
    std::fs::create_dir(sandbox.path("t")).unwrap();
    for destination in ["t", "u/v/."] {
        sandbox.run(SUCCESS, &format!("export s --to {destination}"));
        assert_eq!(sandbox.list_files(destination), ["2.in", "2.out", "a/1.in", "a/1.out"]);
        assert_eq!(sandbox.path(destination).read_dir().unwrap().count(), 3);
    }
    let permissions = |name| sandbox.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("u/v"), permissions("t"));
}

#[test]
fn zip_members_have_a_valid_fixed_date() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/1");
    sandbox.run(SUCCESS, "export s --to t.zip");
    // The first header has the time at offset 10 and the date after it. This is 1980-01-02 00:00.
    assert_eq!(sandbox.read_bytes("t.zip")[10..14], [0, 0, 1 << 5 | 2, 0]);
}
