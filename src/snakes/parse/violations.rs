//! Turns the rule violations that the library finds in a board into diagnostics that point at the
//! right place in the file.

use std::sync::Arc;

use snakejudge::{Board, Jump, Square, Violation};

use super::header::Header;
use crate::snakes::route::farthest_square;
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, MAX_DIAGNOSTICS, Span};

const HIGHEST_ROLL: u8 = 6;

/// A jump, and where its two numbers are in the file.
#[derive(Clone, Copy, Debug)]
pub struct ListedJump {
    pub jump: Jump,
    pub start_span: Span,
    pub end_span: Span,
}

impl ListedJump {
    /// Returns the span of both numbers.
    fn span(&self) -> Span {
        self.start_span.extend_to(self.end_span)
    }

    /// Returns the span of `square`, which must be the jump's start or its end.
    fn span_of(&self, square: Square) -> Span {
        if self.jump.start() == square { self.start_span } else { self.end_span }
    }
}

/// Reports a count of ladders or snakes that the problem does not allow.
///
/// This checks the header rather than the board, because faulty jumps are left out of the board.
pub fn diagnose_count_ranges(text: &Arc<str>, header: Header) -> Vec<Diagnostic> {
    let max = Board::MAX_PER_KIND;
    let mut diagnostics = Vec::new();
    for (declared, noun) in [(header.ladders, "ladder"), (header.snakes, "snake")] {
        if !(1..=max).contains(&declared.value) {
            let message = format!("the board has {}", pluralize(declared.value, noun));
            let help = format!("a valid board has 1 to {max} ladders and 1 to {max} snakes");
            let diagnostic = Diagnostic::new(Code::CountRange, message, help);
            diagnostics.push(diagnostic.with_location(text, declared.span.label("")));
        }
    }
    diagnostics
}

/// Reports every rule that `board` breaks, except those that [`diagnose_count_ranges`] covers.
///
/// `listed` must be in the same order as `board.jumps()`. `is_complete` says that no jump of the
/// file was left out of the board. The checks that depend on all the jumps are skipped otherwise.
pub fn diagnose_violations(
    text: &Arc<str>,
    header: Option<Header>,
    board: &Board,
    listed: &[ListedJump],
    is_complete: bool,
) -> Vec<Diagnostic> {
    let wrong_order = match header {
        Some(header) if is_complete => diagnose_snakes_first(text, header, listed)
            .or_else(|| diagnose_swapped_counts(text, header.span()?, board, listed)),
        _ => None,
    };
    let directions_are_explained = wrong_order.is_some();
    // A jump from 100 is reported by itself. That it also makes the game impossible to win is not
    // a second mistake.
    let goal_has_jump = board.destination(Square::GOAL) != Square::GOAL;

    let diagnose = |violation| match violation {
        Violation::Direction { jump, .. } if !directions_are_explained => {
            let is_ladder = jump < board.ladders().len();
            Some(diagnose_direction(text, &listed[jump], is_ladder))
        }
        Violation::ReservedSquare { jump, square, .. } => {
            Some(diagnose_reserved_square(text, &listed[jump], square))
        }
        Violation::SharedSquare { jump, earlier, square, .. } => {
            diagnose_shared_square(text, &listed[earlier], &listed[jump], square)
        }
        Violation::Unreachable if is_complete && !goal_has_jump => {
            diagnose_unreachable_goal(text, board, listed)
        }
        _ => None,
    };
    let others = board.violations().into_iter().filter_map(diagnose).take(MAX_DIAGNOSTICS + 1);
    wrong_order.into_iter().chain(others).collect()
}

/// Reports a ladder that does not go up, or a snake that does not go down.
fn diagnose_direction(text: &Arc<str>, listed: &ListedJump, is_ladder: bool) -> Diagnostic {
    let start = listed.jump.start();
    let end = listed.jump.end();
    let message = if is_ladder { "a ladder must go up" } else { "a snake must go down" };
    let other_list = if is_ladder { "snakes" } else { "ladders" };
    let help = if start == end {
        "its start and its end must be different squares".to_owned()
    } else {
        format!("write `{end} {start}`, or move the line to the {other_list} and update the counts")
    };
    Diagnostic::new(Code::Direction, message, help)
        .with_location(text, listed.span().label(format!("goes from {start} to {end}")))
}

