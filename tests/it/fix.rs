//! Tests for `check --fix`, which rewrites cases in canonical form.

use std::fs::{self, File};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::time::{Duration, SystemTime};

use crate::support::{BOARD, FAILURE, SUCCESS, Sandbox, lines};

/// Returns a sandbox whose directory `s` has three cases that can be fixed and one that cannot.
fn sandbox_with_untidy_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/forms", "\u{feff}2,1;04\t+55\r\n\r\n３３ 96.0\r58\u{3000}30", " 04");
    sandbox.write_case(
        "s/words",
        " Sample 1\r\n2 1 # counts\r\n// ladders\r\n4 55 33 96  # both\r\n58 30",
        "Output\r\n4",
    );
    sandbox.write_case("s/korean", format!("예제\r\n{BOARD}"), "4\n");
    sandbox.write_case("s/no-answer", "2 2\r\n4 55\r\n", "four\r\n");
    sandbox
}

#[test]
fn formatting_is_fixed_and_titles_and_comments_are_kept() {
    let sandbox = sandbox_with_untidy_cases();
    sandbox.run(FAILURE, "check s --fix");

    let expected = [
        ("korean.in", &*format!("예제\n{BOARD}")),
        ("korean.out", "4\n"),
        ("forms.in", BOARD),
        ("forms.out", "4\n"),
        ("no-answer.in", "2 2\r\n4 55\r\n"),
        ("no-answer.out", "four\r\n"),
        ("words.in", "Sample 1\n2 1 # counts\n// ladders\n4 55\n33 96 # both\n58 30\n"),
        ("words.out", "Output\n4\n"),
    ]
    .map(|(name, contents)| (name.to_owned(), contents.to_owned()));
    assert_eq!(sandbox.read_directory("s"), expected.into());
}

#[test]
fn second_fix_writes_nothing() {
    let sandbox = sandbox_with_untidy_cases();
    sandbox.run(FAILURE, "check s --fix");

    // An old time shows a rewrite even on a file system whose timestamps are coarse.
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let paths: Vec<_> =
        sandbox.list_files("s").iter().map(|name| sandbox.path("s").join(name)).collect();
    for path in &paths {
        File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
    }
    #[cfg(unix)]
    let inodes = || paths.iter().map(|path| path.metadata().unwrap().ino()).collect::<Vec<_>>();
    #[cfg(unix)]
    let inodes_before = inodes();

    sandbox.run(FAILURE, "check s --fix");
    for path in &paths {
        assert_eq!(path.metadata().unwrap().modified().unwrap(), long_ago, "{path:?}");
    }
    #[cfg(unix)]
    assert_eq!(inodes(), inodes_before);
}

#[test]
fn file_in_an_unknown_encoding_is_not_rewritten() {
    let sandbox = sandbox_with_untidy_cases();
    let latin1_input = [b"# caf\xe9\r\n", BOARD.as_bytes()].concat();
    sandbox.write_case("other/latin-1", &latin1_input, "4\n");
    sandbox.run(FAILURE, "check s other --fix");
    assert_eq!(sandbox.read_bytes("other/latin-1.in"), latin1_input);
}

#[test]
fn quotes_exponents_and_markdown_fences_are_read_and_fixed() {
    let sandbox = Sandbox::new();
    for board in [
        r#""2","1"/"4";"55"/"33 96"/58,"30","""#,
        "2 1/4e0 5.5E+01/330E-1 96/58 3E1",
        "```text/2 1/4 55/33 96/58 30/```",
    ] {
        sandbox.write_case("x", lines(board), "~~~\n\"4\"\n~~~\n");
        sandbox.run(SUCCESS, "x.in");
        sandbox.run(FAILURE, "check x.in --strict");
        sandbox.run(SUCCESS, "check x.in --strict --fix");
        assert_eq!(sandbox.read("x.in"), BOARD);
        assert_eq!(sandbox.read("x.out"), "4\n");
    }
}

#[test]
fn files_of_another_problem_are_not_changed() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/no-board", "1 2 3\n", "007\n");
    sandbox.write_case("s/a-graph", "1 1\r\n1 02\r\n2 3\r\n", "3.000000\n");
    sandbox.write("s/lone.out", "+5\n");
    let files_before = sandbox.read_directory("s");
    sandbox.run(FAILURE, "check s --fix");
    assert_eq!(sandbox.read_directory("s"), files_before);
}

#[test]
fn with_any_problem_only_known_encodings_and_line_endings_are_fixed() {
    let sandbox = Sandbox::new();
    let latin1_output = b"caf\xe9s\r\n";
    sandbox.write_case("x", "\u{feff}007  a\r\n", latin1_output);
    sandbox.run(SUCCESS, "check x.in --any-problem --fix");
    assert_eq!(sandbox.read("x.in"), "007  a\n");
    assert_eq!(sandbox.read_bytes("x.out"), latin1_output);
}

#[test]
fn hard_links_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", BOARD.replace('\n', " \r\n"), "4");
    fs::hard_link(sandbox.path("s/x.in"), sandbox.path("link.in")).unwrap();
    fs::hard_link(sandbox.path("s/x.out"), sandbox.path("link.out")).unwrap();

    sandbox.run(SUCCESS, "check s --fix");
    assert_eq!(sandbox.read("link.in"), BOARD);
    assert_eq!(sandbox.read("link.out"), "4\n");
    #[cfg(unix)]
    {
        let inode = |name| sandbox.path(name).metadata().unwrap().ino();
        assert_eq!(inode("s/x.in"), inode("link.in"));
    }
}

#[test]
#[cfg(unix)]
fn symbolic_links_and_permissions_are_kept() {
    let sandbox = Sandbox::new();
    let target = sandbox.path("real/board");
    sandbox.write(&target, BOARD.trim());
    fs::set_permissions(&target, fs::Permissions::from_mode(0o604)).unwrap();
    sandbox.write("s/x.out", "4\n");
    sandbox.symlink("s/x.in", "../real/board");

    sandbox.run(FAILURE, "check s --strict");
    sandbox.run(SUCCESS, "check s --strict --fix");
    assert!(sandbox.path("s/x.in").is_symlink());
    assert_eq!(sandbox.read("real/board"), BOARD);
    assert_eq!(target.metadata().unwrap().mode() & 0o777, 0o604);
}
