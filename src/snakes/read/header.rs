//! Why the numbers of a file are not as many as its first line says.

use super::tokenize::{Scan, Word};
use crate::text::words::count;
use crate::text::{Code, Diagnostic, Span, chars, escape};

/// The counts of ladders and snakes, if the first two words are counts that fit the rest.
pub fn header(words: &[Word]) -> Option<(usize, usize)> {
    let number = |index: usize| usize::try_from(words.get(index)?.value?).ok();
    let (ladders, snakes) = (number(0)?, number(1)?);
    let fits = words.len().is_multiple_of(2) && ladders.checked_add(snakes)? == words.len() / 2 - 1;
    fits.then_some((ladders, snakes))
}

/// The finding for a file of one or more numbers that has no fitting [`header`].
pub fn mismatch(scan: &Scan) -> Diagnostic {
    const FIRST_LINE: &str =
        "the first line is `N M`: how many ladders follow, and how many snakes";
    let diagnostic = |message: &str, help: &str, mark| {
        Diagnostic::new(Code::CountMismatch, message, help).at(scan.text, mark)
    };

    let [ladders, snakes, rest @ ..] = &scan.words[..] else {
        return diagnostic(
            "the file holds a single number",
            FIRST_LINE,
            scan.words[0].span.label(""),
        );
    };
    let counts = [ladders, snakes].map(|word| word.value.unwrap_or(0));
    if let Some(word) = [ladders, snakes].iter().find(|word| word.value < Some(0)) {
        return diagnostic("a count cannot be negative", FIRST_LINE, word.span.label(""));
    }
    let promised = counts[0].saturating_add(counts[1]) as u64;
    let expected_verdicts = ladders.span.through(snakes.span).label(format!(
        "promises {} + {} jumps",
        escape::truncate(ladders.text, 20),
        escape::truncate(snakes.text, 20)
    ));

    // Where most lines hold two numbers, the one that does not is the slip.
    let mostly_pairs = scan.rows().filter(|row| row.len() == 2).count() * 2 >= scan.rows().count();
    if mostly_pairs && let Some(row) = scan.rows().find(|row| row.len() != 2) {
        let span = row[0].span.through(row[row.len() - 1].span);
        let message = format!("this line holds {}, not 2", count(row.len(), "number"));
        let found =
            diagnostic(&message, "a jump is two numbers: its start and its end", span.label(""));
        return match hidden_split(scan, span) {
            Some(help) => Diagnostic { help, ..found },
            None if span.line == ladders.span.line => {
                Diagnostic { help: FIRST_LINE.into(), ..found }
            }
            None => found.also([expected_verdicts]),
        };
    }

    let pairs = || rest.chunks_exact(2);
    let up = pairs().filter(|pair| pair[0].value < pair[1].value).count();
    let listed = if rest.len().is_multiple_of(2) {
        count(rest.len() / 2, "jump")
    } else {
        count(rest.len(), "more number")
    };
    let message = format!("the first line does not match the rest, which holds {listed}");
    let recount = match (up, pairs().count() - up) {
        (0, _) | (_, 0) => String::new(),
        (up, down) => format!(", or make the first line `{up} {down}`"),
    };
    if let Some(extra) =
        usize::try_from(promised).ok().and_then(|jumps| rest.get(jumps.checked_mul(2)?))
    {
        return diagnostic(
            &message,
            &format!("delete what is extra{recount}"),
            extra.span.label("more than promised"),
        )
        .also([expected_verdicts]);
    }
    let last = scan.words[scan.words.len() - 1].span;
    let help = match counts.iter().any(|&count| count > 15) {
        true if counts.iter().all(|&count| count <= 100) => {
            format!("{FIRST_LINE}; if it is missing, add it")
        }
        _ => format!("add what is missing{recount}"),
    };
    diagnostic(
        &message,
        &help,
        Span { column: last.column + last.width, width: 0, ..last }.label("the file ends here"),
    )
    .also([expected_verdicts])
}

/// Names an invisible character that makes one number look like two, or two like one.
fn hidden_split(scan: &Scan, span: Span) -> Option<String> {
    let (line, _) = crate::text::lines(scan.text).nth(span.line - 1)?;
    let hidden =
        line.chars().skip(span.column - 1).take(span.width).find(|&c| chars::is_zero_width(c))?;
    Some(format!("an invisible {} splits a number here; type the line again", chars::name(hidden)))
}
