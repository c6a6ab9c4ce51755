//! The library's broken rules, as findings with places.

use std::sync::Arc;

use snakejudge::{Board, Jump, Square, Violation};

use crate::snakes::route::farthest_square;
use crate::text::words::count;
use crate::text::{Code, Diagnostic, MAX_DIAGNOSTICS, Span};

/// A jump, and where its two numbers stand.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub jump: Jump,
    pub start: Span,
    pub end: Span,
}

impl Listed {
    fn whole(&self) -> Span {
        self.start.through(self.end)
    }

    fn place_of(&self, square: Square) -> Span {
        if self.jump.start() == square { self.start } else { self.end }
    }
}

/// Checks the header's own numbers, since a damaged board may have fewer jumps than it lists.
pub fn counts(text: &Arc<str>, counts: [(usize, Span); 2]) -> impl Iterator<Item = Diagnostic> {
    let most = Board::MAX_PER_KIND;
    let outside = move |((number, _), _): &((usize, Span), &str)| !(1..=most).contains(number);
    counts.into_iter().zip(["ladder", "snake"]).filter(outside).map(
        move |((number, span), noun)| {
            let message = format!("the board has {}", count(number, noun));
            let help = format!("a valid board has 1 to {most} ladders and 1 to {most} snakes");
            Diagnostic::new(Code::CountRange, message, help).at(text, span.label(""))
        },
    )
}

/// The other rules. `listed` matches `board.jumps()`; `whole` says that no jump had to be left out.
pub fn broken(
    text: &Arc<str>,
    header: Option<Span>,
    board: &Board,
    listed: &[Listed],
    whole: bool,
) -> Vec<Diagnostic> {
    let swapped =
        header.filter(|_| whole).and_then(|header| swapped_counts(text, header, board, listed));
    // A jump from 100 is a slip of its own; that it also loses the game is no second one.
    let goal_is_free = board.destination(Square::GOAL) == Square::GOAL;

    let describe = |violation| match violation {
        Violation::Direction { jump, .. } if swapped.is_none() => {
            Some(direction(text, &listed[jump], jump < board.ladders().len()))
        }
        Violation::ReservedSquare { jump, square, .. } => {
            let verb = if listed[jump].jump.start() == square { "starts" } else { "ends" };
            let help = "squares 1 and 100 stay free of jumps; use 2 to 99";
            let diagnostic = Diagnostic::new(
                Code::ReservedSquare,
                format!("a jump {verb} on square {square}"),
                help,
            );
            Some(diagnostic.at(text, listed[jump].place_of(square).label("")))
        }
        Violation::SharedSquare { jump, earlier, square, .. } => {
            shared(text, &listed[jump], &listed[earlier], square)
        }
        Violation::Unreachable if whole && goal_is_free => unreachable(text, board, listed),
        _ => None,
    };
    let diagnostics: Vec<_> =
        board.violations().into_iter().filter_map(describe).take(MAX_DIAGNOSTICS + 1).collect();
    swapped.into_iter().chain(diagnostics).collect()
}

fn direction(text: &Arc<str>, listed: &Listed, is_ladder: bool) -> Diagnostic {
    let (start, end) = (listed.jump.start(), listed.jump.end());
    let (this, other, way) =
        if is_ladder { ("ladder", "snakes", "up") } else { ("snake", "ladders", "down") };
    let help = if start == end {
        "give it two different squares".to_owned()
    } else {
        format!("write `{end} {start}`, or move the line to the {other} and mend the counts")
    };
    Diagnostic::new(Code::Direction, format!("a {this} must go {way}"), help)
        .at(text, listed.whole().label(format!("goes from {start} to {end}")))
}

/// One finding in place of several wrong directions, where the header is merely `M N`.
fn swapped_counts(
    text: &Arc<str>,
    header: Span,
    board: &Board,
    listed: &[Listed],
) -> Option<Diagnostic> {
    let (ladders, snakes) = (board.ladders().len(), board.snakes().len());
    let (up, down) = board.jumps().split_at(snakes);
    let fits = up.iter().all(|jump| jump.start() < jump.end())
        && down.iter().all(|jump| jump.start() > jump.end());
    (fits && ladders.abs_diff(snakes) > 1 && ladders.min(snakes) > 0).then(|| {
        let message = "the counts of ladders and snakes seem to be swapped";
        let wrong = if ladders < snakes {
            "counted as a snake, but goes up"
        } else {
            "counted as a ladder, but goes down"
        };
        Diagnostic::new(
            Code::Direction,
            message,
            format!("make the first line `{snakes} {ladders}`"),
        )
        .at(text, listed[ladders.min(snakes)].whole().label(wrong))
        .also([header.label("ladders come first")])
    })
}

fn shared(text: &Arc<str>, later: &Listed, earlier: &Listed, square: Square) -> Option<Diagnostic> {
    let (message, help, here, there) = if later.jump != earlier.jump {
        let help = "a square is the start or end of one jump at most; move one of the two";
        (
            format!("square {square} is used twice"),
            help,
            later.place_of(square),
            earlier.place_of(square),
        )
    } else if square == later.jump.start()
        || [Square::START, Square::GOAL].contains(&later.jump.start())
    {
        (
            "the same jump is listed twice".to_owned(),
            "delete one and mend the counts",
            later.whole(),
            earlier.whole(),
        )
    } else {
        return None;
    };
    let diagnostic = Diagnostic::new(Code::SharedSquare, message, help);
    Some(diagnostic.at(text, here.label("again here")).also([there.label("first here")]))
}

fn unreachable(text: &Arc<str>, board: &Board, listed: &[Listed]) -> Option<Diagnostic> {
    let farthest = farthest_square(board);
    let in_wall =
        |jump: Jump| (farthest.get() + 1..=farthest.get() + 6).contains(&jump.start().get());
    let mut wall = listed.iter().filter(|listed| in_wall(listed.jump)).take(6);
    let first = wall
        .next()?
        .start
        .label(format!("every roll from {farthest} lands on one of these snakes"));
    let message =
        format!("square 100 cannot be reached: the player gets no further than {farthest}");
    let help = "move one of the snakes, or add a ladder over them";
    Some(
        Diagnostic::new(Code::Unreachable, message, help)
            .at(text, first)
            .also(wall.map(|listed| listed.start.label(""))),
    )
}
