//! Lays out the page: the headline, the table of solutions, the charts and the failures.

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::budget::{ByteBudget, render_omission_note};
use super::charts::{self, TimeBar, TimeScale};
use super::failures::BoardPictures;
use super::solution_data::{MAX_COLUMNS, PageLimits, SolutionData};
use super::status::CaseStatus;
use crate::judge::{FailedCase, Results, SolutionResult, VerdictKind};
use crate::report::{failure, problem, summary};
use crate::spec::View;
use crate::suite::left_out;
use crate::text::escape;
use crate::text::style::{self, strip_colors};
use crate::text::words::pluralize;

/// The most cases that are named for each kind of change since the baseline.
const MAX_CHANGED_CASE_NAMES: usize = 100;

/// The number of characters after which a name in a chart is truncated.
const MAX_NAME_CHARS: usize = 80;

/// A grid with more cells than this has no tooltips, because they would take too many bytes.
const MAX_CELLS_WITH_TOOLTIPS: usize = 2500;

/// The most solutions in the chart of each solution's slowest case.
const MAX_SOLUTION_BARS: usize = 2 * MAX_COLUMNS;

/// If at most this many solutions failed, the smallest failure of each starts expanded.
const MAX_EXPANDED_FAILURES: usize = 3;

/// Everything that the page is rendered from.
pub struct Page<'a> {
    pub view: View,
    pub results: &'a Results<'a>,
    /// The data of each solution, in the same order as the rows of `results`.
    pub solutions: &'a [SolutionData],
    pub limits: PageLimits,
}

/// A solution that failed, and the explanations that the page has space for.
struct FailedSolution<'a> {
    result: &'a SolutionResult<'a>,
    data: &'a SolutionData,
    explanations: Vec<Markup>,
}

impl Page<'_> {
    /// Renders the whole HTML document.
    pub fn render(&self) -> Markup {
        let headline = strip_colors(&summary::headline(self.results, self.view));
        let mut pictures = BoardPictures::new();
        let failures = self.render_failures(&mut pictures);
        html! {
            (DOCTYPE)
            html lang="en" {
                (render_head(&headline))
                body {
                    h1 { (headline) }
                    (self.render_notes())
                    (self.render_table())
                    (self.render_grid())
                    (self.render_times())
                    (failures)
                    (pictures.render_definitions())
                }
            }
        }
    }

    /// Returns the name of each column of a solution's charts, which is that of its first case.
    fn column_names(&self, result: &SolutionResult) -> Vec<String> {
        let suffix = if self.limits.cases_per_column > 1 { " and following cases" } else { "" };
        let first_cases = result.problem.suite.cases().step_by(self.limits.cases_per_column);
        first_cases
            .map(|case| escape::truncate(case.file().name(), MAX_NAME_CHARS) + suffix)
            .collect()
    }

    /// Renders the changes since the baseline, and the files that were not judged or left out.
    fn render_notes(&self) -> Markup {
        let mut lines = summary::baseline_changes(self.results, MAX_CHANGED_CASE_NAMES);
        lines.extend(summary::wrong_guess_hint(self.results));
        lines.extend(summary::not_judged_lines(self.results.not_judged, MAX_CHANGED_CASE_NAMES));
        lines.extend(left_out::summary_lines(&self.results.left_out()));
        let notes = lines.iter().map(|line| html! { div { (strip_colors(line)) } });
        let notes = ByteBudget::NOTES.fit_items(notes);
        html! { (notes.items) (notes.omission_note) }
    }

    fn render_table(&self) -> Markup {
        let mut previous_origin = None;
        let rows = self.results.solutions.iter().map(|result| {
            let origin = result.problem.origin.as_ref();
            let is_new_problem = std::mem::replace(&mut previous_origin, origin) != origin;
            html! {
                @if let Some(origin) = origin.filter(|_| is_new_problem && self.view.is_table()) {
                    tr.problem { th colspan="5" { (problem::full_name(origin)) } }
                }
                (render_table_row(result))
            }
        });
        let rows = ByteBudget::TABLE.fit_items(rows);
        html! {
            table {
                tr {
                    @for title in ["Solution", "Verdict", "Passed", "Slowest", "Memory"] {
                        th { (title) }
                    }
                }
                (rows.items)
            }
            (rows.omission_note)
        }
    }

    fn render_grid(&self) -> Markup {
        let cell_count: usize = self.solutions.iter().map(|data| data.statuses.len()).sum();
        let has_tooltips = cell_count <= MAX_CELLS_WITH_TOOLTIPS;
        let rows = self.results.solutions.iter().zip(self.solutions).map(|(result, data)| {
            let tooltips = has_tooltips.then(|| self.column_names(result));
            html! {
                span { (result.solution.display_name()) }
                (charts::render_grid_row(&data.statuses, tooltips.as_deref()))
            }
        });
        let rows = ByteBudget::GRID.fit_items(rows);
        html! {
            h2 { "Cases" }
            div.grid { (rows.items) }
            (rows.omission_note)
            (charts::render_legend())
            @if self.limits.cases_per_column > 1 {
                p.note { "Each column shows the worst result among " (self.limits.cases_per_column) " cases." }
            }
        }
    }

    /// Renders a bar per column for a single solution, or else a bar per solution.
    fn render_times(&self) -> Markup {
        match (&self.results.solutions[..], self.solutions) {
            ([result], [data]) => render_case_times(result, data, &self.column_names(result)),
            (results, _) => render_solution_times(results),
        }
    }

    /// Renders the section that explains failures, or nothing if no solution failed.
    fn render_failures(&self, pictures: &mut BoardPictures) -> Markup {
        let mut failed = Vec::new();
        for (result, data) in self.results.solutions.iter().zip(self.solutions) {
            if result.has_failed() {
                failed.push(FailedSolution { result, data, explanations: Vec::new() });
            }
        }
        if failed.is_empty() {
            return html! {};
        }

        self.add_explanations(&mut failed, pictures);
        let shown = failed.iter().take_while(|solution| !solution.explanations.is_empty()).count();
        html! {
            h2 { "Failures" }
            @for solution in &failed[..shown] {
                @for explanation in &solution.explanations { (explanation) }
                @let omitted = solution.result.failed.saturating_sub(solution.explanations.len());
                @if omitted > 0 {
                    p.note { (pluralize(omitted, "more failure")) " not shown; the smallest inputs come first." }
                }
            }
            (render_omission_note(failed.len() - shown))
        }
    }

    /// Renders explanations until the budget is used up. To share the space fairly, every solution
    /// gets its smallest failure explained before any solution gets a second one.
    fn add_explanations(&self, failed: &mut [FailedSolution], pictures: &mut BoardPictures) {
        let expands_first = failed.len() <= MAX_EXPANDED_FAILURES;
        let mut budget = ByteBudget::FAILURES;
        for rank in 0..self.limits.failures_per_solution {
            let is_first = rank == 0;
            for FailedSolution { result, data, explanations } in failed.iter_mut() {
                let body = if is_first && let Some(error) = result.solution.build_error() {
                    html! { pre { (error) } }
                } else if let Some(failure) = data.failures.get(rank) {
                    failure.render(result.properties, pictures, is_first && expands_first)
                } else {
                    continue;
                };

                let explanation = html! {
                    @if is_first { (render_solution_heading(result)) }
                    (body)
                };
                if !budget.try_spend(&explanation) {
                    return;
                }
                explanations.push(explanation);
            }
        }
    }
}

