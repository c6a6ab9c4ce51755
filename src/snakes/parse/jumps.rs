//! Builds a board from pairs of tokens, in either layout, and points at the places in the file where
//! it breaks a rule.

use snakejudge::{Board, Jump, Square, Violation};

use super::header::Header;
use super::tokenize::{Row, Token, TokenizedFile};
use crate::snakes::route::farthest_square;
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, MAX_DIAGNOSTICS, Span};

const HIGHEST_ROLL: u8 = 6;

/// A jump as the file lists it.
#[derive(Clone, Copy)]
struct ListedJump {
    start: Square,
    end: Square,
    is_listed_as_ladder: bool,
    start_span: Span,
    end_span: Span,
}

impl ListedJump {
    fn goes_up(&self) -> bool {
        self.start < self.end
    }

    fn goes_down(&self) -> bool {
        self.start > self.end
    }

    fn span(&self) -> Span {
        self.start_span.extend_to(self.end_span)
    }

    fn span_of(&self, square: Square) -> Span {
        if self.start == square { self.start_span } else { self.end_span }
    }
}

/// A board that only breaks the problem's rules can be played, so it is still returned. The result
/// is `None` if a jump had to be left out, or if `diagnostics` was not empty to begin with. Even
/// then, the remaining jumps are checked, so that the user sees all the errors at once.
pub fn assemble_board(
    file: &TokenizedFile,
    header: Option<Header>,
    pairs: &[Row],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Board> {
    let mut list = JumpList { file, jumps: Vec::new() };
    for (index, pair) in pairs.iter().enumerate() {
        let start = list.parse_square(&pair[0], diagnostics);
        let end = list.parse_square(&pair[1], diagnostics);
        let (Some(start), Some(end)) = (start, end) else { continue };
        let is_listed_as_ladder = header.map_or(start < end, |header| index < header.ladders.value);
        let (start_span, end_span) = (pair[0].span, pair[1].span);
        list.jumps.push(ListedJump { start, end, is_listed_as_ladder, start_span, end_span });
    }
    list.jumps.sort_by_key(|jump| !jump.is_listed_as_ladder);
    let board = list.build_without_conflicts(diagnostics);
    let is_complete = diagnostics.is_empty();

    // The header is checked rather than the board, because faulty jumps are left out of the board.
    let max = Board::MAX_PER_KIND;
    let counts = header.map(|header| [(header.ladders, "ladder"), (header.snakes, "snake")]);
    for (declared, noun) in counts.into_iter().flatten() {
        if !(1..=max).contains(&declared.value) {
            let message = format!("the board has {}", pluralize(declared.value, noun));
            let help = format!("a valid board has 1 to {max} ladders and 1 to {max} snakes");
            let label = declared.span.label("");
            diagnostics.push(file.error(Code::CountRange, &message, &help, label));
        }
    }
    let board = board?;
    diagnostics.extend(list.diagnose_violations(&board, header.filter(|_| is_complete)));
    is_complete.then_some(board)
}

struct JumpList<'a> {
    file: &'a TokenizedFile<'a>,
    /// The ladders come first, as in [`Board::jumps`], so the library's indices apply.
    jumps: Vec<ListedJump>,
}

