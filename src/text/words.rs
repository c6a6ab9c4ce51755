//! Phrases that many messages share.

use snakejudge::{Board, Move, Route};

/// "1 ladder", "2 ladders".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The jump that ends a move, such as "↑60".
pub fn jump(step: Move) -> Option<String> {
    let arrow = if step.to() > step.landed() { '↑' } else { '↓' };
    (step.to() != step.landed()).then(|| format!("{arrow}{}", step.to()))
}

/// Such as "1 → 2 ↑60 → 61 ↓20 → 21 ↑99 → 100".
pub fn route(route: &Route) -> String {
    route.moves().iter().fold("1".to_owned(), |text, &step| match jump(step) {
        Some(jump) => format!("{text} → {} {jump}", step.landed()),
        None => format!("{text} → {}", step.landed()),
    })
}

/// The board's answer with the route that shows it.
pub fn proof(board: &Board) -> String {
    match board.route() {
        Some(best) => format!(
            "the shortest route takes {}: {}",
            count(best.moves().len(), "roll"),
            route(&best)
        ),
        None => format!(
            "no route reaches 100: the player gets no further than {}",
            super::wall(board).0
        ),
    }
}

/// The end of a summary line, for a command that an interrupt may have cut short.
pub fn cut_short(skipped: usize) -> String {
    if skipped == 0 {
        String::new()
    } else {
        format!("; interrupted, {} skipped", count(skipped, "case"))
    }
}