/// Recognises snakes that are listed before ladders. Reversing each of those lines would silence
/// the errors too, but it would make a different board.
fn diagnose_snakes_first(
    text: &Arc<str>,
    header: Header,
    listed: &[ListedJump],
) -> Option<Diagnostic> {
    let goes_up = |listed: &&ListedJump| listed.jump.start() < listed.jump.end();
    let goes_down = |listed: &&ListedJump| listed.jump.start() > listed.jump.end();
    let first_snake = listed.iter().find(goes_down)?;
    let last_ladder = listed.iter().rfind(goes_up)?;
    let ladder_count = listed.iter().filter(goes_up).count();
    let snake_count = listed.iter().filter(goes_down).count();

    let declared = [header.ladders.value, header.snakes.value];
    let counts_fit = declared == [ladder_count, snake_count];
    let is_order_wrong = if listed[..snake_count].iter().all(|jump| goes_down(&jump)) {
        counts_fit || declared == [snake_count, ladder_count]
    } else {
        // One ladder and one snake in each other's lists may just be written backwards.
        counts_fit && listed[..ladder_count].iter().filter(goes_down).count() > 1
    };
    if !is_order_wrong {
        return None;
    }

    let mut help = "move the lines that go up above the lines that go down".to_owned();
    if !counts_fit {
        help += &format!(
            ", and change the counts to {} and {}, in that order",
            pluralize(ladder_count, "ladder"),
            pluralize(snake_count, "snake")
        );
    }
    let message = "snakes are listed before ladders, but the ladders come first";
    let diagnostic = Diagnostic::new(Code::Direction, message, help)
        .with_location(text, first_snake.span().label("this snake"))
        .with_secondary_labels([last_ladder.span().label("belongs after this ladder")]);
    Some(diagnostic)
}

/// Recognises a header that is written as `M N`. One diagnostic for that replaces one for each
/// jump that seems to go the wrong way.
fn diagnose_swapped_counts(
    text: &Arc<str>,
    header_span: Span,
    board: &Board,
    listed: &[ListedJump],
) -> Option<Diagnostic> {
    let ladder_count = board.ladders().len();
    let snake_count = board.snakes().len();
    let smaller_count = ladder_count.min(snake_count);
    // If the counts differ by one, only one jump is affected, and it may just be written backwards.
    if smaller_count == 0 || ladder_count.abs_diff(snake_count) <= 1 {
        return None;
    }

    let (ladders_if_swapped, snakes_if_swapped) = board.jumps().split_at(snake_count);
    let swapping_helps = ladders_if_swapped.iter().all(|jump| jump.start() < jump.end())
        && snakes_if_swapped.iter().all(|jump| jump.start() > jump.end());
    if !swapping_helps {
        return None;
    }

    let message = "the counts of ladders and snakes seem to be swapped";
    let help = format!("change the first line to `{snake_count} {ladder_count}`");
    let label = if ladder_count < snake_count {
        "counted as a snake, but goes up"
    } else {
        "counted as a ladder, but goes down"
    };
    let diagnostic = Diagnostic::new(Code::Direction, message, help)
        .with_location(text, listed[smaller_count].span().label(label))
        .with_secondary_labels([header_span.label("the number of ladders comes first")]);
    Some(diagnostic)
}

/// Reports a jump that starts or ends on square 1 or 100.
fn diagnose_reserved_square(text: &Arc<str>, listed: &ListedJump, square: Square) -> Diagnostic {
    let verb = if listed.jump.start() == square { "starts" } else { "ends" };
    let message = format!("a jump {verb} on square {square}");
    let help = "ladders and snakes cannot use squares 1 and 100; use 2 to 99";
    Diagnostic::new(Code::ReservedSquare, message, help)
        .with_location(text, listed.span_of(square).label(""))
}

/// Reports two jumps that both use `square`.
fn diagnose_shared_square(
    text: &Arc<str>,
    earlier: &ListedJump,
    later: &ListedJump,
    square: Square,
) -> Option<Diagnostic> {
    let diagnose = |message: &str, help: &str, earlier_span: Span, later_span: Span| {
        Diagnostic::new(Code::SharedSquare, message, help)
            .with_location(text, later_span.label("used again here"))
            .with_secondary_labels([earlier_span.label("first used here")])
    };

    if later.jump != earlier.jump {
        let message = format!("square {square} is used twice");
        let help = "only one ladder or snake may start or end on a square; move one of them";
        return Some(diagnose(&message, help, earlier.span_of(square), later.span_of(square)));
    }

    // A repeated jump shares both its squares, but is reported only once, for its start. The
    // library never reports square 1 or 100 as shared, so the end is used for a jump from there.
    let start = later.jump.start();
    if square != start && start != Square::START && start != Square::GOAL {
        return None;
    }
    let message = "the same jump is listed twice";
    Some(diagnose(
        message,
        "delete one of the lines and update the counts",
        earlier.span(),
        later.span(),
    ))
}

/// Reports that square 100 cannot be reached, and points at the snakes that block the way.
fn diagnose_unreachable_goal(
    text: &Arc<str>,
    board: &Board,
    listed: &[ListedJump],
) -> Option<Diagnostic> {
    let farthest = farthest_square(board);
    let within_one_roll = farthest.get() + 1..=farthest.get() + HIGHEST_ROLL;
    let mut blocking_snakes = listed
        .iter()
        .filter(|listed| within_one_roll.contains(&listed.jump.start().get()))
        .take(HIGHEST_ROLL.into())
        .map(|listed| listed.start_span);
    let first_snake = blocking_snakes.next()?;

    let message =
        format!("square 100 cannot be reached: the player gets no further than {farthest}");
    let help = "move one of the snakes, or add a ladder over them";
    let label = format!("every roll from {farthest} lands on one of these snakes");
    let diagnostic = Diagnostic::new(Code::Unreachable, message, help)
        .with_location(text, first_snake.label(label))
        .with_secondary_labels(blocking_snakes.map(|span| span.label("")));
    Some(diagnostic)
}
