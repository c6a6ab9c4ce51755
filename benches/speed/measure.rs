//! Measures commands, and prints each result as a row of a Markdown table.

use crate::workspace::Workspace;

/// Prints the first two lines of the table.
pub fn print_header() {
    println!("| Work | Baseline | Time | Baseline time | Ratio |\n|---|---|---|---|---|");
}

/// A command to measure, and the baseline command that its time is divided by.
pub struct Comparison<'a> {
    pub label: &'a str,
    pub command: &'a str,
    pub baseline_label: &'a str,
    pub baseline_command: &'a str,
    /// How many times each command is timed. An odd number gives a true median.
    pub rounds: usize,
}

impl Comparison<'_> {
    /// Prints the median time of each command, and the median of the ratios between them.
    ///
    /// The commands run alternately, so that changes in the machine's load affect both alike.
    pub fn run(&self, workspace: &Workspace) {
        self.run_with_setup(workspace, &|| ());
    }

    /// Works like [`Comparison::run`], but calls `setup`, untimed, before each run of a command.
    pub fn run_with_setup(&self, workspace: &Workspace, setup: &dyn Fn()) {
        let time_in_ms = |command_line: &str| {
            setup();
            workspace.time(command_line) * 1e3
        };

        // The first round only warms the caches.
        time_in_ms(self.command);
        time_in_ms(self.baseline_command);

        let mut times = Vec::new();
        let mut baseline_times = Vec::new();
        let mut ratios = Vec::new();
        for _ in 0..self.rounds {
            let time = time_in_ms(self.command);
            let baseline_time = time_in_ms(self.baseline_command);
            times.push(time);
            baseline_times.push(baseline_time);
            ratios.push(time / baseline_time);
        }

        println!(
            "| {} | {} | {:.1} ms | {:.1} ms | {:.2} |",
            self.label,
            self.baseline_label,
            median(times),
            median(baseline_times),
            median(ratios)
        );
    }
}

/// Runs a command once and prints its peak resident memory.
pub fn print_peak_memory(workspace: &Workspace, label: &str, command_line: &str) {
    let output = workspace.run(&format!("./floor peak {command_line}"));
    let kibibytes: f64 = output.trim().parse().unwrap();
    println!("| Peak memory: {label} | | | | {:.1} MiB |", kibibytes / 1024.0);
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
