//! Measures a long dialogue between a solution and an interactor.

use crate::measure::Comparison;
use crate::workspace::{Workspace, snakejudge};

/// Answers each number with its double, until it reads a zero.
const SOLUTION_SOURCE: &str = r#"#include <stdio.h>
int main(void) {
  int number;
  while (scanf("%d", &number) == 1 && number != 0) {
    printf("%d\n", 2 * number);
    fflush(stdout);
  }
  return 0;
}
"#;

/// Measures 100,000 questions and answers in one case.
pub fn bench_interaction(workspace: &Workspace) {
    workspace.write_file("interactor.c", include_str!("interactor.c"));
    workspace.write_file("doubler.c", SOLUTION_SOURCE);
    workspace.run("cc -O2 -o interactor interactor.c");
    workspace.run("cc -O2 -o doubler doubler.c");
    workspace.write_file("dialogue/1.in", "100000\n");

    Comparison {
        label: "100,000 exchanges with an interactor",
        // The time limit is high, so that a slow machine gives a figure and not a failure.
        command: &snakejudge("run dialogue -c ./doubler --interactor interactor --time-limit 60"),
        baseline_label: "the two programs joined by pipes",
        baseline_command: "./floor join ./doubler ./interactor dialogue/1.in /dev/null",
        rounds: 11,
    }
    .run(workspace);
}
