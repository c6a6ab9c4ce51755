//! A board's answer, in words that show it.

use snakejudge::{Board, Move, Route};

use super::read::wall;
use crate::text::words::count;

/// The jump that ends a move, such as "↑60".
fn jump(step: Move) -> Option<String> {
    let arrow = if step.to() > step.landed() { '↑' } else { '↓' };
    (step.to() != step.landed()).then(|| format!("{arrow}{}", step.to()))
}

/// Such as "1 → 2 ↑60 → 61 ↓20 → 21 ↑99 → 100".
fn route(route: &Route) -> String {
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
        None => format!("no route reaches 100: the player gets no further than {}", wall(board).0),
    }
}
