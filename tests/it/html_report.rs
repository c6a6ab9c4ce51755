//! Tests for `--html`, which writes the results as one web page.

use crate::support::{FAILURE, SUCCESS, Sandbox, assert_contains, has_tool};

/// A page that loads `r.html` in a frame as wide as a phone. It then replaces its own text with
/// what it has measured, followed by the text of the report.
const PHONE_PAGE: &str = r#"<iframe src="r.html" width="360" onload="
    const page = this.contentDocument;
    page.querySelectorAll('details').forEach(details => details.open = true);
    const scrollsSideways = page.documentElement.scrollWidth > 360;
    const drawsBoard = page.querySelector('details use').getBoundingClientRect().width > 200;
    const activeElements = page.querySelectorAll('script, img, link, a').length;
    document.body.textContent = `scrollsSideways=${scrollsSideways} drawsBoard=${drawsBoard} `
        + `activeElements=${activeElements} ${page.body.innerText}`"></iframe>"#;

#[test]
fn page_fits_a_phone_and_shows_program_output_as_text() {
    if !has_tool("chromium") {
        return;
    }
    let sandbox = Sandbox::with_class_of_solutions();
    sandbox.run(FAILURE, "-s class/2 -s class/10 -s class/typo.sh --html r.html");
    sandbox.write("phone.html", PHONE_PAGE);

    let browser = sandbox.run_tool(
        "chromium --headless --no-sandbox --allow-file-access-from-files --user-data-dir=profile \
         --timeout=100000 --dump-dom phone.html",
    );
    assert_contains(
        &browser.stdout,
        "<body>scrollsSideways=false drawsBoard=true activeElements=0 \
         3 solutions on 3 cases: 1 passed, 2 failed",
    );
    assert_contains(&browser.stdout, "+&lt;script&gt;alert(1)&lt;/script&gt;");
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
    assert_contains(&sandbox.read("r.html"), "700 passed");
}
