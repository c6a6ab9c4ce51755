//! The output of `snakejudge solve` beyond the bare answer: the route as JSON, or the route roll
//! by roll with a text drawing of the board.

use std::cmp::Ordering;

use serde_json::json;
use snakejudge::{Board, Move, Square};

use super::board_file::BoardFile;
use super::grid::{GRID_SIZE, GridPosition, all_squares};
use super::route::{BestRoute, correct_answer};
use crate::text::style::{DIM, ERROR, ROUTE, SUCCESS, paint};

/// The width of one square in the text drawing, in terminal columns.
const CELL_WIDTH: usize = 6;

/// Returns the fields of the JSON report.
///
/// `rolls` and `route` describe the first board. A file in HackerRank's layout also gets `boards`,
/// with those two fields for every board. `input` is `None` if the file could not be parsed, and
/// `rolls` is then null.
pub fn route_json(input: Option<&BoardFile>) -> serde_json::Value {
    let mut fields = board_json(input.and_then(|input| input.boards().first()));
    if let Some(BoardFile::HackerRank(boards)) = input {
        fields["boards"] = boards.iter().map(|board| board_json(Some(board))).collect();
    }
    fields
}

fn board_json(board: Option<&Board>) -> serde_json::Value {
    let moves = match board.and_then(Board::route) {
        Some(route) => route.moves().iter().map(move_json).collect(),
        None => Vec::new(),
    };
    json!({"rolls": board.map(correct_answer), "route": moves})
}

fn move_json(step: &Move) -> serde_json::Value {
    json!({
        "from": step.from().get(),
        "die": step.die(),
        "landed": step.landed().get(),
        "to": step.to().get(),
    })
}

/// Returns the lines that `solve --explain` prints: the route roll by roll, a drawing of the
/// board, and a legend.
pub fn explain_route(board: &Board) -> Vec<String> {
    let route = BestRoute::find(board);

    let mut lines = vec![format!("\n{}:", route.headline)];
    for (roll_number, &step) in (1..).zip(&route.moves) {
        lines.push(describe_move(roll_number, step));
    }
    lines.push(String::new());
    lines.extend(draw_board(board, &route));
    lines.push(legend());
    lines
}

/// Describes one roll, such as "#1  from  1 roll 1 to 2, ladder up to 60".
fn describe_move(roll_number: usize, step: Move) -> String {
    let jump = match step.to().cmp(&step.landed()) {
        Ordering::Greater => paint(SUCCESS, format!(", ladder up to {}", step.to())),
        Ordering::Less => paint(ERROR, format!(", snake down to {}", step.to())),
        Ordering::Equal => String::new(),
    };
    let label = format!("#{roll_number}");
    format!("{label:>5}  from {:>2} roll {} to {}{jump}", step.from(), step.die(), step.landed())
}

/// Draws the board as a table in which each square takes two lines.
fn draw_board(board: &Board, route: &BestRoute) -> Vec<String> {
    let mut squares: Vec<Square> = all_squares().collect();
    squares.sort_by_key(|&square| GridPosition::of(square));

    let mut lines = vec![horizontal_border('┌', "┬", '┐')];
    for (index, row) in squares.chunks(GRID_SIZE.into()).enumerate() {
        if index > 0 {
            lines.push(horizontal_border('├', "┼", '┤'));
        }
        lines.push(join_cells(row.iter().map(|&square| number_cell(route, square)).collect()));
        lines.push(join_cells(row.iter().map(|&square| note_cell(board, route, square)).collect()));
    }
    lines.push(horizontal_border('└', "┴", '┘'));
    lines
}

fn horizontal_border(left: char, junction: &str, right: char) -> String {
    let segments = vec!["─".repeat(CELL_WIDTH); GRID_SIZE.into()];
    paint(DIM, format!("{left}{}{right}", segments.join(junction)))
}

/// Joins cells into one line, with a vertical border on both sides of each.
fn join_cells(cells: Vec<String>) -> String {
    let border = paint(DIM, '│');
    format!("{border}{}{border}", cells.join(&border))
}

/// Returns the first line of a square: its number, in brackets if the route visits it.
fn number_cell(route: &BestRoute, square: Square) -> String {
    if route.visits(square) {
        paint(ROUTE, format!("{:<CELL_WIDTH$}", format!("[{square}]")))
    } else {
        format!("{:<CELL_WIDTH$}", format!(" {square}"))
    }
}

/// Returns the second line of a square: where its jump leads, and which roll lands on it.
fn note_cell(board: &Board, route: &BestRoute, square: Square) -> String {
    let end = board.destination(square);
    let (jump, jump_style) = match end.cmp(&square) {
        Ordering::Greater => (format!("↑{end}"), SUCCESS),
        Ordering::Less => (format!("↓{end}"), ERROR),
        Ordering::Equal => (String::new(), DIM),
    };

    // If the roll's label does not fit beside the jump, it loses its first characters.
    let width = CELL_WIDTH - jump.chars().count();
    let roll = route.roll_landing_on(square).map(|number| format!("#{number}")).unwrap_or_default();
    let roll = &roll[roll.len().saturating_sub(width)..];

    paint(jump_style, jump) + &paint(ROUTE, format!("{roll:>width$}"))
}

fn legend() -> String {
    format!(
        "{} on the route   {} where a roll lands   {} ladder to   {} snake to",
        paint(ROUTE, "[ ]"),
        paint(ROUTE, "#1"),
        paint(SUCCESS, '↑'),
        paint(ERROR, '↓'),
    )
}
