//! The grid of solutions against cases, and the plot of times.

use std::time::Duration;

use maud::{Markup, html};

use crate::judge::Verdict;
use crate::program::RunFailure;
use crate::text::style;

/// How a case ended, from the least grave to the gravest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    #[default]
    Pass,
    Skipped,
    Other,
    Crash,
    Limit,
    Wrong,
}

/// Each mark with its class and its words.
const MARKS: [(Mark, &str, &str); 6] = [
    (Mark::Pass, "good", "pass"),
    (Mark::Skipped, "skip", "skipped"),
    (Mark::Other, "other", "broken case"),
    (Mark::Crash, "crash", "runtime error"),
    (Mark::Limit, "slow", "over a limit"),
    (Mark::Wrong, "bad", "wrong answer"),
];

impl Mark {
    pub fn of(verdict: &Verdict) -> Mark {
        match verdict {
            Verdict::Pass => Mark::Pass,
            Verdict::Skipped => Mark::Skipped,
            Verdict::WrongAnswer(_) => Mark::Wrong,
            Verdict::Failed(RunFailure::Crash(_)) => Mark::Crash,
            Verdict::Failed(_) => Mark::Limit,
            _ => Mark::Other,
        }
    }

    pub fn class(self) -> &'static str {
        MARKS[self as usize].1
    }
}

pub fn legend() -> Markup {
    html! { p.legend { @for (_, class, words) in MARKS { span { b.(class) { "■ " } (words) } " " } } }
}

/// One solution's cases. Failures are taller, so that colour is not all that tells them.
/// With `names`, each cell says whose it is under the pointer.
pub fn strip(marks: &[Mark], names: Option<&[String]>) -> Markup {
    let cell = |column: usize, mark| {
        let (top, height) = if mark > Mark::Skipped { (0, 4) } else { (1, 2) };
        format!("M{column} {top}h.85v{height}h-.85z")
    };
    let cells = |wanted: Mark| -> String {
        let columns = (0..marks.len()).filter(|&column| marks[column] == wanted);
        columns.map(|column| cell(column, wanted)).collect()
    };
    html! {
        svg viewBox={ "0 0 " (marks.len().max(40)) " 4" } preserveAspectRatio="none" {
            @if let Some(names) = names {
                @for (column, (&mark, name)) in marks.iter().zip(names).enumerate() {
                    path.(mark.class()) d=(cell(column, mark)) { title { (name) ": " (MARKS[mark as usize].2) } }
                }
            } @else {
                @for (mark, class, _) in MARKS.into_iter().filter(|(mark, ..)| marks.contains(mark)) {
                    path.(class) d=(cells(mark)) {}
                }
            }
        }
    }
}

pub struct Bar {
    /// Its time, as a part of the top of the scale.
    pub share: f64,
    pub mark: Mark,
    pub title: String,
}

/// Bars on a scale of powers of ten. `top` is the time of a whole share, if all have the same.
pub fn plot(bars: &[Bar], top: Option<Duration>, is_a_limit: bool) -> Markup {
    const DECADES: i32 = 4;
    // In hundredths of the picture, from its upper edge.
    let level =
        |share: f64| (14.0 - 84.0 * libm::log10(share) / f64::from(DECADES)).clamp(4.0, 97.0);
    let percent = |number: f64| format!("{number:.2}%");
    let has_labels = top.is_none();
    let width = 86.0 / bars.len().max(20) as f64;
    html! {
        svg.plot role="img" aria-label="Times" {
            @for share in (0..DECADES).map(|decade| 0.1_f64.powi(decade)) {
                @let y = percent(level(share));
                line.limit[is_a_limit && share == 1.0] x1="14%" x2="100%" y1=(y) y2=(y) {}
                text x="13%" y=(y) dy="4" text-anchor="end" {
                    (top.map_or_else(|| format!("{}%", (share * 1e3).round() / 10.0), |top| style::time(top.mul_f64(share))))
                }
            }
            @if is_a_limit { text x="100%" y="14%" dy="-6" text-anchor="end" { "limit" } }
            @for (index, Bar { share, mark, title }) in bars.iter().enumerate() {
                rect.(mark.class()) x=(percent(14.0 + width * index as f64)) y=(percent(level(*share)))
                    width=(percent(width * 0.8)) height=(percent(98.0 - level(*share))) { title { (title) } }
                @if has_labels && bars.len() <= 20 {
                    text.label x=(percent(14.0 + width * (index as f64 + 0.4))) y="96%" { (title) }
                }
            }
        }
    }
}
