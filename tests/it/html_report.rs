//! `--html`.

use crate::multiple_solutions::with_class;
use crate::old_support::{Sandbox, assert_has, have};

/// A page that shows the report in a frame of a phone's width, and writes down what it sees.
const PROBE: &str = r#"<iframe src="r.html" width="360" onload="
    const page = this.contentDocument;
    page.querySelectorAll('details').forEach(item => item.open = true);
    const sideways = page.documentElement.scrollWidth > 360;
    const drawn = page.querySelector('details use').getBoundingClientRect().width > 200;
    const active = page.querySelectorAll('script, img, link, a').length;
    document.body.textContent = `${sideways} ${drawn} ${active} ${page.body.innerText}`"></iframe>"#;

#[test]
fn chromium_shows_the_page_on_a_phone_with_outputs_as_text() {
    let Some(sandbox) = have("chromium").then(with_class) else { return };
    sandbox.run(1, "-s class/2 -s class/10 -s class/typo.sh --html r.html");
    sandbox.write("probe.html", PROBE);
    let flags = "--headless --no-sandbox --allow-file-access-from-files --user-data-dir=profile";
    let seen =
        sandbox.tool(&format!("chromium {flags} --timeout=100000 --dump-dom probe.html")).out;
    for part in [
        "<body>false true 0 3 solutions on 3 cases: 1 passed, 2 failed",
        "+&lt;script&gt;alert(1)&lt;/script&gt;",
        "| 4 55",
        "syntax error",
    ] {
        assert_has(&seen, part);
    }
}

#[test]
fn the_page_of_a_large_run_stays_under_5_mb() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "gen s --kind uniform --count 700 --seed 1");
    let noise = format!("repeat 20 '{}\\n'", "<".repeat(300));
    sandbox.write("script", format!("{noise}; {noise} >&2"));
    sandbox.run(1, "s -c 'act script' --html r.html");
    let page = sandbox.read("r.html");
    assert!(page.len() < 5_000_000, "{}", page.len());
    assert_has(&page, "larger failures");
    sandbox.run(0, "s --html r.html");
    assert_has(&sandbox.read("r.html"), "700 passed");
}