fn render_head(title: &str) -> Markup {
    html! {
        head {
            meta charset="utf-8";
            // `HtmlReporter::SIGNATURE` looks for this element to recognise an earlier report.
            meta name="generator" content={ "snakejudge " (env!("CARGO_PKG_VERSION")) };
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy"
                content="default-src 'none'; style-src 'unsafe-inline'";
            title { (title) }
            style { (PreEscaped(include_str!("page.css"))) }
        }
    }
}

fn render_table_row(result: &SolutionResult) -> Markup {
    let status = match &result.first_failure {
        Some(FailedCase { outcome, .. }) => CaseStatus::from_verdict(&outcome.verdict),
        None if result.verdict() == VerdictKind::Pass => CaseStatus::Pass,
        // The solution was skipped or did not build. This status has the neutral colour.
        None => CaseStatus::BrokenCase,
    };
    html! {
        tr {
            td {
                (result.solution.display_name())
                @if let Some(reason) = summary::explain_result(result) {
                    small { (reason) }
                }
                @if let Some(mistake) = result.likely_mistake {
                    small { "likely mistake: " (mistake.description) }
                }
            }
            td.(status.css_class()) { (failure::verdict_kind_label(result.verdict())) }
            td { (result.passed) "/" (result.total()) }
            td { @if let Some(slowest) = result.slowest { (style::format_duration(slowest.value)) } }
            td { @if let Some(peak) = result.peak_memory { (style::format_megabytes(peak.value)) } }
        }
    }
}

/// Renders the name of a failed solution, and any advice for it.
fn render_solution_heading(result: &SolutionResult) -> Markup {
    let advice = strip_colors(&failure::advice(result).unwrap_or_default());
    html! {
        h3 { (result.solution.display_name()) }
        @for line in advice.lines() { div { (line) } }
    }
}

/// Renders the chart of one solution's time in each column.
fn render_case_times(
    result: &SolutionResult,
    data: &SolutionData,
    column_names: &[String],
) -> Markup {
    let limit = time_limit(result);
    let longest = result.slowest.map(|slowest| slowest.value).unwrap_or_default();
    let scale = limit.map_or(TimeScale::Longest(longest), TimeScale::Limit);
    let top_of_scale = limit.unwrap_or(longest);

    let mut bars = Vec::new();
    for ((&time, &status), name) in data.times.iter().zip(&data.statuses).zip(column_names) {
        bars.push(build_bar(name, status, time, top_of_scale));
    }
    html! {
        h2 { "Time of each case" }
        (charts::render_time_chart(&bars, scale))
    }
}

/// Renders the chart of each solution's longest time. Solutions that never ran have no bar.
fn render_solution_times(results: &[SolutionResult]) -> Markup {
    let bars: Vec<TimeBar> =
        results.iter().filter_map(build_solution_bar).take(MAX_SOLUTION_BARS).collect();
    html! {
        h2 { "Slowest case of each solution, as a percentage of its time limit" }
        (charts::render_time_chart(&bars, TimeScale::PercentOfLimit))
    }
}

fn build_solution_bar(result: &SolutionResult) -> Option<TimeBar> {
    let longest = result.slowest?.value;
    let status = match &result.first_failure {
        Some(FailedCase { outcome, .. }) => CaseStatus::from_verdict(&outcome.verdict),
        None => CaseStatus::Pass,
    };
    Some(build_bar(&result.solution.display_name(), status, longest, time_limit(result)?))
}

fn build_bar(name: &str, status: CaseStatus, time: Duration, top_of_scale: Duration) -> TimeBar {
    let nonzero_top = top_of_scale.max(Duration::from_nanos(1));
    TimeBar {
        fraction: time.div_duration_f64(nonzero_top),
        status,
        title: format!(
            "{}: {}",
            escape::truncate(name, MAX_NAME_CHARS),
            style::format_duration(time)
        ),
    }
}

/// Returns the solution's time limit, or `None` if it is not a program that was built.
fn time_limit(result: &SolutionResult) -> Option<Duration> {
    result.solution.program().map(|program| program.time_limit)
}
