//! `run --watch`.

use std::fs::{self, File};
use std::process::Child;

use crate::old_support::{BOARD, Sandbox, assert_has, eventually};

struct Watch<'a> {
    sandbox: &'a Sandbox,
    judge: Child,
    rounds: usize,
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.judge.kill().and_then(|()| self.judge.wait());
    }
}

impl Watch<'_> {
    fn start<'a>(sandbox: &'a Sandbox, arguments: &str) -> Watch<'a> {
        let log = File::create(sandbox.path("log")).unwrap();
        let mut command = sandbox.interruptible(&format!("{arguments} --watch"));
        let judge = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Watch { sandbox, judge, rounds: 0 }
    }

    /// Saves as many editors do: by renaming a new file over the old.
    fn save(&self, name: &str, text: &str) {
        self.sandbox.write(".new", text);
        // Windows may refuse for the moment in which the old one is read.
        let rename = || fs::rename(self.sandbox.path(".new"), self.sandbox.path(name)).is_ok();
        eventually("the file was saved", rename);
    }

    /// What the next round that runs to its end prints.
    #[track_caller]
    fn round(&mut self) -> String {
        self.rounds += 1;
        let log = || self.sandbox.read("log");
        eventually("a round ended", || log().matches("watching").count() >= self.rounds);
        log().split("watching").nth(self.rounds - 1).unwrap().to_owned()
    }
}

#[test]
fn every_change_starts_a_round_and_no_error_ends_the_watch() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "snakejudge.toml",
        "languages.sh = {build = 'act compile {source}', run = 'act {source}'}",
    );
    sandbox.good("1");
    sandbox.pair("2", "1 1\n7 94\n50 10\n", "2\n");
    sandbox.write("a.sh", "touch scratch; echo 4");
    let mut watch = Watch::start(&sandbox, ". a.sh -v -j 1 --junit r.xml");
    assert_has(&watch.round(), "1 passed, 1 failed");

    watch.save("a.sh", "oops");
    assert_has(&watch.round(), "a.sh does not build");
    watch.save("a.sh", "if-contains - 55 echo 4; if-contains - 94 echo 2");
    let round = watch.round();
    assert!(round.find("2.in") < round.find("1.in"), "the failure runs first:\n{round}");
    assert_has(&round, "2 passed");

    fs::create_dir(sandbox.path("new")).unwrap();
    watch.save("new/3.in", BOARD);
    assert_has(&watch.round(), "new/3.in: missing output");
    watch.save("snakejudge.toml", "oops = 1");
    assert_has(&watch.round(), "no key `oops`");
    watch.save("snakejudge.toml", "languages.sh.run = 'cat {source}'");
    assert_has(&watch.round(), "0 passed");

    sandbox.interrupt(&watch.judge);
    assert_eq!(watch.judge.wait().unwrap().code(), Some(130));
    assert_eq!(sandbox.read("log").matches("watching").count(), watch.rounds);
}

#[test]
fn an_edit_cancels_the_run_under_way() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    sandbox.write("script", "touch started; sleep 60");
    let mut watch = Watch::start(&sandbox, "x.in -t 60 -c 'act script'");
    eventually("the program started", || sandbox.path("started").exists());
    watch.save("script", "echo 4");
    let round = watch.round();
    assert_has(&round, "1 passed");
    assert!(!round.contains("skipped"), "{round}");
}
