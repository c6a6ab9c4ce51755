//! Builds a board from its header and its pairs of tokens, in either layout, and points at the
//! places in the file where it is wrong.

use snakejudge::{Board, Jump, Square, Violation};

use super::tokenize::{Row, Token, TokenizedFile, span_of};
use crate::snakes::route::farthest_square;
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, MAX_DIAGNOSTICS, Span, chars, escape, lines_with_endings};

const HIGHEST_ROLL: u8 = 6;

const HEADER_HELP: &str = "the first line must be `N M`: the numbers of ladders and snakes";

const MAX_QUOTED_COUNT_CHARS: usize = 20;

#[derive(Clone, Copy)]
pub struct DeclaredCount {
    pub value: usize,
    pub span: Span,
}

impl DeclaredCount {
    pub fn parse(token: &Token) -> Option<DeclaredCount> {
        let value = usize::try_from(token.value?).ok()?;
        Some(DeclaredCount { value, span: token.span })
    }
}

#[derive(Clone, Copy)]
pub struct Header {
    pub ladders: DeclaredCount,
    pub snakes: DeclaredCount,
}

impl Header {
    /// The tokens after the two counts must be exactly two for each declared jump.
    pub fn parse(tokens: &[Token]) -> Option<Header> {
        let [first, second, body @ ..] = tokens else { return None };
        let ladders = DeclaredCount::parse(first)?;
        let snakes = DeclaredCount::parse(second)?;

        let jump_count = ladders.value.checked_add(snakes.value)?;
        let matches_body = body.len().is_multiple_of(2) && body.len() / 2 == jump_count;
        matches_body.then_some(Header { ladders, snakes })
    }
}

/// Explains why [`Header::parse`] rejected a file that has numbers and nothing else.
pub fn diagnose_count_mismatch(file: &TokenizedFile) -> Diagnostic {
    let error = |message, help: &str, span: Span| {
        file.error(Code::CountMismatch, message, help, span.label(""))
    };
    let [ladders, snakes, body @ ..] = &file.tokens[..] else {
        return error("the file contains only one number", HEADER_HELP, file.tokens[0].span);
    };
    if let Some(negative) = [ladders, snakes].iter().find(|token| token.value < Some(0)) {
        return error("a count cannot be negative", HEADER_HELP, negative.span);
    }

    let quote = |count: &Token| escape::truncate(count.text, MAX_QUOTED_COUNT_CHARS);
    let declaration = format!("declares {} + {} jumps", quote(ladders), quote(snakes));
    let header_label = ladders.span.extend_to(snakes.span).label(declaration);

    // If most lines hold two numbers, then a line that does not is the likely mistake.
    let pair_count = file.rows().filter(|row| row.len() == 2).count();
    let is_mostly_pairs = 2 * pair_count >= file.rows().count();
    let Some(row) = file.rows().find(|row| is_mostly_pairs && row.len() != 2) else {
        let counts = [ladders, snakes].map(|count| count.value.unwrap_or(0));
        return diagnose_body_length(file, counts, body).with_secondary_labels([header_label]);
    };

    let span = span_of(row);
    let message = format!("this line has {} instead of 2", pluralize(row.len(), "number"));
    if let Some(name) = find_zero_width_char(&file.text, span).map(chars::describe) {
        let help = format!("an invisible {name} splits a number here; type the line again");
        error(&message, &help, span)
    } else if span.line == ladders.span.line {
        error(&message, HEADER_HELP, span)
    } else {
        let help = "write each ladder or snake as two numbers: its start and its end";
        error(&message, help, span).with_secondary_labels([header_label])
    }
}

/// Reports that the tokens after the header are more or fewer than its counts say.
fn diagnose_body_length(file: &TokenizedFile, counts: [i64; 2], body: &[Token]) -> Diagnostic {
    let body_size = if body.len().is_multiple_of(2) {
        pluralize(body.len() / 2, "jump")
    } else {
        pluralize(body.len(), "more number")
    };
    let message =
        format!("the first line does not match the rest of the file, which has {body_size}");
    let error = |help: String, label| file.error(Code::CountMismatch, &message, &help, label);

    let ladders = body.chunks_exact(2).filter(|pair| pair[0].value < pair[1].value).count();
    let alternative = match (ladders, body.len() / 2 - ladders) {
        (0, _) | (_, 0) => String::new(),
        (ladders, snakes) => format!(", or change the first line to `{ladders} {snakes}`"),
    };

    let expected_length = counts[0].saturating_add(counts[1]).saturating_mul(2);
    if let Some(extra) = usize::try_from(expected_length).ok().and_then(|index| body.get(index)) {
        let label = extra.span.label("the extra numbers start here");
        return error(format!("delete the extra numbers{alternative}"), label);
    }

    // Two numbers that could be squares, but are too large for counts, are probably a jump.
    let jump_like = Board::MAX_PER_KIND as i64 + 1..=Square::GOAL.get().into();
    let help = if jump_like.contains(&counts[0].max(counts[1])) {
        format!("{HEADER_HELP}; add that line if it is missing")
    } else {
        format!("add the missing numbers{alternative}")
    };
    let last = file.tokens[file.tokens.len() - 1].span;
    let end_of_file = Span { column: last.column + last.width, width: 0, ..last };
    error(help, end_of_file.label("the file ends here"))
}

/// Such a character can split what looks like one number into two.
fn find_zero_width_char(text: &str, span: Span) -> Option<char> {
    let (line, _) = lines_with_endings(text).nth(span.line - 1)?;
    line.chars().skip(span.column - 1).take(span.width).find(|&c| chars::is_zero_width(c))
}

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
