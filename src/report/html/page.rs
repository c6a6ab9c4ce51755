//! Puts the parts of the page in order.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::row::Row;
use super::solution_data::SolutionData;
use super::{failures, grid, overview, table, times};
use crate::judge::{Ending, Results};
use crate::report::summary;
use crate::spec::View;
use crate::text::style::strip_colors;

/// Everything that the page is rendered from.
pub struct Page<'a> {
    pub view: View,
    pub results: &'a Results<'a>,
    /// The data of each solution, in the same order as the rows of `results`.
    pub solutions: &'a [SolutionData],
}

impl Page<'_> {
    /// Renders the whole HTML document.
    pub fn render(&self) -> Markup {
        let headline = strip_colors(&summary::title(self.results, self.view));
        let rows: Vec<Row> = (self.results.solutions.iter().zip(self.solutions).enumerate())
            .map(|(index, (result, data))| Row { number: index + 1, result, data })
            .collect();
        html! {
            (DOCTYPE)
            html lang="en" {
                (render_head(&headline))
                body {
                    h1 { (headline) }
                    (overview::render_causes(self.results, &rows))
                    (overview::render_notes(self.results))
                    (table::render_table(&rows, self.view))
                    (grid::render_grid(&rows))
                    (times::render_times(&rows))
                    (failures::render_failures(&rows, self.view))
                }
            }
        }
    }
}

pub fn render_ending(ending: &Ending) -> Markup {
    let title = format!("{}: nothing was judged", ending.status());
    html! {
        (DOCTYPE)
        html lang="en" {
            (render_head(&title))
            body {
                h1 { (title) }
                (overview::render_cause_box(ending, &[]))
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
