//! The output of `snakejudge solve` beyond the bare answer: the route as JSON, or the route roll
//! by roll with a text drawing of the board.

use std::cmp::Ordering;

use serde_json::json;
use snakejudge::{Board, Move, Route, Square};

use super::board_file::BoardFile;
use super::route::{BestRoute, GRID_SIZE, all_squares, correct_answer, grid_position, jump_label};
use crate::text::style::{DIM, ERROR, ROUTE, SUCCESS, paint};

const CELL_WIDTH: usize = 6;

/// `rolls` and `route` describe the first board. A file in HackerRank's layout also gets `boards`,
/// with those two fields for every board. If the file could not be parsed, `rolls` is null.
pub fn route_json(input: Option<&BoardFile>) -> serde_json::Value {
    let mut fields = board_json(input.and_then(|input| input.boards().first()));
    if let Some(BoardFile::HackerRank(boards)) = input {
        fields["boards"] = boards.iter().map(|board| board_json(Some(board))).collect();
    }
    fields
}

fn board_json(board: Option<&Board>) -> serde_json::Value {
    let route = board.and_then(Board::route);
    let moves: Vec<_> = route.iter().flat_map(Route::moves).map(move_json).collect();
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

pub fn explain_route(board: &Board) -> Vec<String> {
    let route = BestRoute::find(board);

    let mut lines = vec![format!("\n{}:", route.headline)];
    for (roll_number, &step) in (1..).zip(&route.moves) {
        lines.push(describe_move(roll_number, step));
    }
    lines.push(String::new());
    lines.extend(draw_board(board, &route));
    lines.push(format!(
        "{} on the route   {} where a roll lands   {} ladder to   {} snake to",
        paint(ROUTE, "[ ]"),
        paint(ROUTE, "#1"),
        paint(SUCCESS, '↑'),
        paint(ERROR, '↓'),
    ));
    lines
}

fn describe_move(roll_number: usize, step: Move) -> String {
    let jump = match step.to().cmp(&step.landed()) {
        Ordering::Greater => paint(SUCCESS, format!(", ladder up to {}", step.to())),
        Ordering::Less => paint(ERROR, format!(", snake down to {}", step.to())),
        Ordering::Equal => String::new(),
    };
    let label = format!("#{roll_number}");
    format!("{label:>5}  from {:>2} roll {} to {}{jump}", step.from(), step.die(), step.landed())
}

/// Each square takes two lines: its number, and a note.
fn draw_board(board: &Board, route: &BestRoute) -> Vec<String> {
    let mut squares: Vec<Square> = all_squares().collect();
    squares.sort_by_key(|&square| grid_position(square));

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

fn join_cells(cells: Vec<String>) -> String {
    let border = paint(DIM, '│');
    format!("{border}{}{border}", cells.join(&border))
}

fn number_cell(route: &BestRoute, square: Square) -> String {
    if route.visits(square) {
        paint(ROUTE, format!("{:<CELL_WIDTH$}", format!("[{square}]")))
    } else {
        format!("{:<CELL_WIDTH$}", format!(" {square}"))
    }
}

fn note_cell(board: &Board, route: &BestRoute, square: Square) -> String {
    let end = board.destination(square);
    let (jump, jump_style) = match end.cmp(&square) {
        Ordering::Greater => (jump_label(square, end), SUCCESS),
        Ordering::Less => (jump_label(square, end), ERROR),
        Ordering::Equal => (String::new(), DIM),
    };

    // If the roll's label does not fit beside the jump, it loses its first characters.
    let width = CELL_WIDTH - jump.chars().count();
    let roll = route.roll_landing_on(square).map(|number| format!("#{number}")).unwrap_or_default();
    let roll = &roll[roll.len().saturating_sub(width)..];

    paint(jump_style, jump) + &paint(ROUTE, format!("{roll:>width$}"))
}
