//! One board's answer: as JSON, or explained roll by roll on a drawing of the board.

use std::cmp::Ordering;

use serde_json::json;
use snakejudge::{Board, Move, Square};

use super::BoardFile;
use super::read::wall;
use crate::snakes::read::answer_of;
use crate::text::style::{DIM, ERROR, ROUTE, SUCCESS, paint};
use crate::text::words::count;

/// A shortest way to 100 or, failing that, to the farthest square that the player can reach.
pub(super) struct Journey {
    pub moves: Vec<Move>,
    pub headline: String,
}

impl Journey {
    pub fn of(board: &Board) -> Journey {
        let (farthest, _) = wall(board);
        let moves =
            board.route_to(farthest).map(|route| route.moves().to_vec()).unwrap_or_default();
        let rolls = count(moves.len(), "roll");
        let headline = match farthest {
            Square::GOAL => format!("From 1 to 100 in {rolls}"),
            _ => format!("100 cannot be reached: the player gets as far as {farthest}, in {rolls}"),
        };
        Journey { moves, headline }
    }

    pub fn touches(&self, square: Square) -> bool {
        square == Square::START
            || self.moves.iter().any(|step| step.landed() == square || step.to() == square)
    }
}

/// The row from the top and the column from the left. As in the game, 1 is at the bottom left
/// and the rows run to and fro.
pub(super) fn position(square: Square) -> (u8, u8) {
    let (row, along) = ((square.get() - 1) / 10, (square.get() - 1) % 10);
    (9 - row, if row.is_multiple_of(2) { along } else { 9 - along })
}

/// The fields of the JSON document. A file with no answer has no rolls.
pub fn json(input: Option<&BoardFile>) -> serde_json::Value {
    let mut fields = fields(input.and_then(|input| input.boards().first()));
    if let Some(BoardFile::Several(boards)) = input {
        fields["boards"] = boards.iter().map(Some).map(self::fields).collect();
    }
    fields
}

fn fields(board: Option<&Board>) -> serde_json::Value {
    let route = board.and_then(Board::route);
    let step = |step: &Move| {
        let [from, landed, to] = [step.from(), step.landed(), step.to()].map(Square::get);
        json!({"from": from, "die": step.die(), "landed": landed, "to": to})
    };
    let moves: Vec<_> = route.iter().flat_map(|route| route.moves()).map(step).collect();
    json!({"rolls": board.map(answer_of), "route": moves})
}

pub fn lines(board: &Board) -> Vec<String> {
    let mut lines = Vec::new();
    let journey = Journey::of(board);
    lines.push(format!("\n{}:", journey.headline));
    for (number, step) in (1..).zip(&journey.moves) {
        let jump = match step.to().cmp(&step.landed()) {
            Ordering::Greater => paint(SUCCESS, format!(", ladder up to {}", step.to())),
            Ordering::Less => paint(ERROR, format!(", snake down to {}", step.to())),
            Ordering::Equal => String::new(),
        };
        lines.push(format!(
            "{:>5}  from {:>2} roll {} to {}{jump}",
            format!("#{number}"),
            step.from(),
            step.die(),
            step.landed()
        ));
    }

    let rule =
        |left, cross, right| paint(DIM, format!("{left}{}{right}", ["──────"; 10].join(cross)));
    let bar = paint(DIM, '│');
    let mut squares: Vec<Square> = (1..=100).filter_map(Square::new).collect();
    squares.sort_by_key(|&square| position(square));
    lines.push(String::new());
    for (index, row) in squares.chunks(10).enumerate() {
        lines.push(if index == 0 { rule('┌', "┬", '┐') } else { rule('├', "┼", '┤') });
        let (numbers, notes): (Vec<String>, Vec<String>) =
            row.iter().map(|&square| cell(board, &journey, square)).unzip();
        lines.push(format!("{bar}{}{bar}\n{bar}{}{bar}", numbers.join(&bar), notes.join(&bar)));
    }
    lines.push(rule('└', "┴", '┘'));
    let (route, roll, ladder, snake) =
        (paint(ROUTE, "[ ]"), paint(ROUTE, "#1"), paint(SUCCESS, '↑'), paint(ERROR, '↓'));
    lines.push(format!(
        "{route} on the route   {roll} where a roll lands   {ladder} ladder to   {snake} snake to"
    ));
    lines
}

/// A square's two lines, each six columns wide.
fn cell(board: &Board, journey: &Journey, square: Square) -> (String, String) {
    let number = if journey.touches(square) {
        paint(ROUTE, format!("{:<6}", format!("[{square}]")))
    } else {
        format!(" {square:<5}")
    };
    let end = board.destination(square);
    let (jump, color) = match end.cmp(&square) {
        Ordering::Greater => (format!("↑{end}"), SUCCESS),
        Ordering::Less => (format!("↓{end}"), ERROR),
        Ordering::Equal => (String::new(), DIM),
    };
    let room = 6 - jump.chars().count();
    let roll = journey
        .moves
        .iter()
        .position(|step| step.landed() == square)
        .map(|index| format!("#{}", index + 1))
        .unwrap_or_default();
    let roll = &roll[roll.len().saturating_sub(room)..];
    (number, paint(color, jump) + &paint(ROUTE, format!("{roll:>room$}")))
}
