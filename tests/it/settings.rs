//! `snakejudge.toml`.

use crate::old_support::{Sandbox, assert_has};

/// A sandbox with the case `mine/x`, the scripts `right` and `wrong`, and these settings.
fn with_settings(text: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.good("mine/x");
    for (name, answer) in [("right", 4), ("wrong", 5)] {
        sandbox.actor(name, &format!("echo {answer}"));
    }
    sandbox.write("snakejudge.toml", text);
    sandbox
}

#[test]
fn keys_are_defaults_that_flags_replace() {
    let text = "paths = ['mine']\nsolution = 'wrong'\ntime-limit = 2.5\nquiet = true\njobs = 1\n";
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let sandbox = with_settings(text);
        let ran = sandbox.run(1, "");
        assert_has(&ran.err, "settings from snakejudge.toml\n  solution = 'wrong'\n");
        assert_has(&ran.out, "rerun: snakejudge run mine/x.in -s wrong -t 2.5\n");
        assert!(!sandbox.run(0, "-s right -s ./right").out.contains("solutions"));
        assert_has(&sandbox.run(0, "-c 'echo 4' -v -t 7").out, "of 7 s ");
        sandbox.good("other/x");
        assert_eq!(sandbox.verdicts(1, "other"), ["other/x.in wrong-answer"]);
        assert_eq!(sandbox.run(0, "--no-config run mine").err, "");
        assert_eq!(sandbox.run(0, "check").err, "settings from snakejudge.toml\n");
        sandbox.run(1, "stress");
    }
}

#[test]
fn a_key_applies_only_where_it_fits() {
    let sandbox = with_settings("paths = 'mine'\nformat = 'github'\nmemory-limit = 64\ncount = 3");
    sandbox.write("mine/lone.out", "4\n");
    assert_has(&sandbox.run(1, "run").out, "::error ");
    assert_eq!(sandbox.run(0, "solve mine/x.in").out, "4\n");
    assert_has(&sandbox.run(0, "gen g").out, "wrote 3 cases");
    assert_has(&sandbox.run(2, "run -m 64").err, "needs a solution");
}

#[test]
fn paths_are_relative_to_the_file_and_reports_stay_under_it() {
    let sandbox = with_settings("this is not read");
    sandbox.write("ci/a.toml", "paths = ['../mine']\nsolution = '../wrong'\njunit = 'out/r.xml'");
    assert_has(
        &sandbox.run(1, "--config ci/a.toml").out,
        "run mine/x.in -s wrong --config ci/a.toml",
    );
    assert_has(&sandbox.read("ci/out/r.xml"), "<failure");
    sandbox.run(2, "--config ci/a.toml --junit ci/a.toml");
    #[cfg(unix)]
    sandbox.link("ci/up", "..");
    let linked = if cfg!(unix) { "up/r.xml" } else { r"..\r.xml" };
    for report in ["../r.xml", linked, "/r.xml", "new/../../r.xml"] {
        sandbox.write("ci/a.toml", format!("junit = '{report}'"));
        assert_has(&sandbox.run(2, "mine --config ci/a.toml").err, "must stay under");
    }
    assert_has(&sandbox.run(2, "mine --config absent.toml").err, "absent.toml");
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (text, place, cause) in [
        ("time_limt = 2", "2:1", "the nearest is `time-limit`"),
        ("time-limit = -1", "2:14", "give a number of seconds"),
        ("format = 'xml'", "2:10", "choose from human, json"),
        ("strict = 'yes'", "2:10", "true or false"),
        ("solution = 7", "2:12", "text in quotes"),
        ("paths = ['a', true]", "2:15", "text in quotes"),
        ("paths = []", "2:9", "at least one"),
        ("fix = true", "2:1", "give it as a flag"),
        ("solution = 'a'\ncommand = 'b'", "3:1", "cannot be set with `solution`"),
        ("strict = ", "2:10", ""),
        ("[languages.x]\nrnu = 'a'", "3:1", "the nearest is `run`"),
        ("[languages.x]\nbuild = 'a {source}'", "2:12", "`run` is missing"),
        ("[languages.x]\nrun = 'sh {out}'", "2:12", "only `build` can make"),
        ("[languages.x]\nrun = 'sh {source}'\nmemory-limit = 0", "4:16", "whole number of MB"),
    ] {
        let error = with_settings(format!("# Ours.\n{text}")).run(2, "mine").err;
        assert_has(&error, &format!("snakejudge.toml:{place}: "));
        assert_has(&error, cause);
    }
}

#[test]
fn a_language_can_be_added_or_replaced() {
    let sandbox = with_settings(
        "[languages.four]\nbuild = 'act cat {source} > {out}.act'\nrun = 'act {out}.act'\ntime-limit = 9\n\
         [languages.py]\nrun = 'cat {source}'",
    );
    for (answer, exit) in [(4, 0), (5, 1)] {
        sandbox.write("it's {out} $x.four", format!("echo {answer}"));
        assert_has(&sandbox.run(exit, "mine -s \"it's {out} \\$x.four\"").out, "of 9 s ");
    }
    sandbox.write("a.py", "4");
    assert_has(&sandbox.run(0, "mine -s a.py").out, "of 5 s ");
}
