//! Tests for `--html`, which writes the results as one web page.

use crate::support::{
    ACT_LANGUAGE_SETTINGS, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains,
    has_tool,
};

const CAUSES: &str = "Why this run failed";

/// A page that loads `r.html` in a frame as wide as a phone. It then replaces its own text with
/// what it has measured, followed by the text of the report.
const PHONE_PAGE: &str = r#"<iframe src="r.html" width="360" onload="
    const page = this.contentDocument;
    page.querySelectorAll('details').forEach(details => details.open = true);
    const scrollsSideways = page.documentElement.scrollWidth > 360;
    const drawsBoard = page.querySelector('details use').getBoundingClientRect().width > 200;
    const activeElements = page.querySelectorAll('script, img, link, a:not([href^=\'#\'])').length;
    const names = [...page.querySelectorAll('.name')];
    const lineCount = name => name.offsetHeight / parseFloat(getComputedStyle(name).lineHeight);
    const namesAreReadable = names.length > 0 && names.every(name => lineCount(name) < 5.5);
    document.body.textContent = `scrollsSideways=${scrollsSideways} drawsBoard=${drawsBoard} `
        + `namesAreReadable=${namesAreReadable} activeElements=${activeElements} `
        + page.body.innerText"></iframe>"#;

#[test]
fn page_fits_a_phone_and_shows_program_output_as_text() {
    if !has_tool("chromium") {
        return;
    }
    let sandbox = Sandbox::with_class_of_solutions();
    let long_name = format!("long/{}/{}.sh", "뱀과사다리".repeat(7), "과제제출물".repeat(7));
    sandbox.write(&long_name, "echo 4");
    sandbox.run(FAILURE, "-s class/2 -s long -s class/typo.sh --html r.html");
    sandbox.write("phone.html", PHONE_PAGE);

    let browser = sandbox.run_tool(
        "chromium --headless --no-sandbox --allow-file-access-from-files --user-data-dir=profile \
         --timeout=100000 --dump-dom phone.html",
    );
    assert_contains(
        &browser.stdout,
        "<body>scrollsSideways=false drawsBoard=true namesAreReadable=true activeElements=0 \
         3 solutions on 3 cases of Snakes and Ladders: 1 passed, 2 failed",
    );
    assert_contains(&browser.stdout, "+ &lt;script&gt;alert(1)&lt;/script&gt;");
    assert_contains(&browser.stdout, "| 4 55");
    assert_contains(&browser.stdout, "syntax error");
}

#[test]
fn page_for_a_large_run_stays_under_5_mb() {
    let sandbox = Sandbox::new();
    sandbox.run(SUCCESS, "gen s --kind uniform --count 700 --seed 1");
    // Each `<` takes four bytes once it is escaped.
    let print_markup = format!(r"repeat 20 '{}\n'", "<".repeat(300));
    sandbox.write("script", format!("{print_markup}; {print_markup} >&2"));

    sandbox.run(FAILURE, "s -c 'act script' --html r.html");
    let page = sandbox.read("r.html");
    assert!(page.len() < 5_000_000, "the page has {} bytes", page.len());
    assert_contains(&page, "more failures not shown");

    sandbox.run(SUCCESS, "s --html r.html");
    let page = sandbox.read("r.html");
    assert_contains(&page, "700 passed");
    assert_contains(&page, "700 cases, 4 per cell");
    assert_eq!(section(&page, "The slowest cases (15 of 700)").matches("class=\"bar ").count(), 15);
}

/// Returns the part of `page` from a heading to the next one, or to the end of its `<section>`.
#[track_caller]
fn section<'a>(page: &'a str, heading: &str) -> &'a str {
    let heading = format!("<h2>{heading}</h2>");
    assert_contains(page, &heading);
    let (_, rest) = page.split_once(&heading).unwrap();
    let end = ["<h2>", "</section>"].iter().filter_map(|tag| rest.find(tag)).min();
    &rest[..end.unwrap_or(rest.len())]
}

/// Returns the package `p`, whose problem is to repeat the input. Its submissions do what their
/// directories say.
fn sandbox_with_package() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    sandbox.write("p/problem.yaml", "limits: {time_limit: 20}");
    sandbox.write_case("p/data/secret/1", "1\n", "1\n");
    sandbox.write_case("p/data/secret/2", "2\n", "2\n");
    sandbox.write("p/submissions/accepted/right.sh", "cat");
    sandbox.write("p/submissions/wrong_answer/wrong.sh", "echo 1");
    sandbox
}

#[test]
fn solution_that_fails_as_expected_does_not_look_like_a_failure() {
    let sandbox = sandbox_with_package();
    sandbox.run(SUCCESS, "verify --html r.html");
    let page = sandbox.read("r.html");
    assert_contains(&page, "✓ wrong answer</span><small>fails as expected");
    assert_contains(section(&page, "Cases"), "2.in: allowed failure");
    for sign_of_failure in [CAUSES, "✗", "bad\"", "<h2>Failures"] {
        assert_not_contains(&page, sign_of_failure);
    }
}

#[test]
fn solution_that_should_fail_but_passes_looks_like_a_failure() {
    let sandbox = sandbox_with_package();
    sandbox.write("p/submissions/rejected/lucky.sh", "cat");
    sandbox.write("p/submissions/wrong_answer/crash.sh", "exit 3");
    sandbox.run(FAILURE, "verify --exclude right.sh --html r.html");
    let page = sandbox.read("r.html");

    let causes = section(&page, CAUSES);
    assert_contains(causes, "2 solutions failed");
    assert_contains(causes, "bad\">✗ unexpected pass");
    assert_not_contains(causes, "wrong.sh");
    assert_contains(section(&page, "Cases"), "1.in: unexpected pass");
    assert_not_contains(section(&page, "Slowest case of each solution"), "good");

    // A solution without a failed case must not hide the failures of those after it.
    assert_contains(section(&page, "Failures"), "but every case passed");
    assert_contains(section(&page, "Failures"), "crash.sh");
}

#[test]
fn files_that_are_not_judged_are_a_cause_of_failure_only_in_a_strict_run() {
    let sandbox = sandbox_with_package();
    sandbox.write("alone/a&b.sh", "cat");
    sandbox.run(SUCCESS, "verify --html r.html");
    assert_contains(&sandbox.read("r.html"), "alone/a&amp;b.sh: it has no cases");
    assert_not_contains(&sandbox.read("r.html"), CAUSES);

    sandbox.run(FAILURE, "verify --strict --html r.html");
    let cause = "1 file not judged:</b> alone/a&amp;b.sh";
    assert_contains(section(&sandbox.read("r.html"), CAUSES), cause);
}

#[test]
fn case_that_is_gone_from_the_baseline_is_a_cause_of_failure() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/1");
    sandbox.write_valid_case("cases/2");
    sandbox.run(SUCCESS, "cases --json old.json");
    for name in ["cases/2.in", "cases/2.out"] {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
    sandbox.run(FAILURE, "cases --baseline old.json --html r.html");
    let cause = "1 case gone since the baseline:</b> cases/2.in";
    assert_contains(section(&sandbox.read("r.html"), CAUSES), cause);
}
