//! Builds a board from pairs of tokens. Both file layouts use this.

use std::sync::Arc;

use snakejudge::{Board, Jump, Square};

use super::header::Header;
use super::tokenize::Token;
use super::violations::{ListedJump, diagnose_count_ranges, diagnose_violations};
use crate::text::{Code, Diagnostic, MAX_DIAGNOSTICS};

/// Builds the board whose jumps are `pairs`, and appends what is wrong with it to `diagnostics`.
///
/// A board that only breaks the problem's rules can be played, so it is still returned. The result
/// is `None` if a jump had to be left out, or if `diagnostics` was not empty to begin with. Even
/// then, the remaining jumps are checked, so that the user sees all the errors at once.
pub fn assemble_board(
    text: &Arc<str>,
    header: Option<Header>,
    pairs: &[&[Token]],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Board> {
    let mut lists = JumpLists::parse(text, header, pairs, diagnostics);
    let board = lists.build_without_conflicts(text, diagnostics);
    let is_complete = diagnostics.is_empty();

    if let Some(header) = header {
        diagnostics.extend(diagnose_count_ranges(text, header));
    }
    let board = board?;
    let listed = [lists.ladders, lists.snakes].concat();
    diagnostics.extend(diagnose_violations(text, header, &board, &listed, is_complete));
    is_complete.then_some(board)
}

/// The jumps of one board, as the file lists them.
#[derive(Default)]
struct JumpLists {
    ladders: Vec<ListedJump>,
    snakes: Vec<ListedJump>,
}

impl JumpLists {
    /// Collects the pairs in which both tokens are squares. The header says how many of the pairs
    /// are ladders. Without a header, each jump's direction decides.
    fn parse(
        text: &Arc<str>,
        header: Option<Header>,
        pairs: &[&[Token]],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> JumpLists {
        let mut lists = JumpLists::default();
        for (index, pair) in pairs.iter().enumerate() {
            let start = parse_square(text, &pair[0], diagnostics);
            let end = parse_square(text, &pair[1], diagnostics);
            let (Some(start), Some(end)) = (start, end) else { continue };

            let is_ladder = match header {
                Some(header) => index < header.ladders.value,
                None => start < end,
            };
            let list = if is_ladder { &mut lists.ladders } else { &mut lists.snakes };
            list.push(ListedJump {
                jump: Jump::new(start, end),
                start_span: pair[0].span,
                end_span: pair[1].span,
            });
        }
        lists
    }

    /// Reports and removes each jump that starts on the same square as a different, earlier jump.
    /// Returns the board that is left, or `None` if there are too many conflicts to report.
    fn build_without_conflicts(
        &mut self,
        text: &Arc<str>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Board> {
        let jumps = |list: &[ListedJump]| list.iter().map(|listed| listed.jump).collect::<Vec<_>>();
        for _ in 0..=MAX_DIAGNOSTICS {
            let conflict = match Board::new(&jumps(&self.ladders), &jumps(&self.snakes)) {
                Ok(board) => return Some(board),
                Err(conflict) => conflict,
            };
            // A conflict's indices count the ladders first and then the snakes.
            let earlier = *self.ladders.iter().chain(&self.snakes).nth(conflict.earlier())?;
            let later = match conflict.jump().checked_sub(self.ladders.len()) {
                Some(snake_index) => self.snakes.remove(snake_index),
                None => self.ladders.remove(conflict.jump()),
            };
            diagnostics.push(diagnose_conflict(text, earlier, later));
        }
        None
    }
}

/// Returns the square that `token` names, and reports a number that is not on the board. A token
/// that is not a number has already been reported.
fn parse_square(
    text: &Arc<str>,
    token: &Token,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Square> {
    let value = token.value?;
    let square = u8::try_from(value).ok().and_then(Square::new);
    // The limit keeps a huge file from producing far more diagnostics than can be shown.
    if square.is_none() && diagnostics.len() <= 2 * MAX_DIAGNOSTICS {
        let message = format!("the board has no square {}", token.excerpt());
        let help = "the squares are 1 to 100, and ladders and snakes may use 2 to 99";
        let diagnostic = Diagnostic::new(Code::OffBoard, message, help);
        diagnostics.push(diagnostic.with_location(text, token.span.label("")));
    }
    square
}

fn diagnose_conflict(text: &Arc<str>, earlier: ListedJump, later: ListedJump) -> Diagnostic {
    let label =
        |listed: ListedJump| listed.start_span.label(format!("goes to {}", listed.jump.end()));
    let message = format!("two different jumps start on square {}", later.jump.start());
    let help = "only one ladder or snake can start on a square; move or delete the other";
    Diagnostic::new(Code::ConflictingJumps, message, help)
        .with_location(text, label(later))
        .with_secondary_labels([label(earlier)])
}