impl JumpList<'_> {
    /// A token that is not a number has already been reported.
    fn parse_square(&self, token: &Token, diagnostics: &mut Vec<Diagnostic>) -> Option<Square> {
        let square = u8::try_from(token.value?).ok().and_then(Square::new);
        // The limit keeps a huge file from producing far more diagnostics than can be shown.
        if square.is_none() && diagnostics.len() <= 2 * MAX_DIAGNOSTICS {
            let message = format!("the board has no square {}", token.excerpt());
            let help = "the squares are 1 to 100, and ladders and snakes may use 2 to 99";
            diagnostics.push(self.file.error(Code::OffBoard, &message, help, token.span.label("")));
        }
        square
    }

    /// Reports and removes each jump that starts on the same square as a different, earlier jump.
    /// Returns `None` if there are too many to report.
    fn build_without_conflicts(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Option<Board> {
        for _ in 0..=MAX_DIAGNOSTICS {
            let jumps: Vec<_> =
                self.jumps.iter().map(|jump| Jump::new(jump.start, jump.end)).collect();
            let ladder_count = self.jumps.partition_point(|jump| jump.is_listed_as_ladder);
            let (earlier, later) = match Board::new(&jumps[..ladder_count], &jumps[ladder_count..])
            {
                Ok(board) => return Some(board),
                Err(clash) => (self.jumps[clash.earlier()], self.jumps.remove(clash.jump())),
            };
            let label = |jump: ListedJump| jump.start_span.label(format!("goes to {}", jump.end));
            let message = format!("two different jumps start on square {}", later.start);
            let help = "only one ladder or snake can start on a square; move or delete the other";
            let error = self.file.error(Code::ConflictingJumps, &message, help, label(later));
            diagnostics.push(error.with_secondary_labels([label(earlier)]));
        }
        None
    }

    /// `header` is `None` unless the board has every jump of the file. The checks that depend on
    /// all the jumps are then skipped.
    fn diagnose_violations(&self, board: &Board, header: Option<Header>) -> Vec<Diagnostic> {
        let wrong_order =
            header.and_then(|header| self.snakes_first(header).or(self.swapped_counts(header)));
        let directions_are_explained = wrong_order.is_some();
        // A jump from 100 is reported by itself. That it also makes the game impossible to win is
        // not a second mistake.
        let goal_has_jump = board.destination(Square::GOAL) != Square::GOAL;

        let diagnose = |violation| match violation {
            Violation::Direction { jump, .. } if !directions_are_explained => {
                Some(self.wrong_direction(self.jumps[jump]))
            }
            Violation::ReservedSquare { jump, square, .. } => {
                let verb = if self.jumps[jump].start == square { "starts" } else { "ends" };
                let message = format!("a jump {verb} on square {square}");
                let help = "ladders and snakes cannot use squares 1 and 100; use 2 to 99";
                let label = self.jumps[jump].span_of(square).label("");
                Some(self.file.error(Code::ReservedSquare, &message, help, label))
            }
            Violation::SharedSquare { jump, earlier, square, .. } => {
                self.shared_square(self.jumps[earlier], self.jumps[jump], square)
            }
            Violation::Unreachable if header.is_some() && !goal_has_jump => {
                self.unreachable_goal(farthest_square(board))
            }
            _ => None,
        };
        let others = board.violations().into_iter().filter_map(diagnose).take(MAX_DIAGNOSTICS + 1);
        wrong_order.into_iter().chain(others).collect()
    }

    fn wrong_direction(&self, jump: ListedJump) -> Diagnostic {
        let ListedJump { start, end, .. } = jump;
        let (message, list) = if jump.is_listed_as_ladder {
            ("a ladder must go up", "snakes")
        } else {
            ("a snake must go down", "ladders")
        };
        let help = if start == end {
            "its start and its end must be different squares"
        } else {
            &format!("write `{end} {start}`, or move the line to the {list} and update the counts")
        };
        let label = jump.span().label(format!("goes from {start} to {end}"));
        self.file.error(Code::Direction, message, help, label)
    }

    /// Recognises snakes that are listed before ladders. Reversing each of those lines would
    /// silence the errors too, but it would make a different board.
    fn snakes_first(&self, header: Header) -> Option<Diagnostic> {
        let first_snake = self.jumps.iter().find(|jump| jump.goes_down())?;
        let last_ladder = self.jumps.iter().rfind(|jump| jump.goes_up())?;
        let count_snakes =
            |jumps: &[ListedJump]| jumps.iter().filter(|jump| jump.goes_down()).count();
        let ladder_count = self.jumps.iter().filter(|jump| jump.goes_up()).count();
        let snake_count = count_snakes(&self.jumps);

        let declared = [header.ladders.value, header.snakes.value];
        let counts_fit = declared == [ladder_count, snake_count];
        let is_order_wrong = if self.jumps[..snake_count].iter().all(ListedJump::goes_down) {
            counts_fit || declared == [snake_count, ladder_count]
        } else {
            // One ladder and one snake in each other's lists may just be written backwards.
            counts_fit && count_snakes(&self.jumps[..ladder_count]) > 1
        };
        if !is_order_wrong {
            return None;
        }

        let mut help = "move the lines that go up above the lines that go down".to_owned();
        if !counts_fit {
            let ladders = pluralize(ladder_count, "ladder");
            let snakes = pluralize(snake_count, "snake");
            help += &format!(", and change the counts to {ladders} and {snakes}, in that order");
        }
        let message = "snakes are listed before ladders, but the ladders come first";
        let label = first_snake.span().label("this snake");
        let error = self.file.error(Code::Direction, message, &help, label);
        Some(error.with_secondary_labels([last_ladder.span().label("belongs after this ladder")]))
    }

    /// Recognises a header that is written as `M N`. One diagnostic for that replaces one for each
    /// jump that seems to go the wrong way.
    fn swapped_counts(&self, Header { ladders, snakes }: Header) -> Option<Diagnostic> {
        let smaller_count = ladders.value.min(snakes.value);
        let (ladders_if_swapped, snakes_if_swapped) = self.jumps.split_at(snakes.value);
        // If the counts differ by one, only one jump is affected, and it may be written backwards.
        let is_swapped = ladders.span.line == snakes.span.line
            && smaller_count > 0
            && ladders.value.abs_diff(snakes.value) > 1
            && ladders_if_swapped.iter().all(ListedJump::goes_up)
            && snakes_if_swapped.iter().all(ListedJump::goes_down);
        if !is_swapped {
            return None;
        }

        let message = "the counts of ladders and snakes seem to be swapped";
        let help = format!("change the first line to `{} {}`", snakes.value, ladders.value);
        let label = self.jumps[smaller_count].span().label(if ladders.value < snakes.value {
            "counted as a snake, but goes up"
        } else {
            "counted as a ladder, but goes down"
        });
        let header = ladders.span.extend_to(snakes.span).label("the number of ladders comes first");
        Some(
            self.file.error(Code::Direction, message, &help, label).with_secondary_labels([header]),
        )
    }

    fn shared_square(
        &self,
        earlier: ListedJump,
        later: ListedJump,
        square: Square,
    ) -> Option<Diagnostic> {
        let error = |message: &str, help, first: Span, again: Span| {
            self.file
                .error(Code::SharedSquare, message, help, again.label("used again here"))
                .with_secondary_labels([first.label("first used here")])
        };
        if (later.start, later.end) != (earlier.start, earlier.end) {
            let message = format!("square {square} is used twice");
            let help = "only one ladder or snake may start or end on a square; move one of them";
            return Some(error(&message, help, earlier.span_of(square), later.span_of(square)));
        }

        // A repeated jump shares both its squares, but is reported only once, for its start. The
        // library never reports square 1 or 100 as shared, so the end is used for a jump from there.
        let help = "delete one of the lines and update the counts";
        [square, Square::START, Square::GOAL]
            .contains(&later.start)
            .then(|| error("the same jump is listed twice", help, earlier.span(), later.span()))
    }

    fn unreachable_goal(&self, farthest: Square) -> Option<Diagnostic> {
        let within_one_roll = farthest.get() + 1..=farthest.get() + HIGHEST_ROLL;
        let mut blocking_snakes = (self.jumps.iter())
            .filter(|jump| within_one_roll.contains(&jump.start.get()))
            .take(HIGHEST_ROLL.into());
        let first_snake = blocking_snakes.next()?.start_span;

        let message =
            format!("square 100 cannot be reached: the player gets no further than {farthest}");
        let help = "move one of the snakes, or add a ladder over them";
        let label = format!("every roll from {farthest} lands on one of these snakes");
        let error = self.file.error(Code::Unreachable, &message, help, first_snake.label(label));
        Some(error.with_secondary_labels(blocking_snakes.map(|jump| jump.start_span.label(""))))
    }
}
